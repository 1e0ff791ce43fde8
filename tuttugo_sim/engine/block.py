"""What passes between the engine and a game's kernel."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ..jit.compiling import Array, inlined
from ..jit.memory import is_raised, rarely
from ..measure.columns import Columns

EVENT_SIZE = 5
_STOP_CHECK_MASK = 1023


class Block(NamedTuple):
    """A stretch of games to play."""

    seed_key: int
    first: int  # the number of the first game
    outcomes: Array  # zeroed, a row per game
    curves: Array  # running totals over games: [step, curve]
    position: Array  # one record, which shows the game to a policy
    log: Array | None  # for a replay: row 0 counts the events that follow
    stop: Array  # another thread sets this to abandon the block


@dataclass(frozen=True)
class Simulator:
    """A game's kernels, with the rules and the policies laid out for them."""

    setup: Any
    play: Callable[[Any, Block], None]
    columns: Columns
    # Plays the same games in vector lanes, for the core columns. It returns False if it cannot.
    play_in_lanes: Callable[[Any, Block, Array], bool] | None = None
    lane_group: np.dtype[Any] = field(default_factory=lambda: np.dtype([]))


class Stopped(Exception):
    """Raised in a kernel whose stop flag was set."""


class IllegalAnswer(Exception):
    """Raised in a kernel when a policy's answer is not a legal move."""


@inlined
def heed_stop(stop: Array, step: int) -> None:
    """Call once per step of a game, counted from 0, so that even an endless game can be interrupted."""
    if rarely(step & _STOP_CHECK_MASK == 0) and is_raised(stop):
        raise Stopped


@inlined
def is_given(option: object) -> bool:
    """Whether it is not None. That is known when a kernel is compiled, so an option costs other runs nothing."""
    return option is not None


@inlined
def note(log: Array | None, event: int, seat: int, first: int, second: int, third: int) -> None:
    """Record an event for `replay`. Events beyond the log's end are only counted."""
    if log is not None:
        log[0, 0] += 1
        row = log[0, 0]
        if row < len(log):
            log[row, 0], log[row, 1], log[row, 2], log[row, 3], log[row, 4] = event, seat, first, second, third
