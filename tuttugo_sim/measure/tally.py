"""Whole-number tallies of games. They merge by addition, so memory stays flat and every sum is exact."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import reduce

import numpy as np

from ..base.arrays import Array
from .columns import Columns
from .sums import DENSE_BINS, Sums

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
        self._counts = np.zeros((len(columns.histograms), DENSE_BINS), np.int64)
        self._curves = columns.new_curves()

    def add(self, outcomes: Array, curves: Array, cut_offs: Array) -> None:
        """Add a block of games. The rows of unfinished games are wiped."""
        sums = Sums(self._columns)
        sums.add(outcomes)
        if not sums.has_right_totals:
            self._sums += self._unbounded_sums(outcomes)
        for histogram in np.flatnonzero(sums.counts[:, DENSE_BINS]):
            name = self._columns.histograms[histogram]
            column = outcomes[:, self._columns.names.index(name)]
            self.tally.bins[name].update(column[column >= DENSE_BINS].tolist())
        self.add_sums(sums, curves, cut_offs)

    def add_sums(self, sums: Sums, curves: Array, cut_offs: Array) -> None:
        """Add what a block's sums tell, which is all of it if they are whole."""
        if sums.has_right_totals:
            self._sums += sums.totals.astype(object)
        self._counts += sums.counts[:, :DENSE_BINS]
        self.tally.sums.update(games=sums.games, finished=sums.finished)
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
        by_name = dict(zip(self._columns.names, rows.T, strict=True))
        products = [by_name[one] * by_name[other] for one, other in self._columns.pairs]
        sums: Array = np.column_stack([rows, rows * rows, *products]).sum(axis=0)
        return sums


def _nonzero(counts: Array) -> dict[int, int]:
    indices = np.flatnonzero(counts != 0)  # which is faster on truths than on numbers
    return dict(zip(indices.tolist(), counts[indices].tolist(), strict=True))
