"""Every property of a `Card` reaches the kernel by itself. Switches and words share one number."""

from collections.abc import Sequence
from typing import Any, get_args, get_type_hints

import numpy as np

from ....engine.rule_values import Chosen
from ....jit.compiling import Array
from ....jit.steps import pick, small_table
from ..cards import MOST_KINDS, Card, piles_in
from ..tactics import first_phases

_TYPES = get_type_hints(Card) | dict.fromkeys(("has_tosses", "forces_draw", "does_more_than_reward"), bool)
_SMALL = {"fills": 16, "dice": 8, "multiplier": 128}  # and read at every toss
_AMOUNTS = [*(name for name, holds in _TYPES.items() if holds is int and name not in _SMALL), "steals", "then"]
_OPTIONS = {name: get_args(holds) for name, holds in _TYPES.items() if get_args(holds)}
_TRAITS = [name for name, holds in _TYPES.items() if holds is not str and name not in _AMOUNTS]
_SIZES = {"pile": MOST_KINDS} | {name: _SMALL.get(name) or len(_OPTIONS.get(name, (False, True))) for name in _TRAITS}
_BITS = {name: (size - 1).bit_length() for name, size in _SIZES.items()}
_SHIFTS = dict(zip(_BITS, np.cumsum([0, *_BITS.values()]).tolist(), strict=False))
assert sum(_BITS.values()) <= 32, "the traits have outgrown their number: make one of them an amount"
_ROWS = ["traits", "kind", "first_phase", *_AMOUNTS]


def _number(card: Card, name: str) -> int:
    value = getattr(card, name)
    return int(_OPTIONS[name].index(value) if name in _OPTIONS else value)


def card_rows(table: Sequence[Card]) -> Array:
    """[row, pile]"""
    kinds = piles_in(table)
    traits = [
        pile | sum(_number(table[kind], name) << _SHIFTS[name] for name in _TRAITS) for pile, kind in enumerate(kinds)
    ]
    amounts = ([_number(table[kind], name) for kind in kinds] for name in _AMOUNTS)
    firsts = first_phases(table, kinds)
    rows, size = (traits, kinds, [firsts[kind] for kind in kinds], *amounts), len(small_table(kinds))
    return np.array([np.resize(row, size) for row in rows]).astype(np.int32)


def traits_of(rows: Any, pile: int) -> Any:
    return pick(rows[0], pile)


class CardRow:
    """Stands in for a `Card` in a step. It also has the card's `pile`, `kind` and `first_phase`."""

    def __init__(self, rows: Any, traits: Any) -> None:
        self._rows, self._traits = rows, traits

    def __getattr__(self, name: str) -> Any:
        if name in _ROWS:
            number = pick(self._rows[_ROWS.index(name)], self.pile)
        else:
            number = self._traits >> _SHIFTS[name] & (1 << _BITS[name]) - 1
        holds = _TYPES.get(name, int)
        return number if holds is int else number != 0 if holds is bool else Chosen(number, _OPTIONS[name])
