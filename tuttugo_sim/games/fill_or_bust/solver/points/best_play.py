"""The play that banks most points per turn."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from .....base.errors import InputError
from .....base.progress import tracking
from .....jit import cache
from .....jit.compiling import Array, kernel
from ...cards import first_phases
from ...rules import FillOrBustRules
from ...tactics import Moves
from ..endless import refuse_endless_drawing, refuse_endless_growth, refuse_endless_tossing
from ..supported_rules import cache_name, rules_for_points
from ..turn.induction import solve_row
from ..turn.model import TurnModel, turn_unit
from ..turn.move_writer import MoveWriter, new_writer, rows_in, write_row
from ..turn.workspace import Payoffs, Values
from .turn import (
    CHEAP_CEILING,
    FAR,
    MOST_STATES,
    LongRun,
    PointsTurn,
    Slopes,
    ceiling_for,
    least_ceiling,
    long_run,
    slopes_of,
    states_in_a_row,
)

_HIGHEST_CEILING = 500_000
_TOLERANCE = 1e-11
_NO_CARD_WORTH = np.zeros((0, 0))


@dataclass(frozen=True, eq=False)
class BestPoints:
    """Best play for points, and the points that it banks."""

    per_turn: float
    moves: Moves
    card_worth: Array  # as in `Tactics`
    run: LongRun
    slopes: Slopes


def points_problem(rules: FillOrBustRules, most_states: int = MOST_STATES) -> FillOrBustRules:
    """The rules as far as they decide a turn. Those that cannot be solved are refused."""
    rules = rules_for_points(rules)
    needed = 2 * least_ceiling(rules)
    limit = _highest_ceiling(rules, most_states)
    if needed > limit:
        remedy = "rounder or smaller values"
        if limit < _HIGHEST_CEILING:
            remedy += ", or a shorter bust_streak" if rules.costly_streak else ", or fewer kinds of card"
        raise InputError(
            f"the scoring chart, the cards and any minimum need about {needed:,} steps of {turn_unit(rules)} turn "
            f"points, and the solver's limit is {limit:,}. Use {remedy}."
        )
    refuse_endless_tossing(rules)
    refuse_endless_drawing(rules, [card for card in rules.deck if not card.optional])
    refuse_endless_growth(rules)
    return rules


def _highest_ceiling(rules: FillOrBustRules, most_states: int) -> int:
    return min(_HIGHEST_CEILING, most_states // states_in_a_row(rules, rules.piles))


def best_points_for(rules: FillOrBustRules, spite: float = 0, most_states: int = MOST_STATES) -> BestPoints:
    """Best play for points. `spite` is the share of what a card takes from the leader that counts as a gain."""
    return _cached(points_problem(rules, most_states), float(spite), most_states)


@lru_cache(maxsize=64)
def _cached(rules: FillOrBustRules, spite: float, most_states: int) -> BestPoints:
    return cache.kept(cache_name("points", rules, spite, most_states), lambda: _solve(rules, spite, most_states))


def _solve(rules: FillOrBustRules, spite: float, most_states: int) -> BestPoints:
    """Double the ceiling until that changes nothing and the player has stopped well below it."""
    limit = _highest_ceiling(rules, most_states)
    # Frozen players may meet more dice and other cards, so make room for those too where it is cheap.
    for_frozen_players = ceiling_for(rules, max(rules.chart.values(), default=0), rules.card_table)
    ceiling = first_ceiling = max(least_ceiling(rules), min(for_frozen_players, CHEAP_CEILING, limit // 2))
    slopes = slopes_of(rules, lambda turn: _find_values(turn, turn.full_model, lowest=1))
    last_mean = np.inf
    while ceiling <= limit:
        turn = PointsTurn(rules, ceiling, spite)
        turn.set_slopes(slopes)
        run = _best_long_run(turn)
        is_settled = abs(run.mean - last_mean) <= _TOLERANCE * (1 + abs(run.mean))
        stops_by_half = turn.values.draw[ceiling // 2] <= ceiling // 2
        never_stops = slopes.draw >= 1 - _TOLERANCE or ceiling >= FAR * first_ceiling
        if is_settled and (stops_by_half or never_stops or 2 * ceiling > limit):
            return _with_moves(turn, run, slopes)
        last_mean = run.mean
        ceiling *= 2
    raise InputError(f"best play takes turn points beyond the solver's limit of {limit * turn_unit(rules):,}.")


def _best_long_run(turn: PointsTurn) -> LongRun:
    label = f"Solving up to {turn.ceiling * turn.unit:,} turn points"
    with tracking(label, 5 * (turn.rules.costly_streak + 1)) as progress:

        def turn_value(layer: int, after_banking: float, blank: float) -> float:
            turn.set_payoffs(after_banking, blank)
            _find_values(turn, turn.model)
            progress.advance(min(1, (progress.total - progress.done) / 2))
            return float(turn.values.draw[0])

        return long_run(turn.rules, turn_value, lambda fresh: max(fresh, 0))


def _with_moves(turn: PointsTurn, run: LongRun, slopes: Slopes) -> BestPoints:
    """Solve each layer once more, and write its moves down."""
    writer = new_writer(turn.rules.chart, turn.model, turn.ceiling, in_lanes=False)
    card_worth = np.zeros((len(run.blanks), turn.ceiling + 1, turn.model.kinds))
    layers = []
    for layer, blank in enumerate(run.blanks):
        turn.set_payoffs(run.after_banking, blank)
        _solve_turn(turn.full_model, turn.payoffs, turn.values, 0, writer, card_worth[layer])
        layers.append(writer.entries[0].copy())
    starts = first_phases(turn.rules.card_table, turn.kinds)
    moves = Moves.for_any_scores(turn.unit, starts, np.array(layers), rows_in(writer))
    return BestPoints(run.mean * turn.unit, moves, card_worth, run, slopes)


def turn_solved_to(rules: FillOrBustRules, points: int, layer: int) -> PointsTurn:
    """A turn whose `values` are those of every move with so many turn points. `layer` is as in `Moves`."""
    best = best_points_for(rules)
    unit = best.moves.unit
    most = _HIGHEST_CEILING // 2 * unit
    if points > most:
        raise InputError(f"the points solver follows a turn only up to {most:,} turn points.")
    turn = PointsTurn(points_problem(rules), max(best.moves.top_points, 2 * points // unit))
    turn.set_slopes(best.slopes)
    turn.set_payoffs(best.run.after_banking, best.run.blanks[layer])
    _find_values(turn, turn.model, lowest=points // unit)
    return turn


def _find_values(turn: PointsTurn, model: TurnModel, lowest: int = 0) -> None:
    unused = new_writer(turn.rules.chart, model, 0, in_lanes=False)
    _solve_turn(model, turn.payoffs, turn.values, lowest, unused, _NO_CARD_WORTH)


@kernel
def _solve_turn(
    model: TurnModel, payoffs: Payoffs, values: Values, lowest: int, writer: MoveWriter, card_worth: Array
) -> None:
    """Solve from the ceiling down to `lowest` turn points. It writes moves only if `card_worth` has rows to fill."""
    ceiling = len(payoffs.bank) - 1
    for points in range(ceiling, lowest - 1, -1):
        solve_row(model, payoffs, values, points, ceiling, None)
        if len(card_worth):
            write_row(model, payoffs, values, writer, points)
            for card in model.cards:
                declining = values.draw[points] if card.optional else -np.inf
                card_worth[points, card.kind] = max(values.playing[card.kind], declining) - payoffs.bank[points]
