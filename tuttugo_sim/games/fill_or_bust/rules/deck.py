"""The deck that the keys make: the printed cards, and then the designer's."""

from dataclasses import replace
from functools import cached_property, partial

from ..cards import Card, first_phases
from ..cards.own_cards import PRINTED, by_card
from .keys import FillOrBustKeys


class KeysWithDeck(FillOrBustKeys):
    """The keys, their cards, and what those let a player do as far as it shows without solving."""

    @cached_property
    def _printed_cards(self) -> list[Card]:
        """A card for each of PRINTED. The Bonus card is worth 0."""
        card = partial(Card, dice=self.dice)
        return [
            card("no_dice", "No Dice", self.no_dice_cards, task="bust"),
            card("fill", f"Fill {self.fill_bonus}", self.fill_cards, may_stop=False, bonus=self.fill_bonus),
            card(
                "must_bust",
                "Must Bust",
                self.must_bust_cards,
                task="until_bust",
                may_stop=False,
                keep_all=True,
                on_bust="subtract" if self.must_bust_penalty else "bank",
            ),
            card(
                "vengeance",
                "Vengeance",
                self.vengeance_cards,
                barred_to_leader=True,
                optional=True,
                may_stop=False,
                leader_loses=self.vengeance_penalty,
                then="bank",
            ),
            card(
                "double_trouble",
                "Double Trouble",
                self.double_trouble_cards,
                fills=2,
                may_stop=False,
                multiplier=2,
                then="bank",
            ),
            card("bonus_1", "Bonus 0", 1),
        ]

    @cached_property
    def own_cards(self) -> dict[str, Card]:
        """The designer's cards as written, by name. Each has the defaults of the printed card that it is like."""
        cards = {}
        for name, given in by_card(self.cards).items():
            model = self._printed_cards[PRINTED.index(given.pop("like", "bonus"))]
            cards[name] = replace(model, name=name, title=name, **given)
        return cards

    @cached_property
    def card_table(self) -> tuple[Card, ...]:
        """A row for each kind of card, as it plays under these rules. Some may have a count of 0."""
        *cards, blank = self._printed_cards
        if self.has_cards:
            for number, (bonus, count) in enumerate(zip(self.bonus_values, self.bonus_counts, strict=True), 1):
                cards.append(Card(f"bonus_{number}", f"Bonus {bonus}", count, dice=self.dice, bonus=bonus))
        if not self.printed_cards:
            cards = [replace(card, count=0) for card in cards]
        if not self.has_cards:
            cards.append(blank)
        cards += self.own_cards.values()
        return tuple(map(self._as_played, cards))

    def _as_played(self, card: Card) -> Card:
        """The card with the properties that its task and the table rules force on it."""
        if card.task in ("straight", "gift"):
            card = replace(card, dice_score=False)
        if card.task not in ("fill", "straight") and card.fills > 1:
            card = replace(card, fills=1)
        if self.must_redraw and card.then == "choose":
            card = replace(card, then="draw")
        return card

    @property
    def deck(self) -> list[Card]:
        """The kinds of card that can be drawn."""
        return [card for card in self.card_table if card.count]

    @property
    def piles(self) -> list[int]:
        """Their rows in the card table. The kernel counts only these piles, so the other kinds cost nothing."""
        return [kind for kind, card in enumerate(self.card_table) if card.count]

    @property
    def first_phases(self) -> list[int]:
        """By kind of card: its first phase in a table of moves for this deck."""
        return first_phases(self.card_table, self.piles)

    @property
    def phases(self) -> int:
        """How many phases such a table has."""
        return max(self.first_phases[-1], 1)

    @property
    def after_success(self) -> set[str]:
        """The values of a card's `then` that can come about."""
        return {card.then for card in self.rewarding_cards}

    @property
    def rewarding_cards(self) -> list[Card]:
        """The kinds of card in the deck that can succeed."""
        return [card for card in self.deck if card.can_succeed]

    @property
    def largest_penalty(self) -> int:
        """The most that a card takes from the leader."""
        return max((card.leader_loses for card in self.rewarding_cards), default=0)

    @property
    def subtracts(self) -> bool:
        """Whether a BUST can take from a score."""
        return any(card.on_bust == "subtract" for card in self.deck)

    @property
    def can_lower_a_score(self) -> bool:
        """Whether a card or a streak of blank turns takes points from a score."""
        return bool(self.largest_penalty or self.costly_streak or self.subtracts)

    @property
    def is_endless(self) -> bool:
        """Whether every draw leads straight to another."""
        return all(card.task == "gift" and card.forces_draw for card in self.deck)

    @property
    def most_dice_at_a_stop(self) -> int:
        """The most dice left with which a player can choose to bank in mid-dice. 0 if there is never that choice."""
        return max((card.most_dice_left(self.chart) for card in self.deck if card.may_stop), default=0)

    @property
    def has_stop_choices(self) -> bool:
        """Whether a player ever chooses between stopping and going on."""
        return bool(self.after_success & {"choose", "bank"} or self.most_dice_at_a_stop)

    def leaves_a_choice(self) -> bool:
        """Whether a player ever has a decision to make."""
        return self.has_stop_choices or any(card.optional or card.has_keep_choices for card in self.deck)
