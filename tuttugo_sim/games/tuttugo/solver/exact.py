"""`solve tuttugo`: exact answers from the Markov chain. scipy is loaded only when one is wanted."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ....base.errors import InputError
from ....engine.commands import command_for
from ....engine.descriptor import Event, Solution, Solver
from ....engine.scope import Scope
from ....engine.seating import seated
from ....jit.compiling import Array
from ....measure.metrics import SHARE, Metric, exact_by_seat
from ....measure.wording import POINTS_OF_SHARE, listed, rounded
from ....plugins.policy import Policy
from ..events import STACK
from ..metrics import antes
from ..policies import likeliest
from ..rules import TuttugoRules
from .chain import estimated_size, explore
from .effort import check_work, least_rounds
from .picks import known_tactics, picks_of
from .positions import HEADS_UP, Positions

if TYPE_CHECKING:
    from .markov import SolvedChain

_SCOPE = Scope(
    "the solver",
    follows="""players max_length starting_dd die.red die.blue die.green die.yellow die.tuttugo stake steal first_ante
    ante_step ante_factor ante_cap pace.round broke_tuttugo_counts double_flips_twice streak_resets lone_holder_wins
    box_minutes""",
)
# All three count positions times players.
LARGEST_CHAIN = 10_000_000
_LARGEST_FOR_BEST_RESPONSE = 1_500_000
_LARGEST_QUICK = 100_000
_LEAST_MOVES = 2  # for each position counted, of which some are never reached
# Moves followed in one calculation. A billion take a second or two.
MOST_WORK, _MOST_QUICK_WORK = 3e10, 4e9


def _is_symmetric(rules: TuttugoRules, seats: Sequence[Policy]) -> bool:
    tactics = set(known_tactics(rules, seats))
    err_alike = len({policy.mistakes for policy in seats}) == 1 or not rules.die.picks_matter
    return len(tactics) == 1 and None not in tactics and err_alike


def solved_chain(
    rules: TuttugoRules, seats: Sequence[Policy], most_work: float, largest: int = LARGEST_CHAIN
) -> "SolvedChain":
    _SCOPE.check(rules)
    symmetric = _is_symmetric(rules, seats)
    if (size := estimated_size(rules, symmetric)) * rules.players > largest:
        many = f"about {size:,}" if size < 10**12 else "over a trillion"
        raise InputError(
            f"the chain would have {many} states, and the limit for players = {rules.players} is "
            f"{largest // rules.players:,}."
        )
    may_drift = rules.die.picks_matter and not symmetric
    check_work(rules, least_rounds(rules, may_drift), _LEAST_MOVES * size, most_work)
    from .markov import SolvedChain

    chain = explore(rules, symmetric)
    return SolvedChain(rules, chain, picks_of(rules, seats, chain.positions), most_work)


def _solution(play: "SolvedChain", policies: Sequence[Policy]) -> Solution:
    from .exact_figures import figures_and_tables

    figures, tables = figures_and_tables(play)
    notes = [f"Exact, from a Markov chain of {len(play.over):,} states."]
    if play.lengths[1]:
        notes.append(f"max_length = {play.rules.max_length:,} cuts some games off, so the ante curve is left out.")
    return Solution(figures, [policy.label for policy in policies], notes, tables)


def _add_best_responses(play: "SolvedChain", solution: Solution) -> None:
    if len(play.won) > _LARGEST_FOR_BEST_RESPONSE or play.lengths[1] or not play.can_end.all():
        solution.notes.append("Best responses are left out: the chain is too large, or some games do not finish.")
        return
    now, best, worst = play.wins[:, play.chain.start], play.responses(best=True), play.responses(best=False)
    gains = (best - now).clip(0).round(11)
    solution.figures.extend(exact_by_seat("best_response", best) + exact_by_seat("best_response_gain", gains))
    solution.notes.append(_worth_of_picks(now, gains, worst))


def _worth_of_picks(now: Array, gains: Array, worst: Array) -> str:
    losses = (now - worst).clip(0).round(11)
    if not gains.any() and not losses.any():
        return "Under these rules no seat's picks of chip change its chances."
    gain = (
        f"Against these policies, better picks of chip gain a seat up to {rounded(gains.max(), POINTS_OF_SHARE)}."
        if gains.any()
        else "These policies already pick best: no seat gains by picking otherwise."
    )
    falls = (
        f"seat {seat + 1} from {rounded(now[seat], SHARE)} to {rounded(worst[seat], SHARE)}" for seat in range(len(now))
    )
    loss = f"Bad picks lose a seat up to {rounded(losses.max(), POINTS_OF_SHARE)}: the worst take {listed(falls, 12)}."
    return f"{gain} {loss if losses.any() else 'No picks do worse than these.'}"


def solve(rules: TuttugoRules, policies: Sequence[Policy], objective: str) -> Solution:
    seats = seated(policies or [likeliest], rules)
    try:
        play = solved_chain(rules, seats, MOST_WORK)
        solution = _solution(play, policies or [likeliest])
    except InputError as error:
        raise InputError(f"{error} Simulate instead: {command_for('run', 'tuttugo', rules, policies)}") from None
    try:
        if rules.die.picks_matter:
            _add_best_responses(play, solution)
    except InputError:
        solution.notes.append("Best responses are left out: other picks make games too long to solve.")
    return solution


def quick(rules: TuttugoRules, seats: Sequence[Policy]) -> Solution | None:
    try:
        return _solution(solved_chain(rules, seats, _MOST_QUICK_WORK, _LARGEST_QUICK), seats)
    except InputError:
        return None


def odds(rules: TuttugoRules, seats: Sequence[Policy], events: Sequence[Event]) -> list[float]:
    play = solved_chain(rules, seats, MOST_WORK)
    stacks = np.array([*rules.stacks, *(event[2] for event in events if event[0] == STACK)]).reshape(-1, 2)
    running = stacks[stacks.max(axis=1) < rules.total_dd]
    roller, none = np.arange(len(running)) % 2, np.zeros(len(running), int)
    now = Positions(running, none + HEADS_UP, roller, 1 - roller, none + 1, none, np.array(antes(rules, len(running))))
    numbering = play.chain.numbering
    chances = play.wins[numbering.frames(now)[0], np.searchsorted(play.chain.keys, numbering.keys(now))]
    return [*chances.tolist(), *(float(first > 0) for first in stacks[len(running) :, 0])]


SOLVER = Solver(
    {"win": _SCOPE},
    solve,
    quick,
    odds,
    "Chances are exact for these policies, if the game is never cut off.",
    (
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
