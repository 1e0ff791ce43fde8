"""What passes between the engine and a game's kernel."""

from typing import NamedTuple

from ..jit.compiling import Array, Record


class House(NamedTuple):
    """The house rules in force."""

    table: Record  # lends games to them
    callees: tuple[Array, ...]  # by moment
    use_of_seats: tuple[int, ...]  # likewise
    memory: Array  # [place, lane]. A count of a game's random draws comes first


class Block(NamedTuple):
    """A stretch of games to play."""

    seed_key: int
    first: int  # the number of the first game
    outcomes: Array  # a row per game
    curves: Array  # running totals over games: [step, curve]
    cut_offs: Array  # games, by their `cut_off`
    position: Record  # shows a game to a designer's policy
    log: Array  # for a replay: row 0 counts the events that follow
    stop: Array  # another thread sets this to abandon the block
    house: House | None  # None compiles the moments out


class Stopped(Exception):
    """Raised in a kernel whose stop flag was set."""


class Outgrown(Exception):
    """Raised in a kernel when a game's numbers are about to pass 32 bits."""


class IllegalAnswer(Exception):
    """Raised in a kernel when a policy's answer is not a legal move."""
