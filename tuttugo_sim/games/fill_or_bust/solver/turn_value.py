"""The exact points per turn of a given table of moves, under the solver's assumptions."""

import numpy as np

from ....jit.compiling import Array, Record, inlined, kernel
from ..rules import FillOrBustRules
from ..tactics import DECLINES, ROW_SHIFT, Moves
from .best_turn import Payoffs, at_bust, card_row, space_for
from .points_solver import set_payoffs
from .turn_model import TurnModel, phases_of, turn_model


def points_per_turn(rules: FillOrBustRules, moves: Moves) -> float:
    """For moves that ignore the scores."""
    model, top = turn_model(rules, moves.unit, every_card=False), moves.top_points
    entries, payoffs = moves.grid, space_for(model, top, wide=False).payoffs

    def turn(fresh_draw: float) -> float:
        set_payoffs(rules, payoffs, fresh_draw, 0)
        return _follow(model, payoffs, entries, moves.rows, np.zeros((len(entries), top + 1, 7)), np.zeros(top + 1))

    alone = turn(0)
    repeats = 0 if entries[0, 0] & 1 else turn(1) - alone
    return moves.unit * alone / (1 - repeats)


@inlined
def _fill(payoffs: Payoffs, entries: Array, kept: Array, draws: Array, card: Record, phase: int, points: int) -> float:
    if phase < card.last_phase:
        return float(kept[phase + 1, points, 6])
    if card.banks:
        return float(payoffs.by_card[card_row(payoffs, card, points)])
    points = min((points + card.bonus) * card.multiplier, len(draws) - 1)
    return float(points if entries[phase, points] & 1 or points == len(draws) - 1 else draws[points])


@inlined
def _toss(model: TurnModel, row: Array, kept: Array, points: int, dice: int, bust: float) -> float:
    total = bust * model.class_chances[model.first_class[dice]]
    for kind in range(model.first_class[dice] + 1, model.first_class[dice + 1]):
        keep = model.keeps[model.first_keep[kind] + row[kind]]
        total += model.class_chances[kind] * kept[min(points + (keep >> 3), len(kept) - 1), keep & 7]
    return float(total)


@kernel
def _follow(model: TurnModel, payoffs: Payoffs, entries: Array, rows: Array, kept: Array, draws: Array) -> float:
    """`kept[phase, turn points, dice left]` is the worth of having just set dice aside."""
    for points in range(len(draws) - 1, -1, -1):
        draw, share = 0.0, 1.0
        for card in model.cards:
            value, bust = payoffs.by_card[card_row(payoffs, card, points)], at_bust(payoffs, card, points)
            for phase in phases_of(card):
                entry = entries[phase, points]
                row = rows[0 if card.keep_all else entry >> ROW_SHIFT]
                kept[phase, points, 0] = _fill(payoffs, entries, kept, draws, card, phase, points)
                for dice in range(1, 7):
                    value = _toss(model, row, kept[phase], points, dice, bust)
                    kept[phase, points, dice] = points if card.may_stop and entry >> dice & 1 else value
            if card.optional and entries[card.first_phase, points] & DECLINES:
                share -= card.chance
            else:
                draw += card.chance * value
        draws[points] = draw / share
        for card in model.cards:
            for phase in phases_of(card):
                kept[phase, points, 0] = _fill(payoffs, entries, kept, draws, card, phase, points)
    return float(draws[0])
