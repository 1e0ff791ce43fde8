"""The play that banks most points per turn."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ....base.errors import InputError
from ....jit import cache
from ....jit.compiling import Array, kernel
from ..rules import FillOrBustRules
from ..tactics import Moves
from .best_turn import Payoffs, Workspace, Worth, solve_row, space_for
from .move_writer import MoveWriter, new_writer, rows_in, write_row
from .scopes import cache_name, rules_for_points
from .turn_model import BUST_SIGNS, TurnModel, bust_chances, in_deck, mean_gain_until_bust, turn_model, turn_unit

MOST_STEPS = 500_000  # of turn points
_TOLERANCE = 1e-11


@dataclass(frozen=True, eq=False)
class BestPoints:
    per_turn: float
    moves: Moves
    card_worth: Array  # as in a Tactics


def _first_top(rules: FillOrBustRules) -> int:
    return (4 * max(rules.chart.values) + 2 * max(card.bonus for card in rules.card_table)) // turn_unit(rules) + 8


def points_problem(rules: FillOrBustRules) -> FillOrBustRules:
    """The rules as far as they decide a turn, if they can be solved."""
    rules = rules_for_points(rules)
    if 2 * _first_top(rules) > MOST_STEPS:
        raise InputError(
            f"the scoring chart and the cards need about {2 * _first_top(rules):,} steps of {turn_unit(rules)} "
            f"turn points, and the solver's limit is {MOST_STEPS:,}. Use rounder or smaller values."
        )
    return rules


def best_points_for(rules: FillOrBustRules, spite: float = 0) -> BestPoints:
    """`spite` is the share of what a card takes from the leader that the player counts as a gain."""
    return _cached(points_problem(rules), float(spite))


@lru_cache(maxsize=64)
def _cached(rules: FillOrBustRules, spite: float) -> BestPoints:
    return cache.kept(cache_name("points", rules, spite), lambda: _solve(rules, spite))


def set_payoffs(rules: FillOrBustRules, payoffs: Payoffs, fresh_draw: float, spite: float) -> None:
    """In units. `fresh_draw` is the worth of drawing with no turn points, which the solution feeds back."""
    unit, points = turn_unit(rules), np.arange(len(payoffs.bank))
    safe = 1 - bust_chances(rules)[6] * rules.must_bust_risks_carry
    payoffs.bank[:], payoffs.subtract[:] = points, -points
    for card, row in zip(rules.card_table, payoffs.by_card.reshape(-1, len(points)), strict=True):
        if card.task == "fill":
            banked = (points + card.bonus // unit) * card.multiplier + max(fresh_draw, 0) if card.then == "bank" else 0
            row[:] = banked + spite * card.leader_loses / unit
        else:
            at_risk = points * safe + mean_gain_until_bust(rules) / unit if card.task == "until_bust" else points
            row[:] = at_risk * BUST_SIGNS[card.on_bust]


@kernel
def _solve_turn(model: TurnModel, payoffs: Payoffs, worth: Worth, writer: MoveWriter, card_worth: Array) -> None:
    """It writes the moves down only if `card_worth` has rows to fill."""
    for points in range(len(payoffs.bank) - 1, -1, -1):
        solve_row(model, payoffs, worth, points, len(payoffs.bank) - 1)
        if len(card_worth):
            write_row(model, payoffs, worth, writer, points)
            for card in model.cards:
                declining = worth.draw[points] if card.optional else -np.inf
                card_worth[points, card.kind] = max(worth.playing[card.kind], declining) - points


def _settle(rules: FillOrBustRules, spite: float, model: TurnModel, top: int, guess: float) -> Workspace:
    """Finds the worth of a fresh draw that reproduces itself, by the secant method."""
    (payoffs, worth), unused = space_for(model, top, wide=False), new_writer(model, 0, wide=False)
    tried: list[tuple[float, float]] = []
    while True:
        set_payoffs(rules, payoffs, guess, spite)
        _solve_turn(model, payoffs, worth, unused, np.zeros((0, 0)))
        error = worth.draw[0] - guess
        if abs(error) <= _TOLERANCE * (1 + abs(guess)) / 10:
            return Workspace(payoffs, worth)
        slope = (error - tried[-1][1]) / (guess - tried[-1][0]) if tried else -1.0
        tried.append((guess, error))
        guess -= error / slope


def _solve(rules: FillOrBustRules, spite: float) -> BestPoints:
    """Turn points are followed ever further, until that changes nothing and the player has long stopped."""
    unit, top, value = turn_unit(rules), _first_top(rules), 0.0
    model = turn_model(rules, unit, every_card=True)
    while True:
        payoffs, worth = _settle(rules, spite, model, top, value)
        settled, value = abs(worth.draw[0] - value) <= _TOLERANCE * (1 + abs(value)), worth.draw[0]
        stops = worth.draw[top // 2] <= top // 2 or not any(card.phases for card in in_deck(rules))
        if settled and (stops or 2 * top > MOST_STEPS):
            break
        if (top := 2 * top) > MOST_STEPS:
            raise InputError(f"best play takes turn points beyond the solver's limit of {MOST_STEPS * unit:,}.")
    writer, card_worth = new_writer(model, top, wide=False), np.zeros((top + 1, model.kinds))
    _solve_turn(model, payoffs, worth, writer, card_worth)
    moves = Moves.for_any_scores(unit, writer.entries[0], rows_in(writer))
    return BestPoints(float(value * unit), moves, card_worth)
