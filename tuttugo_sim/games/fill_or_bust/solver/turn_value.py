"""The exact points per turn of a given table of moves, under the solver's assumptions."""

import numpy as np

from ....jit.compiling import Array, inlined, kernel
from ..rules import FillOrBustRules
from ..tactics import (
    BONUS_PHASE,
    DECLINES_VENGEANCE,
    FIRST_DOUBLE_PHASE,
    ROW_SHIFT,
    SECOND_DOUBLE_PHASE,
    VENGEANCE_PHASE,
    Moves,
)
from .best_turn import Payoffs, space_for
from .points_solver import set_payoffs
from .turn_model import TurnModel, turn_model


def points_per_turn(rules: FillOrBustRules, moves: Moves) -> float:
    """For moves that ignore the scores."""
    model, top = turn_model(rules, moves.unit, every_phase=True), moves.top_points
    entries, (payoffs, _) = moves.grid, space_for(model, top, wide=False)

    def turn(fresh_draw: float) -> float:
        draws = np.zeros(top + 1)
        set_payoffs(rules, payoffs, fresh_draw, 0)
        _follow(model, payoffs, entries, moves.rows, np.zeros((len(entries), top + 1, 7)), draws)
        return float(draws[0])

    alone = turn(0)
    repeats = 0 if entries[SECOND_DOUBLE_PHASE, 0] & 1 else turn(1) - alone
    return moves.unit * alone / (1 - repeats)


@inlined
def _fill(
    model: TurnModel, payoffs: Payoffs, entries: Array, kept: Array, draws: Array, phase: int, points: int
) -> float:
    if phase == FIRST_DOUBLE_PHASE:
        return float(kept[SECOND_DOUBLE_PHASE, points, 6])
    if phase == VENGEANCE_PHASE:
        return float(payoffs.vengeance[points])
    if phase == SECOND_DOUBLE_PHASE:
        return float(payoffs.double[points])
    points = min(points + model.rewards[phase], len(draws) - 1)
    return float(points if entries[phase, points] & 1 or points == len(draws) - 1 else draws[points])


@inlined
def _toss(model: TurnModel, row: Array, kept: Array, points: int, dice: int) -> float:
    total = 0.0
    for kind in range(model.first_class[dice] + 1, model.first_class[dice + 1]):
        keep = model.keeps[model.first_keep[kind] + row[kind]]
        total += model.class_chances[kind] * kept[min(points + (keep >> 3), len(kept) - 1), keep & 7]
    return total


@kernel
def _follow(model: TurnModel, payoffs: Payoffs, entries: Array, rows: Array, kept: Array, draws: Array) -> None:
    """`kept[phase, turn points, dice left]` is the worth of having just set dice aside."""
    for points in range(len(draws) - 1, -1, -1):
        draw, weight = model.must_bust * payoffs.must_bust[points], 1.0
        for phase in model.phases:
            entry = entries[phase, points]
            kept[phase, points, 0] = _fill(model, payoffs, entries, kept, draws, phase, points)
            for dice in range(1, 7):
                stops = phase >= BONUS_PHASE and dice < 6 and entry >> dice & 1 != 0
                going_on = _toss(model, rows[entry >> ROW_SHIFT], kept[phase], points, dice)
                kept[phase, points, dice] = points if stops else going_on
            if phase == VENGEANCE_PHASE and entry & DECLINES_VENGEANCE:
                weight -= model.phase_chances[phase]
            else:
                draw += model.phase_chances[phase] * kept[phase, points, 6]
        draws[points] = draw / weight
        for phase in model.phases:
            kept[phase, points, 0] = _fill(model, payoffs, entries, kept, draws, phase, points)
