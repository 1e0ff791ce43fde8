"""A game of Fill or Bust in play, its deck and its dice."""

from typing import Any, cast

from ....engine.kernel import GameInPlay, luck
from ....engine.moments import house_field
from ....engine.seats import by_seat
from ....jit.steps import Packed, out_of_reach, part, pick, rarely, rows, step
from ..cards import MOST_KINDS, Card
from ..rules import FillOrBustRules
from .card_rows import CardRow, traits_of
from .layout import Setup

# Turn n draws from position 4099 n on, so that two settings share each turn's luck whatever went before.
_DRAWS_PER_TURN = 4099


class Keep(Packed):
    """Some dice to set aside. It is false for a BUST."""

    points, dice_left = part(3), part(0, 3)


NO_KEEP = Keep(0)
EVERY_DIE = Keep(1 << 3)  # for dice that do not score: its one point only tells it from a BUST


class Offer(Packed):
    """What a toss offers: its class, and how many keeps that has."""

    toss_class, keeps = part(6), part(0, 6)


class Faces(Packed):
    """A set of faces, with a bit for each."""


class Tosses(Packed):
    """All those of some number of dice."""

    first, ways = part(16), part(0, 16)


def piles(game: Any) -> Any:
    return game.setup.deck.shape[0]


class Game(GameInPlay):
    rules: FillOrBustRules
    setup: Setup

    scores: list[int] = by_seat()  # the player in turn has `score` instead
    deck: list[int] = rows(MOST_KINDS, piles)  # as in the setup, of the cards left
    streaks: list[int] = by_seat()  # turns in a row that banked nothing
    last_turn: int  # of a closing phase, or 0

    # This turn's.
    in_turn: bool
    seat: int
    score: int
    best_rival: int  # the highest other score
    turn_points: int
    banked_in_turn: int
    tosses_and_draws: int

    # This card's.
    card_traits: int
    dice: int  # to toss next. With none, a card is drawn
    fills_made: int
    has_kept: bool
    straight: Faces  # set aside for one, since the dice were fresh
    new_faces: Faces  # for it, in this toss

    # What the house rules have done.
    is_skipped: bool = house_field()  # this turn
    is_finished: bool = house_field()
    is_past_the_limit: bool = house_field()  # a score or the turn points

    @property
    def card(self) -> Card:
        return cast(Card, CardRow(self.setup.cards, self.card_traits))

    @property
    def pile(self) -> int:
        return cast(int, cast(CardRow, self.card).pile)

    @property
    def kind_of_card(self) -> int:
        """Its row in the card table."""
        return cast(int, cast(CardRow, self.card).kind)

    @property
    def has_banked(self) -> bool:
        return self.banked_in_turn > 0

    @property
    @step
    def is_outgrowing(self) -> bool:
        return max(abs(self.score), self.turn_points, self.banked_in_turn) >= self.setup.most_points


@step
def look_at_scores(game: Game) -> None:
    own, best_rival = 0, -out_of_reach()
    for seat in game.seats:
        if seat == game.seat:
            own = game.scores[seat]
        else:
            best_rival = max(best_rival, game.scores[seat])
    game.score, game.best_rival = own, best_rival


@step
def _next_luck(game: Game, ways: int) -> Any:
    position = game.length * _DRAWS_PER_TURN + game.tosses_and_draws
    game.tosses_and_draws += 1
    return luck(game, ways, position)


@step
def shuffle(game: Game) -> None:
    for pile in range(len(game.deck)):
        game.deck[pile] = game.setup.deck[pile]


@step
def draw_card(game: Game) -> None:
    """Drawing evenly from the cards left is the same as shuffling them first."""
    last = len(game.deck) - 1
    place, pile = _next_luck(game, game.deck[last]), last
    for each in range(last):
        if place < game.deck[each]:
            pile -= 1
            game.deck[each] -= game.rules.draw == "deck"
    game.deck[last] -= game.rules.draw == "deck"
    game.card_traits = traits_of(game.setup.cards, pile)


@step
def reshuffle_if_empty(game: Game) -> None:
    if rarely(game.deck[len(game.deck) - 1] == 0):
        shuffle(game)


def tosses_of(game: Game) -> Tosses:
    return Tosses(pick(game.setup.tosses, game.dice))


@step
def toss_dice(game: Game) -> int:
    """The toss's number, as in `scoring`."""
    tosses = tosses_of(game)
    toss: int = tosses.first + _next_luck(game, tosses.ways)
    return toss


@step
def finish_line(game: Game) -> int:
    """The score from which a lead wins. Against the clock that is any score, but only in the last turn."""
    if game.rules.ending == "rounds":
        return -out_of_reach() if game.length + 1 == game.rules.rounds * game.rules.players else out_of_reach()
    return game.rules.goal
