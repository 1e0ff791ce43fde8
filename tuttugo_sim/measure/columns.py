"""What a kernel records of each game, and which of it is tallied beyond sums and squares."""

import math
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Array, aligned

_BLOCK_CELLS = 1 << 20  # 8 MB. In smaller blocks threads would wait for the GIL, and own metrics be called more often

# Every outcome starts with these. `winners` has a bit per seat, and is 0 for an unfinished game.
CORE_COLUMNS = ("winners", "length")
WINNERS, LENGTH = range(2)


@dataclass(frozen=True)
class Columns:
    """The columns of a game's outcome rows, and what else is tallied of them."""

    names: tuple[str, ...] = CORE_COLUMNS  # a per-seat column ends in the seat's number
    pairs: tuple[tuple[str, str], ...] = ()  # columns whose ratio is estimated
    histograms: tuple[str, ...] = CORE_COLUMNS  # columns whose distribution is kept
    curves: tuple[str, ...] = ()  # totals that the kernel keeps for each step, such as each round of a game
    curve_steps: int = 0  # the length of each curve

    @property
    def rows_in_a_block(self) -> int:
        """How many games' rows are worked on, or sent back by a worker, at a time."""
        return _BLOCK_CELLS // len(self.names)

    def new_rows(self, games: int) -> Array:
        """Room for the rows of so many games."""
        return np.empty((games, len(self.names)), np.int64)

    def new_curves(self) -> Array:
        """Zeroed totals, by [step, curve]."""
        shape = self.curve_steps, len(self.curves)
        return aligned(8 * math.prod(shape)).view(np.int64).reshape(shape)
