"""Where chunks of games are played. This machine's threads are here, and the other place is in `cluster`."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from ..base.arrays import Array
from ..base.threads import first_done, thread_count
from ..engine.jobs.job import Job
from ..engine.jobs.simulation import Simulation, stop_flag
from ..engine.learning.players import simulation_of
from ..measure.tally import Tally

_FIRST_CHUNK_SIZE = 256
_OVERRUN = 5  # a chunk that takes this many times too long comes back unfinished


class Played(NamedTuple):
    """What comes back from a chunk."""

    tally: Tally  # of the chunk's first games, and usually of all
    next_size: int  # how many games a chunk should have, at the speed of this one
    rows: Array | None = None  # the games' outcomes, if a cluster's worker has to send them back


Submit = Callable[[range], Future[Played]]


class Executor(ABC):
    """A place to play."""

    chunk_seconds: float  # how long a chunk should take
    chunk_size = _FIRST_CHUNK_SIZE  # how many games that is, as far as is known
    capacity = 0  # how many chunks to keep in flight

    @abstractmethod
    def prepare(self, job: Job) -> Submit:
        """Gets a job ready, and returns the function that submits its chunks."""

    def wait(self, futures: Collection[Future[Played]]) -> Future[Played]:
        """Returns the first of these chunks to end."""
        return first_done(futures)

    def result(self, future: Future[Played]) -> Played:
        """Returns what an ended chunk played, or raises its error."""
        return future.result()

    @abstractmethod
    def close(self) -> None:
        """Gives up the chunks that are still in flight."""


def next_chunk_size(games: int, started: float, seconds: float) -> int:
    """How many games take `seconds`, if it has taken since `started` to play `games`."""
    elapsed = time.perf_counter() - started + 1e-9
    return max(int(games * seconds / elapsed), min(games, _FIRST_CHUNK_SIZE))


def play_chunk(simulation: Simulation, games: range, stop: Array, seconds: float) -> Played:
    """Plays a chunk that was meant to take about `seconds`."""
    started = time.perf_counter()
    tally = simulation.tally(games, stop, _OVERRUN * seconds)
    return Played(tally, next_chunk_size(tally.games, started, seconds))


class Threads(Executor):
    """The executor that plays on this machine."""

    chunk_seconds = 0.25

    def __init__(self) -> None:
        self.capacity = 2 * thread_count()
        self.pool = ThreadPoolExecutor(thread_count())
        self.stop = stop_flag()

    def prepare(self, job: Job) -> Submit:
        simulation = simulation_of(job)
        return lambda games: self.pool.submit(play_chunk, simulation, games, self.stop, self.chunk_seconds)

    def close(self) -> None:
        self.stop[0] = 1
        self.pool.shutdown(wait=False, cancel_futures=True)
