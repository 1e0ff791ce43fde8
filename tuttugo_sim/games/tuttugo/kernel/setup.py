"""The kernel's setup: how each seat picks."""

from collections.abc import Sequence
from typing import NamedTuple

from ....base.arrays import Array
from ....engine.kernel.decisions import OwnPolicies, chances_of_mistakes, own_policies
from ....jit.steps import small_table
from ....plugins.policy import Lineup
from ..policies import AT_RANDOM, FIRST_FREE, Tactics, tactics_of
from ..rules import TuttugoRules
from ..view import CHIP


class Setup(NamedTuple):
    """What the steps read as `game.setup`."""

    picks: Array  # by seat: its tactics, packed
    picks_at_random: bool  # whether any seat's tactics do
    mistakes: Array | None
    own: OwnPolicies | None


def make_setup(rules: TuttugoRules, seats: Lineup, given: Sequence[Tactics | None]) -> Setup:
    """The setup for these seats. A designer's policy that is simple enough is turned into tactics too."""
    by_seat = [tactics_of(policy, rules, seat) for seat, policy in enumerate(seats, 1)]
    asked = {seat: policy for seat, policy in enumerate(seats) if not by_seat[seat]}
    return Setup(
        picks=small_table([_packed(tactics or FIRST_FREE) for tactics in by_seat]),
        picks_at_random=any(tactics and AT_RANDOM in tactics for tactics in by_seat),
        mistakes=chances_of_mistakes(seats),
        own=own_policies(asked, [CHIP]),
    )


def _packed(tactics: Tactics) -> int:
    """Tactics as one number, with two bits for each set of free chips."""
    return sum(colour << 2 * free for free, colour in enumerate(tactics))
