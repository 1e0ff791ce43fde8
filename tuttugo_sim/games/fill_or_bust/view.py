"""What a Fill or Bust policy sees."""

from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import overload_method

from ...base.aliases import Fields
from ...base.limits import MOST_PLAYERS
from ...jit.compiling import Array, Record, inlined, spliced
from ...jit.memory import lane_of, record_at, whole
from ...jit.steps.machine.lanes import POOL
from ...plugins.policy import PolicyInterface
from ...plugins.position import position_layout
from .card_names import NAMES_PER_CARD, name_code, name_codes, sort_of
from .cards import BONUS, DOUBLE_TROUBLE, FILL, MOST_KINDS, MUST_BUST, NO_DICE, OWN, VENGEANCE
from .rules import FillOrBustRules
from .scoring import MOST_KEEPS

POSITION = position_layout(
    "turn pile dice_left keeps",
    "turn_points best_rival finish_line",
    scores=(np.int64, (MOST_PLAYERS, POOL)),
    deck=(np.int32, (MOST_KINDS, POOL)),  # cards left in each pile and all before it
    toss=(np.int64, (6, POOL)),
    keep_points=(np.int64, (MOST_KEEPS, POOL)),
    keep_dice=(np.int64, (MOST_KEEPS, POOL)),
    bonuses=(np.int64, MOST_KINDS),  # by pile
    sorts=(np.int64, MOST_KINDS),  # likewise
    names=(np.int64, MOST_KINDS * NAMES_PER_CARD),
    first_piles=(np.int64, OWN + 2),  # by sort of card, and then the number of piles
    players=(np.int64,),
    goal=(np.int64,),
    dice=(np.int64,),
)


def fixed_position(rules: FillOrBustRules) -> Fields:
    sorts = [sort_of(rules, kind) for kind in rules.piles]
    return {
        "players": rules.players,
        "goal": rules.goal,
        "dice": rules.dice,
        "bonuses": [card.bonus for card in rules.deck],
        "sorts": sorts,
        "names": name_codes(rules),
        "first_piles": np.searchsorted(sorts, range(OWN + 2)).tolist(),
    }


class View(NamedTuple):
    turn_points: int  # what stopping would bank, an earned bonus included
    filled: bool  # the choice is whether to draw again
    dice_left: int  # dice that would be tossed next: all the game's after a FILL. In a keep, the dice just tossed
    card: int  # BONUS, FILL, MUST_BUST, VENGEANCE, DOUBLE_TROUBLE or OWN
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
    cards_left: int  # own cards too
    undrawn_bonus_points: int  # the values of the Bonus cards left, added up
    toss: Array  # in a keep: the faces
    keep_points: Array  # in a keep: the points of each keep on offer. Keep 0 is keeping all
    keep_dice: Array  # in a keep: how many dice each sets aside
    stream: int
    address: int

    def card_is(self, name: str) -> bool:
        """Whether the card in play is that one: an own card's name, "bonus", "bonus_400", "no_dice" and so on."""
        raise NotImplementedError("only compiled code has a view")

    def undrawn_of(self, name: str) -> int:
        """How many cards of that name are left in the deck."""
        raise NotImplementedError("only compiled code has a view")


@inlined
def _undrawn(deck: Array, first: int, beyond: int) -> int:
    return whole((deck[beyond - 1] if beyond else 0) - (deck[first - 1] if first else 0))


@inlined
def _undrawn_of_sort(deck: Array, first_piles: Array, sort: int) -> int:
    return _undrawn(deck, first_piles[sort], first_piles[sort + 1])


@inlined
def _is_called(position: Record, pile: int, code: int) -> bool:
    first = pile * NAMES_PER_CARD
    return bool(
        (position.names[first] == code) | (position.names[first + 1] == code) | (position.names[first + 2] == code)
    )


@overload_method(types.BaseNamedTuple, "card_is", prefer_literal=True, strict=False)  # type: ignore[untyped-decorator]
def _card_is(view: Any, name: Any) -> Any:
    def card_is(view: Any, name: str) -> bool:
        return _is_called(record_at(view.address, POSITION), record_at(view.stream, POSITION).pile[0], name_code(name))

    return card_is if view.instance_class is View else None


@overload_method(types.BaseNamedTuple, "undrawn_of", prefer_literal=True, strict=False)  # type: ignore[untyped-decorator]
def _undrawn_of(view: Any, name: Any) -> Any:
    def undrawn_of(view: Any, name: str) -> int:
        position, deck, code = (
            record_at(view.address, POSITION),
            record_at(view.stream, POSITION).deck[:, 0],
            name_code(name),
        )
        left = 0
        for pile in range(position.first_piles[OWN + 1]):
            left += _undrawn(deck, pile, pile + 1) * _is_called(position, pile, code)
        return left

    return undrawn_of if view.instance_class is View else None


@spliced
def view_of(position: Record, lane: int, stream: int) -> View:
    seat, pile, dice, keeps = position.seat[lane], position.pile[lane], position.dice_left[lane], position.keeps[lane]
    deck, score, rival = position.deck[:, lane], position.scores[seat, lane], position.best_rival[lane]
    firsts, bonus_points = position.first_piles, 0
    for each in range(firsts[BONUS], firsts[BONUS + 1]):
        bonus_points += _undrawn(deck, each, each + 1) * position.bonuses[each]
    banked = score + position.turn_points[lane]
    would_win = banked >= position.finish_line[lane] and banked > rival
    return View(
        position.turn_points[lane],
        dice == 0,
        whole(dice) if dice else position.dice,
        position.sorts[pile],
        position.bonuses[pile],
        score,
        rival,
        lane_of(position.scores, lane, position.players),
        position.goal,
        would_win,
        not would_win and rival >= position.finish_line[lane],
        seat + 1,
        whole(position.turn[lane]),
        (
            _undrawn_of_sort(deck, firsts, NO_DICE),
            _undrawn_of_sort(deck, firsts, FILL),
            _undrawn_of_sort(deck, firsts, MUST_BUST),
            _undrawn_of_sort(deck, firsts, VENGEANCE),
            _undrawn_of_sort(deck, firsts, DOUBLE_TROUBLE),
            _undrawn_of_sort(deck, firsts, BONUS),
        ),
        _undrawn(deck, 0, firsts[OWN + 1]),
        bonus_points,
        lane_of(position.toss, lane, dice if keeps else 0),
        lane_of(position.keep_points, lane, keeps),
        lane_of(position.keep_dice, lane, keeps),
        stream,
        stream - 4 * lane,
    )


DECISIONS = ("stop", "keep", "vengeance")
INTERFACE = PolicyInterface("fill-or-bust", DECISIONS, POSITION, view_of, has_mistakes=True)
