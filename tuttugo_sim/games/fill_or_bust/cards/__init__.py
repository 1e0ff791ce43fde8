"""What a card is: a row of properties. The kernel and the solvers read those, and never ask which card it is.

`own_cards.py` makes each property a key of the rules, and says what it means. `effects.py` works out what a card
lets a player do. The printed cards are in `rules/deck.py`, which makes the card table from the keys.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Task = Literal["fill", "straight", "until_bust", "gift", "bust"]
OnBust = Literal["lose", "bank", "subtract"]
Then = Literal["choose", "draw", "bank", "end", "win"]

# A card's `kind` is its row in the card table, which begins with these. Bonus cards are BONUS, BONUS + 1 and so on.
NO_DICE, FILL, MUST_BUST, VENGEANCE, DOUBLE_TROUBLE, BONUS = range(6)
OWN = 6  # what a policy's view calls any card of the designer's
MOST_KINDS = 32  # in a deck


@dataclass(frozen=True)
class Card:
    """One kind of card. The defaults make a Bonus card worth 0."""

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
        """Whether dice are tossed under it."""
        return self.task not in ("gift", "bust")

    @property
    def can_succeed(self) -> bool:
        """Whether it has a task that can be completed. Only then do its reward and its `then` count."""
        return self.task not in ("until_bust", "bust")

    @property
    def forces_draw(self) -> bool:
        """Whether its success must be followed by another card."""
        return self.then == "draw"

    @property
    def does_more_than_reward(self) -> bool:
        """Whether its success changes more than the turn points."""
        return self.leader_loses > 0 or self.then in ("bank", "end", "win")

    def differences_from(self, other: "Card") -> int:
        """In how many properties the two play differently."""
        properties = vars(self).keys() - {"name", "title", "count"}
        return sum(getattr(self, name) != getattr(other, name) for name in properties)


def piles_in(table: Sequence[Card]) -> list[int]:
    """The kinds of card that the deck has. The kernel counts only these piles, so the other kinds cost nothing."""
    return [kind for kind, card in enumerate(table) if card.count]
