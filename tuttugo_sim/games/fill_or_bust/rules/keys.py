"""The keys of Fill or Bust, each with its range, its meaning and its default."""

import tomllib
from pathlib import Path
from typing import Annotated, ClassVar

from ....base.kinds import Choice, ListOf, Real, Switch, Whole
from ....base.rules import BoxMinutes, Entries, Group, Key, Players, Rules, per_seat
from ..cards.own_cards import COPIES, DICE, OwnCards
from ..scoring.chart import Chart
from ..scoring.patterns import POINTS, Combinations

ENDINGS = ("first_to_goal", "show_down", "equal_turns", "rounds")
HIGHEST_GOAL = 100_000_000

_SECONDS = Real(0, 3600, decimals=2)
_ENDING = Choice(ENDINGS, "To play on after someone reaches the goal, use show_down or equal_turns.")
_MOST_BONUS_KINDS = 25
_BONUSES = ListOf(POINTS, 0, _MOST_BONUS_KINDS)
_BONUS_COPIES = ListOf(COPIES, 0, _MOST_BONUS_KINDS)
_TRIPLES = (1000, 200, 300, 400, 500, 600)
PRESET_FILES = {
    path.stem: tomllib.loads(path.read_text("utf-8")) for path in sorted(Path(__file__).parent.glob("presets/*.toml"))
}
_PRESET = Choice(tuple(PRESET_FILES))


class Pace(Group):
    """How long things take at a real table."""

    turn: Annotated[float, Key(_SECONDS, "seconds per turn at a real table (an assumption)")] = 5
    card: Annotated[float, Key(_SECONDS, "seconds per card drawn (an assumption)")] = 3
    toss: Annotated[float, Key(_SECONDS, "seconds per toss (an assumption)")] = 6


