"""Answers `solve`, and gives a replay its odds."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ....base.arrays import Array
from ....base.errors import InputError
from ....engine.definition.descriptor import Solution, Solver, Standing
from ....engine.definition.supported_keys import SupportedKeys
from ....engine.jobs.commands import command_for
from ....engine.jobs.seating import seated
from ....jit import cache
from ....measure.metrics import SHARE, Metric
from ....plugins.policy import Lineup
from ..policies import likeliest
from ..rules import TuttugoRules
from . import limits
from .chain import Chain, Numbering, is_among, money_unit
from .exact_figures import add_best_responses, solution_of
from .markov import SolvedChain
from .picks import all_pick_alike
from .rounds import HEADS_UP, Positions, opening

_SUPPORTED = SupportedKeys(
    "the solver",
    follows="""players max_length starting_dd die.red die.blue die.green die.yellow die.tuttugo stake steal first_ante
    ante_step ante_factor ante_cap pace.round broke_tuttugo_counts double_flips_twice streak_resets lone_holder_wins
    box_minutes""",
)


def solve(rules: TuttugoRules, policies: Lineup, objective: str) -> Solution:
    """The exact figures under these policies, and what other picks could gain or lose."""
    playing = policies or (likeliest,)
    seats = seated(playing, rules)
    try:
        solved = _solved_chain(rules, seats, money_unit(rules), limits.FULL)
        solution = solution_of(solved, playing)
    except InputError as error:
        raise InputError(f"{error} Simulate instead: {command_for('run', 'tuttugo', rules, policies)}") from None
    if rules.die.picks_matter:
        try:
            add_best_responses(solved, solution)
        except InputError:
            solution.notes.append("Best responses are left out: other picks make games too long to solve.")
    return solution


def quick(rules: TuttugoRules, seats: Lineup) -> Solution | None:
    """The exact figures, if they take no more than a second or so."""
    try:
        return solution_of(_solved_chain(rules, seats, money_unit(rules), limits.QUICK), seats)
    except InputError:
        return None


def odds(rules: TuttugoRules, seats: Lineup, standings: Sequence[Standing]) -> list[float]:
    """Seat 1's chance to win a two-player game, before it and after each of its rounds."""
    known = win_chances(rules, seats, money_unit(rules))
    stacks_by_round = [tuple(each.scores) for each in standings]
    antes = rules.antes(len(stacks_by_round))
    chances = []
    for played, stacks in enumerate(stacks_by_round):
        if rules.total_dd in stacks:
            chances.append(float(stacks[0] > 0))
        else:
            now = Positions.single(stacks, HEADS_UP, roller=played % 2, rival=1 - played % 2, ante=antes[played])
            chances.append(float(known.by_seat(now)[0, 0]))
    return chances


class WinChances(NamedTuple):
    """Each seat's chance to win from each position of a chain, if games are never cut off."""

    numbering: Numbering
    keys: Array
    wins: Array  # [seat, position]

    def covers(self, now: Positions) -> Array:
        """Whether the chain has each of these positions."""
        return is_among(self.numbering.keys(now), self.keys)

    def by_seat(self, now: Positions) -> Array:
        """[seat, position]: the chances in these positions. They are 0 in one that the chain lacks."""
        rows = np.searchsorted(self.keys, self.numbering.keys(now)) % len(self.keys)
        return np.where(self.covers(now), self.wins[self.numbering.seats(now).T, rows], 0)


def win_chances(rules: TuttugoRules, seats: Lineup, unit: int) -> WinChances:
    """The chances in every position that a game can reach. They are kept in the disk cache."""

    def work_out() -> WinChances:
        solved = _solved_chain(rules, seats, unit, limits.FULL)
        return WinChances(solved.chain.numbering, solved.chain.keys, solved.wins)

    name = cache.digest(rules.flat(), unit, [policy.identity() for policy in seats])
    return cache.kept(f"solved/chances-{name}", work_out)


def _solved_chain(rules: TuttugoRules, seats: Lineup, unit: int, most: limits.Limits) -> SolvedChain:
    _SUPPORTED.check(rules)
    numbering = Numbering(rules, unit, symmetric=all_pick_alike(rules, seats))
    limits.check_before_exploring(numbering, most)
    return SolvedChain(Chain(numbering, opening(rules)), seats, most.work)


SOLVER = Solver(
    objectives={"win": _SUPPORTED},
    solve=solve,
    quick=quick,
    odds=odds,
    odds_assume="Chances are exact for these policies, if the game is never cut off.",
    metrics=(
        Metric(
            "best_response",
            "win rate with the best picks",
            SHARE,
            "The seat's win rate if it alone picks as well as possible against the given policies.",
            per_seat=True,
        ),
        Metric(
            "best_response_gain",
            "gain from the best picks",
            SHARE,
            "`best_response` minus `win_rate`: the most that the choice of chip can add.",
            per_seat=True,
        ),
    ),
)
