"""Every key of the rules reaches the kernel by itself, as a run-time value: changing one compiles nothing."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from ..base.kinds import Choice, Kind, ListOf, Switch, Whole
from ..base.rules import Rules, keys_of
from ..jit.compiling import Record, record


class Chosen:
    """One of some words, by its place among them. A step compares it with a word."""

    def __init__(self, place: Any, options: Sequence[str]) -> None:
        self.place, self.options = place, options

    def __eq__(self, word: Any) -> Any:
        return self.place == self.options.index(word)

    def __ne__(self, word: Any) -> Any:
        return self.place != self.options.index(word)


@cache
def _kinds(model: type) -> dict[str, Kind[Any]]:
    return {name: key.kind for name, key in keys_of(model).items() if _fits_a_lane(key.kind)}


def _fits_a_lane(kind: Kind[Any]) -> bool:
    if isinstance(kind, ListOf):
        return (kind.or_single or kind.shortest == kind.longest) and _fits_a_lane(kind.item)
    return max(-kind.low, kind.high) < 2**31 if isinstance(kind, Whole) else isinstance(kind, Switch | Choice)


@cache
def _dtype(model: type) -> np.dtype[Any]:
    kinds = _kinds(model).items()
    return np.dtype([(name, np.int64, (kind.longest,) if isinstance(kind, ListOf) else ()) for name, kind in kinds])


def rule_values(rules: Rules) -> Record:
    def number(kind: Kind[Any], value: Any) -> Any:
        if isinstance(kind, ListOf):
            return [number(kind.item, item) for item in (rules.by_seat(value) if kind.or_single else value)]
        return kind.options.index(value) if isinstance(kind, Choice) else value

    model: type = type(rules)
    return record(_dtype(model), **{name: number(kind, rules.value(name)) for name, kind in _kinds(model).items()})


class RuleValues:
    """Stands in for the rules in a step."""

    def __init__(self, model: type, values: Any, group: str = "") -> None:
        self._model, self._values, self._group = model, values, group

    def by_seat(self, values: Any) -> Any:
        return values

    def __getattr__(self, name: str) -> Any:
        key, kinds = self._group + name, _kinds(self._model)
        if any(each.startswith(f"{key}.") for each in kinds):
            return RuleValues(self._model, self._values, f"{key}.")
        if key not in kinds:
            raise AttributeError(f"{key} is not a key that fits in a lane. Pass it in the setup")
        kind, value = kinds[key], getattr(self._values, key)
        if isinstance(kind, Choice):
            return Chosen(value, kind.options)
        return value != 0 if isinstance(kind, Switch) else value
