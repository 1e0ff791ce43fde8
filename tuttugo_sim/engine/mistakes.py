"""With the chance `mistakes`, a seat decides at random. A setup's `mistakes` is None if no seat does, at no cost."""

from collections.abc import Sequence
from typing import Any

from ..jit.compiling import Array
from ..jit.steps import Packed, pick, small_table, step
from ..plugins.policy import Policy
from .kernel import GameInPlay, whim

_WAYS = 2**30
_SPREAD = 663_608_943  # _WAYS over the golden ratio, whose multiples spread any run of numbers evenly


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
    if game.setup.mistakes is None:
        return Lapse(0)
    return Lapse(whim(game, _WAYS) - pick(game.setup.mistakes, seat))
