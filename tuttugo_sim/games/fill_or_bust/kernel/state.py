"""A game in progress, its luck, and the events that it can log."""

from typing import NamedTuple

import numpy as np

from ....jit.compiling import Array, Record, inlined, layout
from ....jit.lanes import WIDTH, lane_numbers, store
from ....jit.memory import prefetch, rarely
from ....jit.streams import below, draw
from ..scoring import FIRST_TOSS
from .setup import DRAWS_PER_TURN, Setup

TURN, DRAW, SHUFFLE, DECLINE, TOSS, KEEP, FILLED, BANK, LOSE, DOCK, SCORE, CLOSING, END = range(13)

# The scores and the deck are in `position`, where a policy can see them.
STATE = layout(
    "key draws length seat score best_rival finish_line last_turn cards_left "
    "card opening_card phase turn_points dice_left banked net leader behind"
)
LUCK = layout("", numbers=(np.int32, (2, WIDTH)))
_SIX_DICE = FIRST_TOSS[6]


class Game(NamedTuple):
    setup: Setup
    rules: Record
    state: Record
    outcome: Record
    by_card: Array  # the outcome's columns for each kind of card
    position: Record
    luck: Array
    log: Array | None


DRAWS, FILLS, BANKED, LOST = range(4)
CARD_COLUMNS = ("draws", "filled", "banked", "lost")


@inlined
def credit_card(game: Game, column: int, amount: int) -> None:
    game.by_card[game.state.card * len(CARD_COLUMNS) + column] += amount


@inlined
def _draw_ahead(game: Game, turn: int, draws: int) -> None:
    """Work out a turn's next WIDTH random numbers at once. Odd and even turns have a row each."""
    key, positions = game.state.key, lane_numbers() + (turn - 1) * DRAWS_PER_TURN + draws
    store(game.luck[turn & 1], draw(key, key >> 32, positions))


@inlined
def prepare_luck(game: Game, turn: int) -> None:
    """Called a turn ahead, so that the turn need not wait for its numbers."""
    _draw_ahead(game, turn, 0)


@inlined
def first_luck_of_next_turn(game: Game) -> int:
    """It also fetches the toss that follows: the table of six-dice tosses is too large for the fastest cache."""
    numbers = game.luck[game.state.length + 1 & 1]
    prefetch(game.setup.keep_all, _SIX_DICE + below(numbers[1], 6**6))
    return int(numbers[0])


@inlined
def luck(game: Game, ways: int) -> int:
    """The turn's next random number, from 0 to `ways` - 1."""
    state = game.state
    drawn = game.luck[state.length & 1, state.draws & WIDTH - 1]
    state.draws += 1
    if rarely(state.draws & WIDTH - 1 == 0):
        _draw_ahead(game, state.length, state.draws)
    return int(below(drawn, ways))
