"""Reads the table [sweep] into axes: each is a key, and the values that it takes."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

from ...base import names, values
from ...base.aliases import Typed
from ...base.errors import InputError, add_once, concerning
from ...base.kinds import Kind
from ...base.limits import check_points
from ...base.rules import flatten
from ...engine.definition.descriptor import Descriptor
from ...plugins.house.rule import HouseRule
from ...plugins.plugin import Plugin
from ...plugins.policy import Policy
from ..plugin_lists.by_seat import find_place, read_place
from ..plugin_lists.labels import with_distinct_labels
from ..plugin_lists.specs import plugin_key, read_plugins
from .keys import HOUSE_RULES, POLICIES, HouseRuleParameter, PolicyParameter, SweptKey, parse_key

LISTS: dict[str, type[Plugin]] = {POLICIES: Policy, HOUSE_RULES: HouseRule}  # the lists of plugins that can be swept
_RANGE_KEYS = ("from", "to", "step")
_Kinds = list[Kind[Any]]


@dataclass(frozen=True)
class Axis:
    """A swept key and the values that it takes."""

    swept: SweptKey
    values: tuple[Any, ...]

    @cached_property
    def key(self) -> str:
        """The key as settings and results name it."""
        return str(self.swept)

    def cell(self, value: Any) -> Any:
        """A value as settings and results show it."""
        if self.key == POLICIES:
            return " v ".join(policy.label for policy in value)
        if self.key == HOUSE_RULES:
            return " + ".join(rule.label for rule in value) or "none"
        if isinstance(value, tuple):
            return list(value)
        return value


def read_axes(
    game: Descriptor, table: Typed, unswept: Mapping[str, Sequence[Plugin]], folder: Path
) -> tuple[Axis, ...]:
    """The axes of a table [sweep]. `unswept` has the experiment's other policies and house rules, by their key."""
    plugins = dict(unswept)
    axes: dict[str, Axis] = {}
    # Swept lists of plugins come first, since they decide which parameters exist.
    for spelling, given in sorted(
        flatten(table, "sweep", _is_range), key=lambda entry: plugin_key(entry[0]) not in LISTS
    ):
        list_key = plugin_key(spelling)
        with concerning(key=spelling):
            if list_key in LISTS:
                axis = _list_axis(game, list_key, given, folder)
                plugins[list_key] = list(chain(*axis.values))
            else:
                key, kinds = _find_key(game, spelling, plugins)
                axis = Axis(key, tuple(_read_value(str(key), kinds, each) for each in _alternatives(str(key), given)))
        add_once(axes, axis.key, axis, spelling)
        _check_distinct(axis)
    return tuple(axes.values())


def _is_range(table: Typed) -> bool:
    """Whether a table is a range. One whose `step` is a table is not: that is a card called "step"."""
    return any(names.find(key, _RANGE_KEYS) and not isinstance(value, Mapping) for key, value in table.items())


def _list_axis(game: Descriptor, key: str, given: object, folder: Path) -> Axis:
    if isinstance(given, str):
        given = [given]  # one spec, whose commas separate parameters
    lists = [read_plugins(game, LISTS[key], each, folder) for each in _alternatives(key, given)]
    return Axis(key, with_distinct_labels(lists))


def _find_key(game: Descriptor, spelling: str, plugins: Mapping[str, Sequence[Plugin]]) -> tuple[SweptKey, _Kinds]:
    """The rule or parameter that the user means, and the kinds of value that it takes."""
    start, _, rest = spelling.partition(".")
    owner, _, parameter = rest.rpartition(".")
    if plugin_key(start) == POLICIES:
        if not owner and find_place(parameter):
            raise InputError(
                f"{POLICIES} under [sweep] is a list of alternatives. Put each table of seats in it, as in "
                f'{POLICIES} = [{{ 1 = "A", others = "B" }}, {{ 1 = "B", others = "A" }}].'
            )
        place = owner and read_place(owner)
        parameter, kinds = _find_parameter(parameter, plugins[POLICIES], "policy parameter")
        return PolicyParameter(parameter, place), kinds
    if plugin_key(start) == HOUSE_RULES:
        if not owner:
            raise InputError(f"house_rule.{parameter} is not understood. Write house_rule.RULE.PARAMETER.")
        known = [rule.name for rule in plugins[HOUSE_RULES]]
        name = names.choose(owner, known, "house rule", advice=f"Give it in {HOUSE_RULES}.")
        rules = [rule for rule in plugins[HOUSE_RULES] if rule.name == name]
        parameter, kinds = _find_parameter(parameter, rules, f"parameter of house rule {name}")
        return HouseRuleParameter(name, parameter), kinds
    rule, kind = game.rules.find(spelling)
    return parse_key(rule), [kind]


def _find_parameter(spelling: str, plugins: Sequence[Plugin], what: str) -> tuple[str, _Kinds]:
    """The proper name of a parameter, and its kind in each of the plugins that have it."""
    name = names.choose(spelling, [name for plugin in plugins for name in plugin.settable], what)
    return name, [plugin.settable[name] for plugin in plugins if name in plugin.settable]


def _read_value(key: str, kinds: _Kinds, given: object) -> Any:
    """A value that one of the kinds takes. The plugin that gets it reads it again, in its own way."""
    readings = []
    for kind in reversed(kinds):
        with suppress(InputError):
            readings.append(kind.read(key, given))
    if not readings:
        return kinds[-1].read(key, given)  # which says what is allowed
    return min(readings, key=lambda value: isinstance(value, tuple))  # a number will do for a list, but not the reverse


def _alternatives(key: str, given: object) -> Sequence[object]:
    """The values that a list, a range or a single value stands for."""
    if isinstance(given, range) and given:
        given = {"from": given[0], "to": given[-1], "step": given.step}
    if isinstance(given, Mapping):
        return _range(key, given)
    alternatives = values.as_list(given, or_number=True)
    if alternatives is None:
        return [given]
    if not alternatives:
        raise InputError(f"{key} has no values to sweep.")
    check_points(len(alternatives), f"for {key}")
    return alternatives


def _range(key: str, given: Typed) -> list[object]:
    """The values of an inclusive range. They are counted in decimals, so that steps of 0.1 reach its end."""
    parts = {names.choose(name, _RANGE_KEYS, f"key in the range of {key}"): value for name, value in given.items()}
    for part in parts.values():
        if isinstance(part, str):
            values.as_whole(part)  # refuses "1.500", which has two readings
    numbers = [values.as_number(part) for part in (parts.get("from"), parts.get("to"), parts.get("step", 1))]
    if None in numbers or len(parts) < len(given):
        raise InputError(f"the range of {key} needs one number each for from and to, and may have a step.")
    start, stop, step = (Decimal(str(number)) for number in numbers)
    if not step or (stop - start) / step < 0:
        raise InputError(f"the range of {key} never gets from {start} to {stop} in steps of {step}.")
    count = int((stop - start) / step) + 1
    check_points(count, f"for {key}")
    return [values.as_number(float(start + step * index)) for index in range(count)]


def _check_distinct(axis: Axis) -> None:
    if len({repr(axis.cell(value)) for value in axis.values}) < len(axis.values):
        advice = "Each entry of the outer list is one alternative."
        raise InputError(f"{axis.key} lists the same value twice. {advice}", axis.key)
