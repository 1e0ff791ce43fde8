"""What a card is: a row of properties. The kernel and the solvers read those, and never ask which card it is.

`own_cards.py` makes each property a key of the rules, and says what it means. The printed cards are in
`rules/deck.py`, which makes the card table from the keys.
"""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal

from ..scoring.chart import Chart

Task = Literal["fill", "straight", "until_bust", "gift", "bust"]
OnBust = Literal["lose", "bank", "subtract"]
Then = Literal["choose", "draw", "bank", "end", "win"]

# A card's `kind` is its row in the card table, which begins with these. Bonus cards are BONUS, BONUS + 1 and so on.
NO_DICE, FILL, MUST_BUST, VENGEANCE, DOUBLE_TROUBLE, BONUS = range(6)
OWN = 6  # what a policy's view calls any card of the designer's
CARD_FACT = 2  # the place of the card's kind among the facts that a view gives the learner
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
    def is_own(self) -> bool:
        """Whether it is a designer's. Only those have their name for a title."""
        return self.name == self.title

    @property
    def has_tosses(self) -> bool:
        """Whether dice are tossed under it."""
        return self.task not in ("gift", "bust")

    @property
    def scores(self) -> bool:
        """Whether dice add to the turn points under it."""
        return self.has_tosses and self.dice_score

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

    @property
    def has_keep_choices(self) -> bool:
        """Whether a toss can offer a choice of keeps."""
        return self.has_tosses and not self.keep_all and self.dice > 1

    @property
    def has_dice_choices(self) -> bool:
        """Whether the solvers follow it toss by toss. Any other card is valued as a whole."""
        return self.has_tosses and (self.can_succeed or self.may_stop or not self.keep_all)

    @property
    def runs_to_bust(self) -> bool:
        """Whether it leads to a BUST with no choice on the way."""
        return not (self.can_succeed or self.has_dice_choices)

    @property
    def phases(self) -> int:
        """Its places in a table of moves: one for each FILL that it needs, or none if it leaves no choice."""
        if self.runs_to_bust and not self.optional:
            return 0
        return self.fills

    def can_gain(self, chart: Chart) -> bool:
        """Whether it can bring the win, or points that are not sure to be lost."""
        has_keeps = any(chart.values(self.dice))
        can_keep_points = self.can_succeed or self.may_stop or self.on_bust == "bank"
        if has_keeps and self.scores and can_keep_points:
            return True
        succeeds = self.can_succeed and (has_keeps or self.task != "fill")
        rewards = self.bonus > 0 or self.then == "win" or (self.steals and self.leader_loses > 0)
        return succeeds and rewards

    def most_dice_left(self, chart: Chart) -> int:
        """The most dice that a keep can leave to toss. 0 if every keep completes the card."""
        if not self.has_tosses:
            return 0
        if self.fills > 1 or self.task == "until_bust":
            return self.dice  # a FILL brings fresh dice
        if self.task == "straight":
            return self.dice - 1
        return max([0] + [self.dice - len(line.pattern) for line in chart.lines])

    def differences_from(self, other: "Card") -> int:
        """In how many properties the two play differently."""
        properties = vars(self).keys() - {"name", "title", "count"}
        return sum(getattr(self, name) != getattr(other, name) for name in properties)


def first_phases(table: Sequence[Card], kinds: Container[int]) -> list[int]:
    """Each card's first phase, if only `kinds` have any, and then the number of phases."""
    counts = [card.phases if kind in kinds else 0 for kind, card in enumerate(table)]
    return list(accumulate(counts, initial=0))
