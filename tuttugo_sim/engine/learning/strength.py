"""Measures what a seat gains when it changes its way of playing."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from ...base.arrays import Array
from ...measure import statistics
from ...measure.drama import WHOLE
from ...measure.statistics import Estimate
from ..jobs.job import Job
from ..jobs.simulation import Simulation
from .brain import Brain
from .shards import Runner, shards_of

Seating = tuple[Job, int]  # a table, and one of its seats, counted from 0


def every_seat(job: Job) -> list[Seating]:
    """Each seat of one table."""
    return [(job, seat) for seat in range(job.rules.players)]


def one_among(job: Job, seat: int, one: Brain, others: Brain, tactics: Sequence[Any] | None = None) -> Simulation:
    """A table at which one seat has a brain of its own."""
    brains = [others] * job.rules.players
    brains[seat] = one
    return Simulation(job, tactics, brains)


def shares_of_wins(
    runner: Runner, seatings: Sequence[Seating], table: Callable[[Job, int], Simulation], games: range
) -> Array:
    """A seat's share of the win in each game, out of WHOLE. The seatings take equal parts of the games in turn."""
    size = max(len(games) // len(seatings), 1)
    shares = []
    for number, (job, seat) in enumerate(seatings):
        part = range(games.start + number * size, games.start + (number + 1) * size)
        winners = np.concatenate(runner.each(partial(runner.winners, table(job, seat)), shards_of(part)))
        shares.append((winners >> seat & 1) * WHOLE // np.maximum(np.bitwise_count(winners), 1))
    return np.concatenate(shares)


def gain(before: Array, after: Array) -> Estimate:
    """The mean change in a seat's share, from the same games played in two ways."""
    changes = after - before
    return statistics.mean(int(changes.sum()), int((changes**2).sum()), len(changes)).scaled(1 / WHOLE)
