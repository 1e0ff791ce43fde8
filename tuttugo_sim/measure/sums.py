"""Adds outcome rows up in 64 bits. A kernel has that done as it plays, while the rows are in the processor's cache."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ..base.arrays import Array, aligned
from ..jit.steps import StepKernel, array_at, step
from ..jit.steps.data.totals import SIDE_BY_SIDE, add_columns, add_products
from .columns import WINNERS, Columns

DENSE_BINS = 1 << 13  # values below it are counted in an array. One more bin counts all the larger ones
_BINS = DENSE_BINS + 1

# What the compiled code is told, and what it tells.
_WIDTH, _GROUPS, _HISTOGRAMS, _PLACES_AT, _SUMS_AT, _COUNTS_AT, _GAMES, _FINISHED, _LARGEST, _HEAD = range(10)


class _Plan(NamedTuple):
    """How rows are added up. A *group* is some neighbouring columns, which are all multiplied by one other."""

    groups: int
    places: Array  # in a row: each group's first column and its other one, and then each histogram's column
    totals: Array  # where each of `Sums.totals` lies among the compiled code's sums


@lru_cache(maxsize=64)
def _plan_for(columns: Columns) -> _Plan:
    place_of = columns.names.index
    width = len(columns.names)
    room = _room_for(width)
    totals = [*range(width), *range(room, room + width)]
    groups: list[tuple[int, int]] = []
    for one, other in columns.pairs:
        is_in_last_group = False
        if groups:
            first, last_other = groups[-1]
            is_in_last_group = last_other == place_of(other) and 0 <= place_of(one) - first < SIDE_BY_SIDE
        if not is_in_last_group:
            groups.append((place_of(one), place_of(other)))
        first, _ = groups[-1]
        totals.append(2 * room + SIDE_BY_SIDE * (len(groups) - 1) + place_of(one) - first)
    places = [place for group in groups for place in group] + list(map(place_of, columns.histograms))
    return _Plan(len(groups), np.array(places, np.int64), np.array(totals))


def _room_for(width: Any) -> Any:
    """How many sums a row's columns get: a whole number of vectors."""
    return (width + SIDE_BY_SIDE - 1) & -SIDE_BY_SIDE


class Sums:
    """The totals of one block's finished games. They are right only where the properties say so."""

    def __init__(self, columns: Columns) -> None:
        width, histograms = len(columns.names), len(columns.histograms)
        self._plan = plan = _plan_for(columns)
        self._sums = aligned(8 * (2 * _room_for(width) + SIDE_BY_SIDE * plan.groups)).view(np.int64)
        self.counts = np.zeros((histograms, _BINS), np.int64)  # by [histogram, value]
        addresses = [array.ctypes.data for array in (plan.places, self._sums, self.counts)]
        self._head = np.array([width, plan.groups, histograms, *addresses, 0, 0, 0], np.int64)

    def add(self, rows: Array) -> None:
        """Adds some games. The rows of unfinished ones are wiped."""
        rows = np.ascontiguousarray(rows, np.int64)
        _ADD_ROWS(self._head.ctypes.data, rows.ctypes.data, len(rows))

    def for_kernel(self) -> Array:
        """The address of an entry that adds rows, and its first argument. Next come the rows' address and number."""
        return np.array([_ADD_ROWS.address_for(0, 0, 0), self._head.ctypes.data], np.int64)

    @property
    def games(self) -> int:
        """How many were added."""
        return int(self._head[_GAMES])

    @property
    def finished(self) -> int:
        """How many of them had a winner."""
        return int(self._head[_FINISHED])

    @property
    def totals(self) -> Array:
        """The sum of each column, then of each column's squares, and then of each pair's products."""
        totals: Array = self._sums[self._plan.totals]
        return totals

    @property
    def has_right_totals(self) -> bool:
        """Whether the values were too small for any total to overflow."""
        largest = int(self._head[_LARGEST])
        return 0 <= largest < 2**31 and largest**2 * self.finished < 2**63

    @property
    def is_whole(self) -> bool:
        """Whether it tells all that the rows would: its totals are right, and every value had a bin of its own."""
        return self.has_right_totals and not self.counts[:, DENSE_BINS].any()


@step
def _add_rows(address: int, rows_address: int, games: int) -> None:
    head = array_at(address, _HEAD)
    rows = array_at(rows_address, games, head[_WIDTH])
    unfinished = _wipe_unfinished(rows)
    head[_GAMES] += games
    head[_FINISHED] += games - unfinished

    room = _room_for(head[_WIDTH])
    totals = array_at(head[_SUMS_AT], 2, room)
    for first in range(0, room, SIDE_BY_SIDE):
        head[_LARGEST] |= add_columns(rows, first, totals[0], totals[1])

    groups = array_at(head[_PLACES_AT], head[_GROUPS], 2)
    products = array_at(head[_SUMS_AT] + 8 * 2 * room, len(groups), SIDE_BY_SIDE)
    for group in range(len(groups)):
        add_products(rows, groups[group][0], groups[group][1], products[group])

    columns = array_at(head[_PLACES_AT] + 8 * 2 * len(groups), head[_HISTOGRAMS])
    counts = array_at(head[_COUNTS_AT], len(columns), _BINS)
    for histogram in range(len(columns)):
        _count_values(rows, columns[histogram], counts[histogram])
        counts[histogram][0] -= unfinished  # the wiped rows


@step
def _wipe_unfinished(rows: Any) -> int:
    """Returns how many there were."""
    unfinished = 0
    for game in range(len(rows)):
        if not rows[game][WINNERS]:
            unfinished += 1
            for column in range(len(rows[game])):
                rows[game][column] = 0
    return unfinished


@step
def _count_values(rows: Any, column: int, counts: Any) -> None:
    for game in range(len(rows)):
        value = rows[game][column]
        counts[value if 0 <= value < DENSE_BINS else DENSE_BINS] += 1


_ADD_ROWS = StepKernel(_add_rows, scalar=True, name="add_rows")
