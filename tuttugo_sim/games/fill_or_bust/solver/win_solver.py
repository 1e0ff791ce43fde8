"""Two players who both play to win: value iteration over every pair of scores."""

import math
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

import numpy as np

from ....base.errors import InputError
from ....base.progress import Progress, tracking
from ....base.threads import thread_count
from ....jit import cache
from ....jit.compiling import Array
from ....jit.reals import WIDTH
from ..cards import first_phases
from ..rules import FillOrBustRules
from .best_turn import Workspace, space_for
from .scopes import cache_name, rules_for_the_win
from .turn_model import gains_until_bust, in_deck, turn_model, turn_unit
from .win_turns import WinModel, solve_turns, top_points

TOLERANCE = 1e-8
MOST_STATES = 240_000_000  # two scores, a phase and turn points
_MOST_SWEEPS = 300
_NUDGE = 1e-5


@dataclass(frozen=True)
class WinProblem:
    """The two-player game under some rules, with scores counted in `unit`s."""

    rules: FillOrBustRules
    unit: int

    @cached_property
    def size(self) -> int:
        return -(-self.rules.goal // self.unit)

    @cached_property
    def own_loss(self) -> int:
        most = max(card.leader_loses for card in in_deck(self.rules)) if self.rules.vengeance_hits_drawer else 0
        return min(most // self.unit, self.size)

    @cached_property
    def model(self) -> WinModel:
        gains = gains_until_bust(self.rules, self.unit, 2 * self.size + 1)
        subtracting = [card for card in in_deck(self.rules) if card.on_bust == "subtract"]
        return WinModel(
            turn_model(self.rules, self.unit, every_card=False),
            self.size,
            self.own_loss,
            bool(subtracting),
            any(card.phases for card in subtracting),
            self.rules.must_bust_risks_carry,
            gains,
            1 - np.cumsum([0, *gains]),
        )

    def workspace(self) -> Workspace:
        return space_for(self.model.turn, top_points(self.model, 0), wide=True)


def win_problem(rules: FillOrBustRules) -> WinProblem:
    if rules.ending != "first_to_goal":
        raise InputError(f"playing to win is solved only for ending = first_to_goal, not {rules.ending}.", "ending")
    unit = math.gcd(turn_unit(rules), *(card.leader_loses for card in in_deck(rules)), *rules.by_seat(rules.head_start))
    problem = WinProblem(rules_for_the_win(rules), unit)
    states = problem.size**2 * (problem.size / 2 + problem.own_loss) * first_phases(rules.card_table)[-1]
    if states > MOST_STATES or max(rules.chart.values) // unit > 5000:
        raise InputError(
            f"goal = {rules.goal:,} in steps of {unit} (what divides every score) makes about {states:.2g} states "
            f"with keeps of up to {max(rules.chart.values) // unit:,} steps. The limits are {MOST_STATES:.2g} and "
            f"5,000. Lower the goal, use rounder values and head starts, or play for points.",
            "goal",
        )
    return problem


@lru_cache(maxsize=4)
def win_chances(problem: WinProblem) -> Array:
    """[score, rival's score], for the player about to start a turn."""
    return cache.kept(cache_name("wins", problem.rules, problem.unit), lambda: _iterate(problem))


class _Sweeper:
    """Works through the pairs of scores by falling sum. Only lost points can lead back to an earlier sum."""

    def __init__(self, problem: WinProblem, pool: Executor) -> None:
        self.problem, self.pool, self.spaces = (
            problem,
            pool,
            [problem.workspace() for _ in range(min(thread_count(), 16))],
        )
        self.wins, self.blanks = np.full((problem.size, problem.size), 0.5), np.zeros((problem.size, problem.size))

    def _turns(self, pairs: Array, nudges: Array) -> Array:
        found, starts = np.empty(pairs.shape[1]), np.arange(0, pairs.shape[1], WIDTH)
        spaces, solve = (
            self.spaces[: len(starts)],
            partial(solve_turns, self.problem.model, self.wins),
        )
        shares = [
            partial(solve, space, pairs, starts[n :: len(spaces)].copy(), nudges, found)
            for n, space in enumerate(spaces)
        ]
        others = [self.pool.submit(share) for share in shares[1:]]
        shares[0]()
        for other in others:
            other.result()
        return found

    def sweep(self, first: bool, measures_blanks: bool, progress: Progress, step: float) -> float:
        """Returns the largest change."""
        size, largest = self.problem.size, 0.0
        for total in range(2 * size - 2, -1, -1):
            scores = np.arange(max(total - size + 1, 0), min(total, size - 1) + 1)
            pairs, cells = np.array([scores, total - scores]), (scores, total - scores)
            if first:
                self.wins[cells] = self.wins[np.minimum(pairs[0] + 1, size - 1), np.minimum(pairs[1] + 1, size - 1)]
            found = self._turns(pairs, np.zeros(len(scores)))
            if measures_blanks:
                # The slope in the worth of a blank turn is its chance. A larger nudge would change the play.
                nudges = -(_NUDGE * np.minimum(found, 1 - found)[::-1]).clip(1e-13)
                self.blanks[cells] = ((self._turns(pairs, nudges) - found) / nudges).clip(0, 0.9999)
            # A blank turn hands the same scores to the rival. Solve that loop outright instead of iterating it.
            error, blank = found - self.wins[cells], self.blanks[cells]
            change = (error - blank * error[::-1]) / (1 - blank * blank[::-1])
            self.wins[cells] = (self.wins[cells] + change).clip(0, 1)
            largest = max(largest, np.abs(change).max())
            progress.advance(step * len(scores) / size**2)
        return largest


def _iterate(problem: WinProblem) -> Array:
    change = before = 1.0
    with ThreadPoolExecutor(thread_count()) as pool, tracking("Solving for the win", -math.log(TOLERANCE)) as progress:
        sweeper = _Sweeper(problem, pool)
        for number in range(_MOST_SWEEPS):
            ahead = min(max(-math.log(change / 2), progress.done), progress.total) - progress.done
            before, change = change, sweeper.sweep(not number, number < 3 or change > 0.7 * before, progress, ahead)
            if change < TOLERANCE:
                return sweeper.wins
    raise InputError(
        f"the win rates still move by {change:.0e} after {_MOST_SWEEPS} sweeps. Scores fall about as fast as they "
        f"rise under these rules, so games hardly end. Try a lower goal or smaller penalties."
    )
