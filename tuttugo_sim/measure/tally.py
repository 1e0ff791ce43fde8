"""Integer tallies of games. They merge by addition, so memory stays flat and every sum is exact."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import reduce

import numpy as np

from ..jit.compiling import Array, inlined, numeric_kernel
from .columns import WINNERS, Columns

_DENSE_BINS = 1 << 13
_ROWS_TOGETHER = 32


@dataclass
class Tally:
    """`sums` holds "games", "finished", each column, and products as "a*b"; `bins` the histograms and curves.

    Columns and histograms cover finished games only.
    """

    sums: Counter[str] = field(default_factory=Counter)
    bins: defaultdict[str, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))

    @property
    def games(self) -> int:
        return self.sums["games"]

    @property
    def finished(self) -> int:
        return self.sums["finished"]

    def cut_off(self, reason: int) -> int:
        """Games that were unfinished for that reason of their kernel's, from 1."""
        return self.sums[f"cut off {reason}"]

    def add(self, other: "Tally") -> "Tally":
        self.sums.update(other.sums)
        for name, counts in other.bins.items():
            self.bins[name].update(counts)
        return self


def total(batches: list[Tally]) -> Tally:
    return batches[0] if len(batches) == 1 else reduce(Tally.add, batches, Tally())


class Tallier:
    """Turns blocks of outcome rows into one tally."""

    def __init__(self, columns: Columns) -> None:
        self.columns, self.histograms, self.curves, pairs = (
            columns.names,
            columns.histograms,
            columns.curves,
            columns.pairs,
        )
        self.names = [*self.columns, *(f"{c}*{c}" for c in self.columns), *(f"{a}*{b}" for a, b in pairs)]
        self.pairs = np.array([self.columns.index(name) for pair in pairs for name in pair], np.uint64).reshape(-1, 2)
        self.binned = np.array([self.columns.index(name) for name in self.histograms], np.uint64)
        self.counts = np.zeros((len(self.binned), _DENSE_BINS + 1), np.int64)
        self.sums = np.zeros(len(self.names), object)
        self.tally = Tally()

    def add(self, outcomes: Array, curves: Array, cut_offs: Array) -> None:
        """Unfinished games' rows are wiped."""
        sums, columns = np.zeros(len(self.names), np.int64), np.zeros((2, _ROWS_TOGETHER * len(self.columns)), np.int64)
        finished, magnitude = _add_rows(outcomes, outcomes.ravel(), self.pairs, self.binned, columns, sums, self.counts)
        fits = magnitude < 2**31 and magnitude**2 * finished < 2**63
        self.sums += sums.astype(object) if fits else self._exact_sums(outcomes)
        self.tally.sums.update(games=len(outcomes), finished=finished)
        self.tally.sums.update({f"cut off {reason}": games for reason, games in _nonzero(cut_offs).items() if reason})
        for place in np.flatnonzero(self.counts[:, _DENSE_BINS]):
            column = outcomes[:, self.binned[place]]
            self.tally.bins[self.histograms[place]].update(column[column >= _DENSE_BINS].tolist())
            self.counts[place, _DENSE_BINS] = 0
        for name, totals in zip(self.curves, curves.T, strict=False):
            self.tally.bins[name].update(_nonzero(totals))

    def _exact_sums(self, outcomes: Array) -> Array:
        rows = outcomes.astype(object)
        products = rows[:, self.pairs[:, 0]] * rows[:, self.pairs[:, 1]]
        sums: Array = np.hstack([rows, rows * rows, products]).sum(axis=0)
        return sums

    def finish(self) -> Tally:
        self.tally.sums.update({name: total for name, total in zip(self.names, self.sums, strict=True) if total})
        for name, counts in zip(self.histograms, self.counts, strict=True):
            self.tally.bins[name].update(_nonzero(counts))
        return self.tally


def _nonzero(counts: Array) -> dict[int, int]:
    places = np.flatnonzero(counts)
    return dict(zip(places.tolist(), counts[places].tolist(), strict=True))


@numeric_kernel
def _add_rows(
    outcomes: Array, flat: Array, pairs: Array, binned: Array, columns: Array, sums: Array, counts: Array
) -> tuple[int, int]:
    """Returns the finished games, and a bound on the values: products are right only below 2^31."""
    width, finished, magnitude = outcomes.shape[1], 0, 0
    for start in range(0, len(outcomes), _ROWS_TOGETHER):
        rows = outcomes[start : start + _ROWS_TOGETHER]
        # Many rows as one long stretch make a loop that is worth vectorising. The first streams them into the cache.
        values = flat[start * width : start * width + rows.size]
        for place in range(len(values)):
            magnitude |= abs(values[place])
        finished += _add_pairs_and_bins(rows, pairs, binned, sums[2 * width :], counts)
        for place in range(len(values)):
            low = np.int64(np.int32(values[place]))
            columns[0, place] += values[place]
            columns[1, place] += low * low
    for place in range(columns.shape[1]):
        sums[place % width] += columns[0, place]
        sums[width + place % width] += columns[1, place]
    return finished, magnitude


@inlined
def _add_pairs_and_bins(rows: Array, pairs: Array, binned: Array, products: Array, counts: Array) -> int:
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
    for place in range(len(binned)):
        column = binned[place]
        for game in range(len(rows)):
            counts[place, min(rows[game, column], _DENSE_BINS)] += 1
        counts[place, 0] -= len(rows) - finished
    return finished
