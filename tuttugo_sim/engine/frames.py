"""Outcome rows as the table that a designer sees."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ..jit.compiling import Array, numeric_kernel
from ..measure.columns import WINNERS
from .job import Job

if TYPE_CHECKING:
    import pandas as pd


class Framer:
    """Frames share memory with their rows, and with the framer's next frame."""

    def __init__(self, job: Job, most_rows: int) -> None:
        import pandas as pd

        names, clock = job.columns().names, None if job.core else job.game.clock
        self._names, self._has_minutes = pd.Index(names), clock is not None
        self._clock = (names.index(clock.column), float(clock.seconds(job.rules))) if clock else (-1, 0.0)
        self._added = tuple(np.empty(most_rows, kind) for kind in (np.int64, bool, np.int64, bool, float))

    def frame(self, rows: Array, first: int, only_finished: bool = False) -> "pd.DataFrame":
        """With `only_finished` it cannot be written to, and the finished games move to the top of `rows`."""
        import pandas as pd

        count = _add_columns(rows, first, only_finished, *self._clock, *self._added)
        parts = (each[:count] for each in (rows, *self._added))
        counts, game, finished, winner, is_shared, minutes = map(_sealed, parts) if only_finished else parts
        added: dict[str, Any] = {"game": game, "finished": finished}
        added["winner"] = pd.arrays.IntegerArray(winner, is_shared)
        frames = [pd.DataFrame(added, copy=False), pd.DataFrame(counts, columns=self._names, copy=False)]
        frames += [pd.DataFrame({"minutes": minutes}, copy=False)] if self._has_minutes else []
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
    """Returns how many rows are kept."""
    kept = 0
    for row in range(len(rows)):
        winners = rows[row, WINNERS]
        if only_finished and not winners:
            continue
        if kept < row:
            for column in range(rows.shape[1]):
                rows[kept, column] = rows[row, column]
        game[kept], finished[kept] = first + row, winners != 0
        winner[kept] = (np.float64(winners | 1).view(np.int64) >> 52) - 1022  # its highest bit, from the exponent
        no_sole_winner[kept] = (winners == 0) | (winners & winners - 1 != 0)
        if clock >= 0:
            minutes[kept] = rows[row, clock] * seconds / 60
        kept += 1
    return kept
