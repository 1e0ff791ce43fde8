"""Gives policies and house rules the values of their swept parameters."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from ...base.errors import InputError
from ...engine.jobs.seating import LAST, OTHERS, entries_of, is_by_seat, place_for, places_taken
from ...plugins.house.rule import HouseRule
from ...plugins.policy import Lineup, Policy
from .axes import Axis
from .keys import HouseRuleParameter, PolicyParameter, SweptKey

_PRECEDENCE = {"": 0, OTHERS: 1, LAST: 2}  # a seat's number wins over them all


def has_parameter(rule: HouseRule, key: HouseRuleParameter) -> bool:
    """Whether the key names one of this house rule's parameters."""
    return rule.name == key.rule and key.parameter in rule.kinds


def varied_house_rules(rules: Iterable[HouseRule], values: Mapping[SweptKey, Any]) -> tuple[HouseRule, ...]:
    """The house rules with those of the swept values that are theirs."""
    varied = []
    for rule in rules:
        for key, value in values.items():
            if isinstance(key, HouseRuleParameter) and has_parameter(rule, key):
                rule = rule(**{key.parameter: value})
        varied.append(rule)
    return tuple(varied)


def with_seats_apart(policies: Lineup, axes: Iterable[Axis], players: int) -> Lineup:
    """The same play, but a seat that a key names no longer shares its entry with the other seats."""
    keys = [axis.swept for axis in axes]
    places = [key.place for key in keys if isinstance(key, PolicyParameter) and key.place not in ("", OTHERS)]
    if places and len(policies) == 1 and not is_by_seat(policies):
        policies = (replace(policies[0], place=OTHERS),)
    entries = entries_of(policies)
    for place in places:
        if OTHERS in entries and _entry_for(place, entries, players) == OTHERS:
            entries[place] = replace(entries[OTHERS], place=place)
    return tuple(entries.values())


def varied_policies(policies: Lineup, values: Mapping[SweptKey, Any], players: int) -> Lineup:
    """The policies with the swept values. They must come from `with_seats_apart`."""
    entries = entries_of(policies)
    for (place, parameter), key in _deciding_keys(entries, values, players).items():
        entries[place] = entries[place](**{parameter: values[key]})
    return tuple(entries.values())


def keys_reaching_a_seat(policies: Lineup, keys: Iterable[SweptKey], players: int) -> set[PolicyParameter]:
    """The keys that decide a parameter for somebody at the table."""
    entries = entries_of(policies)
    taken = places_taken(entries, players)
    return {key for (place, _), key in _deciding_keys(entries, keys, players).items() if place in taken}


def _deciding_keys(
    entries: Mapping[str, Policy], keys: Iterable[SweptKey], players: int
) -> dict[tuple[str, str], PolicyParameter]:
    """The key that decides each swept parameter of each entry, by the entry's place and the parameter's name."""
    policy_keys = [key for key in keys if isinstance(key, PolicyParameter)]
    policy_keys.sort(key=lambda key: _PRECEDENCE.get(key.place, len(_PRECEDENCE)))
    deciding = {}
    for key in policy_keys:
        for place in _entries_named(key, entries, players):
            deciding[place, key.parameter] = key
    return deciding


def _entries_named(key: PolicyParameter, entries: Mapping[str, Policy], players: int) -> list[str]:
    """The places of the entries that a key is for."""
    if not key.place:
        return [place for place, policy in entries.items() if key.parameter in policy.settable]
    place = _entry_for(key.place, entries, players)
    if key.place.isdigit() and int(key.place) > players:
        reason = f"there are {players} players. `{LAST}` is the last seat of any table."
    elif place not in entries:
        reason = f"the policies have no entry for `{key.place}`. Give them by seat, with `{OTHERS}` for the rest."
    elif key.parameter not in entries[place].settable:
        reason = f"{entries[place].name}, which plays there, has no such parameter."
    else:
        return [place]
    raise InputError(f"{key} does not exist: {reason}", str(key))


def _entry_for(place: str, entries: Mapping[str, Policy], players: int) -> str:
    """The place of the entry that a key for `place` changes: its own, or else the one that plays that seat."""
    if place in entries or place == OTHERS:
        return place
    if place == LAST:
        return place_for(players, entries, players)
    return place_for(int(place), entries, players)
