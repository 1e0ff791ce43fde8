"""`solve fill-or-bust`: best play for points, or for the win."""

from collections.abc import Sequence

import numpy as np

from ....base.errors import InputError
from ....engine.descriptor import Event, Solution, Solver
from ....measure.metrics import Metric, exact_by_seat, exact_figure
from ....plugins.policy import Policy
from ..events import SCORE
from ..rules import FillOrBustRules
from .advice import printed_card
from .points_solver import best_points_for
from .scopes import POINTS, WIN
from .turn_model import in_deck, turn_unit
from .win_solver import TOLERANCE, WinProblem, win_chances, win_problem

_INDEPENDENT = "Draws are taken as independent. A real deck is drawn without replacement, which `run` simulates."
_MOST_QUICK_STEPS = 1000
_SPARE_LENGTH = 20  # times the turns that a game would take with no setbacks


def _for_points(rules: FillOrBustRules) -> Solution:
    notes = [_INDEPENDENT, "Each turn is valued alone, with no regard to the scores or the end of the game."]
    for card in (card for card in in_deck(rules) if card.barred_to_leader or card.leader_loses):
        notes.append(
            f"{card.title} is valued at the points that it banks, for a player who is not the sole leader: what it "
            "takes from a rival counts for nothing."
            + (f" The card's line on {card.title} counts that in full." if card.optional else "")
        )
    for card in (card for card in rules.card_table if card.on_bust == "subtract"):
        notes.append(f"The {card.title} penalty is counted in full, as if no score were low enough to stop at 0.")
    figure = exact_figure("points_per_turn", best_points_for(rules).per_turn)
    return Solution([figure], ["best_points"], notes, card=printed_card(rules))


def _two_player_problem(rules: FillOrBustRules) -> WinProblem:
    if rules.players != 2:
        raise InputError(
            f"playing to win is solved only for two players, not players = {rules.players}. "
            f"`run --policy best_win` plays an approximation.",
            "players",
        )
    return win_problem(rules)


def _for_the_win(rules: FillOrBustRules) -> Solution:
    problem = _two_player_problem(rules)
    if (per_turn := best_points_for(rules).per_turn) > 0 and rules.max_length < _SPARE_LENGTH * (
        2 * rules.goal / per_turn + 2
    ):
        raise InputError(f"max_length = {rules.max_length:,} could cut games off, and the solver has no cut-off.")
    first, second = (score // problem.unit for score in rules.by_seat(rules.head_start))
    chances = win_chances(problem)[first]
    fairest = int(np.abs(chances - 0.5).argmin())
    figures = [
        *exact_by_seat("win_rate", (chances[second], 1 - chances[second])),
        exact_figure("seat_gap", abs(2 * chances[second] - 1)),
        exact_figure("fairest_head_start", fairest * problem.unit, seat=2),
        *exact_by_seat("fairest_win_rate", (chances[fairest], 1 - chances[fairest])),
    ]
    notes = [_INDEPENDENT, f"Iterated until no chance of winning moved by {TOLERANCE:g}. Games are never cut off."]
    return Solution(figures, ["best_win"], notes)


def solve(rules: FillOrBustRules, policies: Sequence[Policy], objective: str) -> Solution:
    if policies:
        raise InputError("solve finds best play for this game and takes no policy. Use `run` to measure one.")
    return _for_points(rules) if objective == "points" else _for_the_win(rules)


def quick(rules: FillOrBustRules, seats: Sequence[Policy]) -> Solution | None:
    """Only the card: the solver's figures leave out the deck and the endgame, so they are not those of a run."""
    if max(*rules.chart.values, *(card.bonus for card in rules.card_table)) // turn_unit(rules) > _MOST_QUICK_STEPS:
        return None
    try:
        return Solution([], [], [], card=printed_card(rules))
    except InputError:
        return None


def odds(rules: FillOrBustRules, seats: Sequence[Policy], events: Sequence[Event]) -> list[float]:
    problem = _two_player_problem(rules)
    wins, scores = win_chances(problem), [*rules.by_seat(rules.head_start), *(e[2] for e in events if e[0] == SCORE)]
    chances = []
    for turn, (first, second) in enumerate(zip(scores[::2], scores[1::2], strict=False)):
        if max(first, second) >= rules.goal:
            chances.append(float(first > second))
        else:
            first, second = first // problem.unit, second // problem.unit
            chances.append(1 - wins[second, first] if turn % 2 else wins[first, second])
    return chances


SOLVER = Solver(
    {"points": POINTS, "win": WIN},
    solve,
    quick,
    odds,
    "Chances assume best play by both from that point on, and independent draws.",
    (
        Metric(
            "fairest_head_start",
            "fairest head start",
            "points",
            "The head start for seat 2 that brings the win rates closest to even.",
            per_seat=True,
        ),
        Metric("fairest_win_rate", "win rate with that head start", "share", "Win rates with it.", per_seat=True),
    ),
)
