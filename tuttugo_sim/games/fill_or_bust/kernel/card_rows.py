"""Every property of a `Card` reaches the kernel by itself. Switches and words share one number."""

from collections.abc import Sequence
from typing import Any, get_args, get_type_hints

import numpy as np

from ....engine.rule_values import Chosen
from ....jit.compiling import Array
from ....jit.steps import pick, small_table
from ..cards import Card, first_phases
from ..rules import MOST_KINDS

_TYPES = get_type_hints(Card)
_OPTIONS = {name: get_args(holds) or (False, True) for name, holds in _TYPES.items() if holds not in (int, str)}
_OPTIONS |= {"fills": tuple(range(16)), "multiplier": tuple(range(128))}  # small, and read at every toss
_AMOUNTS = [name for name, holds in _TYPES.items() if holds is int and name not in _OPTIONS]
_SIZES = {"kind": MOST_KINDS} | {name: len(options) for name, options in _OPTIONS.items()}
_BITS = {name: (size - 1).bit_length() for name, size in _SIZES.items()}
_SHIFTS = dict(zip(_BITS, np.cumsum([0, *_BITS.values()]).tolist(), strict=False))
assert sum(_BITS.values()) < 32, "the traits have outgrown their number: make one of them an amount"
_ROWS = ["traits", "first_phase", *_AMOUNTS]


def card_rows(cards: Sequence[Card]) -> Array:
    """[row, kind of card]"""
    traits = [
        kind | sum(options.index(getattr(card, name)) << _SHIFTS[name] for name, options in _OPTIONS.items())
        for kind, card in enumerate(cards)
    ]
    amounts = ([getattr(card, name) for card in cards] for name in _AMOUNTS)
    size = len(small_table(traits))
    return np.array([np.resize(row, size) for row in (traits, first_phases(cards)[:-1], *amounts)], np.int32)


def traits_of(rows: Any, kind: int) -> Any:
    return pick(rows[0], kind)


class CardRow:
    """Stands in for a `Card` in a step. It also has the card's `kind` and `first_phase`."""

    def __init__(self, rows: Any, traits: Any) -> None:
        self._rows, self._traits = rows, traits

    def __getattr__(self, name: str) -> Any:
        if name in _ROWS:
            return pick(self._rows[_ROWS.index(name)], self.kind)
        place = self._traits >> _SHIFTS[name] & (1 << _BITS[name]) - 1
        holds = _TYPES.get(name, int)
        return place if holds is int else place == 1 if holds is bool else Chosen(place, _OPTIONS[name])
