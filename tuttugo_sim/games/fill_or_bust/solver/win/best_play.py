"""Two players who both play to win."""

import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from .....base.errors import InputError
from .....base.progress import tracking
from .....base.threads import thread_count
from .....jit import cache
from .....jit.compiling import Array
from ...rules import FillOrBustRules
from ...rules.deck import can_gain
from ...tactics import OPEN
from ..endless import can_win_in_any_turn, refuse_endless_drawing, refuse_endless_tossing
from ..supported_rules import cache_name, rules_for_the_win
from ..turn.model import turn_unit
from .positions import Board
from .turn import Chances
from .value_iteration import TOLERANCE, Sweeper

MOST_STATES = 240_000_000  # two scores, a phase and turn points
_STATES_PER_CELL = 50  # that take as much memory
_MOST_STEPS = 5000  # in a keep
_MOST_DRAWS = 40_000_000  # worths that are kept for cards that change the scores while points are at risk
_STUCK = 1e-4  # far more than two settled solutions differ by
UNSEEN = 5e-8  # in a chance that is printed to seven places
# A change is the error of the narrower margin, and overstates that of the wider.
_SMALL_CHANGE = 1e-5  # not worth a long solve
_MOST_CHANGE = 1e-3  # that a note may own up to


@dataclass(frozen=True, eq=False)
class BestWin:
    board: Board
    chances: Chances
    error: float  # the most that a wider margin moved any chance at the start of a game

    @property
    def at_the_start(self) -> Array:
        """[seat 1's score, seat 2's score]: seat 1's chance."""
        return self.chances.wins[OPEN, : self.board.race.goal, : self.board.race.goal]


def _states(board: Board) -> float:
    """Roughly, and only if that is few enough by counting them."""
    race = board.race
    turns = race.goal**2 * (race.goal / 2 + board.own_loss) + race.far**2 / 2
    minimums = race.goal * (race.goal * race.minimum + race.opening_minimum)
    states = max(max(turns, minimums) * board.phases, math.prod(board.shape) * _STATES_PER_CELL)
    return max(states, board.rows * board.phases) if states <= MOST_STATES and race.closes else states


def _excess(board: Board) -> str:
    """What makes it too large, if anything."""
    states, keep = _states(board), max(board.rules.chart.values) // board.unit
    if states > MOST_STATES or keep > _MOST_STEPS:
        return (
            f"about {states:.2g} states with keeps of up to {keep:,} steps. "
            f"The limits are {MOST_STATES:.2g} and {_MOST_STEPS:,}"
        )
    if board.docks_at_risk and board.rows > _MOST_DRAWS:
        return f"{board.rows:.2g} worths to keep for leader_loses with points at risk. The limit is {_MOST_DRAWS:.2g}"
    return ""


def _first_margin(rules: FillOrBustRules, unit: int) -> int:
    """Room for any one gain or loss. With less, doubling it might change nothing though it is far too small."""
    if rules.ending == "first_to_goal":
        return 0
    cards = [card for card in rules.deck if card.can_succeed]
    steps = (max((card.bonus + unit) * card.multiplier, card.leader_loses) for card in cards)
    return max(*rules.chart.values, *steps, rules.bank_minimum, rules.opening_minimum) // unit + 8


def _wider(board: Board) -> Board:
    return replace(board, margin=2 * board.margin)


def _refuse_endless_turns(rules: FillOrBustRules) -> None:
    """A player who gains at no risk simply wins, if the game ends at the goal."""
    refuse_endless_tossing(rules)
    unavoidable = [card for card in rules.deck if not (card.optional or card.barred_to_leader)]
    gains = any(can_gain(card, rules.chart) for card in unavoidable)
    if rules.ending != "first_to_goal" or not gains or all(card.then == "draw" for card in unavoidable):
        refuse_endless_drawing(rules, unavoidable)


def win_problem(rules: FillOrBustRules) -> Board:
    """The first board to try, if the rules can be solved."""
    if rules.ending == "rounds":
        raise InputError("the win solver does not follow ending = rounds: it needs a goal to play to.", "ending")
    docks = (card.leader_loses for card in rules.deck if card.can_succeed)
    unit, rules = math.gcd(turn_unit(rules), *docks, *rules.by_seat(rules.head_start)), rules_for_the_win(rules)
    _refuse_endless_turns(rules)
    board = Board(rules, unit, _first_margin(rules, unit))
    if excess := _excess(_wider(board)):
        raise InputError(
            f"goal = {rules.goal:,} in steps of {unit} (what divides every score)"
            f"{', with the scores past it,' if board.margin else ''} makes {excess}. Lower the goal, use rounder "
            "or smaller values and head starts, or play for points.",
            "goal",
        )
    return board


@lru_cache(maxsize=4)
def best_win_for(board: Board) -> BestWin:
    margin, wins, draws, error = cache.kept(cache_name("wins", board.rules, board.unit), lambda: _solve(board))
    board = replace(board, margin=margin)
    return BestWin(board, board.even_chances()._replace(wins=wins, draws=draws.astype(float)), error)


def _is_worth_solving(board: Board, error: float) -> bool:
    return not _excess(board) and (error > _SMALL_CHANGE or _states(board) <= MOST_STATES / 3)


def _settled(sweeper: Sweeper, label: str) -> Sweeper:
    with tracking(label, -math.log(TOLERANCE)) as progress:
        sweeper.settle(TOLERANCE, progress)
    return sweeper


def _refuse_stuck_games(settled: Sweeper) -> None:
    """Where games never end, the chances are only what the sweeps began with."""
    again = Sweeper(settled.board, settled.pool, settled)
    again.chances.wins[:] = 0.9 * again.chances.wins + 0.1 * np.random.default_rng(0).random(settled.board.shape)
    moved = _settled(again, "Checking that games end").chances.wins - settled.chances.wins
    if np.abs(moved[settled.board.is_met]).max() > _STUCK:
        raise InputError(
            "under these rules a game can be stuck with nobody able to reach the goal, so there are no win rates. "
            "Let the cards bank more, or take less."
        )


def _solve(board: Board) -> tuple[int, Array, Array, float]:
    """Scores are followed ever further past the goal, until that moves no chance that is printed."""
    error, start = math.inf if board.margin else 0.0, (OPEN, slice(board.race.goal), slice(board.race.goal))
    with ThreadPoolExecutor(thread_count()) as pool:
        sweeper = _settled(Sweeper(board, pool), "Solving for the win")
        if not can_win_in_any_turn(board.rules):
            _refuse_stuck_games(sweeper)
        while error > UNSEEN and _is_worth_solving(_wider(board), error):
            before, board = sweeper.chances.wins[start], _wider(board)
            label = f"Following scores {board.margin * board.unit:,} past the goal"
            sweeper = _settled(Sweeper(board, pool, sweeper), label)
            error = float(np.abs(sweeper.chances.wins[start] - before).max())
    if error > _MOST_CHANGE:
        raise InputError(
            f"with ending = {board.rules.ending}, scores more than {board.margin * board.unit:,} past the goal still "
            "decide games, and the solver can follow them no further. Lower the multipliers, or use first_to_goal.",
            "ending",
        )
    return board.margin, sweeper.chances.wins, sweeper.chances.draws.astype(np.float32), error
