"""What a toss can offer under each style of card, with points counted in whole units."""

from collections import defaultdict
from functools import lru_cache
from itertools import chain
from math import comb
from typing import NamedTuple

import numpy as np

from .....jit.compiling import Array
from ...cards import Card
from ...scoring import scoring
from ...scoring.chart import Chart
from ...tactics import STRAIGHT_COLUMNS, straight_column


class Style(NamedTuple):
    """All that a card changes about a toss."""

    straight: int = 0  # of so many dice
    scores: bool = True
    keep_all: bool = False

    @classmethod
    def of(cls, card: Card) -> "Style":
        return cls(card.dice if card.task == "straight" else 0, card.dice_score, card.keep_all)


class Offer(NamedTuple):
    dice: int
    chance: float
    column: int  # in a row of keeps
    keeps: tuple[int, ...]  # units * 8 + dice left. The first is keeping all


class Offers(NamedTuple):
    """Every toss but the BUSTs, as a table of moves tells them apart."""

    first: Array  # those of n dice run from [style * 8 + n] to the next
    chances: Array
    columns: Array
    first_keep: Array  # by offer, likewise
    keeps: Array


class Classes(NamedTuple):
    """The same in the form that is fastest to search. Tosses with equal keeps are one class."""

    first: Array  # as for offers. The first class of any dice is the BUST, even if it cannot happen
    chances: Array
    # A class offers all that its inner class does, and some extra keeps. That halves the search for the best.
    inner: Array
    first_extra: Array
    extra_keeps: Array


def _new_faces(held: int, dice: int, new: int) -> float:
    """The chance that a toss shows just so many faces that are not held."""
    ways = sum((-1) ** unseen * comb(new, unseen) * (held + new - unseen) ** dice for unseen in range(new + 1))
    return float(comb(6 - held, new) * ways / 6**dice)


def _every_toss(chart: Chart, unit: int, style: Style) -> list[Offer]:
    if style.straight:
        counts = ((dice, new) for dice in range(1, style.straight + 1) for new in range(dice + 1))
        return [
            Offer(
                dice,
                _new_faces(style.straight - dice, dice, new),
                straight_column(dice, new),
                tuple(range(dice - new, dice)),
            )
            for dice, new in counts
        ]
    tosses = scoring(chart)
    return [
        Offer(
            each.dice,
            float(chance),
            column,
            tuple(keep.points // unit * style.scores << 3 | each.dice - keep.dice for keep in each.keeps),
        )
        for column, (each, chance) in enumerate(zip(tosses.classes, tosses.chances, strict=True), STRAIGHT_COLUMNS)
    ]


@lru_cache(maxsize=64)
def offers_of(chart: Chart, unit: int, style: Style) -> list[Offer]:
    """Those of fewest dice first."""
    offers = (each for each in _every_toss(chart, unit, style) if each.keeps)
    return [each._replace(keeps=each.keeps[:1]) if style.keep_all else each for each in offers]


@lru_cache(maxsize=64)
def bust_chances(chart: Chart, style: Style) -> Array:
    """By dice tossed."""
    busts = [each for each in _every_toss(chart, 1, style) if not each.keeps]
    return np.bincount([0, *(each.dice for each in busts)], [0, *(each.chance for each in busts)], 7)


@lru_cache(maxsize=64)
def fill_chances(chart: Chart, style: Style) -> tuple[float, ...]:
    """By dice left: the best chance of setting them all aside."""
    chances = [1.0] + [0.0] * 6
    for each in offers_of(chart, 1, style):
        chances[each.dice] += each.chance * max(chances[keep & 7] for keep in each.keeps)
    return tuple(chances)


def _end_to_end(lists: list[list[int]]) -> tuple[Array, Array]:
    return np.cumsum([0, *map(len, lists)]), np.fromiter(chain(*lists), np.int64)


def _by_dice(chart: Chart, unit: int, styles: tuple[Style, ...]) -> list[list[Offer]]:
    """By style * 8 + dice."""
    return [[each for each in offers_of(chart, unit, s) if each.dice == dice] for s in styles for dice in range(8)]


@lru_cache(maxsize=8)
def offer_table(chart: Chart, unit: int, styles: tuple[Style, ...]) -> Offers:
    groups = _by_dice(chart, unit, styles)
    offers = list(chain(*groups))
    first, columns = _end_to_end([[each.column for each in group] for group in groups])
    chances = np.array([each.chance for each in offers], float)
    return Offers(first, chances, columns, *_end_to_end([list(each.keeps) for each in offers]))


@lru_cache(maxsize=8)
def class_table(chart: Chart, unit: int, styles: tuple[Style, ...]) -> Classes:
    first, chances, inner, extra = [0], list[float](), list[int](), list[list[int]]()
    for place, offers in enumerate(_by_dice(chart, unit, styles)):
        merged = defaultdict(float, {frozenset[int](): bust_chances(chart, styles[place >> 3])[min(place & 7, 6)]})
        for each in offers:
            merged[frozenset(each.keeps)] += each.chance
        classes = list(merged)
        for number, keeps in enumerate(classes):
            within = max((other for other in classes[:number] if other <= keeps), key=len, default=keeps)
            inner.append(first[-1] + classes.index(within))
            extra.append(sorted(keeps - within))
        chances += merged.values()
        first.append(len(chances))
    return Classes(np.array(first), np.array(chances, float), np.array(inner, np.int64), *_end_to_end(extra))
