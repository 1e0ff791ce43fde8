"""The tables that are worked out from the rules before play."""

from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np

from ....base.arrays import Array
from ....engine.kernel.seats import NOBODY
from ....jit.steps import small_table
from ..rules import TuttugoRules


class Tables(NamedTuple):
    """What the steps read as `game.tables`."""

    total_dd: int
    highest_ante: int
    most_in_a_lane: int  # with more DD than this, raising the ante could overflow 32 bits
    faces: Any  # by face: how many sides of the die show it
    faces_up_to: Any  # and how many show it or an earlier one
    following: Any  # who comes next round the table: see `_following`

    @classmethod
    def of(cls, rules: TuttugoRules) -> Self:
        """The tables for these rules."""
        return cls(
            total_dd=rules.total_dd,
            highest_ante=rules.highest_ante,
            most_in_a_lane=2**30 // rules.ante_factor,
            faces=small_table(rules.die.faces),
            faces_up_to=np.cumsum(rules.die.faces),
            following=_following(rules.players),
        )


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
