"""What a kernel is called with, and what it can raise."""

from typing import NamedTuple

from ...jit.compiling import Array, Record


class House(NamedTuple):
    """The house rules in force, as a kernel sees them."""

    table: Record  # the copy of the games that the rules read and change
    callees: tuple[Array, ...]  # by moment: the compiled rules to call
    use_of_seats: tuple[int, ...]  # by moment: whether they ignore, read or change what a game has by seat
    memory: Array  # [place, lane]. A count of a game's random draws comes first


class Block(NamedTuple):
    """A stretch of games for a kernel to play, and the arrays that it writes to."""

    seed_key: int
    first: int  # the number of the first game
    outcomes: Array  # a row per game
    curves: Array  # [step, curve]: totals over all the games
    cut_offs: Array  # how many games each `cut_off` ended
    position: Record  # shows a game to a designer's policy
    log: Array  # for a replay: row 0 counts the events that follow
    stop: Array  # another thread sets this to abandon the block
    house: House | None  # None compiles the calls to house rules out


class Stopped(Exception):
    """Raised in a kernel whose stop flag was set."""


class LaneOverflow(Exception):
    """Raised in a kernel when a game's numbers are about to overflow the 32 bits of a lane."""


class IllegalAnswer(Exception):
    """Raised in a kernel when a policy's answer is not a legal move."""
