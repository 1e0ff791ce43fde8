"""A card is a row of properties. The kernel and the solvers read those, and never ask which card it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal


@dataclass(frozen=True)
class Card:
    """The defaults make a Bonus card worth 0."""

    name: str  # as in its outcome columns
    title: str
    count: int
    barred_to_leader: bool = False  # the sole leader must draw again
    optional: bool = False  # the drawer may decline it and draw again
    task: Literal["fill", "until_bust", "bust"] = "fill"
    fills: int = 1  # FILLs in a row that the task needs
    may_stop: bool = True  # in mid-dice
    keep_all: bool = False  # there is no choice of keep
    on_bust: Literal["lose", "bank", "subtract"] = "lose"
    bonus: int = 0
    multiplier: int = 1
    leader_loses: int = 0
    then: Literal["choose", "bank"] = "choose"  # what follows success

    @property
    def phases(self) -> int:
        """Solved moves differ by card and by which of its FILLs is being tossed for. Each such pair is a phase."""
        return self.fills if self.task == "fill" else 0

    @property
    def can_score(self) -> bool:
        return self.task == "fill" or (self.task == "until_bust" and self.on_bust == "bank")


def first_phases(cards: Sequence[Card]) -> list[int]:
    """Each card's first phase, and then the number of phases."""
    return list(accumulate((card.phases for card in cards), initial=0))
