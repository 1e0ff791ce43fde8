"""The play that banks most points per turn."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from .....base.arrays import Array
from .....base.errors import InputError
from .....base.progress import tracking
from .....jit import cache
from ...cards import first_phases
from ...rules import FillOrBustRules
from ...tactics import Moves
from ..endless import refuse_endless_drawing, refuse_endless_growth, refuse_endless_tossing
from ..supported_rules import cache_name, rules_for_points
from ..turn.model import turn_unit
from ..turn.move_writer import new_writer, rows_in
from ..turn.workspace import Workspace
from .long_run import LongRun, long_run
from .turn import CHEAP_CEILING, FAR, MOST_STATES, PointsTurn, ceiling_for, least_ceiling

_HIGHEST_CEILING = 500_000
_TOLERANCE = 1e-11


@dataclass(frozen=True, eq=False)
class BestPoints:
    """Best play for points, and the points that it banks."""

    per_turn: float
    moves: Moves
    card_worth: Array  # as in `Tactics`
    run: LongRun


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
    return min(_HIGHEST_CEILING, most_states // rules.phases // (rules.costly_streak + 1))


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
    last_mean = np.inf
    while ceiling <= limit:
        turn = PointsTurn(rules, ceiling, spite)
        turn.find_slopes()
        run = _best_long_run(turn, f"Solving up to {ceiling * turn.unit:,} turn points")
        is_settled = abs(run.mean - last_mean) <= _TOLERANCE * (1 + abs(run.mean))
        stops_by_half = turn.space.draw[ceiling // 2] <= ceiling // 2
        never_stops = turn.space.draw_slope >= 1 - _TOLERANCE or ceiling >= FAR * first_ceiling
        if is_settled and (stops_by_half or never_stops or 2 * ceiling > limit):
            break
        last_mean = run.mean
        ceiling *= 2
    else:
        raise InputError(f"best play takes turn points beyond the solver's limit of {limit * turn_unit(rules):,}.")

    card_worth = np.zeros((len(run.blanks), ceiling + 1, len(rules.card_table)))
    writer = new_writer(rules.chart, turn.space)
    layers = []
    for layer, blank in enumerate(run.blanks):
        layers.append(turn.write_moves(run.after_banking, blank, writer, card_worth[layer]))
    starts = first_phases(rules.card_table, turn.kinds)
    moves = Moves.for_any_scores(turn.unit, starts, np.array(layers), rows_in(writer))
    return BestPoints(run.mean * turn.unit, moves, card_worth, run)


def _best_long_run(turn: PointsTurn, label: str) -> LongRun:
    with tracking(label, 5 * (turn.rules.costly_streak + 1)) as progress:

        def turn_value(layer: int, after_banking: float, blank: float) -> float:
            progress.advance(min(1, (progress.total - progress.done) / 2))
            return turn.solve(after_banking, blank)

        return long_run(turn.rules, turn_value, lambda fresh: max(fresh, 0))


def turn_solved_to(problem: FillOrBustRules, points: int, layer: int) -> Workspace:
    """The values of every move with so many turn points, for a `points_problem`. `layer` is as in `Moves`."""
    best = best_points_for(problem)
    unit = best.moves.unit
    most = _HIGHEST_CEILING // 2 * unit
    if points > most:
        raise InputError(f"the points solver follows a turn only up to {most:,} turn points.")
    turn = PointsTurn(problem, max(best.moves.top_points, 2 * points // unit))
    turn.find_slopes()
    turn.solve(best.run.after_banking, best.run.blanks[layer], lowest=points // unit)
    return turn.space
