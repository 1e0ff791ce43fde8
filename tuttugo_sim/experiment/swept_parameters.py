"""Gives policies and house rules the values of their swept parameters."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..base.errors import InputError
from ..engine.seating import OTHERS, is_by_seat
from ..measure.wording import listed
from ..plugins.house.rule import HouseRule
from ..plugins.policy import Policy
from .axes import HOUSE_PARAMETER, PARAMETER


def varied_house_rules(rules: tuple[HouseRule, ...], chosen: Mapping[str, Any]) -> tuple[HouseRule, ...]:
    for key in (key for key in chosen if key.startswith(HOUSE_PARAMETER)):
        _, owner, name = key.split(".")
        rules = tuple(
            each(**{name: chosen[key]}) if each.name == owner and name in each.kinds else each for each in rules
        )
    return rules


def varied_policies(policies: Sequence[Policy], chosen: Mapping[str, Any]) -> tuple[Policy, ...]:
    """A key for one entry wins over a key for all."""
    entries = entries_of(policies)
    for key in sorted((key for key in chosen if key.startswith(PARAMETER)), key=lambda key: bool(_place_in(key))):
        place, name = _place_in(key), key.rpartition(".")[2]
        if place and place not in entries:
            raise InputError(f"{key} does not exist: {_which_exist(policies)}", key)
        if place and name not in entries[place].settable:
            raise InputError(f"{key} does not exist: policy {place} has no such parameter.", key)
        for each in [place] if place else [each for each in entries if name in entries[each].settable]:
            entries[each] = entries[each](**{name: chosen[key]})
    return tuple(entries.values())


def entries_of(policies: Sequence[Policy]) -> dict[str, Policy]:
    """By seat if they were given so, and otherwise by number."""
    return {policy.place or str(number): policy for number, policy in enumerate(policies, 1)}


def doubtful_keys(policies: Sequence[Policy], keys: Iterable[str]) -> list[str]:
    """A warning for each that seems to be about one seat, and is not."""
    return [
        f"{key} changes every seat, since one policy plays them all. For seat 1 alone give the policies by seat: "
        f"'1={policies[0].name}' and '{OTHERS}={policies[0].name}'."
        for key in keys
        if key.startswith(f"{PARAMETER}1.") and len(policies) == 1
    ]


def _place_in(key: str) -> str:
    return key.removeprefix(PARAMETER).rpartition(".")[0]


def _which_exist(policies: Sequence[Policy]) -> str:
    if is_by_seat(policies):
        return f"the policies are given for {listed(entries_of(policies), len(policies))}."
    return f"the policies are numbered from 1 to {len(policies)}, and are not given by seat."
