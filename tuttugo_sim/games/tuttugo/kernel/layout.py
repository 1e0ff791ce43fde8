"""What the kernel needs beside the keys, worked out from the rules and the policies."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ....engine.kernel import OwnPolicies, own_policies
from ....engine.mistakes import chances_of_mistakes
from ....engine.seats import NOBODY
from ....jit.compiling import Array
from ....jit.steps import small_table
from ....plugins.policy import Policy
from ..policies import AT_RANDOM, FIRST_FREE, Tactics, tabulated
from ..rules import TuttugoRules


class Setup(NamedTuple):
    total_dd: int
    highest_ante: int
    faces_up_to: Any  # by face: how many sides of the die show it or an earlier one
    following: Any
    picks: Array  # by seat: two bits for each set of free chips
    picks_at_random: bool
    mistakes: Array | None
    own: OwnPolicies | None


def lay_out(rules: TuttugoRules, seats: Sequence[Policy], given: Sequence[Tactics | None]) -> Setup:
    known = [tactics or tabulated(seats[seat], rules, seat + 1) for seat, tactics in enumerate(given)]
    return Setup(
        rules.total_dd,
        rules.highest_ante,
        np.cumsum(rules.die.faces),
        _following(rules.players),
        small_table([sum(colour << 2 * free for free, colour in enumerate(each or FIRST_FREE)) for each in known]),
        any(tactics and AT_RANDOM in tactics for tactics in known),
        chances_of_mistakes(seats),
        own_policies(seats, known, "pick"),
    )


@cache
def _following(players: int) -> Array:
    """For each set of seats, starting seat and direction: the first three members met, in four bits each."""
    members, start, backwards = np.indices((1 << players, 16, 2))
    met, seats = np.zeros_like(members), np.full_like(members, NOBODY * 0x111)
    for distance in range(1, players + 1):
        seat = (start + distance * (1 - 2 * backwards)) % players
        counts = (members >> seat & 1) * (met < 3)
        seats ^= counts * (seat ^ NOBODY) << 4 * met
        met += counts
    table: Array = seats.astype(np.int16).ravel()
    return table
