"""Measures what a seat gains when it changes its way of playing."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...jit.compiling import Array
from ..jobs.job import Job
from ..jobs.simulation import Simulation
from .shards import Runner, share_of


class Gain(NamedTuple):
    """A change in a seat's share of the wins."""

    value: float
    error: float  # its standard error


def gain(
    runner: Runner,
    seats: Sequence[tuple[Job, int]],
    before: Callable[[Job, int], Simulation],
    after: Callable[[Job, int], Simulation],
    games: range,
) -> Gain:
    """The mean over some seats, each of which plays its part of the games in both ways, on the same dice."""
    size = max(len(games) // len(seats), 1)
    total = squares = 0.0
    for number, (job, seat) in enumerate(seats):
        part = range(games.start + number * size, games.start + (number + 1) * size)

        def shares(simulation: Simulation, seat: int = seat, part: range = part) -> Array:
            return share_of(seat, runner.winners(simulation, part))

        old, new = runner.each(shares, [before(job, seat), after(job, seat)])
        total += math.fsum(new - old)
        squares += math.fsum((new - old) ** 2)
    count = size * len(seats)
    return Gain(total / count, math.sqrt(max(squares - total**2 / count, 0)) / count)
