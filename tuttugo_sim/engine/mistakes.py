"""With the chance `mistakes`, a seat decides at random. A setup's `mistakes` is None if no seat does, at no cost."""

from collections.abc import Sequence
from typing import Any

from ..jit.compiling import Array
from ..jit.steps import Packed, pick, small_table, step
from ..plugins.policy import Policy
from .kernel import GameInPlay

_WAYS = 2**30
_SPREAD = 663_608_943  # _WAYS over the golden ratio, whose multiples spread any run of numbers evenly
_MULTIPLIER = 0x915F77F5  # it is 5 modulo 8, so with an odd increment the period is all of 2^32


def chances_of_mistakes(seats: Sequence[Policy]) -> Array | None:
    """By seat, in so many of _WAYS."""
    chances = [round(policy.mistakes * _WAYS) for policy in seats]
    return small_table(chances) if any(chances) else None


class Lapse(Packed):
    """The luck of one decision: a random number, less the seat's chance of a mistake."""

    @property
    def is_mistake(self) -> Any:
        return self.bits < 0

    def choice(self, ways: int) -> Any:
        """Evenly from 0 to `ways` - 1, for up to 64 ways. It is cheaper than a second draw."""
        return ((self.bits * _SPREAD & _WAYS - 1) >> 6) * ways >> 24


@step
def lapse_of(game: GameInPlay, seat: int) -> Lapse:
    """Call it once for each decision. A `whim` costs too much, so a game has a linear congruential generator.

    Its start and its increment are the game's own. Only the low 32 bits count, as in a lane, and the top ones decide.
    """
    if game.setup.mistakes is None:
        return Lapse(0)
    game.lapse_luck = game.lapse_luck * _MULTIPLIER + (game.key | 1)
    return Lapse((game.lapse_luck >> 2 & _WAYS - 1) - pick(game.setup.mistakes, seat))
