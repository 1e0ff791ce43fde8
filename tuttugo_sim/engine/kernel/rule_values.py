"""Carries the rules into a kernel as run-time values, so that one kernel serves any of them.

A key needs no entry here: each one that fits in a lane is found from its kind.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from ...base.arrays import Record, record
from ...base.kinds import Choice, Kind, ListOf, Switch, Whole
from ...base.rules import Rules
from ...jit.steps import Packed, StepRecord
from ...jit.steps.machine.numbers import known

_LENGTH = "{} length"  # the field beside a list whose length can be set


def rule_values(rules: Rules) -> Record:
    """The rules as a record of whole numbers, which a kernel is called with."""
    rules_class: type = type(rules)
    numbers = {}
    for name, kind in _kinds(rules_class).items():
        numbers[name] = _as_number(rules, kind, rules.value(name))
        if _has_any_length(kind):
            numbers[_LENGTH.format(name)] = len(numbers[name])
    return record(_dtype(rules_class), **numbers)


def switch_values(rules: Rules) -> dict[str, int]:
    """The number of players, the switches, the choices, and the keys that are 0, as that record has them."""
    rules_class: type = type(rules)
    found = {"players": rules.players}
    for name, kind in _kinds(rules_class).items():
        value = rules.value(name)
        if isinstance(kind, Switch | Choice) or (isinstance(kind, Whole) and value == 0):
            found[name] = int(_as_number(rules, kind, value))
    return found


class RuleValues:
    """That record as a step sees it, in `game.rules`: it reads like the rules themselves."""

    def __init__(self, rules_class: type, values: Any, given: Mapping[str, int] = {}, group: str = "") -> None:
        """The code is only for the values that are `given`."""
        self._rules_class = rules_class
        self._values = values
        self._group = group  # the start of a dotted key, such as "pace."
        self._given = given

    @classmethod
    def lying_at(cls, address: Any, rules_class: type) -> "RuleValues":
        """Those in the record at an address."""
        return cls(rules_class, StepRecord(address, _dtype(rules_class), read_only=True))

    def by_seat(self, values: Any) -> Any:
        """As `Rules.by_seat`. The record has a value for each seat already."""
        return values

    def __getattr__(self, name: str) -> Any:
        key = self._group + name
        kinds = _kinds(self._rules_class)
        if any(other.startswith(f"{key}.") for other in kinds):
            return RuleValues(self._rules_class, self._values, self._given, f"{key}.")
        if key not in kinds:
            raise AttributeError(f"{key} is not a key that fits in a lane. Pass it in the setup")
        kind = kinds[key]
        value: Any = known(self._given[key]) if key in self._given else getattr(self._values, key)
        if isinstance(kind, Choice):
            return ChoiceValue(value, kind.options)
        if isinstance(kind, Switch):
            return value != 0
        if _has_any_length(kind):
            value.shape = [getattr(self._values, _LENGTH.format(key))]
            value.kind = "constant list"
            value.how_to_change = "a key stays the same for a whole game. Change a copy: list(...)"
        return value


class ChoiceValue(Packed):
    """One of a few words, held as its index. A step compares it with a word, as in `ending == "rounds"`."""

    def __init__(self, index: Any, options: Sequence[str]) -> None:
        super().__init__(index)
        self.options = options

    def __eq__(self, word: Any) -> Any:
        return self.bits == self.options.index(word)

    def __ne__(self, word: Any) -> Any:
        return self.bits != self.options.index(word)


@cache
def _kinds(rules_class: Any) -> dict[str, Kind[Any]]:
    """The kind of each key that a kernel can read."""
    most = 2**63 if rules_class.is_checked_in_play else 2**31
    return {name: key.kind for name, key in rules_class.all_keys.items() if _fits(key.kind, most)}


def _fits(kind: Kind[Any], most: int) -> bool:
    if isinstance(kind, ListOf):
        return _fits(kind.item, most)
    if isinstance(kind, Whole):
        return max(-kind.low, kind.high) < most
    return isinstance(kind, Switch | Choice)


def _has_any_length(kind: Kind[Any]) -> bool:
    return isinstance(kind, ListOf) and not kind.or_single and kind.shortest < kind.longest


@cache
def _dtype(rules_class: type) -> np.dtype[Any]:
    fields = []
    for name, kind in _kinds(rules_class).items():
        shape = (kind.longest,) if isinstance(kind, ListOf) else ()
        fields.append((name, np.int64, shape))
        if _has_any_length(kind):
            fields.append((_LENGTH.format(name), np.int64, ()))
    return np.dtype(fields)


def _as_number(rules: Rules, kind: Kind[Any], value: Any) -> Any:
    if isinstance(kind, ListOf):
        items = rules.by_seat(value) if kind.or_single else value
        return [_as_number(rules, kind.item, item) for item in items]
    if isinstance(kind, Choice):
        return kind.options.index(value)
    return value
