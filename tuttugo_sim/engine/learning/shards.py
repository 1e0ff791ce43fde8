"""Plays blocks of games with learners at the table, two blocks at a time."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np

from ...base.arrays import Array
from ...base.threads import first_done, thread_count
from ...measure.columns import WINNERS
from ..jobs.simulation import Simulation, stop_flag

T = TypeVar("T")

SHARDS = 2  # the work is cut into so many parts whatever the threads, so that it always has the same result


class Runner:
    """Runs the shards of some work, so that Ctrl-C can stop them."""

    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(min(thread_count(), SHARDS))
        self.stop = stop_flag()

    def each(self, work: Callable[[Any], T], shards: Sequence[Any]) -> list[T]:
        """The result of the work for each shard."""
        futures = [self._pool.submit(work, shard) for shard in shards]
        return [first_done([future]).result() for future in futures]

    def rows(self, simulation: Simulation, games: range) -> Array:
        """Plays the games here and now, and returns their outcome rows."""
        return simulation.play(games.start, simulation.columns.new_rows(len(games)), self.stop).outcomes

    def winners(self, simulation: Simulation, games: range) -> Array:
        """Likewise the winners of each, as bits."""
        return np.ascontiguousarray(self.rows(simulation, games)[:, WINNERS])

    def close(self) -> None:
        """Stops whatever is still being played."""
        self.stop[0] = 1
        self._pool.shutdown(wait=False, cancel_futures=True)


def shards_of(games: range) -> list[range]:
    """The games, cut into a part for each shard. There are fewer parts if there are too few games."""
    size = -(-len(games) // SHARDS)
    return [games[start : start + size] for start in range(0, len(games), size)]
