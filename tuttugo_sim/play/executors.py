"""Where chunks of games are played: on this machine's threads. `cluster` is the other place."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple, Protocol

from ..base.threads import thread_count
from ..engine.job import Job
from ..engine.simulation import Simulation, stop_flag
from ..jit.compiling import Array
from ..measure.tally import Tally

_OVERRUN = 5  # a chunk that takes this many times too long comes back unfinished


class Played(NamedTuple):
    tally: Tally  # of the chunk's first games, and usually of all
    seconds: float


class Executor(Protocol):
    chunk_seconds: float

    @property
    def capacity(self) -> int:
        """How many chunks to keep in flight."""

    def seat(self, job: Job) -> Callable[[range], Future[Played]]:
        """Gets a job ready, and returns what submits its chunks."""

    def result(self, future: Future[Played]) -> Played: ...

    def close(self) -> None: ...


def play_chunk(simulation: Simulation, games: range, stop: Array, seconds: float) -> Played:
    started = time.perf_counter()
    return Played(simulation.tally(games, stop, _OVERRUN * seconds), time.perf_counter() - started)


class Threads:
    chunk_seconds = 0.1

    def __init__(self) -> None:
        self.capacity = 2 * thread_count()
        self.pool, self.stop = ThreadPoolExecutor(thread_count()), stop_flag()

    def seat(self, job: Job) -> Callable[[range], Future[Played]]:
        simulation = Simulation(job)
        return lambda games: self.pool.submit(play_chunk, simulation, games, self.stop, self.chunk_seconds)

    def result(self, future: Future[Played]) -> Played:
        return future.result()

    def close(self) -> None:
        self.stop[0] = 1
        self.pool.shutdown(wait=False, cancel_futures=True)
