"""Outcome rows as the DataFrame that a designer sees, in `outcomes()` and in an own metric."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ...base.arrays import Array
from ...jit.compiling import inlined, numeric_kernel
from ...measure.columns import WINNERS
from .job import Job

if TYPE_CHECKING:
    import pandas as pd


class OutcomeFrames:
    """Makes frames that share their memory with `rows`, which may be filled again and again."""

    def __init__(self, job: Job, rows: Array) -> None:
        self._rows, self._names = rows, job.columns().names
        # The columns that a frame has beside the rows, as `_derive` names them.
        self._derived = tuple(np.zeros(len(rows), dtype) for dtype in (np.int64, bool, np.int64, bool, float))
        clock = None if job.core else job.game.clock
        self._has_minutes = clock is not None
        self._clock = (self._names.index(clock.column), float(clock.seconds(job.rules))) if clock else (0, 0.0)

    def every_game(self, first_game: int) -> "pd.DataFrame":
        """A frame of all the rows, whose games are numbered from `first_game`."""
        _derive(self._rows, first_game, False, *self._clock, self._derived)
        return self._frame(self._rows, *self._derived)

    def finished_games(self, games: range) -> "pd.DataFrame":
        """A read-only frame of the finished ones among `games`, which are in the first rows. They move to the top."""
        count = _derive(self._rows[: len(games)], games.start, True, *self._clock, self._derived)
        return self._read_only_frame.iloc[:count]

    @cached_property
    def _read_only_frame(self) -> "pd.DataFrame":
        """Building a frame takes longer than most metrics, so this one serves for every filling of the rows."""
        return self._frame(*map(_read_only, (self._rows, *self._derived)))

    def _frame(self, rows: Array, *derived: Array) -> "pd.DataFrame":
        import pandas as pd

        game, finished, winner, no_sole_winner, minutes = derived
        sole_winner = pd.arrays.IntegerArray(winner, no_sole_winner)
        parts = [
            pd.DataFrame({"game": game, "finished": finished, "winner": sole_winner}, copy=False),
            pd.DataFrame(rows, columns=list(self._names), copy=False),
        ]
        if self._has_minutes:
            parts.append(pd.DataFrame({"minutes": minutes}, copy=False))
        return pd.concat(parts, axis=1)


def _read_only(array: Array) -> Array:
    """A view that can never be written to. numpy's own flag could be set back."""
    return np.asarray(memoryview(array).toreadonly())  # type: ignore[arg-type]


@numeric_kernel
def _derive(
    rows: Array, first_game: int, only_finished: bool, clock: int, seconds: float, derived: tuple[Array, ...]
) -> int:
    """Fills in the derived columns, and returns how many rows are kept. Each loop does little, to be vectorised."""
    game, finished, winner, no_sole_winner, minutes = derived
    count = len(rows)
    for row in range(count):
        game[row] = first_game + row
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
