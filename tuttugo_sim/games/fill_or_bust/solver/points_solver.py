"""The play that banks most points per turn."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ....base.errors import InputError
from ....jit import cache
from ....jit.compiling import Array, kernel
from ..rules import MUST_BUST, NO_DICE, VENGEANCE, FillOrBustRules
from ..tactics import Moves, phase_of
from .best_turn import Payoffs, Worth, solve_row, space_for
from .move_writer import MoveWriter, new_writer, rows_in, write_row
from .turn_model import TurnModel, bust_chances, mean_must_bust_gain, turn_model, turn_rules, turn_unit

MOST_STEPS = 500_000  # of turn points
_TOLERANCE = 1e-11


@dataclass(frozen=True, eq=False)
class BestPoints:
    per_turn: float
    moves: Moves
    card_worth: Array  # as in a Tactics


def _first_top(rules: FillOrBustRules) -> int:
    return (4 * max(rules.chart.values) + 2 * max(rules.fill_values)) // turn_unit(rules) + 8


def check_points(rules: FillOrBustRules) -> None:
    if 2 * _first_top(rules) > MOST_STEPS:
        raise InputError(
            f"the scoring chart and the cards need about {2 * _first_top(rules):,} steps of {turn_unit(rules)} "
            f"turn points, and the solver's limit is {MOST_STEPS:,}. Use rounder or smaller values."
        )


def best_points_for(rules: FillOrBustRules, spite: float = 0) -> BestPoints:
    """`spite` is the share of the Vengeance penalty that the player counts as a gain."""
    check_points(rules)
    return _cached(turn_rules(rules), float(spite))


@lru_cache(maxsize=64)
def _cached(rules: FillOrBustRules, spite: float) -> BestPoints:
    name = f"solved/points-{cache.digest(cache.source_digest(__name__), rules.flat(), spite)}"
    return cache.kept(name, lambda: _solve(rules, spite))


def set_payoffs(rules: FillOrBustRules, payoffs: Payoffs, fresh_draw: float, spite: float) -> None:
    """In units. `fresh_draw` is the worth of drawing with no turn points, which the solution feeds back."""
    unit, points = turn_unit(rules), np.arange(len(payoffs.bank))
    safe = 1 - bust_chances(rules)[6] * rules.must_bust_risks_carry
    payoffs.bank[:] = points
    payoffs.must_bust[:] = (points * safe + mean_must_bust_gain(rules) / unit) * (-1 if rules.must_bust_penalty else 1)
    payoffs.vengeance[:] = points + max(fresh_draw, 0) + spite * rules.vengeance_penalty / unit
    payoffs.double[:] = 2 * points + max(fresh_draw, 0)


@kernel
def _solve_turn(model: TurnModel, payoffs: Payoffs, worth: Worth, writer: MoveWriter, writes: bool) -> None:
    top = len(payoffs.bank) - 1
    for points in range(top, -1, -1):
        solve_row(model, payoffs, worth, points, top)
        if writes:
            write_row(model, payoffs, worth, writer, points)


def _settle(rules: FillOrBustRules, spite: float, model: TurnModel, top: int, guess: float) -> tuple[Payoffs, Worth]:
    """Finds the worth of a fresh draw that reproduces itself, by the secant method."""
    (payoffs, worth), unused = space_for(model, top, wide=False), new_writer(model, 0, wide=False)
    tried: list[tuple[float, float]] = []
    while True:
        set_payoffs(rules, payoffs, guess, spite)
        _solve_turn(model, payoffs, worth, unused, False)
        error = worth.draw[0] - guess
        if abs(error) <= _TOLERANCE * (1 + abs(guess)) / 10:
            return payoffs, worth
        slope = (error - tried[-1][1]) / (guess - tried[-1][0]) if tried else -1.0
        tried.append((guess, error))
        guess -= error / slope


def _solve(rules: FillOrBustRules, spite: float) -> BestPoints:
    """Turn points are followed ever further, until that changes nothing and the player has long stopped."""
    unit, top, value = turn_unit(rules), _first_top(rules), 0.0
    model = turn_model(rules, unit, every_phase=True)
    while True:
        payoffs, worth = _settle(rules, spite, model, top, value)
        settled, value = abs(worth.draw[0] - value) <= _TOLERANCE * (1 + abs(value)), worth.draw[0]
        stops = worth.draw[top // 2] <= top // 2 or not model.phase_chances.any()
        if settled and (stops or 2 * top > MOST_STEPS):
            break
        if (top := 2 * top) > MOST_STEPS:
            raise InputError(f"best play takes turn points beyond the solver's limit of {MOST_STEPS * unit:,}.")
    writer = new_writer(model, top, wide=False)
    _solve_turn(model, payoffs, worth, writer, True)
    moves = Moves.for_any_scores(unit, writer.entries[0], rows_in(writer))
    return BestPoints(float(value * unit), moves, _card_worth(rules, payoffs, worth))


def _card_worth(rules: FillOrBustRules, payoffs: Payoffs, worth: Worth) -> Array:
    by_kind = worth.six_dice.reshape(len(payoffs.bank), -1)[:, [phase_of(kind) for kind in range(len(rules.deck))]]
    by_kind[:, NO_DICE], by_kind[:, MUST_BUST] = 0, payoffs.must_bust
    by_kind[:, VENGEANCE] = np.maximum(by_kind[:, VENGEANCE], worth.draw)
    return np.ascontiguousarray(by_kind - payoffs.bank[:, None])
