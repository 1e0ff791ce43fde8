"""Outcome rows as the table that a designer sees."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..jit.compiling import Array, inlined, numeric_kernel
from ..measure.columns import WINNERS
from .job import Job

if TYPE_CHECKING:
    import pandas as pd


class Framer:
    """Its frames share memory with `rows`, which may be filled again and again."""

    def __init__(self, job: Job, rows: Array) -> None:
        self.rows, self._names, clock = rows, job.columns().names, None if job.core else job.game.clock
        self._clock = (self._names.index(clock.column), float(clock.seconds(job.rules))) if clock else (-1, 0.0)
        self._added = tuple(np.zeros(len(rows), kind) for kind in (np.int64, bool, np.int64, bool, float))

    def every_game(self, first: int) -> "pd.DataFrame":
        _add_columns(self.rows, first, False, *self._clock, *self._added)
        return self._frame(self.rows, *self._added)

    def finished_games(self, first: int, games: int) -> "pd.DataFrame":
        """Among the first rows, to the top of which they move. No write to the frame reaches them."""
        count = _add_columns(self.rows[:games], first, True, *self._clock, *self._added)
        if self._live is None:
            return self._frame(*(each[:count] for each in (self.rows, *self._added)))
        return self._live.iloc[:count]

    @cached_property
    def _live(self) -> "pd.DataFrame | None":
        """Building a frame takes longer than most metrics, so one serves for all. But pandas 2 copies its data."""
        frame = self._frame(*map(_sealed, (self.rows, *self._added)))
        parts = {"length": self.rows, "game": self._added[0]}
        return frame if all(np.may_share_memory(frame[name], parts[name]) for name in parts) else None

    def _frame(self, *parts: Array) -> "pd.DataFrame":
        import pandas as pd

        rows, game, finished, winner, no_sole_winner, minutes = parts
        first = {"game": game, "finished": finished, "winner": pd.arrays.IntegerArray(winner, no_sole_winner)}
        frames = [pd.DataFrame(first, copy=False), pd.DataFrame(rows, columns=list(self._names), copy=False)]
        frames += [pd.DataFrame({"minutes": minutes}, copy=False)] if self._clock[0] >= 0 else []
        return pd.concat(frames, axis=1)


def _sealed(array: Array) -> Array:
    """numpy's own flag could be set back."""
    return np.asarray(memoryview(array).toreadonly())  # type: ignore[arg-type]


@numeric_kernel
def _add_columns(
    rows: Array,
    first: int,
    only_finished: bool,
    clock: int,
    seconds: float,
    game: Array,
    finished: Array,
    winner: Array,
    no_sole_winner: Array,
    minutes: Array,
) -> int:
    """Returns how many rows are kept. Each loop does little, so that it is vectorised."""
    count = len(rows)
    for row in range(count):
        game[row] = first + row
    if _fetch(rows, clock, winner, minutes) and only_finished:
        count = _close_ranks(rows, game)
        _fetch(rows[:count], clock, winner, minutes)
    for row in range(count):
        finished[row] = winner[row] != 0
        no_sole_winner[row] = (winner[row] == 0) | (winner[row] & winner[row] - 1 != 0)
    for row in range(count):
        winner[row] = (np.float32(np.int32(winner[row] | 1)).view(np.int32) >> 23) - 126  # from the exponent
    for row in range(count):
        minutes[row] = minutes[row] * seconds / 60
    return count


@inlined
def _fetch(rows: Array, clock: int, winners: Array, ticks: Array) -> int:
    """Returns how many games are unfinished."""
    unfinished, column = 0, np.uint64(max(clock, 0))
    for row in range(len(rows)):
        winners[row], ticks[row] = rows[row, WINNERS], rows[row, column]
        unfinished += winners[row] == 0
    return unfinished


@inlined
def _close_ranks(rows: Array, game: Array) -> int:
    kept = 0
    for row in range(len(rows)):
        if rows[row, WINNERS]:
            for column in range(rows.shape[1]):
                rows[kept, column] = rows[row, column]
            game[kept] = game[row]
            kept += 1
    return kept
