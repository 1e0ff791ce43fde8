"""Carries the cards into the kernel, as a table with a column for each pile of the deck.

A property of `Card` needs no entry here: its type says where it goes. Switches, words and small numbers are traits,
which share the bits of one number that a game keeps at hand. The rest are amounts, which have a row each.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any, get_args, get_type_hints

import numpy as np

from ....engine.kernel.rule_values import ChoiceValue
from ....jit.compiling import Array
from ....jit.steps import pick, small_table
from ..cards import MOST_KINDS, Card, piles_in
from ..tactics import first_phases

_TYPES = get_type_hints(Card) | dict.fromkeys(("has_tosses", "forces_draw", "does_more_than_reward"), bool)
_WORDS = {name: get_args(type_) for name, type_ in _TYPES.items() if get_args(type_)}
_SMALL_NUMBERS = {"fills": 16, "dice": 8, "multiplier": 128}  # how many values each can have
_SELDOM_READ = ["steals", "then"]  # so they are not worth a trait's bits

_AMOUNTS = [name for name, type_ in _TYPES.items() if type_ is int and name not in _SMALL_NUMBERS] + _SELDOM_READ
_TRAITS = [name for name, type_ in _TYPES.items() if type_ is not str and name not in _AMOUNTS]
_ROWS = ["traits", "kind", "first_phase", *_AMOUNTS]


def _bits_for(trait: str) -> int:
    if trait in _SMALL_NUMBERS:
        return (_SMALL_NUMBERS[trait] - 1).bit_length()
    if trait in _WORDS:
        return (len(_WORDS[trait]) - 1).bit_length()
    return 1


_BITS = {"pile": (MOST_KINDS - 1).bit_length()} | {trait: _bits_for(trait) for trait in _TRAITS}
_SHIFTS = dict(zip(_BITS, accumulate(_BITS.values(), initial=0), strict=False))
assert sum(_BITS.values()) <= 32, "the traits have outgrown their number: make one of them an amount"


def _as_number(card: Card, name: str) -> int:
    value = getattr(card, name)
    return int(_WORDS[name].index(value) if name in _WORDS else value)


def _traits(card: Card, pile: int) -> int:
    return pile | sum(_as_number(card, name) << _SHIFTS[name] for name in _TRAITS)


def card_rows(card_table: Sequence[Card]) -> Array:
    """The table, by [row, pile]."""
    kinds = piles_in(card_table)
    cards = [card_table[kind] for kind in kinds]
    phases = first_phases(card_table, kinds)
    rows = [[_traits(card, pile) for pile, card in enumerate(cards)], kinds, [phases[kind] for kind in kinds]]
    for name in _AMOUNTS:
        rows.append([_as_number(card, name) for card in cards])
    width = len(small_table(kinds))  # so that each row is a small table
    return np.array([np.resize(row, width) for row in rows]).astype(np.int32)


def traits_of(rows: Any, pile: int) -> Any:
    """The traits of a pile's card, in a step."""
    return pick(rows[0], pile)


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
