"""The keys of Fill or Bust."""

from typing import Annotated, NamedTuple

from ...base.errors import InputError, shown
from ...base.kinds import Choice, ListOf, Real, Switch, Whole
from ...base.rules import Group, Key, Players, Rules, per_seat
from .cards import Card

# A deck lists its kinds in this order. The kinds of Bonus card are BONUS, BONUS + 1 and so on.
NO_DICE, FILL, MUST_BUST, VENGEANCE, DOUBLE_TROUBLE, BONUS = range(6)
MOST_KINDS = 32
ENDINGS = ("first_to_goal", "show_down", "equal_turns", "rounds")

_POINTS = Whole(0, 1_000_000)
_CARDS = Whole(0, 1000)
_SECONDS = Real(0, 3600, decimals=2)
_ENDING = Choice(ENDINGS, "To play on after someone reaches the goal, use show_down or equal_turns.")
_MOST_BONUS_KINDS = 25
HIGHEST_GOAL = 100_000_000


class Chart(NamedTuple):
    """All that decides what dice are worth."""

    single_one: int
    single_five: int
    triples: tuple[int, ...]
    straight: int
    three_pairs: int
    two_triples: int
    four_and_pair: int
    four_of_a_kind: int
    five_of_a_kind: int
    six_of_a_kind: int
    combo_five: bool

    @property
    def values(self) -> list[int]:
        return [self.single_one, self.single_five, *self.triples, *self[3:-1]]


class Pace(Group):
    turn: Annotated[float, Key(_SECONDS, "seconds per turn at a real table (an assumption)")] = 5
    card: Annotated[float, Key(_SECONDS, "seconds per card drawn (an assumption)")] = 3
    toss: Annotated[float, Key(_SECONDS, "seconds per toss (an assumption)")] = 6


