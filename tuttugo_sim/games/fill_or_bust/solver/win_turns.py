"""Kernels that solve one turn to win, for WIDTH pairs of scores at a time.

`wins[i, j]` is the chance that a player on i units wins, about to start a turn against a rival on j.
"""

from typing import NamedTuple

import numpy as np

from ....jit.compiling import Array, inlined, kernel
from ....jit.lanes import WIDTH
from ....jit.reals import at, put
from .best_turn import FORBIDDEN, Payoffs, Worth, solve_row
from .move_writer import MoveWriter, write_row
from .turn_model import TurnModel

_NO_NUDGES = np.zeros(WIDTH)


class ScoreModel(NamedTuple):
    """The rules beyond a turn, in units."""

    goal: int
    penalty: int
    hits_drawer: int
    must_bust_sign: int
    risks_carry: int
    gains: Array  # the chance that Must Bust adds each number of units
    gains_from: Array  # and that it adds at least that many


class Workspace(NamedTuple):
    """One thread's working space."""

    payoffs: Payoffs
    worth: Worth
    must_bust_ends: Array  # by the turn points at its BUST


@inlined
def top_points(score_model: ScoreModel, score: int) -> int:
    """More turn points than this change nothing."""
    return score_model.goal - score + score_model.penalty * score_model.hits_drawer


@inlined
def _end_turn(score_model: ScoreModel, wins: Array, score: int, rival: int) -> float:
    return 1.0 if score >= score_model.goal else float(1 - wins[rival, score])


@inlined
def _end_turn_or_draw(score_model: ScoreModel, wins: Array, score: int, rival: int) -> float:
    return 1.0 if score >= score_model.goal else float(max(1 - wins[rival, score], wins[score, rival]))


@inlined
def _set_payoffs(
    score_model: ScoreModel, wins: Array, space: Workspace, lane: int, score: int, rival: int, top: int, last: int
) -> None:
    payoffs, docked = space.payoffs, max(rival - score_model.penalty, 0)
    own = docked if score_model.hits_drawer and score == rival else score
    payoffs.vengeance_bar[0, lane] = FORBIDDEN if score > rival else 0.0
    for points in range(top + 1):
        payoffs.bank[points, lane] = _end_turn(score_model, wins, score + points, rival)
        payoffs.vengeance[points, lane] = _end_turn_or_draw(score_model, wins, own + points, docked)
        payoffs.double[points, lane] = _end_turn_or_draw(score_model, wins, score + 2 * points, rival)
    for points in range(last + 1):
        space.must_bust_ends[points, lane] = _end_turn(
            score_model, wins, max(score + score_model.must_bust_sign * points, 0), rival
        )


@inlined
def _weigh_must_bust(score_model: ScoreModel, space: Workspace, top: int, last: int) -> None:
    ends = space.must_bust_ends
    for points in range(top + 1):
        reach = max(last - points, 1)
        total = (
            at(ends, 0 if score_model.risks_carry else points) * score_model.gains[0]
            + at(ends, last) * score_model.gains_from[reach]
        )
        for gain in range(1, reach):
            total = total + at(ends, points + gain) * score_model.gains[gain]
        put(space.payoffs.must_bust, points, total)


@inlined
def _prepare(
    score_model: ScoreModel, wins: Array, space: Workspace, scores: Array, rivals: Array, nudges: Array
) -> int:
    """`scores` must rise. Returns the top row."""
    top = top_points(score_model, scores[0])
    last = top if score_model.must_bust_sign > 0 else max(top, score_model.goal)
    for lane in range(len(scores)):
        _set_payoffs(score_model, wins, space, lane, scores[lane], rivals[lane], top, last)
        space.payoffs.bank[0, lane] += nudges[lane]
        space.must_bust_ends[0, lane] += nudges[lane]
    _weigh_must_bust(score_model, space, top, last)
    return top


@kernel
def solve_turns(
    model: TurnModel,
    score_model: ScoreModel,
    wins: Array,
    space: Workspace,
    pairs: Array,
    starts: Array,
    nudges: Array,
    found: Array,
) -> None:
    """Solves the WIDTH pairs from each of `starts`. `nudges` are added to the worth of a turn that banks nothing."""
    for start in starts:
        scores, rivals = pairs[0][start : start + WIDTH], pairs[1][start : start + WIDTH]
        top = _prepare(score_model, wins, space, scores, rivals, nudges[start:])
        for points in range(top, -1, -1):
            solve_row(model, space.payoffs, space.worth, points, top)
        for lane in range(len(scores)):
            found[start + lane] = space.worth.draw[0, lane]


@kernel
def write_turns(
    model: TurnModel,
    score_model: ScoreModel,
    wins: Array,
    space: Workspace,
    scores: Array,
    rivals: Array,
    writer: MoveWriter,
) -> None:
    top = _prepare(score_model, wins, space, scores, rivals, _NO_NUDGES)
    for points in range(top, -1, -1):
        solve_row(model, space.payoffs, space.worth, points, top)
        write_row(model, space.payoffs, space.worth, writer, points)
