"""What a toss can offer under a card, and the chances that follow from that alone."""

from dataclasses import dataclass
from functools import lru_cache
from math import comb
from typing import NamedTuple

import numpy as np

from .....base.arrays import Array
from ...cards import Card
from ...scoring import scoring
from ...scoring.chart import Chart
from ...tactics import STRAIGHT_COLUMNS, straight_column


class Offer(NamedTuple):
    """Tosses of equally many dice that offer the same keeps."""

    dice: int
    chance: float
    column: int  # in a row of keeps, as `Moves` has them
    keeps: list[tuple[int, int]]  # the points of each, and the dice that it leaves. The first is keeping all


@dataclass(frozen=True, eq=False)
class Tosses:
    """Every toss of 1 to 6 dice under a card."""

    offers: list[Offer]  # all but the BUSTs, with the fewest dice first
    bust_chances: list[float]  # by dice tossed
    fill_chances: list[float]  # by dice left: the best chance of setting them all aside


def tosses_under(chart: Chart, card: Card) -> Tosses:
    """The tosses under a card. Cards whose tosses are alike share one object."""
    straight_dice = card.dice if card.task == "straight" else 0
    return _tosses(chart, straight_dice, card.dice_score, card.keep_all)


@lru_cache(maxsize=64)
def _tosses(chart: Chart, straight_dice: int, dice_score: bool, keep_all: bool) -> Tosses:
    tosses = Tosses([], [0.0] * 7, [1.0] + [0.0] * 6)
    offers = _straight_offers(straight_dice) if straight_dice else _chart_offers(chart, dice_score)
    for offer in offers:
        if not offer.keeps:
            tosses.bust_chances[offer.dice] += offer.chance
            continue
        keeps = offer.keeps[:1] if keep_all else offer.keeps
        tosses.offers.append(offer._replace(keeps=keeps))
        tosses.fill_chances[offer.dice] += offer.chance * max(tosses.fill_chances[left] for _, left in keeps)
    return tosses


def _chart_offers(chart: Chart, dice_score: bool) -> list[Offer]:
    table = scoring(chart)
    offers = []
    for number, (dice, keeps) in enumerate(table.classes):
        results = [(keep.points * dice_score, dice - keep.dice) for keep in keeps]
        offers.append(Offer(dice, float(table.chances[number]), STRAIGHT_COLUMNS + number, results))
    return offers


def _straight_offers(length: int) -> list[Offer]:
    offers = []
    for dice in range(1, length + 1):
        held = length - dice
        for new in range(dice + 1):
            # The tosses that show each of so many new faces and no other, by inclusion and exclusion.
            ways = sum((-1) ** unseen * comb(new, unseen) * (held + new - unseen) ** dice for unseen in range(new + 1))
            keeps = [(0, left) for left in range(dice - new, dice)]
            offers.append(Offer(dice, comb(6 - held, new) * ways / 6**dice, straight_column(dice, new), keeps))
    return offers


def success_chance(chart: Chart, card: Card) -> float:
    """The chance that a card succeeds, for a player who cares for nothing else."""
    if card.has_tosses and card.can_succeed:
        return tosses_under(chart, card).fill_chances[card.dice] ** card.fills
    return float(card.can_succeed)


def fewest_points(chart: Chart, card: Card) -> dict[int, int]:
    """The least that keeps from fresh dice add, for each number of dice that they can leave. 0 dice is a FILL."""
    fewest = {card.dice: 0}
    for offer in reversed(tosses_under(chart, card).offers):
        if offer.dice in fewest:
            for points, left in offer.keeps:
                total = fewest[offer.dice] + points
                fewest[left] = min(fewest.get(left, total), total)
    del fewest[card.dice]
    return fewest


def _keeping_all(chart: Chart, card: Card) -> list[tuple[int, int, int, float]]:
    """For each toss that scores: the dice tossed, the dice to toss next, the points gained and the chance."""
    found = []
    for dice, chance, _, keeps in tosses_under(chart, card).offers:
        points, left = keeps[0]
        if dice <= card.dice:
            found.append((dice, left or card.dice, points, chance))
    return found


def mean_gain(chart: Chart, card: Card, dice: int) -> float:
    """The mean points from tossing so many dice under a card that runs to its BUST."""
    going_on = np.zeros((7, 7))
    gained = np.zeros(7)
    for tossed, next_dice, points, chance in _keeping_all(chart, card):
        going_on[tossed, next_dice] += chance
        gained[tossed] += chance * points
    return float(np.linalg.solve(np.eye(7) - going_on, gained)[dice])


@lru_cache(maxsize=8)
def gain_chances(chart: Chart, card: Card, dice: int, unit: int, size: int) -> Array:
    """Likewise, the chance of adding each number of units below `size`."""
    columns = np.reshape(_keeping_all(chart, card), (-1, 4)).T
    tossed, next_dice, points = columns[:3].astype(int)
    reached = np.zeros((size + 1, 7))  # [units so far, dice to toss]: the chance of getting there
    reached[0, dice] = 1
    for units in range(size):
        np.add.at(reached, (np.minimum(units + points // unit, size), next_dice), reached[units, tossed] * columns[3])
    return reached[:size] @ tosses_under(chart, card).bust_chances
