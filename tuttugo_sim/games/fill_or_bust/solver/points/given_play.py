"""The exact points per turn of a given table of moves, under the solver's assumptions."""

from functools import cache

import numpy as np

from .....jit.compiling import Array, kernel
from ...rules import FillOrBustRules
from ...tactics import Moves
from ..turn.induction import GivenMoves, solve_row
from ..turn.model import TurnModel
from ..turn.workspace import Payoffs, Values
from .turn import PointsTurn, long_run, slopes_of


def points_per_turn(rules: FillOrBustRules, moves: Moves) -> float:
    """The long-run mean of moves that ignore the scores."""
    grid = moves.grid
    turn = PointsTurn(rules, moves.top_points)

    def follow(turn: PointsTurn, entries: Array, lowest: int = 0) -> float:
        _follow(turn.model, turn.payoffs, turn.values, GivenMoves(entries, moves.rows), lowest)
        return float(turn.values.draw[0])

    def value_at(layer: int, after_banking: float, blank: float) -> float:
        turn.set_payoffs(after_banking, blank)
        return follow(turn, grid[layer])

    @cache
    def coefficients(layer: int) -> tuple[float, float, float]:
        """A turn's value is linear in both of its payoffs."""
        at_ceiling = grid[layer][:, [-1, -1]].copy()
        turn.set_slopes(slopes_of(rules, lambda bare_turn: follow(bare_turn, at_ceiling, lowest=1)))
        constant = value_at(layer, 0, 0)
        per_blank = value_at(layer, 0, 1) - constant if layer else 0  # in layer 0 a blank turn costs nothing
        return constant, value_at(layer, 1, 0) - constant, per_blank

    def turn_value(layer: int, after_banking: float, blank: float) -> float:
        while layer > 1 and np.array_equal(grid[layer], grid[layer - 1]):
            layer -= 1
        constant, per_banking, per_blank = coefficients(layer)
        return constant + per_banking * after_banking + per_blank * blank

    stops_after_banking = grid[0, 0, 0] & 1
    return moves.unit * long_run(rules, turn_value, lambda fresh: 0 if stops_after_banking else fresh).mean


@kernel
def _follow(model: TurnModel, payoffs: Payoffs, values: Values, given: GivenMoves, lowest: int) -> None:
    """Fill in the values from the ceiling down to `lowest` turn points."""
    ceiling = len(values.draw) - 1
    for points in range(ceiling, lowest - 1, -1):
        solve_row(model, payoffs, values, points, ceiling, given)
