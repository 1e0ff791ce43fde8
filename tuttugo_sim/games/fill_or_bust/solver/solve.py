"""`solve fill-or-bust`: best play for points, or for the win."""

from collections.abc import Iterator, Sequence

import numpy as np

from ....base.errors import InputError
from ....engine.descriptor import Event, Solution, Solver
from ....jit.compiling import Array
from ....measure.metrics import SHARE, Metric, exact_by_seat, exact_figure
from ....measure.wording import bound_text
from ....plugins.policy import Policy
from .. import events as logged
from ..rules import FillOrBustRules
from ..tactics import OPEN
from .points.best_play import best_points_for
from .points.turn import streak_of
from .strategy_card.text import printed_card
from .supported_rules import POINTS, WIN
from .turn.model import turn_unit
from .win.best_play import UNSEEN, best_win_for, win_problem
from .win.positions import Board
from .win.turn import end_turn, next_layer
from .win.value_iteration import TOLERANCE

INDEPENDENT = "Draws are taken as independent. A real deck is drawn without replacement, as in simulated games."
_MOST_QUICK_STEPS = 1000
_MOST_QUICK_STATES = 400_000
_SPARE_LENGTH = 20  # times the turns that a game would take with no setbacks


def _points_notes(rules: FillOrBustRules) -> Iterator[str]:
    yield INDEPENDENT
    yield "Each turn is valued alone, with no regard to the scores or the end of the game."
    if rules.opening_minimum > rules.bank_minimum:
        yield f"opening_minimum = {rules.opening_minimum:,} is left out: this is the play of someone who has a score."
    if streak_of(rules):
        yield (
            "The figure is the long-run mean, net of bust_streak_penalty. That is counted in full, as if no score "
            "were low enough to stop at 0."
        )
    yield from notes_on_cards(rules, " The card's line on {} counts that in full.")


def notes_on_cards(rules: FillOrBustRules, if_optional: str = "") -> Iterator[str]:
    """What the points solver leaves out of them."""
    for card in rules.deck:
        if card.barred_to_leader or card.leader_loses:
            yield (
                f"{card.title} is valued at the points that it banks, for a player who is not the sole leader: what it "
                "takes from a rival counts for nothing." + (if_optional.format(card.title) if card.optional else "")
            )
        if card.on_bust == "subtract":
            yield f"The {card.title} penalty is counted in full, as if no score were low enough to stop at 0."
        if card.can_succeed and card.then == "win":
            yield f"A win by {card.title} counts as banking goal = {rules.goal:,} points. In a run it banks nothing."


def _for_points(rules: FillOrBustRules) -> Solution:
    figure = exact_figure("points_per_turn", best_points_for(rules).per_turn)
    return Solution([figure], ["best_points"], list(_points_notes(rules)), card=printed_card(rules))


def _two_player_problem(rules: FillOrBustRules) -> Board:
    if rules.players != 2:
        raise InputError(
            f"playing to win is solved only for two players, not players = {rules.players}. "
            f"`run --policy best_win` plays an approximation.",
            "players",
        )
    return win_problem(rules)


def _shortest_max_length(rules: FillOrBustRules) -> float:
    """That cuts no game off. Where the mean turn cannot be had quickly, only the default is trusted."""
    minimum, default = max(rules.bank_minimum, rules.opening_minimum), FillOrBustRules().max_length
    try:
        per_turn = best_points_for(rules.changed({"bank_minimum": minimum}), 0, _MOST_QUICK_STATES).per_turn
    except InputError:
        return default
    return _SPARE_LENGTH * (2 * max(rules.goal, minimum) / per_turn + 2) if per_turn > 0 else default


def _without_rounding_error(chances: Array) -> Array:
    """Chances that the solver cannot tell from 0, a half or 1 become just that."""
    nearest_half = np.round(2 * chances) / 2
    return np.where(np.abs(chances - nearest_half) < TOLERANCE, nearest_half, chances)


def _fairest_starts(chances: Array, first: int, second: int) -> tuple[int, int]:
    """The starting scores that come closest to an even game, with only one seat's changed.

    That is seat 2's if it can tip the game either way. Otherwise it is whichever comes closer.
    """
    unfairness = np.abs(chances - 0.5)
    by_second = first, int(unfairness[first].argmin())
    if chances[first].min() <= 0.5 <= chances[first].max():
        return by_second
    by_first = int(unfairness[:, second].argmin()), second
    return by_first if unfairness[by_first] < unfairness[by_second] else by_second


def _for_the_win(rules: FillOrBustRules) -> Solution:
    board = _two_player_problem(rules)
    if rules.max_length < _shortest_max_length(rules):
        raise InputError(f"max_length = {rules.max_length:,} could cut games off, and the solver has no cut-off.")
    best, (first, second) = best_win_for(board), (score // board.unit for score in rules.by_seat(rules.head_start))
    chances = _without_rounding_error(best.at_the_start)
    fairest = _fairest_starts(chances, first, second)
    figures = [
        *exact_by_seat("win_rate", (chances[first, second], 1 - chances[first, second])),
        exact_figure("seat_gap", abs(2 * chances[first, second] - 1)),
    ]
    if fairest[0] != first:
        figures.append(exact_figure("fairest_head_start", fairest[0] * board.unit, seat=1))
    figures.append(exact_figure("fairest_head_start", fairest[1] * board.unit, seat=2))
    figures += exact_by_seat("fairest_win_rate", (chances[fairest], 1 - chances[fairest]))
    notes = [INDEPENDENT, f"Iterated until no chance of winning moved by {TOLERANCE:g}. Games are never cut off."]
    if board.margin:
        notes.append(
            f"Scores are told apart up to {best.board.margin * board.unit:,} past the goal. Half as far "
            f"moves no win rate by more than {bound_text(max(best.error, UNSEEN), SHARE)}."
        )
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
        best_points_for(rules, 0, _MOST_QUICK_STATES)
        return Solution([], [], [], card=printed_card(rules))
    except InputError:
        return None


def odds(rules: FillOrBustRules, seats: Sequence[Policy], events: Sequence[Event]) -> list[float]:
    """Seat 1's, at the start and after each turn."""
    best = best_win_for(_two_player_problem(rules))
    race, wins, layer = best.board.race, best.chances.wins, OPEN
    scores = [*rules.by_seat(rules.head_start), *(event[2] for event in events if event[0] == logged.SCORE)]
    start, *later = (np.array(scores[: len(scores) & ~1]).reshape(-1, 2) // best.board.unit).tolist()
    chances = [float(best.at_the_start[tuple(start)])]
    for turn, pair in enumerate(later):
        score, rival = pair[::-1] if turn % 2 else pair
        chance, layer = end_turn(race, wins, layer, score, rival), next_layer(race, layer, score)
        chances.append(1 - chance if turn % 2 else chance)
    outright = [float(event[1] == 0) for event in events if event[0] == logged.WIN]
    return chances[:-1] + outright if outright else chances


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
            "The head start that brings the win rates closest to even, with the other seat's left as it is. "
            "Seat 1's is given only if it is the one to change.",
            per_seat=True,
        ),
        Metric("fairest_win_rate", "win rate with that head start", "share", "Win rates with it.", per_seat=True),
    ),
)
