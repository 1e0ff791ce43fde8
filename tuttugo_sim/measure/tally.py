"""Whole-number tallies of games. They merge by addition, so memory stays flat and every sum is exact."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import reduce

import numpy as np

from ..jit.compiling import Array, inlined, numeric_kernel
from .columns import WINNERS, Columns

_DENSE_BINS = 1 << 13  # values below it are counted in an array. One more bin marks that there were larger ones
_ROWS_TOGETHER = 32
_FULL_CURVE = 2**62  # a block adds less than this


@dataclass
class Tally:
    """The totals of some games. Columns and histograms cover finished games only.

    `sums` holds "games", "finished", each column, and products of columns as "a*b". `bins` holds the histograms and
    the curves.
    """

    sums: Counter[str] = field(default_factory=Counter)
    bins: defaultdict[str, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))

    @property
    def games(self) -> int:
        """The number of games played."""
        return self.sums["games"]

    @property
    def finished(self) -> int:
        """The number of games that ended with a winner."""
        return self.sums["finished"]

    def cut_off(self, reason: int) -> int:
        """The number of games that were unfinished for this reason of their kernel's, from 1."""
        return self.sums[f"cut off {reason}"]

    def as_part(self, name: str) -> "Tally":
        """Its sums under names of their own, to be added to the tally of other games."""
        return Tally(Counter({f"{name}: {key}": amount for key, amount in self.sums.items()}))

    def part(self, name: str) -> "Tally":
        """The sums that were added under that name."""
        start = f"{name}: "
        return Tally(Counter({key.removeprefix(start): self.sums[key] for key in self.sums if key.startswith(start)}))

    def add(self, other: "Tally") -> "Tally":
        """Add another tally to this one, and return this one."""
        self.sums.update(other.sums)
        for name, counts in other.bins.items():
            self.bins[name].update(counts)
        return self


def total(batches: list[Tally]) -> Tally:
    """The sum of the tallies. That of just one is that tally itself."""
    if len(batches) == 1:
        return batches[0]
    return reduce(Tally.add, batches, Tally())


class Tallier:
    """Turns blocks of outcome rows into one tally."""

    def __init__(self, columns: Columns) -> None:
        self.tally = Tally()
        self._columns = columns
        names = columns.names
        self._sum_names = [*names, *(f"{name}*{name}" for name in names), *(f"{a}*{b}" for a, b in columns.pairs)]
        self._sums = np.zeros(len(self._sum_names), object)
        self._pairs = np.array([names.index(name) for pair in columns.pairs for name in pair], np.uint64).reshape(-1, 2)
        self._binned = np.array([names.index(name) for name in columns.histograms], np.uint64)
        self._counts = np.zeros((len(self._binned), _DENSE_BINS + 1), np.int64)
        self._curves = np.zeros((columns.curve_steps, len(columns.curves)), np.int64)

    def add(self, outcomes: Array, curves: Array, cut_offs: Array) -> None:
        """Add a block of games. The rows of unfinished games are wiped."""
        sums = np.zeros(len(self._sum_names), np.int64)
        scratch = np.zeros((2, _ROWS_TOGETHER * outcomes.shape[1]), np.int64)
        finished, largest = _add_rows(
            outcomes, outcomes.ravel(), self._pairs, self._binned, scratch, sums, self._counts
        )
        if largest < 2**31 and largest**2 * finished < 2**63:
            self._sums += sums.astype(object)
        else:
            self._sums += self._unbounded_sums(outcomes)
        self._count_large_values(outcomes)

        self.tally.sums.update(games=len(outcomes), finished=finished)
        self.tally.sums.update({f"cut off {reason}": games for reason, games in _nonzero(cut_offs).items() if reason})
        if curves.size:
            self._curves += curves
            if self._curves.max() > _FULL_CURVE:
                self._empty_curves()

    def _empty_curves(self) -> None:
        """Moves their totals into Python's integers."""
        for name, totals in zip(self._columns.curves, self._curves.T, strict=True):
            self.tally.bins[name].update(_nonzero(totals))
        self._curves[:] = 0

    def finish(self) -> Tally:
        """The tally of all that was added. Call it once."""
        self._empty_curves()
        self.tally.sums.update({name: total for name, total in zip(self._sum_names, self._sums, strict=True) if total})
        for name, counts in zip(self._columns.histograms, self._counts, strict=True):
            self.tally.bins[name].update(_nonzero(counts))
        return self.tally

    def _unbounded_sums(self, outcomes: Array) -> Array:
        """The sums in Python's integers, which are slow but cannot overflow."""
        rows = outcomes.astype(object)
        products = rows[:, self._pairs[:, 0]] * rows[:, self._pairs[:, 1]]
        sums: Array = np.hstack([rows, rows * rows, products]).sum(axis=0)
        return sums

    def _count_large_values(self, outcomes: Array) -> None:
        """Count the values that have no dense bin straight into their histograms."""
        for histogram in np.flatnonzero(self._counts[:, _DENSE_BINS]):
            column = outcomes[:, self._binned[histogram]]
            self.tally.bins[self._columns.histograms[histogram]].update(column[column >= _DENSE_BINS].tolist())
            self._counts[histogram, _DENSE_BINS] = 0


def _nonzero(counts: Array) -> dict[int, int]:
    indices = np.flatnonzero(counts != 0)  # which is faster on truths than on numbers
    return dict(zip(indices.tolist(), counts[indices].tolist(), strict=True))


@numeric_kernel
def _add_rows(
    outcomes: Array, flat: Array, pairs: Array, binned: Array, scratch: Array, sums: Array, counts: Array
) -> tuple[int, int]:
    """Add the rows to `sums` and `counts`. `flat` is the same rows as one array.

    It returns the number of finished games, and a bound on the values: the squares are right only below 2^31.
    """
    width = outcomes.shape[1]
    finished = 0
    largest = 0
    for start in range(0, len(outcomes), _ROWS_TOGETHER):
        rows = outcomes[start : start + _ROWS_TOGETHER]
        # Many rows as one long stretch make a loop that is worth vectorising. The first streams them into the cache.
        values = flat[start * width : start * width + rows.size]
        for index in range(len(values)):
            largest |= abs(values[index])
        finished += _add_pairs_and_bins(rows, pairs, binned, sums[2 * width :], counts)
        for index in range(len(values)):
            narrow = np.int64(np.int32(values[index]))
            scratch[0, index] += values[index]
            scratch[1, index] += narrow * narrow
    for index in range(scratch.shape[1]):
        sums[index % width] += scratch[0, index]
        sums[width + index % width] += scratch[1, index]
    return finished, largest


@inlined
def _add_pairs_and_bins(rows: Array, pairs: Array, binned: Array, products: Array, counts: Array) -> int:
    """Wipe the unfinished games, add the rest to `products` and `counts`, and return how many those are."""
    finished = len(rows)
    for game in range(len(rows)):
        if not rows[game, WINNERS]:
            finished -= 1
            for column in range(rows.shape[1]):
                rows[game, column] = 0
    # With the games innermost LLVM would use gather instructions, which are very slow on many Intel processors.
    for game in range(len(rows)):
        for pair in range(len(pairs)):
            products[pair] += rows[game, pairs[pair, 0]] * rows[game, pairs[pair, 1]]
    for histogram in range(len(binned)):
        column = binned[histogram]
        for game in range(len(rows)):
            counts[histogram, min(rows[game, column], _DENSE_BINS)] += 1
        counts[histogram, 0] -= len(rows) - finished  # the wiped rows
    return finished
