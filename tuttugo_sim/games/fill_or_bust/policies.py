"""The built-in policies. All but `random` stop as soon as that wins, and go on while a rival is at the goal.

Only `best_win` knows that reaching the goal is no win yet if a rival has a turn to come.
"""

import numpy as np

from ...base.errors import InputError
from ...base.kinds import ListOf, Real, Whole
from ...plugins.policy import Policy
from .rules import FillOrBustRules
from .solver.frozen import fitted, layers_used, played_as
from .solver.points.best_play import best_points_for, points_problem
from .solver.strategy_card.strategy import strategy_for
from .solver.win.best_play import win_problem
from .solver.win.moves import winning_moves
from .tactics import DARING_SCALE, Tactics
from .view import INTERFACE, View

_POINTS = Whole(0, 1_000_000_000)
_SPITE = Real(0, 10)


@INTERFACE.built_in(bank_at=_POINTS, redraw_below=_POINTS)
def threshold(rules: FillOrBustRules, bank_at: int = 350, redraw_below: int = 1000) -> Tactics:
    """Keeps all. Banks at `bank_at` in mid-dice, and draws again after a FILL below `redraw_below`."""
    return Tactics((redraw_below, *[bank_at] * 6))


@INTERFACE.built_in(bank_at=ListOf(_POINTS, 5, 5), redraw_below=_POINTS)
def by_dice(
    rules: FillOrBustRules, bank_at: tuple[int, ...] = (300, 250, 400, 1000, 3000), redraw_below: int = 1200
) -> Tactics:
    """As threshold, but `bank_at` has a figure for each of 1 to 5 dice left."""
    return Tactics((redraw_below, *bank_at, bank_at[-1]))


@INTERFACE.built_in(bank_at=_POINTS, redraw_below=_POINTS, daring=Real(0, 1))
def catch_up(rules: FillOrBustRules, bank_at: int = 350, redraw_below: int = 1000, daring: float = 0.025) -> Tactics:
    """As threshold, but both figures rise by `daring` for every point that it is behind the leader."""
    return Tactics((redraw_below, *[bank_at] * 6), round(daring * DARING_SCALE))


@INTERFACE.built_in(points_problem, solved=True)
def strategy_card(rules: FillOrBustRules, solved_for: FillOrBustRules) -> Tactics:
    """Follows the strategy card that `solve` prints."""
    return Tactics(moves=fitted(strategy_for(solved_for).moves(), solved_for, rules))


@INTERFACE.built_in(points_problem, solved=True, spite=_SPITE)
def best_points(rules: FillOrBustRules, solved_for: FillOrBustRules, spite: float = 0) -> Tactics:
    """Banks most points per turn. It counts `spite` times what a card takes from the leader as points of its own."""
    return Tactics(moves=fitted(best_points_for(solved_for, spite).moves, solved_for, rules))


@INTERFACE.built_in(points_problem, solved=True, spite=_SPITE)
def card_counter(rules: FillOrBustRules, solved_for: FillOrBustRules, spite: float = 0) -> Tactics:
    """As best_points, but decides whether to draw again from the cards that are really left."""
    best = best_points_for(solved_for, spite)
    layers = layers_used(best.moves, rules)
    kinds = played_as(best.moves, solved_for, rules)
    card_worth = np.ascontiguousarray(best.card_worth[layers][..., kinds])
    return Tactics(moves=fitted(best.moves, solved_for, rules), card_worth=card_worth)


@INTERFACE.built_in(win_problem, solved=True)
def best_win(rules: FillOrBustRules, solved_for: FillOrBustRules) -> Tactics:
    """Wins most often with two players. With more, an approximation: it plays against the leading rival."""
    return Tactics(moves=fitted(winning_moves(win_problem(solved_for)), solved_for, rules))


@INTERFACE.policy
def random(view: View) -> bool:
    """Makes every choice at random."""
    return view.random() < 0.5


@random.keep
def _any_keep(view: View) -> int:
    return int(view.random() * len(view.keep_points))


random.decide("play_card", random.functions["stop"])

learned = INTERFACE.learned()
BUILT_IN = (threshold, by_dice, catch_up, card_counter, strategy_card, best_points, best_win, random, learned)


def can_play(policy: Policy, rules: FillOrBustRules) -> bool:
    """Whether a solved policy can be solved for these rules."""
    try:
        policy.check_for(rules)
    except InputError:
        return False
    return True


def ladder(rules: FillOrBustRules) -> list[str]:
    """The policies that can play these rules, from the weakest to the strongest."""
    steps = ["random", "threshold", "by_dice"]
    if can_play(best_points, rules):
        steps += ["strategy_card", "best_points(spite=1)"]
    if can_play(best_win, rules):
        steps.append("best_win")
    return steps
