"""Outcome rows as the DataFrame that a designer sees, in `outcomes()` and in an own metric."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ...jit.compiling import Array, numeric_kernel
from ...jit.memory import first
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
    """Fills in the derived columns, and returns how many rows are kept. The column `clock` counts `seconds` each."""
    game, finished, winner, no_sole_winner, minutes = derived
    kept = 0
    for row in range(len(rows)):
        winners = rows[row, WINNERS]
        if only_finished and not winners:
            continue
        if kept < row:
            for column in range(rows.shape[1]):
                rows[kept, column] = rows[row, column]
        game[kept] = first_game + row
        finished[kept] = winners != 0
        winner[kept] = first(winners or 1) + 1
        no_sole_winner[kept] = winners != 1 << (winner[kept] - 1)
        minutes[kept] = rows[row, clock] * seconds / 60
        kept += 1
    return kept
