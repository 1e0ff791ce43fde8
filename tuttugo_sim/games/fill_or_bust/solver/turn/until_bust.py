"""What a card adds if it leaves no choice: the player keeps all and tosses until the BUST."""

import numpy as np

from .....jit.compiling import Array
from ...cards import Card
from ...scoring.chart import Chart
from .tosses import Style, bust_chances, offers_of


def _ways_on(chart: Chart, unit: int, card: Card) -> list[tuple[int, int, int, float]]:
    """Dice tossed, dice to toss next, units gained and chance."""
    offers = (each for each in offers_of(chart, unit, Style.of(card)) if each.dice <= card.dice)
    return [(each.dice, each.keeps[0] & 7 or card.dice, each.keeps[0] >> 3, each.chance) for each in offers]


def mean_gain(chart: Chart, card: Card, dice_left: int = 0) -> float:
    """In points, from fresh dice unless some are left."""
    going_on, gained = np.zeros((7, 7)), np.zeros(7)
    for dice, following, points, chance in _ways_on(chart, 1, card):
        going_on[dice, following] += chance
        gained[dice] += chance * points
    return float(np.linalg.solve(np.eye(7) - going_on, gained)[dice_left or card.dice])


def gain_chances(chart: Chart, unit: int, card: Card, size: int, dice_left: int = 0) -> Array:
    """The chance of adding each number of units below `size`."""
    if not (card.has_tosses and card.dice_score):
        return np.eye(1, size).ravel()
    reaching, ways = np.zeros((size + 1, 7)), np.array(_ways_on(chart, unit, card)).reshape(-1, 4).T
    (dice, following, gained), chances = ways[:3].astype(int), ways[3]
    reaching[0, dice_left or card.dice] = 1
    for units in range(size):
        np.add.at(reaching, (np.minimum(units + gained, size), following), reaching[units, dice] * chances)
    gains: Array = reaching[:size] @ bust_chances(chart, Style.of(card))
    return gains
