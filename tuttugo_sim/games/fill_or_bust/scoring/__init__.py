"""What dice are worth. This module lists the keeps of every possible toss, once for each chart.

`chart.py` has the chart, and `patterns.py` the notation for its combinations.
"""

from functools import cache, lru_cache
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from ....base.arrays import Array
from ....jit.cache import code_digest, load, save
from .chart import Chart, best_splits, parts_of
from .patterns import Dice

# Tosses are numbered from 0, those of one die first. The digits in base 6 are the faces.
WAYS = (0, *(6**dice for dice in range(1, 7)))  # by dice tossed
FIRST_TOSS = tuple(sum(WAYS[:dice]) for dice in range(7))  # likewise
MOST_KEEPS = 64  # six dice have 63 subsets, and a 0 ends the list


class Keep(NamedTuple):
    """Dice that can be set aside together."""

    dice: int  # how many
    points: int


class TossClass(NamedTuple):
    """Tosses of equally many dice that offer the same keeps. The first keep is keeping all."""

    dice: int
    keeps: tuple[Keep, ...]


class Scoring(NamedTuple):
    """The keeps of every toss. A packed keep is points * 8 + dice left, and a BUST is 0."""

    classes: list[TossClass]
    chances: Array  # by class, among tosses of its number of dice
    class_of: Array  # by toss
    offers: Array  # by toss: its class * MOST_KEEPS + how many keeps it has
    keep_all: Array  # by toss, packed
    keeps: Array  # by class * MOST_KEEPS + choice, packed


def dice_text(dice: int) -> str:
    """So many dice, in words."""
    return "1 die" if dice == 1 else f"{dice} dice"


def faces_of(toss: int, dice: int) -> Dice:
    """The faces that the toss of this number shows."""
    digits = toss - FIRST_TOSS[dice]
    return tuple(digits // 6**place % 6 + 1 for place in range(dice))


def keeps_of(chart: Chart, faces: Dice) -> dict[Keep, Dice]:
    """Every keep of a toss with the dice that make it, the one with most dice and then most points first."""
    toss = tuple(sorted(faces))
    parts = parts_of(toss)
    best_split = best_splits(chart)
    points_of = {part: best_split(part) for part in parts}
    if chart.combo_five and chart.single_five:
        for pair in parts.keys() & {(2, 3), (1, 4)}:
            points_of[toss] = max(points_of[toss], chart.single_five + best_split(parts[pair]))
    if len(toss) == chart.dice and max(points_of.values()) < 0:
        points_of[toss] = chart.no_score_toss
    keeps = [(Keep(len(part), points), part) for part, points in points_of.items() if points > 0]
    return dict(sorted(keeps, reverse=True))


@cache
def faces_by_toss() -> Array:
    """By toss: its faces, and then a 0 for each die that it lacks."""
    faces = np.zeros((sum(WAYS), 6), np.int64)
    for dice in range(1, 7):
        faces[FIRST_TOSS[dice] :][: WAYS[dice], :dice] = np.indices([6] * dice).reshape(dice, -1)[::-1].T + 1
    return faces


@cache
def sorted_tosses() -> tuple[list[Dice], Array]:
    """The tosses that differ once order is ignored, and which of them each numbered toss is."""
    codes = [7 ** np.arange(6)]  # in base 7, with a digit for each face that counts the dice showing it
    for _ in range(5):
        codes.append(np.add.outer(codes[0], codes[-1]).ravel())
    tosses = [toss for dice in range(1, 7) for toss in combinations_with_replacement(range(1, 7), dice)]
    by_code = sorted((sum(7 ** (face - 1) for face in toss), toss) for toss in tosses)
    places = np.zeros(7**6, np.int64)
    places[[code for code, _ in by_code]] = range(len(by_code))
    return [toss for _, toss in by_code], places[np.concatenate(codes)]


@cache
def faces_in_tosses() -> Array:
    """By toss: a bit for each face that it shows."""
    tosses, which = sorted_tosses()
    bits = [sum(1 << (face - 1) for face in set(toss)) for toss in tosses]
    return np.array(bits, np.uint8)[which]


def _classes_of(chart: Chart) -> tuple[list[TossClass], list[int]]:
    """The classes, and the number of each sorted toss's. The last chart's are kept, for the next short command."""
    name = f"charts/last-{code_digest(__name__)}"
    last: dict[Chart, tuple[list[TossClass], list[int]]] = load(name) or {}
    if chart in last:
        return last[chart]
    class_by_toss = [TossClass(len(toss), tuple(keeps_of(chart, toss))) for toss in sorted_tosses()[0]]
    classes = sorted(set(class_by_toss))
    number_of = {toss_class: number for number, toss_class in enumerate(classes)}
    found = classes, [number_of[toss_class] for toss_class in class_by_toss]
    save(name, {chart: found})
    return found


@lru_cache(maxsize=32)
def scoring(chart: Chart) -> Scoring:
    """The keeps of every toss under a chart."""
    classes, numbers = _classes_of(chart)
    class_of = np.array(numbers, np.int16)[sorted_tosses()[1]]
    keeps = np.zeros((len(classes), MOST_KEEPS), np.int32)
    for number, (dice, offered) in enumerate(classes):
        keeps[number, : len(offered)] = [keep.points * 8 + dice - keep.dice for keep in offered]
    chances = np.bincount(class_of) / [WAYS[toss_class.dice] for toss_class in classes]
    offers = np.arange(len(classes)) * MOST_KEEPS + np.count_nonzero(keeps, axis=1)
    return Scoring(classes, chances, class_of, offers.astype(np.uint16)[class_of], keeps[class_of, 0], keeps.ravel())
