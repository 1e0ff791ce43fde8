"""The axes of a sweep: a key, and the values that it takes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from ..base import names, values
from ..base.errors import InputError, shown
from ..base.limits import MOST_POINTS
from ..engine.descriptor import Descriptor
from ..plugins.house.rule import HouseRule
from ..plugins.plugin import Plugin
from ..plugins.policy import Policy
from .by_seat import find_place
from .namesakes import told_apart
from .plugin_spec import read_plugins

POLICIES = "policies"
PARAMETER = "policy."
HOUSE_RULES = HouseRule.naming.key
HOUSE_PARAMETER = "house_rule."
LISTS: dict[str, type[Plugin]] = {POLICIES: Policy, HOUSE_RULES: HouseRule}  # axes whose values are plugins
_RANGE_KEYS = ("from", "to", "step")


@dataclass(frozen=True)
class Axis:
    # A rule, one of LISTS, "policy.NAME", "policy.PLACE.NAME" for one entry alone, or "house_rule.RULE.NAME".
    key: str
    values: tuple[Any, ...]

    @property
    def is_rule(self) -> bool:
        return self.key not in LISTS and not self.key.startswith((PARAMETER, HOUSE_PARAMETER))

    def cell(self, value: Any) -> Any:
        """A value as results show it."""
        if self.key == POLICIES:
            return " v ".join(policy.label for policy in value)
        if self.key == HOUSE_RULES:
            return " + ".join(rule.label for rule in value) or "none"
        return list(value) if isinstance(value, tuple) else value


def read_axes(
    game: Descriptor, table: object, plugins: Mapping[str, Sequence[Plugin]], folder: Path
) -> tuple[Axis, ...]:
    """`plugins` are, by their key, all those that a parameter might belong to."""
    if not isinstance(table, Mapping):
        raise InputError(f"sweep must be a table of keys and their values, not {shown(table)}.")
    axes: dict[str, Axis] = {}
    # The plugins come first, since they decide which parameters exist.
    for spelling, given in sorted(_entries(table), key=lambda entry: not list_named(entry[0])):
        swept = {**plugins, **{key: list(chain(*axes[key].values)) for key in LISTS if key in axes}}
        try:
            key, read = _reader(game, spelling, swept, folder)
            listed = tuple(map(read, _alternatives(key, given)))
        except InputError as error:
            raise type(error)(str(error), spelling) from None
        if key in axes:
            raise InputError(f"{key} is given twice.", spelling)
        axes[key] = Axis(key, told_apart(listed) if key in LISTS else listed)
        _check_distinct(axes[key])
    return tuple(axes.values())


def _check_distinct(axis: Axis) -> None:
    if len({repr(axis.cell(value)) for value in axis.values}) < len(axis.values):
        advice = "Each entry of the outer list is one alternative."
        raise InputError(f"{axis.key} lists the same value twice. {advice}", axis.key)


def list_named(spelling: str) -> str | None:
    return next((key for key, sort in LISTS.items() if sort.naming.is_key(spelling)), None)


def _entries(table: Mapping[Any, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    for name, value in table.items():
        if isinstance(value, Mapping) and value and not _is_range(value):
            yield from _entries(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value


def _is_range(table: Mapping[Any, object]) -> bool:
    """A card may be called "step"."""
    return any(names.find(key, _RANGE_KEYS) and not isinstance(value, Mapping) for key, value in table.items())


def _reader(
    game: Descriptor, spelling: str, plugins: Mapping[str, Sequence[Plugin]], folder: Path
) -> tuple[str, Callable[[Any], Any]]:
    if key := list_named(spelling):
        return key, partial(read_plugins, game, LISTS[key], folder=folder)
    first, *place, name = spelling.split(".") if "." in spelling else ("", spelling)
    if list_named(first) == HOUSE_RULES:
        return _house_parameter(".".join(place), name, plugins[HOUSE_RULES])
    if not list_named(first):
        key, kind = game.rules.find(spelling)
        return key, partial(kind.read, key)
    return _policy_parameter(".".join(place), name, plugins[POLICIES])


def _policy_parameter(place: str, name: str, policies: Sequence[Plugin]) -> tuple[str, Callable[[Any], Any]]:
    if not place and find_place(name):
        raise InputError(
            f"{POLICIES} under [sweep] is a list of alternatives. Put each table of seats in it, as in "
            f'{POLICIES} = [{{ 1 = "A", others = "B" }}, {{ 1 = "B", others = "A" }}].'
        )
    kinds = {name: kind for policy in policies for name, kind in policy.settable.items()}
    name = names.choose(name, kinds, "policy parameter")
    key = PARAMETER + (f"{find_place(place) or place}.{name}" if place else name)
    return key, partial(kinds[name].read, key)


def _house_parameter(rule: str, name: str, rules: Sequence[Plugin]) -> tuple[str, Callable[[Any], Any]]:
    if not rule:
        raise InputError(f"{HOUSE_PARAMETER}{name} is not understood. Write {HOUSE_PARAMETER}RULE.PARAMETER.")
    rule = names.choose(rule, [each.name for each in rules], "house rule", advice=f"Give it in {HOUSE_RULES}.")
    kinds = {name: kind for each in rules if each.name == rule for name, kind in each.kinds.items()}
    name = names.choose(name, kinds, f"parameter of house rule {rule}")
    return (key := f"{HOUSE_PARAMETER}{rule}.{name}"), partial(kinds[name].read, key)


def _alternatives(key: str, given: object) -> Sequence[object]:
    if isinstance(given, range):
        given = {"from": given[0], "to": given[-1], "step": given.step} if given else []
    if isinstance(given, Mapping):
        return _range(key, given)
    listed = None if key in LISTS and isinstance(given, str) else values.as_list(given, or_number=True)
    if listed == []:
        raise InputError(f"{key} has no values to sweep.")
    _limited(key, len(listed or ()))
    return listed or [given]


def _limited(key: str, count: int) -> None:
    if count > MOST_POINTS:
        raise InputError(f"{key} has {count:,} values. The limit on sweep points is {MOST_POINTS:,}.")


def _range(key: str, given: Mapping[str, object]) -> list[object]:
    ends = {names.choose(name, _RANGE_KEYS, f"key in the range of {key}"): value for name, value in given.items()}
    for end in (end for end in ends.values() if isinstance(end, str)):
        values.as_whole(end)  # asks about 1.500
    numbers = [values.as_number(end) for end in (ends.get("from"), ends.get("to"), ends.get("step", 1))]
    if None in numbers or len(ends) < len(given):
        raise InputError(f"the range of {key} needs one number each for from and to, and may have a step.")
    start, stop, step = (Decimal(str(number)) for number in numbers)
    if not step or (stop - start) / step < 0:
        raise InputError(f"the range of {key} never gets from {start} to {stop} in steps of {step}.")
    _limited(key, count := int((stop - start) / step) + 1)
    return [values.as_number(float(start + step * place)) for place in range(count)]
