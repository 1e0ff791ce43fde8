"""A game of Fill or Bust in play, and its dice."""

from typing import Any, cast

from ....base.fields import adjusted, field, per_seat, row, score
from ....engine.kernel.game import GameInPlay, house_field, random_number, shown_field
from ....engine.kernel.moments import is_compiled_in
from ....jit.steps import Packed, out_of_reach, part, pick, step
from ..cards import MOST_KINDS, Card
from ..rules import FillOrBustRules
from .card_rows import CardRow
from .tables import Tables

# Turn n draws from index 4099 n of the stream on, so that two settings share each turn's dice whatever went before.
_DRAWS_PER_TURN = 4099

FORBIDDEN, FORCED = 1, 2
BEFORE_TURN, AFTER_DRAW, AFTER_TOSS, BEFORE_STOP, ON_SUCCESS, ON_BUST, AFTER_TURN = range(7)  # the moments


class Keep(Packed):
    """Some dice to set aside. It is false for a BUST."""

    points, dice_left = part(3), part(0, 3)


NO_KEEP = Keep(0)
EVERY_DIE = Keep(1 << 3)  # for dice that do not score: its one point only tells it from a BUST


class Offer(Packed):
    """What a toss offers: its class, and how many keeps that has. The tosses of a class offer the same keeps."""

    toss_class, keeps = part(6), part(0, 6)


class Faces(Packed):
    """A set of faces, with a bit for each."""


class Tosses(Packed):
    """The tosses of some number of dice: the number of the first one, and how many there are."""

    first, ways = part(16), part(0, 16)


def _set_at(moment: int, text: str, holds: Any = int) -> Any:
    """Declares a field that only the house rules at one moment change. Without that it is always 0, at no cost."""
    return adjusted(field(text, holds), is_kept=lambda game: is_compiled_in(game, moment))


def piles(game: Any) -> Any:
    """How many piles the deck has. A pile is all its cards of one kind."""
    return game.tables.sorts.shape[0]


class Game(GameInPlay):
    """The state of a game of Fill or Bust."""

    rules: FillOrBustRules
    tables: Tables

    scores = adjusted(score("each seat's. During a turn, that player's is in `score` instead"), column="score")
    deck = adjusted(row(MOST_KINDS // 2, "as `deck.py` has it"), length=lambda game: game.tables.deck.shape[0])
    cards_left = field("in the deck")
    streaks = per_seat("turns in a row that banked nothing, kept only under the rule `bust_streak`")
    last_turn = field("the number of the turn that ends a closing phase, or 0")

    # The turn under way.
    in_turn = field("whether there is one", bool)
    seat = field("whose turn it is")
    score = field("that player's score")
    best_rival = field("the highest other score")
    turn_points = field("the points at risk")
    banked_in_turn = field("the points that this turn has banked")
    tosses_and_draws = field("those of this turn")

    # The card in play.
    card_traits = field("read them through `card`")
    dice = field("the dice to toss next. With none, a card is drawn")
    fills_made = field("the FILLs under it")
    has_kept = field("whether any dice have been set aside under it", bool)
    straight = field("the faces set aside for a straight since the dice were fresh", Faces)
    new_faces = field("those in this toss that the straight lacks", Faces)
    toss: int = shown_field("the last toss's number, as in `scoring`")
    keeps_on_offer: int = shown_field("how many the player chooses from. It is 0 in any other decision")

    # What the house rules have done.
    is_skipped: bool = _set_at(BEFORE_TURN, "whether they have skipped the turn", bool)
    is_redrawn: bool = _set_at(AFTER_DRAW, "whether they have discarded the card", bool)
    first_dice: int = _set_at(AFTER_DRAW, "the dice that they have given its first toss, or 0")
    is_called_bust: bool = _set_at(AFTER_TOSS, "whether they have called the toss a BUST", bool)
    rerolls: int = _set_at(AFTER_TOSS, "how often they have had it tossed again")
    stop_ruling: int = _set_at(BEFORE_STOP, "FORBIDDEN or FORCED, if they have decided whether the player stops")
    is_past_the_limit: bool = house_field("whether they have taken a score or the turn points too far", bool)

    @property
    def card(self) -> Card:
        """The card in play."""
        return cast(Card, CardRow(self.tables.cards, self.card_traits))

    @property
    def pile(self) -> int:
        """The pile that it came from."""
        return cast(int, cast(CardRow, self.card).pile)

    @property
    def kind_of_card(self) -> int:
        """Its row in the rules' card table."""
        return cast(int, cast(CardRow, self.card).kind)

    @property
    def has_banked(self) -> bool:
        """Whether this turn has banked any points."""
        return self.banked_in_turn > 0

    @property
    @step
    def may_overflow(self) -> bool:
        """Whether the next toss could take the points past 32 bits."""
        return max(abs(self.score), self.turn_points, self.banked_in_turn) >= self.tables.most_in_a_lane


@step
def look_at_scores(game: Game) -> None:
    """Brings `score` and `best_rival` up to date with `scores`."""
    own = 0
    best_rival = -out_of_reach()
    for seat in game.seats:
        if seat == game.seat:
            own = game.scores[seat]
        else:
            best_rival = max(best_rival, game.scores[seat])
    game.score = own
    game.best_rival = best_rival


@step
def score_of(game: Game, seat: int) -> int:
    """A seat's score as it stands now."""
    return game.score if seat == game.seat else game.scores[seat]


@step
def next_random_number(game: Game, ways: int) -> Any:
    """The turn's next, from 0 to `ways` - 1."""
    index = game.length * _DRAWS_PER_TURN + game.tosses_and_draws
    game.tosses_and_draws += 1
    return random_number(game, ways, index)


def tosses_of(game: Game) -> Tosses:
    """The tosses that the dice in hand can make."""
    return Tosses(pick(game.tables.tosses, game.dice))


@step
def toss_dice(game: Game) -> int:
    """Tosses the dice in hand, and returns the toss's number, as in `scoring`."""
    tosses = tosses_of(game)
    toss: int = tosses.first + next_random_number(game, tosses.ways)
    game.toss = toss
    return toss


def is_called(game: Game, pile: int, code: int) -> bool:
    """Whether that is the code of one of the pile's names. Pile -1 has none."""
    names = game.tables.names[pile + 1]
    return cast(bool, (names[0] == code) | (names[1] == code) | (names[2] == code))


@step
def finish_line(game: Game) -> int:
    """The score from which a lead wins. With a fixed number of rounds that is any score, but only in the last turn."""
    if game.rules.ending == "rounds":
        is_last_turn = game.length + 1 == game.rules.rounds * game.rules.players
        return -out_of_reach() if is_last_turn else out_of_reach()
    return game.rules.goal
