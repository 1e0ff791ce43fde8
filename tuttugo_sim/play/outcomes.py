"""Outcomes: a row for each game, played again from the seed or stored as Parquet."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from ..base.arrays import Array
from ..base.errors import InputError
from ..base.files import replacing
from ..base.limits import MOST_OUTCOME_CELLS
from ..base.progress import Progress, tracking
from ..base.threads import first_done
from ..engine.jobs.frames import OutcomeFrames
from ..engine.jobs.job import Job
from ..engine.jobs.simulation import Simulation
from ..engine.learning.players import simulation_of
from ..store.folder import set_aside
from .executors import Threads

if TYPE_CHECKING:
    import pandas as pd

_ROWS_PER_CHUNK = 10_000
_ROWS_PER_GROUP = 200_000  # of a Parquet file


def play_rows(simulation: Simulation, games: range, progress: Progress) -> Array:
    """The outcome rows of these games, played on this machine's threads."""
    rows = simulation.columns.new_rows(len(games))
    with closing(Threads()) as threads:
        futures = [
            threads.pool.submit(simulation.play, games[start], rows[start : start + _ROWS_PER_CHUNK], threads.stop)
            for start in range(0, len(games), _ROWS_PER_CHUNK)
        ]
        for future in futures:
            block = first_done([future]).result()
            progress.advance(len(block.outcomes))
    return rows


def _play_frame(simulation: Simulation, games: range, progress: Progress) -> "pd.DataFrame":
    return OutcomeFrames(simulation.job, play_rows(simulation, games, progress)).every_game(games.start)


def outcomes(job: Job, games: int) -> "pd.DataFrame":
    """The outcomes of a job's first games, played again."""
    simulation = simulation_of(job)
    most = MOST_OUTCOME_CELLS // len(simulation.columns.names)
    if games > most:
        raise InputError(
            f"{games:,} games are too many for a table in memory. Ask for at most outcomes(games={most:_}), or store "
            f"them all with outcomes = true."
        )
    with tracking("Playing again", games) as progress:
        return _play_frame(simulation, range(games), progress)


def store_outcomes(job: Job, games: int, path: Path, progress: Progress) -> None:
    """Writes the outcomes of a job's first games to a Parquet file, unless it has them already."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    if _is_intact(path, games):
        progress.skip(games)
        return
    if path.exists():
        set_aside(path, "is damaged or was edited")
    simulation = simulation_of(job)

    def row_group(start: int) -> pa.Table:
        frame = _play_frame(simulation, range(start, min(start + _ROWS_PER_GROUP, games)), progress)
        return pa.Table.from_pandas(frame, preserve_index=False)

    first = row_group(0)
    with (
        replacing(path) as partial,
        partial.open("wb") as file,
        pq.ParquetWriter(file, first.schema, write_page_checksum=True) as writer,
    ):
        writer.write_table(first)
        for start in range(_ROWS_PER_GROUP, games, _ROWS_PER_GROUP):
            writer.write_table(row_group(start))


def stored_outcomes(path: Path, games: int) -> "pd.DataFrame | None":
    """The outcomes in a file, or None if it is missing or damaged."""
    import pyarrow.parquet as pq

    if not _is_intact(path, games):
        return None
    with path.open("rb") as file:
        frame: pd.DataFrame = pq.ParquetFile(file).read(use_threads=False).to_pandas()
    return frame


def _is_intact(path: Path, games: int) -> bool:
    """Whether the file passes its checksums, and has a row for each game."""
    import pyarrow.parquet as pq

    try:
        with path.open("rb") as file:  # pyarrow would take a name with a colon for a URI
            batches = pq.ParquetFile(file, page_checksum_verification=True).iter_batches(use_threads=False)
            return bool(sum(batch.num_rows for batch in batches) == games)
    except Exception:  # damage can surface as almost any error
        return False
