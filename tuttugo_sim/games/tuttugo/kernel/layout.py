"""The kernel's setup: tables that are worked out from the rules and the policies before play."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ....engine.kernel.decisions import OwnPolicies, chances_of_mistakes, own_policies
from ....engine.kernel.seats import NOBODY
from ....jit.compiling import Array
from ....jit.steps import small_table
from ....plugins.policy import Lineup
from ..policies import AT_RANDOM, FIRST_FREE, Tactics, tabulated
from ..rules import TuttugoRules


class Setup(NamedTuple):
    """What the steps read as `game.setup`."""

    total_dd: int
    highest_ante: int
    faces_up_to: Any  # by face: how many sides of the die show it or an earlier one
    following: Any  # who comes next round the table: see `_following`
    picks: Array  # by seat: its tactics, packed
    picks_at_random: bool  # whether any seat's tactics do
    mistakes: Array | None
    own: OwnPolicies | None


def make_setup(rules: TuttugoRules, seats: Lineup, given: Sequence[Tactics | None]) -> Setup:
    """The setup for these seats. A designer's policy that is simple enough is turned into tactics too."""
    by_seat = [tactics or tabulated(seats[seat], rules, seat + 1) for seat, tactics in enumerate(given)]
    return Setup(
        total_dd=rules.total_dd,
        highest_ante=rules.highest_ante,
        faces_up_to=np.cumsum(rules.die.faces),
        following=_following(rules.players),
        picks=small_table([_packed(tactics or FIRST_FREE) for tactics in by_seat]),
        picks_at_random=any(tactics and AT_RANDOM in tactics for tactics in by_seat),
        mistakes=chances_of_mistakes(seats),
        own=own_policies(seats, by_seat, "pick"),
    )


def _packed(tactics: Tactics) -> int:
    """Tactics as one number, with two bits for each set of free chips."""
    return sum(colour << 2 * free for free, colour in enumerate(tactics))


@cache
def _following(players: int) -> Array:
    """For each set of seats, starting seat and direction: the first three members met, as an `InTurn`."""
    members, start, backwards = np.indices((1 << players, 16, 2))
    direction = 1 - 2 * backwards
    met = np.zeros_like(members)
    in_turn = np.full_like(members, NOBODY * 0x111)  # three times NOBODY
    for distance in range(1, players + 1):
        seat = (start + distance * direction) % players
        is_next = ((members >> seat) & 1) * (met < 3)
        in_turn += (is_next * (seat - NOBODY)) << 4 * met
        met += is_next
    table: Array = in_turn.astype(np.int16).ravel()
    return table
