"""Carries the cards into the kernel, as a table with a column for each pile of the deck.

Traits share the bits of one number that a game keeps at hand, and every other property has a row. A new property of
`Card` needs no entry here: a switch becomes a trait, and a word or a number gets a row.
"""

from itertools import accumulate
from typing import Any, get_args, get_type_hints

import numpy as np

from ....base.arrays import Array
from ....engine.kernel.rule_values import ChoiceValue
from ....jit.steps import pick, small_table
from ..cards import Card
from ..rules import FillOrBustRules

_TYPES = get_type_hints(Card) | dict.fromkeys(("has_tosses", "forces_draw", "does_more_than_reward"), bool)
_WORDS = {name: get_args(type_) for name, type_ in _TYPES.items() if get_args(type_)}

_BITS = {"pile": 5, "task": 3, "fills": 4, "dice": 3, "on_bust": 2, "multiplier": 7}  # by trait
_BITS |= {name: 1 for name, type_ in _TYPES.items() if type_ is bool and name != "steals"}  # which is seldom read
_SHIFTS = dict(zip(_BITS, accumulate(_BITS.values(), initial=0), strict=False))
assert sum(_BITS.values()) <= 32, "the traits have outgrown their number: give one of them a row"

_ROWS = ["traits", "kind", "first_phase", *(name for name in _TYPES if name not in (*_BITS, "name", "title"))]


def card_rows(rules: FillOrBustRules) -> Array:
    """The table, by [row, pile]."""
    columns = []
    first_phases = rules.first_phases
    for pile, kind in enumerate(rules.piles):
        numbers = {name: getattr(rules.card_table[kind], name) for name in _TYPES}
        for name, words in _WORDS.items():
            numbers[name] = words.index(numbers[name])
        numbers.update(pile=pile, kind=kind, first_phase=first_phases[kind])
        numbers["traits"] = sum(numbers[name] << shift for name, shift in _SHIFTS.items())
        columns.append([numbers[name] for name in _ROWS])
    piles = small_table(range(len(columns)))  # so that each row is a small table
    return np.array(columns)[piles].T.astype(np.int32, order="C")


class CardRow:
    """A `Card` as a step sees it, in `game.card`. It also has the card's `pile`, `kind` and `first_phase`."""

    def __init__(self, rows: Any, traits: Any) -> None:
        self._rows = rows
        self._traits = traits

    def __getattr__(self, name: str) -> Any:
        if name in _ROWS:
            number = pick(self._rows[_ROWS.index(name)], self.pile)
        else:
            number = (self._traits >> _SHIFTS[name]) & ((1 << _BITS[name]) - 1)
        if name in _WORDS:
            return ChoiceValue(number, _WORDS[name])
        if _TYPES.get(name) is bool:
            return number != 0
        return number
