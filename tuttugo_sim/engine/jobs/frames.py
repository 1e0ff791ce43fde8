"""Outcome rows as the DataFrame that a designer sees, in `outcomes()` and in an own metric."""

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...jit.compiling import Array, inlined, numeric_kernel
from ...measure.columns import WINNERS
from .job import Job

if TYPE_CHECKING:
    import pandas as pd


class _Derived(NamedTuple):
    """The columns that a frame has beside the outcome rows."""

    game: Array
    finished: Array
    winner: Array
    no_sole_winner: Array  # where `winner` is missing
    minutes: Array


class Framer:
    """Makes frames that share their memory with `rows`, which may be filled again and again."""

    def __init__(self, job: Job, rows: Array) -> None:
        self.rows = rows
        self._names = job.columns().names
        self._derived = _Derived(*(np.zeros(len(rows), dtype) for dtype in (np.int64, bool, np.int64, bool, float)))
        self._clock_column = 0
        self._seconds_per_tick = 0.0
        self._has_minutes = False
        if job.game.clock and not job.core:
            self._clock_column = self._names.index(job.game.clock.column)
            self._seconds_per_tick = float(job.game.clock.seconds(job.rules))
            self._has_minutes = True

    def every_game(self, first: int) -> "pd.DataFrame":
        """A frame of all the rows, whose games are numbered from `first`."""
        _derive(self.rows, first, False, self._clock_column, self._seconds_per_tick, self._derived)
        return self._frame(self.rows, self._derived)

    def finished_games(self, first: int, games: int) -> "pd.DataFrame":
        """A read-only frame of the finished games among the first so many rows. Those move to the top of `rows`."""
        count = _derive(self.rows[:games], first, True, self._clock_column, self._seconds_per_tick, self._derived)
        return self._read_only_frame.iloc[:count]

    @cached_property
    def _read_only_frame(self) -> "pd.DataFrame":
        """Building a frame takes longer than most metrics, so this one serves for every filling of the rows."""
        return self._frame(_read_only(self.rows), _Derived(*map(_read_only, self._derived)))

    def _frame(self, rows: Array, derived: _Derived) -> "pd.DataFrame":
        import pandas as pd

        winner = pd.arrays.IntegerArray(derived.winner, derived.no_sole_winner)
        parts = [
            pd.DataFrame({"game": derived.game, "finished": derived.finished, "winner": winner}, copy=False),
            pd.DataFrame(rows, columns=list(self._names), copy=False),
        ]
        if self._has_minutes:
            parts.append(pd.DataFrame({"minutes": derived.minutes}, copy=False))
        return pd.concat(parts, axis=1)


def _read_only(array: Array) -> Array:
    """A view that can never be written to. numpy's own flag could be set back."""
    return np.asarray(memoryview(array).toreadonly())  # type: ignore[arg-type]


@numeric_kernel
def _derive(rows: Array, first: int, only_finished: bool, clock: int, seconds: float, derived: _Derived) -> int:
    """Fills in the derived columns, and returns how many rows are kept. Each loop does little, to be vectorised."""
    game, finished, winner, no_sole_winner, minutes = derived
    count = len(rows)
    for row in range(count):
        game[row] = first + row
    # Until the last two loops, `winner` holds the set of winners and `minutes` the clock's ticks.
    unfinished = _copy_columns(rows, clock, winner, minutes)
    if unfinished and only_finished:
        count = _drop_unfinished(rows, game)
        _copy_columns(rows[:count], clock, winner, minutes)
    for row in range(count):
        winners = winner[row]
        finished[row] = winners != 0
        no_sole_winner[row] = (winners == 0) | ((winners & (winners - 1)) != 0)
    for row in range(count):
        # The number of the highest bit is read off the exponent of a float.
        as_float = np.float32(np.int32(winner[row] | 1))
        winner[row] = (as_float.view(np.int32) >> 23) - 126
    for row in range(count):
        minutes[row] = minutes[row] * seconds / 60
    return count


@inlined
def _copy_columns(rows: Array, clock: int, winners: Array, ticks: Array) -> int:
    """Copies out each game's winners and ticks, and returns how many games are unfinished."""
    unfinished = 0
    column = np.uint64(clock)  # an unsigned index needs no test for being negative
    for row in range(len(rows)):
        winners[row] = rows[row, WINNERS]
        ticks[row] = rows[row, column]
        unfinished += winners[row] == 0
    return unfinished


@inlined
def _drop_unfinished(rows: Array, game: Array) -> int:
    """Moves the finished games to the top, and returns how many there are."""
    kept = 0
    for row in range(len(rows)):
        if rows[row, WINNERS]:
            for column in range(rows.shape[1]):
                rows[kept, column] = rows[row, column]
            game[kept] = game[row]
            kept += 1
    return kept
