"""What a card adds if it leaves no choice: the player keeps all and tosses until the BUST."""

import numpy as np

from .....jit.compiling import Array
from ...cards import Card
from ...scoring.chart import Chart
from .tosses import tosses_under


def _transitions(chart: Chart, card: Card) -> list[tuple[int, int, int, float]]:
    """For each toss that scores: the dice tossed, the dice to toss next, the points gained and the chance."""
    found = []
    for offer in tosses_under(chart, card).offers:
        points, left = offer.keeps[0]
        if offer.dice <= card.dice:
            found.append((offer.dice, left or card.dice, points, offer.chance))
    return found


def mean_gain(chart: Chart, card: Card, dice_left: int = 0) -> float:
    """The mean points added, from fresh dice unless some are left."""
    going_on = np.zeros((7, 7))
    gained = np.zeros(7)
    for dice, next_dice, points, chance in _transitions(chart, card):
        going_on[dice, next_dice] += chance
        gained[dice] += chance * points
    return float(np.linalg.solve(np.eye(7) - going_on, gained)[dice_left or card.dice])


def gain_chances(chart: Chart, unit: int, card: Card, size: int, dice_left: int = 0) -> Array:
    """The chance of adding each number of units below `size`."""
    if not (card.scores):
        return np.eye(1, size).ravel()
    columns = np.array(_transitions(chart, card)).reshape(-1, 4).T
    dice, next_dice, points = columns[:3].astype(int)
    gains = points // unit
    reached = np.zeros((size + 1, 7))  # [units so far, dice to toss]: the chance of getting there
    reached[0, dice_left or card.dice] = 1
    for units in range(size):
        np.add.at(reached, (np.minimum(units + gains, size), next_dice), reached[units, dice] * columns[3])
    chances: Array = reached[:size] @ tosses_under(chart, card).bust_chances
    return chances
