"""What the kernel needs beside the keys, worked out from the rules and the policies."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ....engine.kernel import OwnPolicies, own_policies
from ....engine.mistakes import chances_of_mistakes
from ....jit.compiling import Array
from ....jit.steps import reciprocal, small_table
from ....plugins.policy import Policy
from ..cards import piles_in
from ..chart import Chart
from ..metrics import band_width, ticks_of
from ..rules import FillOrBustRules
from ..scoring import FIRST_TOSS, MOST_KEEPS, WAYS, faces_in_tosses, scoring
from ..tactics import NEVER, Tactics
from ..view import DECISIONS
from .card_rows import card_rows
from .solved_moves import SolvedMoves, solved_moves


class Setup(NamedTuple):
    cards: Array
    deck: Any  # by pile: the cards in it and in all before it
    pile_of: Any  # by kind of card, or -1
    has_straights: bool
    tosses: Array  # by dice: the number of the first << 16 | how many there are
    keep_all: Any  # by toss
    class_of: Any  # likewise
    offers: Any  # likewise, each an Offer
    faces_in: Any  # likewise
    keeps: Any  # by class * MOST_KEEPS + choice
    stop_at: Array  # by seat * 8 + dice left
    daring: Array  # by seat
    dares: bool
    solved: SolvedMoves | None  # None compiles the looking up out
    mistakes: Array | None
    own: OwnPolicies | None
    most_points: int  # with fewer, no toss and reward can overflow a lane
    band: int
    per_band: int
    ticks: Any


def most_points(rules: FillOrBustRules) -> int:
    """A lane then has room for a score, the reward and what is stolen, and for twice that sum."""
    largest_keep = int(scoring(rules.chart).keeps.max()) >> 3
    return min(2**29 // (card.multiplier + 1) - largest_keep - card.bonus for card in rules.deck)


@lru_cache(maxsize=32)
def _offers(chart: Chart) -> Array:
    tosses = scoring(chart)
    by_class = [number * MOST_KEEPS + len(each.keeps) for number, each in enumerate(tosses.classes)]
    offers: Array = np.array(by_class, np.uint16)[tosses.class_of]
    return offers


def lay_out(rules: FillOrBustRules, seats: Sequence[Policy], given: Sequence[Tactics | None]) -> Setup:
    tactics, tosses, cards = [each or Tactics() for each in given], scoring(rules.chart), rules.card_table
    deck, piles = rules.deck, piles_in(cards)
    return Setup(
        card_rows(cards),
        np.cumsum([card.count for card in deck]),
        np.array([piles.index(kind) if card.count else -1 for kind, card in enumerate(cards)]),
        any(card.task == "straight" for card in deck),
        small_table([first << 16 | ways for first, ways in zip(FIRST_TOSS, WAYS, strict=True)]),
        tosses.keep_all,
        tosses.class_of,
        _offers(rules.chart),
        faces_in_tosses(),
        tosses.keeps,
        small_table([limit for each in tactics for limit in (*each.stop_at, NEVER)]),
        small_table([each.daring for each in tactics]),
        any(each.daring for each in tactics),
        solved_moves(rules, tactics),
        chances_of_mistakes(seats),
        own_policies(seats, given, *DECISIONS),
        most_points(rules),
        band_width(rules),
        reciprocal(band_width(rules)),
        np.array(ticks_of(rules)[1]),
    )
