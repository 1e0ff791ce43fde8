"""What the kernel needs beside the keys, worked out from the rules and the policies."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ....engine.kernel import OwnPolicies, own_policies
from ....jit.compiling import Array
from ....jit.steps import reciprocal, small_table
from ....plugins.policy import Policy
from ..metrics import band_width, ticks_of
from ..rules import FillOrBustRules
from ..scoring import FIRST_TOSS, WAYS, scoring
from ..tactics import NEVER, Tactics
from ..view import DECISIONS
from .card_rows import card_rows
from .solved_moves import SolvedMoves, solved_moves


class Setup(NamedTuple):
    cards: Array
    deck: Any  # by kind: the cards of that kind and all before it
    tosses: Array  # by dice: the number of the first << 16 | how many there are
    keep_all: Any  # by toss
    class_of: Any  # likewise
    keeps: Any  # by class * MOST_KEEPS + choice
    stop_at: Array  # by seat * 8 + dice left
    daring: Array  # by seat
    dares: bool
    solved: SolvedMoves | None  # None compiles the looking up out
    own: OwnPolicies | None
    most_points: int  # with fewer, no toss and reward can overflow a lane
    band: int
    per_band: int
    ticks: Any


def lay_out(rules: FillOrBustRules, seats: Sequence[Policy], given: Sequence[Tactics | None]) -> Setup:
    tactics, tosses, cards = [each or Tactics() for each in given], scoring(rules.chart), rules.card_table
    return Setup(
        card_rows(cards),
        np.cumsum([card.count for card in cards]),
        small_table([first << 16 | ways for first, ways in zip(FIRST_TOSS, WAYS, strict=True)]),
        tosses.keep_all,
        tosses.class_of,
        tosses.keeps,
        small_table([limit for each in tactics for limit in (*each.stop_at, NEVER)]),
        small_table([each.daring for each in tactics]),
        any(each.daring for each in tactics),
        solved_moves(rules, tactics),
        own_policies(seats, given, *DECISIONS),
        2**29 // max(card.multiplier for card in cards),
        band_width(rules),
        reciprocal(band_width(rules)),
        np.array(ticks_of(rules)[1]),
    )
