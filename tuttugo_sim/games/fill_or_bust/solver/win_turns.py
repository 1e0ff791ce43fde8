"""Kernels that solve one turn to win, for WIDTH pairs of scores at a time.

`wins[i, j]` is the chance that a player on i units wins, about to start a turn against a rival on j.
"""

from typing import NamedTuple

import numpy as np

from ....jit.compiling import Array, Record, inlined, kernel
from ....jit.reals import WIDTH, Reals, put
from .best_turn import Payoffs, Workspace, at_bust, card_row, solve_row
from .move_writer import MoveWriter, write_row
from .turn_model import TurnModel

_NO_NUDGES = np.zeros(WIDTH)


class WinModel(NamedTuple):
    """A turn and the rules beyond it, in units."""

    turn: TurnModel
    goal: int
    own_loss: int  # the most that a card can take from a drawer who leads
    subtracts: bool  # a BUST can subtract...
    subtracts_in_a_phase: bool  # ...even under a card that leaves choices
    risks_carry: bool
    gains: Array  # the chance that tossing until a BUST adds each number of units
    gains_from: Array  # and that it adds at least that many


@inlined
def top_points(model: WinModel, score: int) -> int:
    """More turn points than this change nothing."""
    return model.goal - (0 if model.subtracts_in_a_phase else score) + model.own_loss


@inlined
def _end_turn(model: WinModel, wins: Array, score: int, rival: int) -> float:
    return 1.0 if score >= model.goal else float(1 - wins[rival, score])


@inlined
def _end_turn_or_draw(model: WinModel, wins: Array, score: int, rival: int) -> float:
    return 1.0 if score >= model.goal else float(max(1 - wins[rival, score], wins[score, rival]))


@inlined
def _set_payoffs(model: WinModel, wins: Array, payoffs: Payoffs, lane: int, score: int, rival: int, top: int) -> None:
    payoffs.leads[0, lane] = score > rival
    for points in range(top + 1):
        payoffs.bank[points, lane] = _end_turn(model, wins, score + points, rival)
    for points in range(max(top, model.goal) + 1 if model.subtracts else 0):
        payoffs.subtract[points, lane] = _end_turn(model, wins, max(score - points, 0), rival)
    for card in model.turn.cards:
        own = max(score - card.leader_loses, 0) if model.own_loss and score >= rival else score
        other = max(rival - card.leader_loses, 0) if rival >= score else rival
        for points in range(top + 1 if card.banks else 0):
            banked = own + (points + card.bonus) * card.multiplier
            payoffs.by_card[card_row(payoffs, card, points), lane] = _end_turn_or_draw(model, wins, banked, other)


@inlined
def _until_bust(model: WinModel, payoffs: Payoffs, card: Record, points: int, top: int) -> Reals:
    last = max(top, model.goal) if card.bust_sign < 0 else top
    reach, at_once = max(last - points, 1), at_bust(payoffs, card, 0 if model.risks_carry else points)
    total = at_once * model.gains[0] + at_bust(payoffs, card, last) * model.gains_from[reach]
    for gain in range(1, reach):
        total = total + at_bust(payoffs, card, points + gain) * model.gains[gain]
    return total


@inlined
def _prepare(model: WinModel, wins: Array, payoffs: Payoffs, scores: Array, rivals: Array, nudges: Array) -> int:
    """`scores` must rise. Returns the top row."""
    top = top_points(model, scores[0])
    for lane in range(len(scores)):
        _set_payoffs(model, wins, payoffs, lane, scores[lane], rivals[lane], top)
        payoffs.bank[0, lane] += nudges[lane]
        payoffs.subtract[0, lane] = payoffs.bank[0, lane]
    for card in model.turn.cards:
        for points in range(top + 1 if card.last_phase < card.first_phase else 0):
            value = (
                _until_bust(model, payoffs, card, points, top) if card.until_bust else at_bust(payoffs, card, points)
            )
            put(payoffs.by_card, card_row(payoffs, card, points), value)
    return top


@kernel
def solve_turns(
    model: WinModel, wins: Array, space: Workspace, pairs: Array, starts: Array, nudges: Array, found: Array
) -> None:
    """Solves the WIDTH pairs from each of `starts`. `nudges` are added to the worth of a turn that banks nothing."""
    for start in starts:
        scores, rivals = pairs[0][start : start + WIDTH], pairs[1][start : start + WIDTH]
        top = _prepare(model, wins, space.payoffs, scores, rivals, nudges[start:])
        for points in range(top, -1, -1):
            solve_row(model.turn, space.payoffs, space.worth, points, top)
        for lane in range(len(scores)):
            found[start + lane] = space.worth.draw[0, lane]


@kernel
def write_turns(model: WinModel, wins: Array, space: Workspace, scores: Array, rivals: Array, to: MoveWriter) -> None:
    top = _prepare(model, wins, space.payoffs, scores, rivals, _NO_NUDGES)
    for points in range(top, -1, -1):
        solve_row(model.turn, space.payoffs, space.worth, points, top)
        write_row(model.turn, space.payoffs, space.worth, to, points)
