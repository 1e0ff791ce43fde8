"""What a cluster's worker runs. It never sees an own metric, which may read the designer's files."""

import importlib
import sys
import time
import zlib
from dataclasses import replace
from functools import lru_cache

from ..base.errors import InputError, PolicyError
from ..base.version import VERSION
from ..engine.jobs.job import Job
from ..engine.jobs.simulation import Simulation, stop_flag
from ..engine.learning.players import players_of, simulation_of
from ..jit import cache
from ..measure.tally import Tallier
from ..store.pickled_jobs import dumps, loads
from .executors import Played, next_chunk_size, play_chunk

_LIBRARIES = ("dask", "distributed", "numba", "numpy", "pandas")

Versions = dict[str, str]


def versions(module: str) -> Versions:
    """The versions of the software that plays the game whose rules are in that module. Results depend on them."""
    importlib.import_module(module)
    sources = cache.source_digest(module)
    found = {"Python": "{}.{}".format(*sys.version_info), "tuttugo-sim": f"{VERSION} ({sources[:8]})"}
    for name in _LIBRARIES:
        found[name] = importlib.import_module(name).__version__
    return found


def check_versions(worker: str, theirs: Versions, ours: Versions) -> None:
    """Refuses a worker that has other versions than the designer's machine."""
    differences = [
        f"{name} {theirs.get(name)}, but this machine has {version}"
        for name, version in ours.items()
        if theirs.get(name) != version
    ]
    if differences:
        raise InputError(f"scheduler: {worker} has {'; '.join(differences)}. Install the same versions there.")


def pack(job: Job) -> bytes:
    """A job as it is sent to the workers. Its tables are solved and its players learned here, and not there."""
    return zlib.compress(dumps([job.game], (replace(job, own_metrics=()), job.tactics(), players_of(job))), 1)


@lru_cache(maxsize=4)
def _unpack(packed: bytes) -> Simulation:
    return simulation_of(*loads(zlib.decompress(packed)))


def play(
    packed: bytes, module: str, wanted: Versions, games: range, seconds: float, with_rows: bool
) -> Played | PolicyError:
    """Plays a chunk. `with_rows` returns its outcome rows too, and so plays no more games than can be sent back."""
    check_versions("a worker", versions(module), wanted)  # it may have joined since the last check
    simulation = _unpack(packed)
    try:
        if with_rows:
            return _play_for_rows(simulation, games, seconds)
        return play_chunk(simulation, games, stop_flag(), seconds)
    except PolicyError as error:  # if it were raised, dask would try again, and wait again for endless code
        return error


def _play_for_rows(simulation: Simulation, games: range, seconds: float) -> Played:
    started = time.perf_counter()
    most_rows = simulation.columns.rows_in_a_block
    rows = simulation.columns.new_rows(min(len(games), most_rows))
    block = simulation.play(games.start, rows, stop_flag())
    tallier = Tallier(simulation.columns)
    tallier.add(rows, block.curves, block.cut_offs)
    return Played(tallier.finish(), min(next_chunk_size(len(rows), started, seconds), most_rows), rows)
