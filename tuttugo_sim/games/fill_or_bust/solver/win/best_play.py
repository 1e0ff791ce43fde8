"""The chances of two players who both play to win."""

import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from .....base.arrays import Array
from .....base.errors import InputError
from .....base.threads import thread_count
from .....jit import cache
from ...rules import FillOrBustRules
from ..endless import can_win_in_any_turn, refuse_endless_drawing, refuse_endless_tossing
from ..supported_rules import cache_name, rules_for_the_win
from ..turn.model import largest_combination, turn_unit
from ..turn.workspace import Workspace
from .positions import Positions
from .turn import WinValues, solve_turns
from .value_iteration import NO_DRAWS, ValueIteration

_MOST_STATES = 240_000_000  # two scores, a phase and turn points
_STATES_PER_CELL = 50  # that take as much memory
_MOST_UNITS_IN_A_KEEP = 5000
_MOST_DRAW_VALUES = 40_000_000
_STUCK = 1e-4  # far more than two settled solutions differ by

# How much doubling the margin may move a chance. That is the error of the narrower margin, and overstates the wider's.
UNPRINTED_CHANGE = 5e-8  # chances are printed to seven places
_SMALL_CHANGE = 1e-5  # not worth a long solve
_MOST_CHANGE = 1e-3  # that a note may own up to


@dataclass(frozen=True, eq=False)
class BestWin:
    """The solution for two players."""

    positions: Positions
    values: WinValues
    error: float  # the most that the last doubling of the margin moved a chance at the start of a game


def win_problem(rules: FillOrBustRules) -> Positions:
    """The first positions to solve. Rules that cannot be solved are refused."""
    if rules.ending == "rounds":
        raise InputError("the win solver does not follow ending = rounds: it needs a goal to play to.", "ending")
    penalties = [card.leader_loses for card in rules.rewarding_cards]
    unit = math.gcd(turn_unit(rules), *penalties, *rules.by_seat(rules.head_start))
    rules = rules_for_the_win(rules)
    _refuse_endless_turns(rules)
    positions = Positions(rules, unit, _first_margin(rules, unit))
    excess = _why_too_large(_wider(positions))
    if excess:
        past_the_goal = ", with the scores past it," if positions.margin else ""
        raise InputError(
            f"goal = {rules.goal:,} in steps of {unit} (what divides every score){past_the_goal} makes {excess}. "
            "Lower the goal, use rounder or smaller values and head starts, or play for points.",
            "goal",
        )
    return positions


def _refuse_endless_turns(rules: FillOrBustRules) -> None:
    refuse_endless_tossing(rules)
    unavoidable = [card for card in rules.deck if not (card.optional or card.barred_to_leader)]
    gains = any(card.can_gain(rules.chart) for card in unavoidable)
    may_stop = not all(card.forces_draw for card in unavoidable)
    # A player who gains at no risk simply wins, if the game ends at the goal.
    if rules.has_closing_phase or not (gains and may_stop):
        refuse_endless_drawing(rules, unavoidable)


def _first_margin(rules: FillOrBustRules, unit: int) -> int:
    """Room for any one gain or loss. With less, doubling it might change nothing though it is far too small."""
    if not rules.has_closing_phase:
        return 0
    amounts = [largest_combination(rules), rules.bank_minimum, rules.opening_minimum]
    for card in rules.rewarding_cards:
        amounts += [(card.bonus + unit) * card.multiplier, card.leader_loses]
    return max(amounts) // unit + 8


def _wider(positions: Positions) -> Positions:
    return replace(positions, margin=2 * positions.margin)


def _states(positions: Positions) -> float:
    """The size of the problem. It is counted only if an estimate shows that to be affordable."""
    rules = positions.score_rules
    rows = rules.goal**2 * (rules.goal / 2 + positions.own_loss) + rules.far_score**2 / 2
    rows_for_minimums = rules.goal * (rules.goal * rules.minimum + rules.opening_minimum)
    estimate = max(max(rows, rows_for_minimums) * positions.rules.phases, math.prod(positions.shape) * _STATES_PER_CELL)
    if rules.closes and estimate <= _MOST_STATES:
        return max(estimate, positions.rows.sum() * positions.rules.phases)
    return estimate


