"""The tables that are worked out from the rules before play."""

from typing import Any, NamedTuple, Self

import numpy as np

from ....base.arrays import Array
from ....jit.steps import small_table
from ..card_names import NO_NAMES, name_codes, sort_of
from ..cards import OWN
from ..metrics import band_width, ticks_of
from ..rules import FillOrBustRules
from ..scoring import FIRST_TOSS, WAYS, faces_by_toss, faces_in_tosses, scoring
from .card_rows import card_rows

TOSSES = small_table([(first << 16) | ways for first, ways in zip(FIRST_TOSS, WAYS, strict=True)])


class Tables(NamedTuple):
    """What the steps read as `game.tables`."""

    # The cards.
    cards: Array  # see `card_rows.py`
    deck: Any  # a full one, as `deck.py` has it
    cards_in_deck: int
    count_bits: int  # the size of a field there
    ones: int  # a number with 1 in each field
    pile_of: Any  # by kind of card: its pile, or -1 if the deck has none
    has_straights: bool

    # The dice.
    tosses: Array  # by number of dice: a `Tosses`
    keep_all: Any  # by toss: the `Keep` of all that scores
    offers: Any  # by toss: an `Offer`
    faces_in: Any  # by toss: its `Faces`
    keeps: Any  # by class * MOST_KEEPS + choice: a `Keep`
    most_in_a_lane: int  # with fewer points, no toss and reward can overflow a lane

    # For a designer's code.
    faces: Any  # by toss
    names: Any  # the codes of the names of no card, and then of each pile's
    sorts: Any  # by pile: what a view calls its sort of card
    first_piles: Any  # by sort of card, and then the number of piles

    # For the recorder.
    band: int  # the width of a band of banked points
    ticks: Any  # the time of a turn, a card and a toss

    @classmethod
    def of(cls, rules: FillOrBustRules) -> Self:
        """The tables for these rules."""
        scored = scoring(rules.chart)
        piles = [rules.piles.index(kind) if card.count else -1 for kind, card in enumerate(rules.card_table)]
        sorts = np.array([sort_of(rules, kind) for kind in rules.piles])
        counts = np.cumsum([card.count for card in rules.deck])
        count_bits = 8 if counts[-1] < 2**7 else 16
        return cls(
            cards=card_rows(rules),
            deck=packed_counts(counts, count_bits),
            cards_in_deck=int(counts[-1]),
            count_bits=count_bits,
            ones=sum(1 << bit for bit in range(0, 32, count_bits)),
            pile_of=np.array(piles),
            has_straights=any(card.task == "straight" for card in rules.deck),
            tosses=TOSSES,
            keep_all=scored.keep_all,
            offers=scored.offers,
            faces_in=faces_in_tosses(),
            keeps=scored.keeps,
            most_in_a_lane=_most_points(rules),
            faces=faces_by_toss(),
            names=np.array([NO_NAMES, *name_codes(rules)]),
            sorts=sorts,
            first_piles=np.searchsorted(sorts, range(OWN + 2)),
            band=band_width(rules),
            ticks=np.array(ticks_of(rules)[1]),
        )


def packed_counts(counts: Any, bits: int) -> Array:
    """The counts in numbers of 32 bits, each in a field of so many."""
    packed = np.zeros((len(counts) * bits + 31) // 32, np.int32)
    for place, count in enumerate(counts):
        packed[place * bits // 32] |= int(count) << place * bits % 32
    return packed


def _most_points(rules: FillOrBustRules) -> int:
    """A lane must have room for a score, the reward and what is stolen, twice over."""
    largest_keep = int(scoring(rules.chart).keeps.max()) >> 3  # a `Keep`'s points
    return min(2**29 // (card.multiplier + 1) - largest_keep - card.bonus for card in rules.deck)
