"""The mean of a long run of turns, in which a turn's payoffs can depend on the value of a turn itself."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from ...rules import FillOrBustRules
from ...tactics import Moves
from ..turn.fixed_point import fixed_point
from ..turn.induction import GivenMoves
from ..turn.model import turn_unit
from .turn import PointsTurn


class LongRun(NamedTuple):
    """The mean turn, and the payoffs that go with it. All is in units."""

    mean: float
    after_banking: float
    blanks: list[float]  # by layer, as in `Moves`: the value of banking nothing, beside that of ending the streak


def long_run(
    rules: FillOrBustRules, turn_value: Callable[[int, float, float], float], after_banking: Callable[[float], float]
) -> LongRun:
    """The long run of some way of playing.

    `turn_value(layer, after_banking, blank)` values a turn. `after_banking(value of a fresh draw)` is what the player
    makes of the chance to draw again once a card has banked.
    """
    if "bank" in rules.after_success:
        fresh = fixed_point(lambda draw: turn_value(0, after_banking(draw), 0))
        rest = after_banking(fresh)
    else:
        fresh = turn_value(0, 0, 0)
        rest = 0
    streak = rules.costly_streak
    blanks = [0.0] * (streak + 1)

    def better_mean(mean: float) -> float:
        """Each step of a streak is worth its turn less the mean, and the first must come out at 0."""
        next_step = -rules.bust_streak_penalty / turn_unit(rules)
        for layer in range(streak, 0, -1):
            blanks[layer] = next_step
            next_step = turn_value(layer, rest, next_step) - mean
        return mean + next_step / streak

    return LongRun(fixed_point(better_mean, fresh) if streak else fresh, rest, blanks)


def points_per_turn(rules: FillOrBustRules, moves: Moves) -> float:
    """The long-run mean of a table of moves that ignores the scores."""
    grid = moves.grid.copy()  # contiguous, for the kernel
    turn = PointsTurn(rules, moves.top_points)

    @cache
    def coefficients(layer: int) -> tuple[float, float, float]:
        """A turn's value is linear in both of its payoffs."""
        if layer > 1 and np.array_equal(grid[layer], grid[layer - 1]):
            return coefficients(layer - 1)
        given = GivenMoves(grid[layer], moves.rows)
        turn.find_slopes(given)
        constant = turn.solve(0, 0, given)
        per_blank = turn.solve(0, 1, given) - constant if layer else 0  # in layer 0 a blank turn costs nothing
        return constant, turn.solve(1, 0, given) - constant, per_blank

    def turn_value(layer: int, after_banking: float, blank: float) -> float:
        constant, per_banking, per_blank = coefficients(layer)
        return constant + per_banking * after_banking + per_blank * blank

    stops_after_banking = grid[0, 0, 0] & 1
    return moves.unit * long_run(rules, turn_value, lambda fresh: 0 if stops_after_banking else fresh).mean
