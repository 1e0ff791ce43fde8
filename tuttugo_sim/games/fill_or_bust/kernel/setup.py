"""The kernel's setup: how each seat plays."""

from collections.abc import Sequence
from typing import NamedTuple

from ....base.arrays import Array
from ....engine.kernel.decisions import OwnPolicies, chances_of_mistakes, own_policies
from ....jit.steps import small_table
from ....plugins.policy import Lineup
from ..rules import FillOrBustRules
from ..tactics import NEVER, Tactics
from ..view import DECISIONS
from .solved_moves import SolvedMoves, solved_moves


class Setup(NamedTuple):
    """What the steps read as `game.setup`."""

    stop_at: Array  # by seat * 8 + dice left: the turn points at which it banks
    daring: Array  # by seat: how fast those rise as it falls behind
    dares: bool  # whether any seat's do
    solved: SolvedMoves | None  # None compiles the look-ups out
    mistakes: Array | None
    own: OwnPolicies | None


def make_setup(rules: FillOrBustRules, seats: Lineup, given: Sequence[Tactics | None]) -> Setup:
    """The setup for these seats. One whose functions make every decision needs no tactics."""
    by_seat = [tactics or Tactics() for tactics in given]
    return Setup(
        stop_at=small_table([points for tactics in by_seat for points in (*tactics.stop_at, NEVER)]),
        daring=small_table([tactics.daring for tactics in by_seat]),
        dares=any(tactics.daring for tactics in by_seat),
        solved=solved_moves(rules, by_seat),
        mistakes=chances_of_mistakes(seats),
        own=own_policies(dict(enumerate(seats)), DECISIONS),
    )
