"""The keys of Fill or Bust, each with its range, its meaning and its default."""

import tomllib
from pathlib import Path
from typing import ClassVar

from ....base.kinds import Choice, ListOf, Real, Switch, Whole
from ....base.rules import Entries, Group, PerSeat, Rules, box_minutes_key, per_seat, players_key, rule_key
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

    turn: float = rule_key(5, _SECONDS, "seconds per turn at a real table (an assumption)")
    card: float = rule_key(3, _SECONDS, "seconds per card drawn (an assumption)")
    toss: float = rule_key(6, _SECONDS, "seconds per toss (an assumption)")


class FillOrBustKeys(Rules):
    """The keys, and what can be read straight off them."""

    headings: ClassVar = {
        "players": "The game",
        "printed_cards": "The deck",
        "dice": "The chart",
        "bank_minimum": "Table rules",
        "pace.turn": "Table time",
    }

    players: int = players_key(2)
    preset: str = rule_key("printed", _PRESET, "a game that gives the other keys their defaults")
    goal: int = rule_key(10_000, Whole(1, HIGHEST_GOAL), "points that end the game")
    head_start: PerSeat = rule_key(0, per_seat(Whole(0, HIGHEST_GOAL)), "starting score, below the goal")
    ending: str = rule_key("first_to_goal", _ENDING, "how the game ends")
    rounds: int = rule_key(20, Whole(1, 1_000_000), "turns per player when ending = rounds")

    printed_cards: bool = rule_key(True, Switch(), "the printed cards are in the deck")
    bonus_values: tuple[int, ...] = rule_key((300, 400, 500), _BONUSES, "the kinds of Bonus card")
    bonus_counts: tuple[int, ...] = rule_key((12, 10, 8), _BONUS_COPIES, "how many of each kind of Bonus card")
    no_dice_cards: int = rule_key(8, COPIES, "No Dice cards in the deck")
    fill_cards: int = rule_key(6, COPIES, "Fill 1000 cards in the deck")
    must_bust_cards: int = rule_key(4, COPIES, "Must Bust cards in the deck")
    vengeance_cards: int = rule_key(4, COPIES, "Vengeance cards in the deck")
    double_trouble_cards: int = rule_key(2, COPIES, "Double Trouble cards in the deck")
    fill_bonus: int = rule_key(1000, POINTS, "what the Fill 1000 card adds")
    vengeance_penalty: int = rule_key(2500, POINTS, "what Vengeance takes from each leader")
    draw: str = rule_key("deck", Choice(("deck", "independent")), "a shuffled deck, or with replacement")
    must_bust_penalty: bool = rule_key(False, Switch(), "the rulebook's option: Must Bust subtracts")
    must_bust_risks_carry: bool = rule_key(
        False, Switch(), "carried points are lost if the first Must Bust toss busts", ruling=True
    )
    vengeance_hits_drawer: bool = rule_key(
        False, Switch(), "Vengeance also docks a drawer who is tied for the lead", ruling=True
    )
    cards: Entries = rule_key((), OwnCards(), "cards of your own")

    dice: int = rule_key(6, DICE, "dice in the game")
    single_one: int = rule_key(100, POINTS, "a single 1")
    single_five: int = rule_key(50, POINTS, "a single 5")
    triples: tuple[int, ...] = rule_key(_TRIPLES, ListOf(POINTS, 6, 6), "three of a kind, for faces 1 to 6")
    straight: int = rule_key(1500, POINTS, "1 to 6 in one toss")
    three_pairs: int = rule_key(0, POINTS, "house combination: pairs of three different faces")
    two_triples: int = rule_key(0, POINTS, "house combination: triples of two different faces")
    four_and_pair: int = rule_key(0, POINTS, "house combination: four of one face, two of another")
    four_of_a_kind: int = rule_key(0, POINTS, "house combination, a flat value")
    five_of_a_kind: int = rule_key(0, POINTS, "house combination, a flat value")
    six_of_a_kind: int = rule_key(0, POINTS, "house combination, a flat value")
    triple_multiples: tuple[int, ...] = rule_key(
        (0, 0, 0), ListOf(Whole(0, 100), 3, 3), "four, five and six of a kind, as multiples of the triple"
    )
    no_score_toss: int = rule_key(0, POINTS, "a toss of all the dice that has no other keep")
    combo_five: bool = rule_key(False, Switch(), "the rulebook's option: 2+3 or 4+1 is a 5 to make a FILL")
    combinations: Entries = rule_key((), Combinations(), "combinations of your own")

    bank_minimum: int = rule_key(0, POINTS, "the fewest turn points with which a player may stop")
    opening_minimum: int = rule_key(0, POINTS, "the same, for a player whose score is 0 or less")
    must_redraw: bool = rule_key(False, Switch(), "after a FILL the player must draw again (hot dice)")
    bust_streak: int = rule_key(0, Whole(0, 100), "so many blank turns in a row cost the penalty; 0 is off")
    bust_streak_penalty: int = rule_key(0, POINTS, "what such a streak costs")
    negative_scores: bool = rule_key(False, Switch(), "a loss can take a score below 0")

    pace: Pace = Pace()
    box_minutes: tuple[float, ...] = box_minutes_key()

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
