"""A row per game, played again from the seed."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..base.errors import InputError
from ..base.files import replacing
from ..base.limits import MOST_OUTCOME_CELLS
from ..base.progress import Progress, tracking
from ..base.threads import first_done
from ..engine.frames import Framer
from ..engine.job import Job
from ..engine.simulation import Simulation
from ..jit.compiling import Array
from ..store.edits import set_aside
from .executors import Threads

if TYPE_CHECKING:
    import pandas as pd

_CHUNK = 10_000
_ROWS_PER_GROUP = 200_000


def play_rows(simulation: Simulation, games: range, progress: Progress) -> Array:
    rows = np.empty((len(games), len(simulation.columns.names)), np.int64)
    with closing(Threads()) as threads:
        parts = {start: rows[start : start + _CHUNK] for start in range(0, len(games), _CHUNK)}
        futures = [
            threads.pool.submit(simulation.play, games[start], part, threads.stop) for start, part in parts.items()
        ]
        for future, part in zip(futures, parts.values(), strict=True):
            first_done([future]).result()
            progress.advance(len(part))
    return rows


def _frame(simulation: Simulation, games: range, progress: Progress) -> "pd.DataFrame":
    return Framer(simulation.job, play_rows(simulation, games, progress)).every_game(games.start)


def outcomes(job: Job, games: int) -> "pd.DataFrame":
    simulation = Simulation(job)
    if games > (most := MOST_OUTCOME_CELLS // len(simulation.columns.names)):
        raise InputError(
            f"{games:,} games are too many for a table in memory. Ask for at most outcomes(games={most:_}), or store "
            f"them all with outcomes = true."
        )
    with tracking("Playing again", games) as progress:
        return _frame(simulation, range(games), progress)


def store_outcomes(job: Job, games: int, path: Path, progress: Progress) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    if _is_sound(path, games):
        return progress.skip(games)
    if path.exists():
        set_aside(path, "is damaged or was edited")
    simulation, every = Simulation(job), range(games)
    parts = (every[start : start + _ROWS_PER_GROUP] for start in every[::_ROWS_PER_GROUP])
    tables = (pa.Table.from_pandas(_frame(simulation, part, progress), preserve_index=False) for part in parts)
    first = next(tables)
    with (
        replacing(path) as partial,
        partial.open("wb") as file,
        pq.ParquetWriter(file, first.schema, write_page_checksum=True) as writer,
    ):
        writer.write_table(first)
        for table in tables:
            writer.write_table(table)
    return None


def _is_sound(path: Path, games: int) -> bool:
    import pyarrow.parquet as pq

    try:
        with path.open("rb") as file:  # pyarrow would take a name with a colon for a URI
            batches = pq.ParquetFile(file, page_checksum_verification=True).iter_batches(use_threads=False)
            return bool(sum(batch.num_rows for batch in batches) == games)
    except Exception:  # damage can surface as almost any error
        return False


def stored_outcomes(path: Path, games: int) -> "pd.DataFrame | None":
    import pyarrow.parquet as pq

    if not _is_sound(path, games):
        return None
    with path.open("rb") as file:
        frame: pd.DataFrame = pq.ParquetFile(file).read(use_threads=False).to_pandas()
    return frame
