"""What a Fill or Bust policy sees."""

from typing import NamedTuple

import numpy as np

from ...jit.compiling import Array, Record, inlined, layout
from ...jit.lanes import WIDTH
from ...jit.memory import read_only
from ...plugins.policy import Interface
from ...plugins.policy_calls import POSITION_FIELDS, stream_of
from .rules import BONUS, DOUBLE_TROUBLE, FILL, MOST_KINDS, MUST_BUST, NO_DICE, VENGEANCE
from .scoring import MOST_KEEPS

POSITION = layout(
    f"{POSITION_FIELDS} players goal kinds turn card turn_points dice_left best_rival finish_line keeps",
    scores=(np.int64, WIDTH),
    # Cards left of each kind and all kinds before it. This is the deck itself, not a copy.
    deck=(np.int32, MOST_KINDS),
    fill_values=(np.int64, MOST_KINDS),
    toss=(np.int64, 6),
    keep_points=(np.int64, MOST_KEEPS),
    keep_dice=(np.int64, MOST_KEEPS),
)


class View(NamedTuple):
    turn_points: int  # what stopping would bank, an earned bonus included
    filled: bool  # the choice is whether to draw again
    dice_left: int  # dice that would be tossed next: six after a FILL. In a keep, the dice just tossed
    card: int  # BONUS, FILL, MUST_BUST, VENGEANCE or DOUBLE_TROUBLE
    bonus: int  # what a FILL adds under this card
    score: int
    best_rival: int  # the highest other score
    scores: Array  # every seat's score, seat 1 first
    goal: int
    would_win: bool  # stopping reaches the goal and beats every rival
    must_chase: bool  # stopping leaves a rival at the goal unbeaten
    seat: int  # from 1
    turn: int  # from 1, counted over all players
    undrawn: tuple[int, ...]  # cards left, by NO_DICE, FILL, MUST_BUST, VENGEANCE, DOUBLE_TROUBLE and BONUS
    cards_left: int
    undrawn_bonus_points: int  # the values of the Bonus cards left, added up
    toss: Array  # in a keep: the faces
    keep_points: Array  # in a keep: the points of each keep on offer. Keep 0 is keeping all
    keep_dice: Array  # in a keep: how many dice each sets aside
    stream: int


@inlined
def _undrawn(deck: Array, first: int, last: int) -> int:
    return np.int64(deck[last] - (deck[first - 1] if first else 0))  # type: ignore[return-value]


@inlined
def view_of(position: Record) -> View:
    deck, score, rival = position.deck, position.scores[position.seat], position.best_rival
    bonus_points = 0
    for kind in range(BONUS, position.kinds):
        bonus_points += _undrawn(deck, kind, kind) * position.fill_values[kind]
    banked = score + position.turn_points
    would_win = banked >= position.finish_line and banked > rival
    return View(
        position.turn_points,
        position.dice_left == 0,
        position.dice_left if position.dice_left else 6,
        min(position.card, BONUS),
        position.fill_values[position.card],
        score,
        rival,
        read_only(position.scores[: position.players]),
        position.goal,
        would_win,
        not would_win and rival >= position.finish_line,
        position.seat + 1,
        position.turn,
        (
            _undrawn(deck, NO_DICE, NO_DICE),
            _undrawn(deck, FILL, FILL),
            _undrawn(deck, MUST_BUST, MUST_BUST),
            _undrawn(deck, VENGEANCE, VENGEANCE),
            _undrawn(deck, DOUBLE_TROUBLE, DOUBLE_TROUBLE),
            _undrawn(deck, BONUS, position.kinds - 1),
        ),
        _undrawn(deck, 0, position.kinds - 1),
        bonus_points,
        read_only(position.toss[: position.dice_left if position.keeps else 0]),
        read_only(position.keep_points[: position.keeps]),
        read_only(position.keep_dice[: position.keeps]),
        stream_of(position),
    )


DECISIONS = ("stop", "keep", "vengeance")
INTERFACE = Interface("fill-or-bust", DECISIONS, POSITION, view_of)
