"""A game of Fill or Bust in play, its deck and its dice."""

from typing import Any, cast

from ....engine.kernel.game import GameInPlay, random_number
from ....engine.kernel.moments import house_field
from ....engine.kernel.seats import by_seat
from ....jit.steps import Packed, out_of_reach, part, pick, rarely, rows, step
from ..cards import MOST_KINDS, Card
from ..rules import FillOrBustRules
from .card_rows import CardRow
from .layout import Setup

# Turn n draws from index 4099 n of the stream on, so that two settings share each turn's dice whatever went before.
_DRAWS_PER_TURN = 4099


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


def piles(game: Any) -> Any:
    """How many piles the deck has. A pile is all its cards of one kind."""
    return game.setup.deck.shape[0]


class Game(GameInPlay):
    """The state of a game of Fill or Bust."""

    rules: FillOrBustRules
    setup: Setup

    scores: list[int] = by_seat()  # during a turn, that player's is in `score` instead
    deck: list[int] = rows(MOST_KINDS, piles)  # by pile: the cards left in it and in all before it
    streaks: list[int] = by_seat()  # turns in a row that banked nothing, kept only under the rule `bust_streak`
    last_turn: int  # the number of the turn that ends a closing phase, or 0

    # The turn under way.
    in_turn: bool
    seat: int
    score: int
    best_rival: int  # the highest other score
    turn_points: int
    banked_in_turn: int
    tosses_and_draws: int

    # The card in play.
    card_traits: int  # read them through `card`
    dice: int  # to toss next. With none, a card is drawn
    fills_made: int
    has_kept: bool  # any dice have been set aside under it
    straight: Faces  # those set aside for a straight since the dice were fresh
    new_faces: Faces  # those in this toss that the straight lacks

    # What the house rules have done.
    is_skipped: bool = house_field()  # the turn
    is_finished: bool = house_field()  # the game
    is_past_the_limit: bool = house_field()  # a score or the turn points

    @property
    def card(self) -> Card:
        """The card in play."""
        return cast(Card, CardRow(self.setup.cards, self.card_traits))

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
        return max(abs(self.score), self.turn_points, self.banked_in_turn) >= self.setup.most_points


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
def copy_scores(game: Game, copy: Any) -> None:
    """Writes every seat's score as it stands now, for a designer's code to see."""
    for seat in game.seats:
        copy[seat] = game.score if seat == game.seat else game.scores[seat]


@step
def _next_random_number(game: Game, ways: int) -> Any:
    index = game.length * _DRAWS_PER_TURN + game.tosses_and_draws
    game.tosses_and_draws += 1
    return random_number(game, ways, index)


@step
def shuffle(game: Game) -> None:
    """Puts every card back into the deck."""
    for pile in range(len(game.deck)):
        game.deck[pile] = game.setup.deck[pile]


@step
def draw_card(game: Game) -> None:
    """Draws evenly from the cards left, which is the same as shuffling them first."""
    last = len(game.deck) - 1
    drawn = _next_random_number(game, game.deck[last])
    pile = last
    for each in range(last):
        if drawn < game.deck[each]:
            pile -= 1
            game.deck[each] -= game.rules.draw == "deck"
    game.deck[last] -= game.rules.draw == "deck"
    game.card_traits = pick(game.setup.cards[0], pile)  # row 0 has the traits


@step
def reshuffle_if_empty(game: Game) -> None:
    """Starts the deck again after its last card."""
    if rarely(game.deck[len(game.deck) - 1] == 0):
        shuffle(game)


def tosses_of(game: Game) -> Tosses:
    """The tosses that the dice in hand can make."""
    return Tosses(pick(game.setup.tosses, game.dice))


@step
def toss_dice(game: Game) -> int:
    """Tosses the dice in hand, and returns the toss's number, as in `scoring`."""
    tosses = tosses_of(game)
    toss: int = tosses.first + _next_random_number(game, tosses.ways)
    return toss


@step
def finish_line(game: Game) -> int:
    """The score from which a lead wins. With a fixed number of rounds that is any score, but only in the last turn."""
    if game.rules.ending == "rounds":
        is_last_turn = game.length + 1 == game.rules.rounds * game.rules.players
        return -out_of_reach() if is_last_turn else out_of_reach()
    return game.rules.goal
