"""What dice are worth, worked out once per chart for every possible toss."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from ....jit.compiling import Array
from .chart import Chart, parts_of, splits_of
from .patterns import Dice

# Tosses are numbered from 0, those of one die first. The digits in base 6 are the faces.
WAYS = (0, *(6**dice for dice in range(1, 7)))
FIRST_TOSS = tuple(sum(WAYS[:dice]) for dice in range(7))
MOST_KEEPS = 64  # six dice have 63 subsets, and a 0 ends the list


class Keep(NamedTuple):
    dice: int  # how many are set aside
    points: int


class TossClass(NamedTuple):
    """Tosses of equally many dice that offer the same keeps. The first keep is keeping all."""

    dice: int
    keeps: tuple[Keep, ...]


class Scoring(NamedTuple):
    """A packed keep is points * 8 + dice left. A BUST is 0."""

    classes: list[TossClass]
    chances: Array  # by class, among tosses of its number of dice
    class_of: Array  # by toss
    keep_all: Array  # by toss, packed
    keeps: Array  # by class * MOST_KEEPS + choice, packed


def faces_of(toss: int, dice: int) -> Dice:
    return tuple((toss - FIRST_TOSS[dice]) // 6**place % 6 + 1 for place in range(dice))


def _with_combo_five(chart: Chart, dice: Dice) -> Iterator[int]:
    for pair in ((2, 3), (1, 4)) if chart.combo_five and chart.single_five else ():
        if pair in parts_of(dice) and (points := splits_of(chart)[parts_of(dice)[pair]]) is not None:
            yield chart.single_five + points


def keeps_of(chart: Chart, faces: Dice) -> dict[Keep, Dice]:
    """Every keep of a toss with the dice that make it, the one with most dice and then most points first."""
    toss, splits = tuple(sorted(faces)), splits_of(chart)
    worth = {part: points for part in parts_of(toss) if (points := splits[part])}
    for points in _with_combo_five(chart, toss):
        worth[toss] = max(points, worth.get(toss, 0))
    if chart.no_score_toss and not worth and len(toss) == chart.dice:
        worth[toss] = chart.no_score_toss
    return dict(sorted(((Keep(len(part), points), part) for part, points in worth.items()), reverse=True))


@cache
def sorted_tosses() -> tuple[list[Dice], Array]:
    """The tosses that differ once order is ignored, and which of them each toss is."""
    codes = [(7 ** (np.arange(WAYS[dice])[:, None] // 6 ** np.arange(dice) % 6)).sum(axis=1) for dice in range(1, 7)]
    distinct, which = np.unique(np.concatenate(codes), return_inverse=True)
    return [
        tuple(face + 1 for face in range(6) for _ in range(code // 7**face % 7)) for code in distinct.tolist()
    ], which


@cache
def faces_in_tosses() -> Array:
    """By toss: a bit for each face that it shows."""
    tosses, which = sorted_tosses()
    return np.array([sum(1 << face - 1 for face in set(toss)) for toss in tosses], np.uint8)[which]


@lru_cache(maxsize=32)
def scoring(chart: Chart) -> Scoring:
    tosses, which = sorted_tosses()
    of_toss = [TossClass(len(toss), tuple(keeps_of(chart, toss))) for toss in tosses]
    numbers = {each: number for number, each in enumerate(sorted(set(of_toss)))}
    class_of = np.array([numbers[each] for each in of_toss], np.int16)[which]
    keeps = np.zeros((len(numbers), MOST_KEEPS), np.int32)
    for each, number in numbers.items():
        keeps[number, : len(each.keeps)] = [keep.points << 3 | each.dice - keep.dice for keep in each.keeps]
    chances = np.bincount(class_of) / np.array([WAYS[each.dice] for each in numbers])
    return Scoring(list(numbers), chances, class_of, keeps[class_of, 0], keeps.ravel())