class FillOrBustRules(Rules):
    players: Players = 2
    goal: Annotated[int, Key(Whole(1, HIGHEST_GOAL), "points that end the game")] = 10_000
    head_start: Annotated[
        int | tuple[int, ...], Key(per_seat(Whole(0, HIGHEST_GOAL)), "starting score, below the goal")
    ] = 0
    bonus_values: Annotated[tuple[int, ...], Key(ListOf(_POINTS, 0, _MOST_BONUS_KINDS), "the kinds of Bonus card")] = (
        300,
        400,
        500,
    )
    bonus_counts: Annotated[
        tuple[int, ...], Key(ListOf(_CARDS, 0, _MOST_BONUS_KINDS), "how many of each kind of Bonus card")
    ] = (12, 10, 8)
    no_dice_cards: Annotated[int, Key(_CARDS, "No Dice cards in the deck")] = 8
    fill_cards: Annotated[int, Key(_CARDS, "Fill 1000 cards in the deck")] = 6
    must_bust_cards: Annotated[int, Key(_CARDS, "Must Bust cards in the deck")] = 4
    vengeance_cards: Annotated[int, Key(_CARDS, "Vengeance cards in the deck")] = 4
    double_trouble_cards: Annotated[int, Key(_CARDS, "Double Trouble cards in the deck")] = 2
    fill_bonus: Annotated[int, Key(_POINTS, "what the Fill 1000 card adds")] = 1000
    vengeance_penalty: Annotated[int, Key(_POINTS, "what Vengeance takes from each leader")] = 2500
    draw: Annotated[str, Key(Choice(("deck", "independent")), "a shuffled deck, or with replacement")] = "deck"
    ending: Annotated[str, Key(_ENDING, "how the game ends")] = "first_to_goal"
    rounds: Annotated[int, Key(Whole(1, 1_000_000), "turns per player when ending = rounds")] = 20
    must_bust_penalty: Annotated[bool, Key(Switch(), "the rulebook's option: Must Bust subtracts")] = False
    combo_five: Annotated[bool, Key(Switch(), "the rulebook's option: 2+3 or 4+1 is a 5 to make a FILL")] = False
    must_bust_risks_carry: Annotated[
        bool, Key(Switch(), "carried points are lost if the first Must Bust toss busts", ruling=True)
    ] = False
    vengeance_hits_drawer: Annotated[
        bool, Key(Switch(), "Vengeance also docks a drawer who is tied for the lead", ruling=True)
    ] = False
    pace: Pace = Pace()
    single_one: Annotated[int, Key(_POINTS, "a single 1")] = 100
    single_five: Annotated[int, Key(_POINTS, "a single 5")] = 50
    triples: Annotated[tuple[int, ...], Key(ListOf(_POINTS, 6, 6), "three of a kind, for faces 1 to 6")] = (
        *(1000, 200, 300, 400, 500, 600),
    )
    straight: Annotated[int, Key(_POINTS, "1 to 6 in one toss")] = 1500
    three_pairs: Annotated[int, Key(_POINTS, "house combination: pairs of three different faces")] = 0
    two_triples: Annotated[int, Key(_POINTS, "house combination: triples of two different faces")] = 0
    four_and_pair: Annotated[int, Key(_POINTS, "house combination: four of one face, two of another")] = 0
    four_of_a_kind: Annotated[int, Key(_POINTS, "house combination, a flat value")] = 0
    five_of_a_kind: Annotated[int, Key(_POINTS, "house combination, a flat value")] = 0
    six_of_a_kind: Annotated[int, Key(_POINTS, "house combination, a flat value")] = 0

    @property
    def chart(self) -> Chart:
        return Chart(*(getattr(self, name) for name in Chart._fields))

    @property
    def has_cards(self) -> bool:
        special = self.no_dice_cards, self.fill_cards, self.must_bust_cards, self.vengeance_cards
        return any((*special, self.double_trouble_cards, *self.bonus_counts))

    @property
    def card_table(self) -> tuple[Card, ...]:
        """A row for each kind of card. With no cards at all, there is one Bonus card worth 0."""
        bonuses = zip(self.bonus_values, self.bonus_counts, strict=True) if self.has_cards else [(0, 1)]
        return (
            Card("no_dice", "No Dice", self.no_dice_cards, task="bust"),
            Card("fill", f"Fill {self.fill_bonus}", self.fill_cards, may_stop=False, bonus=self.fill_bonus),
            Card(
                "must_bust",
                "Must Bust",
                self.must_bust_cards,
                task="until_bust",
                may_stop=False,
                keep_all=True,
                on_bust="subtract" if self.must_bust_penalty else "bank",
            ),
            Card(
                "vengeance",
                "Vengeance",
                self.vengeance_cards,
                barred_to_leader=True,
                optional=True,
                may_stop=False,
                leader_loses=self.vengeance_penalty,
                then="bank",
            ),
            Card(
                "double_trouble",
                "Double Trouble",
                self.double_trouble_cards,
                fills=2,
                may_stop=False,
                multiplier=2,
                then="bank",
            ),
            *(Card(f"bonus_{n}", f"Bonus {value}", count, bonus=value) for n, (value, count) in enumerate(bonuses, 1)),
        )

    def check(self) -> None:
        if len(self.bonus_values) != len(self.bonus_counts):
            raise InputError(
                f"bonus_values = {shown(self.bonus_values)} and bonus_counts = {shown(self.bonus_counts)} "
                f"must be equally long: one count for each value.",
                "bonus_values",
            )
        if max(self.by_seat(self.head_start)) >= self.goal:
            raise InputError(f"head_start = {shown(self.head_start)} must be below goal = {self.goal}.", "head_start")
        if all(card.barred_to_leader or card.optional for card in self.card_table if card.count):
            raise InputError(
                f"vengeance_cards = {self.vengeance_cards} is the whole deck, so a leader would draw for ever. "
                f"Add another kind of card.",
                "vengeance_cards",
            )
        if self.ending != "rounds":
            self._check_that_the_goal_can_be_reached()

    def _check_that_the_goal_can_be_reached(self) -> None:
        if not any(self.chart.values):
            raise InputError(
                "single_one, single_five, triples and every other combination are 0, so nobody could reach the "
                "goal. At least one must score.",
                "single_one",
            )
        if not any(card.can_score for card in self.card_table if card.count):
            raise InputError(
                f"no card in the deck can add to a score (no_dice_cards = {self.no_dice_cards}), so nobody could "
                f"reach the goal. Add another kind of card.",
                "no_dice_cards",
            )
