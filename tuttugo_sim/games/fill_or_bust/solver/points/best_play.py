"""The play that banks most points per turn."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from .....base.errors import InputError
from .....base.progress import tracking
from .....jit import cache
from .....jit.compiling import Array, kernel
from ...rules import FillOrBustRules
from ...tactics import Moves, first_phases
from ..endless import refuse_endless_drawing, refuse_endless_growth, refuse_endless_tossing
from ..supported_rules import cache_name, rules_for_points
from ..turn.best_play import solve_row
from ..turn.model import TurnModel, turn_unit
from ..turn.move_writer import MoveWriter, new_writer, rows_in, write_row
from ..turn.workspace import Payoffs, Worth
from .turn import LongRun, PointsTurn, Slopes, known_kinds, long_run, slopes_of, streak_of

MOST_STEPS = 500_000  # of turn points
MOST_STATES = 8_000_000  # those steps, by phase and by layer
_TOLERANCE = 1e-11
_FAR = 16  # times the first top. A player who still draws there, where no turn goes, is said to draw always
_NO_WORTH = np.zeros((0, 0))


@dataclass(frozen=True, eq=False)
class BestPoints:
    per_turn: float
    moves: Moves
    card_worth: Array  # as in a Tactics
    run: LongRun
    slopes: Slopes


def _first_top(rules: FillOrBustRules) -> int:
    bonus = max(max(card.bonus, 0) for card in rules.card_table)
    return (4 * max(rules.chart.values) + 2 * bonus + rules.bank_minimum) // turn_unit(rules) + 8


def _most_steps(rules: FillOrBustRules, most_states: int) -> int:
    phases = first_phases(rules.card_table, known_kinds(rules))[-1]
    return min(MOST_STEPS, most_states // (max(phases, 1) * (streak_of(rules) + 1)))


def points_problem(rules: FillOrBustRules, most_states: int = MOST_STATES) -> FillOrBustRules:
    """The rules as far as they decide a turn, if they can be solved."""
    rules = rules_for_points(rules)
    if 2 * _first_top(rules) > (limit := _most_steps(rules, most_states)):
        raise InputError(
            f"the scoring chart, the cards and any minimum need about {2 * _first_top(rules):,} steps of "
            f"{turn_unit(rules)} turn points, and the solver's limit is {limit:,}. Use rounder or smaller values"
            f"{'' if limit == MOST_STEPS else ', fewer kinds of card or a shorter bust_streak'}."
        )
    refuse_endless_tossing(rules)
    refuse_endless_drawing(rules, [card for card in rules.deck if not card.optional])
    refuse_endless_growth(rules)
    return rules


def best_points_for(rules: FillOrBustRules, spite: float = 0, most_states: int = MOST_STATES) -> BestPoints:
    """`spite` is the share of what a card takes from the leader that the player counts as a gain."""
    return _cached(points_problem(rules, most_states), float(spite), most_states)


@lru_cache(maxsize=64)
def _cached(rules: FillOrBustRules, spite: float, most_states: int) -> BestPoints:
    return cache.kept(cache_name("points", rules, spite, most_states), lambda: _solve(rules, spite, most_states))


@kernel
def _solve_turn(
    model: TurnModel, payoffs: Payoffs, worth: Worth, lowest: int, writer: MoveWriter, card_worth: Array
) -> None:
    """It writes the moves down only if `card_worth` has rows to fill."""
    for points in range(len(payoffs.bank) - 1, lowest - 1, -1):
        solve_row(model, payoffs, worth, points, len(payoffs.bank) - 1)
        if len(card_worth):
            write_row(model, payoffs, worth, writer, points)
            for card in model.cards:
                declining = worth.draw[points] if card.optional else -np.inf
                card_worth[points, card.kind] = max(worth.playing[card.kind], declining) - payoffs.bank[points]


def _writer(turn: PointsTurn, top: int) -> MoveWriter:
    return new_writer(turn.rules.chart, turn.model, turn.offers, top, wide=False)


def _best_slopes(rules: FillOrBustRules) -> Slopes:
    return slopes_of(rules, lambda t: _solve_turn(t.every_card, t.payoffs, t.worth, 1, _writer(t, 0), _NO_WORTH))


def _settle(turn: PointsTurn) -> tuple[LongRun, bool]:
    """It also says whether the player has stopped by half the top."""
    unused, stops = _writer(turn, 0), []
    with tracking(f"Solving up to {turn.top * turn.unit:,} turn points", 5 * (streak_of(turn.rules) + 1)) as progress:

        def worth(layer: int, after_banking: float, blank: float) -> float:
            turn.set_payoffs(after_banking, blank)
            _solve_turn(turn.model, turn.payoffs, turn.worth, 0, unused, _NO_WORTH)
            stops.append(turn.worth.draw[turn.top // 2] <= turn.top // 2)
            progress.advance(min(1, (progress.total - progress.done) / 2))
            return float(turn.worth.draw[0])

        return long_run(turn.rules, worth, lambda fresh: max(fresh, 0)), stops[-1]


def _solve(rules: FillOrBustRules, spite: float, most_states: int) -> BestPoints:
    """Turn points are followed ever further, until that changes nothing and the player has long stopped."""
    top, limit, slopes, mean = _first_top(rules), _most_steps(rules, most_states), _best_slopes(rules), np.inf
    while top <= limit:
        turn = PointsTurn(rules, top, spite)
        turn.set_slopes(slopes)
        run, stops = _settle(turn)
        settled, mean = abs(run.mean - mean) <= _TOLERANCE * (1 + abs(run.mean)), run.mean
        if settled and (stops or slopes.draw >= 1 - _TOLERANCE or top >= _FAR * _first_top(rules) or 2 * top > limit):
            return _written(turn, run, slopes)
        top *= 2
    raise InputError(f"best play takes turn points beyond the solver's limit of {limit * turn_unit(rules):,}.")


def _written(turn: PointsTurn, run: LongRun, slopes: Slopes) -> BestPoints:
    writer, layers = _writer(turn, turn.top), []
    card_worth = np.zeros((len(run.blanks), turn.top + 1, turn.model.kinds))
    for blank, worth in zip(run.blanks, card_worth, strict=True):
        turn.set_payoffs(run.after_banking, blank)
        _solve_turn(turn.every_card, turn.payoffs, turn.worth, 0, writer, worth)
        layers.append(writer.entries[0].copy())
    firsts = first_phases(turn.cards, known_kinds(turn.rules))
    moves = Moves.for_any_scores(turn.unit, firsts, np.array(layers), rows_in(writer))
    return BestPoints(run.mean * turn.unit, moves, card_worth, run, slopes)


def turn_solved_to(rules: FillOrBustRules, points: int, layer: int) -> PointsTurn:
    """Its `worth` is that of every move with so many turn points. `layer` is as in `Moves`."""
    best = best_points_for(rules)
    if points > (most := MOST_STEPS // 2 * best.moves.unit):
        raise InputError(f"the points solver follows a turn only up to {most:,} turn points.")
    turn = PointsTurn(points_problem(rules), max(best.moves.top_points, 2 * points // best.moves.unit))
    turn.set_slopes(best.slopes)
    turn.set_payoffs(best.run.after_banking, best.run.blanks[layer])
    _solve_turn(turn.model, turn.payoffs, turn.worth, points // turn.unit, _writer(turn, 0), _NO_WORTH)
    return turn
