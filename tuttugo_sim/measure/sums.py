"""Adds outcome rows up in 64 bits. A kernel has that done as it plays, while the rows are in the processor's cache."""

import numpy as np

from ..base.arrays import Array, aligned
from ..jit.compiling import address_of_entry, inlined, kernel, numeric_kernel
from ..jit.memory import numbers_at
from .columns import WINNERS, Columns

DENSE_BINS = 1 << 13  # values below it are counted in an array. One more bin counts all the larger ones
_BINS = DENSE_BINS + 1
_STRETCH = 256  # values. Rows are added about so many at a time, which makes a loop that is worth vectorising

# What the compiled code is told, and what it tells.
_WIDTH, _PAIRS, _HISTOGRAMS, _PLACES_AT, _SUMS_AT, _COUNTS_AT, _GAMES, _FINISHED, _LARGEST, _HEAD = range(10)


class Sums:
    """The totals of one block's finished games. They are right only where the properties say so."""

    def __init__(self, columns: Columns) -> None:
        width, pairs, histograms = len(columns.names), len(columns.pairs), len(columns.histograms)
        self._places = columns.places
        self._sums = aligned(8 * (2 * _stretch_of(width) + pairs)).view(np.int64)
        self.counts = np.zeros((histograms, _BINS), np.int64)  # by [histogram, value]
        addresses = [array.ctypes.data for array in (self._places, self._sums, self.counts)]
        self._head = np.array([width, pairs, histograms, *addresses, 0, 0, 0], np.int64)

    def add(self, rows: Array) -> None:
        """Adds some games. The rows of unfinished ones are wiped."""
        rows = np.ascontiguousarray(rows, np.int64)
        _add_rows(self._head.ctypes.data, rows.ctypes.data, len(rows))

    def for_kernel(self) -> Array:
        """The address of an entry that adds rows, and its first argument. Next come the rows' address and number."""
        _add_rows(self._head.ctypes.data, 0, 0)  # which has it compiled
        return np.array([address_of_entry(_add_rows), self._head.ctypes.data], np.int64)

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
        width = self._head[_WIDTH]
        by_row, products = np.split(self._sums, [2 * _stretch_of(width)])
        return np.append(by_row.reshape(2, -1, width).sum(axis=1), products)

    @property
    def has_right_totals(self) -> bool:
        """Whether the values were too small for any total to overflow."""
        largest = int(self._head[_LARGEST])
        return 0 <= largest < 2**31 and largest**2 * self.finished < 2**63

    @property
    def is_whole(self) -> bool:
        """Whether it tells all that the rows would: its totals are right, and every value had a bin of its own."""
        return self.has_right_totals and not self.counts[:, DENSE_BINS].any()


@numeric_kernel
def _add_rows(address: int, rows_address: int, games: int) -> None:
    head = numbers_at(address, _HEAD)
    width, pairs, histograms = head[_WIDTH], head[_PAIRS], head[_HISTOGRAMS]
    values = numbers_at(rows_address, games * width)
    places = numbers_at(head[_PLACES_AT], 2 * pairs + histograms)
    stretch = _stretch_of(width)
    sums = numbers_at(head[_SUMS_AT], 2 * stretch + pairs)

    finished = _wipe_unfinished(values, games, width)
    head[_GAMES] += games
    head[_FINISHED] += finished
    for start in range(0, len(values), stretch):
        head[_LARGEST] |= _add_values(values[start : start + stretch], sums[:stretch], sums[stretch:])
    _add_products(values, width, places, sums[2 * stretch :])
    for histogram in range(histograms):
        counts = numbers_at(head[_COUNTS_AT] + 8 * _BINS * histogram, _BINS)
        column = values[places[2 * pairs + histogram] :]
        for game in range(games):
            counts[min(np.uint64(_at(column, game * width)), np.uint64(DENSE_BINS))] += 1
        counts[0] -= games - finished  # the wiped rows


@inlined
def _stretch_of(width: int) -> int:
    """How many values are added at a time: those of 16, 32 or more whole rows."""
    return 16 * (max(_STRETCH // (16 * width), 1)) * width


@inlined
def _at(values: Array, place: int) -> int:
    """An item, without numba's test for a negative index."""
    return values[np.uint64(place)]  # type: ignore[no-any-return]


@inlined
def _wipe_unfinished(values: Array, games: int, width: int) -> int:
    """Returns how many games are left."""
    finished = games
    for game in range(games):
        if not _at(values, game * width + WINNERS):
            finished -= 1
            for place in range(game * width, (game + 1) * width):
                values[place] = 0
    return finished


@inlined
def _add_values(values: Array, sums: Array, squares: Array) -> int:
    """Returns a bound on the values. The squares are right only below 2^31."""
    largest = 0
    for place in range(len(values)):
        value = values[place]
        narrow = np.int64(np.int32(value))
        largest |= abs(value)
        sums[place] += value
        squares[place] += narrow * narrow
    return largest


@kernel
def _add_products(values: Array, width: int, pairs: Array, products: Array) -> None:
    """It is a kernel of its own, or LLVM would use gather instructions, which are slow."""
    for pair in range(len(products)):
        one, other = pairs[2 * pair], pairs[2 * pair + 1]
        total = row = 0
        while row < len(values):  # a `range` with a step is slower
            total += values[row + one] * values[row + other]
            row += width
        products[pair] += total
