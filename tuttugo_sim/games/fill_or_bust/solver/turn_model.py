"""A turn as the solvers see it: cards drawn independently, and points counted in whole units."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from ....jit.compiling import Array, Record, inlined, layout, record
from ..cards import Card, first_phases
from ..chart import Chart
from ..rules import FillOrBustRules
from ..scoring import scoring

BUST_SIGNS = {"lose": 0, "bank": 1, "subtract": -1}
_CARD = layout(
    "kind first_phase last_phase bonus multiplier leader_loses barred optional may_stop keep_all until_bust banks "
    "bust_sign",
    chance=(float,),
)


class TurnModel(NamedTuple):
    first_class: Array  # by dice: the toss classes of n dice run from [n] to [n + 1], and the first is the BUST
    class_chances: Array
    first_keep: Array  # by class, likewise
    keeps: Array  # units * 8 + dice left
    # A class offers all that its inner class does, and some extra keeps. That halves the search for the best.
    inner_class: Array
    first_extra: Array
    extra_keeps: Array
    ring: int  # rows of values that a phase keeps: a power of two above any keep
    kinds: int  # of card, whether they are solved or not
    phases: int  # likewise
    cards: Array  # those to solve


@inlined
def phases_of(card: Record) -> range:
    """The last comes first, since the others lead to it."""
    return range(card.last_phase, card.first_phase - 1, -1)


def in_deck(rules: FillOrBustRules) -> list[Card]:
    return [card for card in rules.card_table if card.count]


def turn_unit(rules: FillOrBustRules) -> int:
    return math.gcd(*rules.chart.values, *(card.bonus for card in in_deck(rules))) or 1


def _as_record(cards: Sequence[Card], kind: int, unit: int) -> Record:
    card, firsts = cards[kind], first_phases(cards)
    row = record(_CARD, **{name: getattr(card, name) for name in ("multiplier", "optional", "may_stop", "keep_all")})
    row.kind, row.first_phase, row.last_phase = kind, firsts[kind], firsts[kind + 1] - 1
    row.chance, row.barred = card.count / sum(each.count for each in cards), card.barred_to_leader
    row.bonus, row.leader_loses, row.bust_sign = card.bonus // unit, card.leader_loses // unit, BUST_SIGNS[card.on_bust]
    row.until_bust, row.banks = card.task == "until_bust", card.task == "fill" and card.then == "bank"
    return row


@lru_cache(maxsize=8)
def _tosses(chart: Chart, unit: int) -> tuple[Array, Array, Array, Array, Array, Array, Array, int]:
    """The first fields of a TurnModel."""
    classes = scoring(chart).classes
    first_class = np.searchsorted([each.dice for each in classes], np.arange(8))
    keeps = [[keep.points // unit << 3 | each.dice - keep.dice for keep in each.keeps] for each in classes]
    inner, extra = [], []
    for kind, (each, offered) in enumerate(zip(classes, map(set, keeps), strict=True)):
        within = [other for other in range(first_class[each.dice], kind) if offered.issuperset(keeps[other])]
        inner.append(max(within, key=lambda other: len(keeps[other]), default=kind))
        extra.append(sorted(offered.difference(keeps[inner[-1]])))
    ring = 1 << (max(chain(*keeps), default=0) >> 3).bit_length()
    return first_class, scoring(chart).chances, *_end_to_end(keeps), np.array(inner), *_end_to_end(extra), ring


def _end_to_end(lists: list[list[int]]) -> tuple[Array, Array]:
    return np.cumsum([0, *map(len, lists)]), np.fromiter(chain(*lists), np.int64)


def turn_model(rules: FillOrBustRules, unit: int, every_card: bool) -> TurnModel:
    """Without `every_card`, those that the deck lacks are left unsolved."""
    cards = rules.card_table
    # The order decides only the rounding, and through it the ties between moves in seeded games.
    order = sorted(range(len(cards)), key=lambda kind: (cards[kind].phases > 0, -kind))
    solved = np.array([_as_record(cards, kind, unit) for kind in order if every_card or cards[kind].count], _CARD)
    return TurnModel(*_tosses(rules.chart, unit), len(cards), first_phases(cards)[-1], solved)


def _keeping_all(rules: FillOrBustRules) -> list[tuple[int, int, int, float]]:
    """Each way that a toss can score for a player who keeps all: dice tossed, dice to toss next, points and chance."""
    tosses = scoring(rules.chart)
    return [
        (each.dice, each.dice - each.keeps[0].dice or 6, each.keeps[0].points, chance)
        for each, chance in zip(tosses.classes, tosses.chances, strict=True)
        if each.keeps
    ]


def bust_chances(rules: FillOrBustRules) -> Array:
    """By dice tossed."""
    tosses = scoring(rules.chart)
    return np.array([0, *tosses.chances[[not each.keeps for each in tosses.classes]]])


def mean_gain_until_bust(rules: FillOrBustRules) -> float:
    going_on, gained = np.zeros((7, 7)), np.zeros(7)
    for dice, following, points, chance in _keeping_all(rules):
        going_on[dice, following] += chance
        gained[dice] += chance * points
    return float(np.linalg.solve(np.eye(7) - going_on, gained)[6])


def gains_until_bust(rules: FillOrBustRules, unit: int, size: int) -> Array:
    """The chance that tossing until a BUST adds each number of units below `size`."""
    reaching, ways = np.zeros((size + 1, 7)), _keeping_all(rules)
    reaching[0, 6] = 1
    for units in range(size):
        for dice, following, points, chance in ways:
            reaching[min(units + points // unit, size), following] += reaching[units, dice] * chance
    gains: Array = reaching[:size] @ bust_chances(rules)
    return gains
