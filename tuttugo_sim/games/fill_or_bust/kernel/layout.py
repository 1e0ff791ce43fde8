"""The kernel's setup: tables that are worked out from the rules and the policies before play."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ....engine.kernel.decisions import OwnPolicies, chances_of_mistakes, own_policies
from ....jit.compiling import Array
from ....jit.steps import reciprocal, small_table
from ....plugins.policy import Lineup
from ..metrics import band_width, ticks_of
from ..rules import FillOrBustRules
from ..scoring import FIRST_TOSS, WAYS, faces_in_tosses, scoring
from ..tactics import NEVER, Tactics
from ..view import DECISIONS
from .card_rows import card_rows
from .solved_moves import SolvedMoves, solved_moves


class Setup(NamedTuple):
    """What the steps read as `game.setup`."""

    # The cards.
    cards: Array  # see `card_rows.py`
    deck: Any  # by pile: the cards in it and in all before it
    pile_of: Any  # by kind of card: its pile, or -1 if the deck has none
    has_straights: bool

    # The dice.
    tosses: Array  # by number of dice: a `Tosses`
    keep_all: Any  # by toss: the `Keep` of all that scores
    offers: Any  # by toss: an `Offer`
    faces_in: Any  # by toss: its `Faces`
    keeps: Any  # by class * MOST_KEEPS + choice: a `Keep`

    # The seats.
    stop_at: Array  # by seat * 8 + dice left: the turn points at which it banks
    daring: Array  # by seat: how fast those rise as it falls behind
    dares: bool  # whether any seat's do
    solved: SolvedMoves | None  # None compiles the look-ups out
    mistakes: Array | None
    own: OwnPolicies | None

    most_points: int  # with fewer, no toss and reward can overflow a lane

    # For the recorder.
    band: int  # the width of a band of banked points
    per_band: int  # its reciprocal
    ticks: Any  # the time of a turn, a card and a toss


def most_points(rules: FillOrBustRules) -> int:
    """The most points that are safe in a lane. It has room for a score, the reward and what is stolen, twice over."""
    largest_keep = int(scoring(rules.chart).keeps.max()) >> 3  # a `Keep`'s points
    return min(2**29 // (card.multiplier + 1) - largest_keep - card.bonus for card in rules.deck)


def make_setup(rules: FillOrBustRules, seats: Lineup, given: Sequence[Tactics | None]) -> Setup:
    """The setup for these seats. One with a designer's policy gets plain tactics, for what that does not decide."""
    by_seat = [tactics or Tactics() for tactics in given]
    scored = scoring(rules.chart)
    return Setup(
        cards=card_rows(rules),
        deck=np.cumsum([card.count for card in rules.deck]),
        pile_of=np.array([rules.piles.index(kind) if card.count else -1 for kind, card in enumerate(rules.card_table)]),
        has_straights=any(card.task == "straight" for card in rules.deck),
        tosses=small_table([(first << 16) | ways for first, ways in zip(FIRST_TOSS, WAYS, strict=True)]),
        keep_all=scored.keep_all,
        offers=scored.offers,
        faces_in=faces_in_tosses(),
        keeps=scored.keeps,
        stop_at=small_table([points for tactics in by_seat for points in (*tactics.stop_at, NEVER)]),
        daring=small_table([tactics.daring for tactics in by_seat]),
        dares=any(tactics.daring for tactics in by_seat),
        solved=solved_moves(rules, by_seat),
        mistakes=chances_of_mistakes(seats),
        own=own_policies(seats, given, *DECISIONS),
        most_points=most_points(rules),
        band=band_width(rules),
        per_band=reciprocal(band_width(rules)),
        ticks=np.array(ticks_of(rules)[1]),
    )