class FillOrBustKeys(Rules):
    """The keys, and what can be read straight off them."""

    headings: ClassVar = {
        "players": "The game",
        "printed_cards": "The deck",
        "dice": "The chart",
        "bank_minimum": "Table rules",
        "pace.turn": "Table time",
    }

    players: Players = 2
    preset: Annotated[str, Key(_PRESET, "a game that gives the other keys their defaults")] = "printed"
    goal: Annotated[int, Key(Whole(1, HIGHEST_GOAL), "points that end the game")] = 10_000
    head_start: Annotated[
        int | tuple[int, ...], Key(per_seat(Whole(0, HIGHEST_GOAL)), "starting score, below the goal")
    ] = 0
    ending: Annotated[str, Key(_ENDING, "how the game ends")] = "first_to_goal"
    rounds: Annotated[int, Key(Whole(1, 1_000_000), "turns per player when ending = rounds")] = 20

    printed_cards: Annotated[bool, Key(Switch(), "the printed cards are in the deck")] = True
    bonus_values: Annotated[tuple[int, ...], Key(_BONUSES, "the kinds of Bonus card")] = (300, 400, 500)
    bonus_counts: Annotated[tuple[int, ...], Key(_BONUS_COPIES, "how many of each kind of Bonus card")] = (12, 10, 8)
    no_dice_cards: Annotated[int, Key(COPIES, "No Dice cards in the deck")] = 8
    fill_cards: Annotated[int, Key(COPIES, "Fill 1000 cards in the deck")] = 6
    must_bust_cards: Annotated[int, Key(COPIES, "Must Bust cards in the deck")] = 4
    vengeance_cards: Annotated[int, Key(COPIES, "Vengeance cards in the deck")] = 4
    double_trouble_cards: Annotated[int, Key(COPIES, "Double Trouble cards in the deck")] = 2
    fill_bonus: Annotated[int, Key(POINTS, "what the Fill 1000 card adds")] = 1000
    vengeance_penalty: Annotated[int, Key(POINTS, "what Vengeance takes from each leader")] = 2500
    draw: Annotated[str, Key(Choice(("deck", "independent")), "a shuffled deck, or with replacement")] = "deck"
    must_bust_penalty: Annotated[bool, Key(Switch(), "the rulebook's option: Must Bust subtracts")] = False
    must_bust_risks_carry: Annotated[
        bool, Key(Switch(), "carried points are lost if the first Must Bust toss busts", ruling=True)
    ] = False
    vengeance_hits_drawer: Annotated[
        bool, Key(Switch(), "Vengeance also docks a drawer who is tied for the lead", ruling=True)
    ] = False
    cards: Annotated[Entries, Key(OwnCards(), "cards of your own")] = ()

    dice: Annotated[int, Key(DICE, "dice in the game")] = 6
    single_one: Annotated[int, Key(POINTS, "a single 1")] = 100
    single_five: Annotated[int, Key(POINTS, "a single 5")] = 50
    triples: Annotated[tuple[int, ...], Key(ListOf(POINTS, 6, 6), "three of a kind, for faces 1 to 6")] = _TRIPLES
    straight: Annotated[int, Key(POINTS, "1 to 6 in one toss")] = 1500
    three_pairs: Annotated[int, Key(POINTS, "house combination: pairs of three different faces")] = 0
    two_triples: Annotated[int, Key(POINTS, "house combination: triples of two different faces")] = 0
    four_and_pair: Annotated[int, Key(POINTS, "house combination: four of one face, two of another")] = 0
    four_of_a_kind: Annotated[int, Key(POINTS, "house combination, a flat value")] = 0
    five_of_a_kind: Annotated[int, Key(POINTS, "house combination, a flat value")] = 0
    six_of_a_kind: Annotated[int, Key(POINTS, "house combination, a flat value")] = 0
    triple_multiples: Annotated[
        tuple[int, ...], Key(ListOf(Whole(0, 100), 3, 3), "four, five and six of a kind, as multiples of the triple")
    ] = (0, 0, 0)
    no_score_toss: Annotated[int, Key(POINTS, "a toss of all the dice that has no other keep")] = 0
    combo_five: Annotated[bool, Key(Switch(), "the rulebook's option: 2+3 or 4+1 is a 5 to make a FILL")] = False
    combinations: Annotated[Entries, Key(Combinations(), "combinations of your own")] = ()

    bank_minimum: Annotated[int, Key(POINTS, "the fewest turn points with which a player may stop")] = 0
    opening_minimum: Annotated[int, Key(POINTS, "the same, for a player whose score is 0 or less")] = 0
    must_redraw: Annotated[bool, Key(Switch(), "after a FILL the player must draw again (hot dice)")] = False
    bust_streak: Annotated[int, Key(Whole(0, 100), "so many blank turns in a row cost the penalty; 0 is off")] = 0
    bust_streak_penalty: Annotated[int, Key(POINTS, "what such a streak costs")] = 0
    negative_scores: Annotated[bool, Key(Switch(), "a loss can take a score below 0")] = False

    pace: Pace = Pace()
    box_minutes: BoxMinutes = ()

    @property
    def chart(self) -> Chart:
        """The keys that decide what dice are worth."""
        return Chart(*(getattr(self, name) for name in Chart._fields))

    @property
    def deck_size(self) -> int:
        """The number of cards, printed and own."""
        size: int = sum(count for entry, count in self.cards if entry.endswith(".count"))
        if self.printed_cards:
            size += self.no_dice_cards + self.fill_cards + self.must_bust_cards + self.vengeance_cards
            size += self.double_trouble_cards + sum(self.bonus_counts)
        return size

    @property
    def has_cards(self) -> bool:
        """Whether there is a deck. Without one, every draw is a Bonus card worth 0."""
        return self.deck_size > 0

    @property
    def has_closing_phase(self) -> bool:
        """Whether rivals can still answer a player who has reached the goal."""
        return self.ending in ("show_down", "equal_turns")

    @property
    def minimum_to_open(self) -> int:
        """The fewest turn points with which a player whose score is 0 or less may stop."""
        return max(self.bank_minimum, self.opening_minimum)

    @property
    def costly_streak(self) -> int:
        """How many blank turns in a row cost points, or 0 if no streak does."""
        return self.bust_streak if self.bust_streak_penalty else 0