def _why_too_large(positions: Positions) -> str:
    states = _states(positions)
    keep = largest_combination(positions.rules) // positions.unit
    if states > _MOST_STATES or keep > _MOST_UNITS_IN_A_KEEP:
        return (
            f"about {states:.2g} states with keeps of up to {keep:,} steps. "
            f"The limits are {_MOST_STATES:.2g} and {_MOST_UNITS_IN_A_KEEP:,}"
        )
    if positions.scores_change_in_mid_turn and positions.rows.sum() > _MOST_DRAW_VALUES:
        return (
            f"{positions.rows.sum():.2g} values to keep for leader_loses with points at risk. "
            f"The limit is {_MOST_DRAW_VALUES:.2g}"
        )
    return ""


@lru_cache(maxsize=4)
def best_win_for(problem: Positions) -> BestWin:
    """The solution of a `win_problem`."""
    name = cache_name("wins", problem.rules, problem.unit)
    margin, wins, draws, error = cache.kept(name, lambda: _solve(problem))
    positions = replace(problem, margin=margin)
    values = positions.even_chances()._replace(wins=wins, draws=draws.astype(float))
    return BestWin(positions, values, error)


def win_turn_solved_to(problem: Positions, points: int, layer: int, score: int, rival: int) -> Workspace:
    """The values of every move with so many turn points in one position, with no lanes."""
    best = best_win_for(problem)
    last_row, unit = best.positions.last_row, problem.unit
    if max(score, rival) >= last_row * unit:
        raise InputError(f"the win solver follows scores only below {last_row * unit:,} under these rules.", "score")
    space = best.positions.workspace()
    batch = np.array([[layer, score // unit, rival // unit]])
    lowest = min(points // unit, last_row)
    solve_turns(best.values, space, batch, np.zeros(1), np.zeros(1, int), np.empty(1), NO_DRAWS, lowest, last_row)
    first_lane = {name: getattr(space, name)[:, 0] for name in ("bank", "subtract", "draw", "playing", "kept")}
    return space._replace(**first_lane)


def _solve(positions: Positions) -> tuple[int, Array, Array, float]:
    """Double the margin until that moves no printed chance. Returns the margin, wins, draws and last change."""
    change = math.inf if positions.margin else 0.0
    with ThreadPoolExecutor(thread_count()) as pool:
        solved = ValueIteration(positions, pool)
        solved.settle("Solving for the win")
        if not can_win_in_any_turn(positions.rules):
            _refuse_stuck_games(solved)
        while _is_worth_solving(_wider(positions), change):
            before = solved.values.at_the_start
            positions = _wider(positions)
            solved = ValueIteration(positions, pool, solved)
            solved.settle(f"Following scores {positions.margin * positions.unit:,} past the goal")
            change = float(np.abs(solved.values.at_the_start - before).max())
    if change > _MOST_CHANGE:
        raise InputError(
            f"with ending = {positions.rules.ending}, scores more than {positions.margin * positions.unit:,} past the "
            "goal still decide games, and the solver can follow them no further. Lower the multipliers, or use "
            "first_to_goal.",
            "ending",
        )
    return positions.margin, solved.values.wins, solved.values.draws.astype(np.float32), change


def _is_worth_solving(wider: Positions, change: float) -> bool:
    if change <= UNPRINTED_CHANGE or _why_too_large(wider):
        return False
    return change > _SMALL_CHANGE or _states(wider) <= _MOST_STATES / 3


def _refuse_stuck_games(solved: ValueIteration) -> None:
    """Where games never end, the chances are only what the sweeps began with. So begin again from others."""
    positions = solved.positions
    again = ValueIteration(positions, solved.pool, solved)
    again.values.wins[:] = 0.9 * again.values.wins + 0.1 * np.random.default_rng(0).random(positions.shape)
    again.settle("Checking that games end")
    moved = np.abs(again.values.wins - solved.values.wins)
    if moved[positions.is_reachable].max() > _STUCK:
        raise InputError(
            "under these rules a game can be stuck with nobody able to reach the goal, so there are no win rates. "
            "Let the cards bank more, or take less."
        )
