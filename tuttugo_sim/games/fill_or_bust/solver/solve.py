"""`solve fill-or-bust` and `replay --odds`: the solutions as figures, with what they assume."""

from collections.abc import Iterator, Sequence

import numpy as np

from ....base.arrays import Array
from ....base.errors import InputError
from ....engine.definition.descriptor import Solution, Solver, Standing
from ....measure.metrics import SHARE, Metric, exact_by_seat, exact_figure
from ....measure.wording import bound_text
from ....plugins.policy import Lineup
from ..rules import FillOrBustRules
from ..tactics import OPEN
from .points.best_play import best_points_for
from .strategy_card.text import printed_card
from .supported_rules import POINTS, WIN
from .turn.model import largest_combination, turn_unit
from .win.best_play import UNPRINTED_CHANGE, best_win_for, win_problem
from .win.positions import Positions
from .win.turn import chance_after_turn, next_layer
from .win.value_iteration import TOLERANCE

INDEPENDENT = "Draws are taken as independent. A real deck is drawn without replacement, as in simulated games."
# What can be solved within a second or so.
_MOST_QUICK_UNITS = 1000  # in a combination or a bonus
_MOST_QUICK_STATES = 400_000
_SPARE_LENGTH = 20  # times the turns that a game would take with no setbacks


def _solve(rules: FillOrBustRules, policies: Lineup, objective: str) -> Solution:
    if policies:
        raise InputError("solve finds best play for this game and takes no policy. Use `run` to measure one.")
    return _for_points(rules) if objective == "points" else _for_the_win(rules)


def _for_points(rules: FillOrBustRules) -> Solution:
    figure = exact_figure("points_per_turn", best_points_for(rules).per_turn)
    notes = [INDEPENDENT, "Each turn is valued alone, with no regard to the scores or the end of the game."]
    if rules.opening_minimum > rules.bank_minimum:
        notes.append(
            f"opening_minimum = {rules.opening_minimum:,} is left out: this is the play of someone who has a score."
        )
    if rules.costly_streak:
        notes.append(
            "The figure is the long-run mean, net of bust_streak_penalty. That is counted in full, as if no score "
            "were low enough to stop at 0."
        )
    notes += notes_on_cards(rules, with_strategy_card=True)
    return Solution([figure], ["best_points"], notes, card=printed_card(rules))


def notes_on_cards(rules: FillOrBustRules, with_strategy_card: bool = False) -> Iterator[str]:
    """What the points solver leaves out of the cards."""
    for card in rules.deck:
        if card.barred_to_leader or card.leader_loses:
            note = (
                f"{card.title} is valued at the points that it banks, for a player who is not the sole leader: what it "
                "takes from a rival counts for nothing."
            )
            if card.optional and with_strategy_card:
                note += f" The card's line on {card.title} counts that in full."
            yield note
        if card.on_bust == "subtract":
            yield f"The {card.title} penalty is counted in full, as if no score were low enough to stop at 0."
        if card.can_succeed and card.then == "win":
            yield f"A win by {card.title} counts as banking goal = {rules.goal:,} points. In a run it banks nothing."


def _for_the_win(rules: FillOrBustRules) -> Solution:
    problem = _two_player_problem(rules)
    if rules.max_length < _shortest_max_length(rules):
        raise InputError(f"max_length = {rules.max_length:,} could cut games off, and the solver has no cut-off.")
    best = best_win_for(problem)
    chances = _without_rounding_error(best.values.at_the_start)
    first, second = (score // problem.unit for score in rules.by_seat(rules.head_start))
    chance = chances[first, second]
    figures = [*exact_by_seat("win_rate", (chance, 1 - chance)), exact_figure("seat_gap", abs(2 * chance - 1))]

    fairest = _fairest_starts(chances, first, second)
    if fairest[0] != first:
        figures.append(exact_figure("fairest_head_start", fairest[0] * problem.unit, seat=1))
    figures.append(exact_figure("fairest_head_start", fairest[1] * problem.unit, seat=2))
    figures += exact_by_seat("fairest_win_rate", (chances[fairest], 1 - chances[fairest]))

    notes = [INDEPENDENT, f"Iterated until no chance of winning moved by {TOLERANCE:g}. Games are never cut off."]
    if rules.has_closing_phase:
        notes.append(
            f"Scores are told apart up to {best.positions.margin * problem.unit:,} past the goal. Half as far "
            f"moves no win rate by more than {bound_text(max(best.error, UNPRINTED_CHANGE), SHARE)}."
        )
    return Solution(figures, ["best_win"], notes)


def _two_player_problem(rules: FillOrBustRules) -> Positions:
    if rules.players != 2:
        raise InputError(
            f"playing to win is solved only for two players, not players = {rules.players}. "
            f"`run --policy best_win` plays an approximation.",
            "players",
        )
    return win_problem(rules)


def _shortest_max_length(rules: FillOrBustRules) -> float:
    """The lowest `max_length` that cuts no game off. If the mean turn cannot be had quickly, that is the default."""
    minimum = rules.minimum_to_open
    try:
        per_turn = best_points_for(rules.changed({"bank_minimum": minimum}), 0, _MOST_QUICK_STATES).per_turn
    except InputError:
        per_turn = 0
    if per_turn <= 0:
        return FillOrBustRules.max_length
    turns_each = max(rules.goal, minimum) / per_turn + 1
    return _SPARE_LENGTH * 2 * turns_each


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


def _quick(rules: FillOrBustRules, seats: Lineup) -> Solution | None:
    """Only the strategy card: the solver's figures leave out the deck and the endgame, so they are not a run's."""
    largest = max(largest_combination(rules), *(card.bonus for card in rules.deck))
    if largest // turn_unit(rules) > _MOST_QUICK_UNITS:
        return None
    try:
        best_points_for(rules, 0, _MOST_QUICK_STATES)
        return Solution([], [], [], card=printed_card(rules))
    except InputError:
        return None


def _odds(rules: FillOrBustRules, seats: Lineup, standings: Sequence[Standing]) -> list[float]:
    """Seat 1's chance at the start of a game, and after each turn."""
    best = best_win_for(_two_player_problem(rules))
    known, unit = best.values, best.positions.unit
    first, second = (score // unit for score in rules.by_seat(rules.head_start))
    chances = [float(known.at_the_start[first, second])]
    layer = OPEN
    for turn, (scores, winners) in enumerate(standings[1:]):
        seat = turn % 2
        own, rival = scores[seat] // unit, scores[1 - seat] // unit
        chance = 1.0 if winners else chance_after_turn(known, layer, own, rival)  # a card can win whatever the scores
        chances.append(1 - chance if seat else chance)
        layer = next_layer(known.rules, layer, own)
    return chances


SOLVER = Solver(
    objectives={"points": POINTS, "win": WIN},
    solve=_solve,
    quick=_quick,
    odds=_odds,
    odds_assume="Chances assume best play by both from that point on, independent draws, and no cut-off.",
    metrics=(
        Metric(
            "fairest_head_start",
            "fairest head start",
            "points",
            "The head start that brings the win rates closest to even, with the other seat's left as it is. "
            "Seat 1's is given only if it is the one to change.",
            per_seat=True,
        ),
        Metric("fairest_win_rate", "win rate with that head start", SHARE, "Win rates with it.", per_seat=True),
    ),
)
