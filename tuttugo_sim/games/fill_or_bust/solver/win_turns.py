"""Kernels that solve one turn to win, for WIDTH pairs of scores at a time.

`wins[i, j]` is the chance that a player on i units wins, about to start a turn against a rival on j.
"""

from typing import NamedTuple

import numpy as np

from ....jit.compiling import Array, inlined, kernel
from ....jit.lanes import WIDTH
from ....jit.reals import at, put
from .best_turn import FORBIDDEN, Stakes, Worth, solve_row
from .move_book import Book, write_row
from .turn_model import TurnModel

_NO_NUDGES = np.zeros(WIDTH)


class Duel(NamedTuple):
    """The rules beyond a turn, in units."""

    goal: int
    penalty: int
    hits_drawer: int
    must_bust_sign: int
    risks_carry: int
    gains: Array  # the chance that Must Bust adds each number of units
    gains_from: Array  # and that it adds at least that many


class Desk(NamedTuple):
    """One thread's working space."""

    stakes: Stakes
    worth: Worth
    must_bust_ends: Array  # by the turn points at its BUST


@inlined
def top_points(duel: Duel, score: int) -> int:
    """More turn points than this change nothing."""
    return duel.goal - score + duel.penalty * duel.hits_drawer


@inlined
def _end_turn(duel: Duel, wins: Array, score: int, rival: int) -> float:
    return 1.0 if score >= duel.goal else float(1 - wins[rival, score])


@inlined
def _end_turn_or_draw(duel: Duel, wins: Array, score: int, rival: int) -> float:
    return 1.0 if score >= duel.goal else float(max(1 - wins[rival, score], wins[score, rival]))


@inlined
def _set_stakes(duel: Duel, wins: Array, desk: Desk, lane: int, score: int, rival: int, top: int, last: int) -> None:
    stakes, docked = desk.stakes, max(rival - duel.penalty, 0)
    own = docked if duel.hits_drawer and score == rival else score
    stakes.vengeance_bar[0, lane] = FORBIDDEN if score > rival else 0.0
    for points in range(top + 1):
        stakes.bank[points, lane] = _end_turn(duel, wins, score + points, rival)
        stakes.vengeance[points, lane] = _end_turn_or_draw(duel, wins, own + points, docked)
        stakes.double[points, lane] = _end_turn_or_draw(duel, wins, score + 2 * points, rival)
    for points in range(last + 1):
        desk.must_bust_ends[points, lane] = _end_turn(duel, wins, max(score + duel.must_bust_sign * points, 0), rival)


@inlined
def _weigh_must_bust(duel: Duel, desk: Desk, top: int, last: int) -> None:
    ends = desk.must_bust_ends
    for points in range(top + 1):
        reach = max(last - points, 1)
        total = at(ends, 0 if duel.risks_carry else points) * duel.gains[0] + at(ends, last) * duel.gains_from[reach]
        for gain in range(1, reach):
            total = total + at(ends, points + gain) * duel.gains[gain]
        put(desk.stakes.must_bust, points, total)


@inlined
def _prepare(duel: Duel, wins: Array, desk: Desk, scores: Array, rivals: Array, nudges: Array) -> int:
    """`scores` must rise. Returns the top row."""
    top = top_points(duel, scores[0])
    last = top if duel.must_bust_sign > 0 else max(top, duel.goal)
    for lane in range(len(scores)):
        _set_stakes(duel, wins, desk, lane, scores[lane], rivals[lane], top, last)
        desk.stakes.bank[0, lane] += nudges[lane]
        desk.must_bust_ends[0, lane] += nudges[lane]
    _weigh_must_bust(duel, desk, top, last)
    return top


@kernel
def solve_turns(
    model: TurnModel, duel: Duel, wins: Array, desk: Desk, pairs: Array, starts: Array, nudges: Array, found: Array
) -> None:
    """Solves the WIDTH pairs from each of `starts`. `nudges` are added to the worth of a turn that banks nothing."""
    for start in starts:
        scores, rivals = pairs[0][start : start + WIDTH], pairs[1][start : start + WIDTH]
        top = _prepare(duel, wins, desk, scores, rivals, nudges[start:])
        for points in range(top, -1, -1):
            solve_row(model, desk.stakes, desk.worth, points, top)
        for lane in range(len(scores)):
            found[start + lane] = desk.worth.draw[0, lane]


@kernel
def write_turns(
    model: TurnModel, duel: Duel, wins: Array, desk: Desk, scores: Array, rivals: Array, book: Book
) -> None:
    top = _prepare(duel, wins, desk, scores, rivals, _NO_NUDGES)
    for points in range(top, -1, -1):
        solve_row(model, desk.stakes, desk.worth, points, top)
        write_row(model, desk.stakes, desk.worth, book, points)
