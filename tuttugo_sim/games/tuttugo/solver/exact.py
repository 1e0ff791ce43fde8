"""Answers `solve`, and gives a replay its odds. scipy is slow to load, so it is imported only to solve."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ....base.errors import InputError
from ....engine.definition.descriptor import Event, Solution, Solver
from ....engine.definition.supported_keys import SupportedKeys
from ....engine.jobs.commands import command_for
from ....engine.jobs.seating import seated
from ....jit import cache
from ....jit.compiling import Array
from ....measure.metrics import SHARE, Metric, exact_by_seat
from ....measure.wording import POINTS_OF_SHARE, listed, rounded
from ....plugins.policy import Policy
from ..events import STACK
from ..policies import likeliest
from ..rules import TuttugoRules
from . import limits
from .chain import Numbering, explore, is_among, money_unit
from .picks import all_pick_alike, picks_of
from .rounds import HEADS_UP, Positions, opening

if TYPE_CHECKING:
    from .markov import SolvedChain

_SUPPORTED = SupportedKeys(
    "the solver",
    follows="""players max_length starting_dd die.red die.blue die.green die.yellow die.tuttugo stake steal first_ante
    ante_step ante_factor ante_cap pace.round broke_tuttugo_counts double_flips_twice streak_resets lone_holder_wins
    box_minutes""",
)


def solve(rules: TuttugoRules, policies: Sequence[Policy], objective: str) -> Solution:
    """The exact figures under these policies, and what other picks could gain or lose."""
    playing = policies or [likeliest]
    seats = seated(playing, rules)
    try:
        solved = _solved_chain(rules, seats, money_unit(rules), limits.FULL)
        solution = _solution(solved, playing)
    except InputError as error:
        raise InputError(f"{error} Simulate instead: {command_for('run', 'tuttugo', rules, policies)}") from None
    if rules.die.picks_matter:
        try:
            _add_best_responses(solved, solution)
        except InputError:
            solution.notes.append("Best responses are left out: other picks make games too long to solve.")
    return solution


def quick(rules: TuttugoRules, seats: Sequence[Policy]) -> Solution | None:
    """The exact figures, if they take no more than a second or so."""
    try:
        return _solution(_solved_chain(rules, seats, money_unit(rules), limits.QUICK), seats)
    except InputError:
        return None


def odds(rules: TuttugoRules, seats: Sequence[Policy], events: Sequence[Event]) -> list[float]:
    """Seat 1's chance to win a two-player game, before it and after each of its rounds."""
    known = win_chances(rules, seats, money_unit(rules))
    logged = [event[2] for event in events if event[0] == STACK]
    stacks_by_round = [rules.stacks, *zip(logged[::2], logged[1::2], strict=True)]
    antes = rules.antes(len(stacks_by_round))
    chances = []
    for played, stacks in enumerate(stacks_by_round):
        if rules.total_dd in stacks:
            chances.append(float(stacks[0] > 0))
        else:
            now = Positions.single(stacks, HEADS_UP, roller=played % 2, rival=1 - played % 2, ante=antes[played])
            chances.append(float(known.by_seat(now)[0]))
    return chances


class WinChances(NamedTuple):
    """Each seat's chance to win from each position of a chain, if games are never cut off."""

    numbering: Numbering
    keys: Array
    wins: Array  # [seat, position]

    def covers(self, now: Positions) -> bool:
        """Whether the chain has this one position."""
        return bool(is_among(self.numbering.keys(now), self.keys)[0])

    def by_seat(self, now: Positions) -> Array:
        """The chances in one position that the chain has."""
        players = self.numbering.rules.players
        shift, turn = self.numbering.viewpoint(now)
        seats = (np.arange(players) - shift) * turn % players
        return self.wins[seats, np.searchsorted(self.keys, self.numbering.keys(now))]


def win_chances(rules: TuttugoRules, seats: Sequence[Policy], unit: int) -> WinChances:
    """The chances in every position that a game can reach. They are kept in the disk cache."""

    def work_out() -> WinChances:
        solved = _solved_chain(rules, seats, unit, limits.FULL)
        return WinChances(solved.chain.numbering, solved.chain.keys, solved.wins)

    name = cache.digest(cache.source_digest(__name__), rules.flat(), unit, [policy.identity() for policy in seats])
    return cache.kept(f"solved/chances-{name}", work_out)


def _solved_chain(rules: TuttugoRules, seats: Sequence[Policy], unit: int, most: limits.Limits) -> "SolvedChain":
    _SUPPORTED.check(rules)
    numbering = Numbering(rules, unit, symmetric=all_pick_alike(rules, seats))
    limits.check_before_exploring(numbering, most)
    from .markov import SolvedChain

    chain = explore(numbering, opening(rules))
    return SolvedChain(rules, chain, picks_of(rules, seats, chain.positions), most.work)


def _solution(solved: "SolvedChain", policies: Sequence[Policy]) -> Solution:
    from .exact_figures import figures_and_tables

    figures, tables = figures_and_tables(solved)
    notes = [f"Exact, from a Markov chain of {solved.size:,} states."]
    if solved.lengths.are_cut_off:
        notes.append(f"max_length = {solved.rules.max_length:,} cuts some games off, so the ante curve is left out.")
    return Solution(figures, [policy.label for policy in policies], notes, tables)


def _add_best_responses(solved: "SolvedChain", solution: Solution) -> None:
    from .exact_figures import DIGITS

    is_too_large = solved.size * solved.rules.players > limits.LARGEST_FOR_BEST_RESPONSE
    if is_too_large or solved.lengths.are_cut_off or not solved.can_end.all():
        solution.notes.append("Best responses are left out: the chain is too large, or some games do not finish.")
        return
    as_played = solved.wins[:, solved.chain.start]
    best = solved.responses(best=True)
    worst = solved.responses(best=False)
    gains = (best - as_played).clip(0).round(DIGITS)
    losses = (as_played - worst).clip(0).round(DIGITS)
    solution.figures.extend(exact_by_seat("best_response", best) + exact_by_seat("best_response_gain", gains))
    if gains.any() or losses.any():
        solution.notes.append(f"{_gain_text(gains.max())} {_loss_text(losses.max(), as_played, worst)}")
    else:
        solution.notes.append("Under these rules no seat's picks of chip change its chances.")


def _gain_text(gain: float) -> str:
    if not gain:
        return "These policies already pick best: no seat gains by picking otherwise."
    return f"Against these policies, better picks of chip gain a seat up to {rounded(gain, POINTS_OF_SHARE)}."


def _loss_text(loss: float, as_played: Array, worst: Array) -> str:
    if not loss:
        return "No picks do worse than these."
    falls = []
    for seat, chance in enumerate(as_played):
        falls.append(f"seat {seat + 1} from {rounded(chance, SHARE)} to {rounded(worst[seat], SHARE)}")
    return f"Bad picks lose a seat up to {rounded(loss, POINTS_OF_SHARE)}: the worst take {listed(falls, 12)}."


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
