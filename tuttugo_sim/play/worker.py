"""What a cluster's worker runs. It never sees an own metric, which may read the designer's files."""

import importlib
import pickle
import sys
import time
import zlib
from dataclasses import replace
from functools import lru_cache

import cloudpickle
import numpy as np

from ..base.errors import InputError, PolicyError
from ..base.version import VERSION
from ..engine.jobs.job import Job
from ..engine.jobs.simulation import Simulation, stop_flag
from ..games import find_game
from ..jit import cache
from ..measure.tally import Tallier
from .executors import Played, next_chunk_size, play_chunk

_LIBRARIES = ("dask", "distributed", "numba", "numpy", "pandas")

Versions = dict[str, str]


def versions(game: str) -> Versions:
    """The versions of the software that this process has loaded. Results are identical only if all of them are."""
    sources = cache.source_digest(find_game(game).rules.__module__)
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
    """A job as it is sent to the workers. Its tables are solved here, so that a worker solves nothing."""
    bare = {policy: replace(policy, make_tactics=None, check=None) for policy in job.policies}
    policies = tuple(bare[policy] for policy in job.policies)
    parts = (job.game.name, job.rules, policies, job.seed, job.core, job.house_rules, job.tactics())
    return zlib.compress(cloudpickle.dumps(parts), 1)


def hold(packed: bytes) -> bytes:
    """The task that holds a packed job. Unlike scattered data, the scheduler can send it again if a worker dies."""
    return packed


@lru_cache(maxsize=4)
def _unpack(packed: bytes) -> Simulation:
    game, *parts, tactics = pickle.loads(zlib.decompress(packed))
    return Simulation(Job(find_game(game), *parts), tactics)


def play(
    packed: bytes, game: str, wanted: Versions, games: range, seconds: float, most_rows: int
) -> Played | PolicyError:
    """Plays a chunk. If `most_rows` is not 0, it plays no more games than that, and returns their rows too."""
    check_versions("a worker", versions(game), wanted)  # it may have joined since the last check
    simulation = _unpack(packed)
    try:
        if most_rows:
            return _play_for_rows(simulation, games[:most_rows], seconds)
        return play_chunk(simulation, games, stop_flag(), seconds)
    except PolicyError as error:  # if it were raised, dask would try again, and wait again for endless code
        return error


def _play_for_rows(simulation: Simulation, games: range, seconds: float) -> Played:
    started = time.perf_counter()
    rows = np.empty((len(games), len(simulation.columns.names)), np.int64)
    block = simulation.play(games.start, rows, stop_flag())
    tallier = Tallier(simulation.columns)
    tallier.add(rows, block.curves, block.cut_offs)
    return Played(tallier.finish(), next_chunk_size(len(games), started, seconds), rows)
