"""What a kernel is called with, and what it can raise."""

from typing import NamedTuple

from ...base.arrays import Array, Record
from ...jit.steps.machine.lanes import POOL

ROWS_ADDED_TOGETHER = 64  # or more
WAITING_ROWS = ROWS_ADDED_TOGETHER + POOL


class House(NamedTuple):
    """The house rules in force, as a kernel sees them."""

    callees: tuple[Array | None, ...]  # by moment: the compiled rules to call. None compiles the moment out
    memory: Array  # [place, lane]. A count of a game's random draws comes first


class Spectator(NamedTuple):
    """What watches each turn begin, for the metrics of drama."""

    callees: Array  # the compiled code to call with the position, if any
    last_parts: Array  # [game, seat]: the clock's ticks when the seat last had a part in a turn
    longest_waits: Array  # by game, in ticks


class Block(NamedTuple):
    """A stretch of games for a kernel to play, and the arrays that it writes to."""

    seed_key: int
    first: int  # the number of the first game
    games: int  # how many
    state: Array  # of the games in play
    outcomes: Array  # a row per game. If there are `sums`, it is room for `WAITING_ROWS`, which is used again and again
    sums: Array  # `Sums.for_kernel()`, or zeros
    curves: Array  # [step, curve]: totals over all the games
    cut_offs: Array  # how many games each `cut_off` ended
    window: Record  # leads a designer's code to the games. It is None if there is none
    log: Array  # for a replay: row 0 counts the events that follow
    logged_state: Array  # by row of the state: what the log has last said of it
    room: Array  # for the lists of a designer's steps
    stop: Array  # another thread sets this to abandon the block
    house: House | None  # None compiles the calls to house rules out
    spectator: Spectator | None  # likewise


class Stopped(Exception):
    """Raised in a kernel whose stop flag was set."""


class IllegalAnswer(Exception):
    """Raised in a kernel when a policy's answer is not a legal move."""
