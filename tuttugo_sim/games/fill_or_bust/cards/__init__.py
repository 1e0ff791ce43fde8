"""A card is a row of properties. The kernel and the solvers read those, and never ask which card it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Task = Literal["fill", "straight", "until_bust", "gift", "bust"]
OnBust = Literal["lose", "bank", "subtract"]
Then = Literal["choose", "draw", "bank", "end", "win"]

# A card table lists its kinds in this order. The kinds of Bonus card are BONUS, BONUS + 1 and so on.
NO_DICE, FILL, MUST_BUST, VENGEANCE, DOUBLE_TROUBLE, BONUS = range(6)
OWN = 6  # what a policy's view calls any card of the designer's
MOST_KINDS = 32  # in a deck


@dataclass(frozen=True)
class Card:
    """The defaults make a Bonus card worth 0. `own_cards.py` says what each property means."""

    name: str  # as in its outcome columns
    title: str
    count: int
    barred_to_leader: bool = False
    optional: bool = False
    task: Task = "fill"
    fills: int = 1
    dice: int = 6
    may_stop: bool = True
    keep_all: bool = False
    dice_score: bool = True
    on_bust: OnBust = "lose"
    bonus: int = 0
    multiplier: int = 1
    leader_loses: int = 0
    steals: bool = False
    then: Then = "choose"

    @property
    def has_tosses(self) -> bool:
        return self.task not in ("gift", "bust")

    @property
    def can_succeed(self) -> bool:
        return self.task not in ("until_bust", "bust")

    @property
    def forces_draw(self) -> bool:
        return self.then == "draw"

    @property
    def does_more_than_reward(self) -> bool:
        return self.leader_loses > 0 or self.then in ("bank", "end", "win")


def piles_in(table: Sequence[Card]) -> list[int]:
    """A pile is a kind of card that the deck has. The kernel counts piles, so that the other kinds cost nothing."""
    return [kind for kind, card in enumerate(table) if card.count]
