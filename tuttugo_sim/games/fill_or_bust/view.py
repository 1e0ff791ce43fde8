"""What a Fill or Bust policy sees."""

from typing import NamedTuple

import numpy as np

from ...base.limits import MOST_PLAYERS
from ...jit.compiling import Array, Record, inlined, spliced
from ...jit.memory import lane_of, whole
from ...jit.steps.lanes import POOL
from ...plugins.policy import Interface
from ...plugins.position import position_layout
from .rules import BONUS, DOUBLE_TROUBLE, FILL, MOST_KINDS, MUST_BUST, NO_DICE, VENGEANCE
from .scoring import MOST_KEEPS

POSITION = position_layout(
    "turn card dice_left keeps",
    "turn_points best_rival finish_line",
    scores=(np.int64, (MOST_PLAYERS, POOL)),
    deck=(np.int32, (MOST_KINDS, POOL)),  # cards left of each kind and all kinds before it
    toss=(np.int64, (6, POOL)),
    keep_points=(np.int64, (MOST_KEEPS, POOL)),
    keep_dice=(np.int64, (MOST_KEEPS, POOL)),
    bonuses=(np.int64, MOST_KINDS),
    **dict.fromkeys(("players", "goal", "kinds"), (np.int64,)),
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
    return whole(deck[last] - (deck[first - 1] if first else 0))


@spliced
def view_of(position: Record, lane: int, stream: int) -> View:
    seat, card, dice, keeps = position.seat[lane], position.card[lane], position.dice_left[lane], position.keeps[lane]
    deck, score, rival = position.deck[:, lane], position.scores[seat, lane], position.best_rival[lane]
    bonus_points = 0
    for kind in range(BONUS, position.kinds):
        bonus_points += _undrawn(deck, kind, kind) * position.bonuses[kind]
    banked = score + position.turn_points[lane]
    would_win = banked >= position.finish_line[lane] and banked > rival
    return View(
        position.turn_points[lane],
        dice == 0,
        whole(dice) if dice else 6,
        min(card, BONUS),
        position.bonuses[card],
        score,
        rival,
        lane_of(position.scores, lane, position.players),
        position.goal,
        would_win,
        not would_win and rival >= position.finish_line[lane],
        seat + 1,
        whole(position.turn[lane]),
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
        lane_of(position.toss, lane, dice if keeps else 0),
        lane_of(position.keep_points, lane, keeps),
        lane_of(position.keep_dice, lane, keeps),
        stream,
    )


DECISIONS = ("stop", "keep", "vengeance")
INTERFACE = Interface("fill-or-bust", DECISIONS, POSITION, view_of)
