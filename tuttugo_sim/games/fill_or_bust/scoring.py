"""What dice are worth, worked out once per chart for every possible toss."""

import itertools
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from ...jit.compiling import Array
from .rules import Chart

Dice = tuple[int, ...]  # faces, in rising order

# Tosses are numbered from 0, those of one die first. The digits in base 6 are the faces.
WAYS = (0, *(6**dice for dice in range(1, 7)))
FIRST_TOSS = tuple(sum(WAYS[:dice]) for dice in range(7))
MOST_KEEPS = 16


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


def _combinations(chart: Chart, dice: Dice) -> Iterator[tuple[int, Dice]]:
    """Each combination that uses the lowest die, with its points and the dice left over."""
    face, alike = dice[0], dice.count(dice[0])
    single = {1: chart.single_one, 5: chart.single_five}.get(face, 0)
    of_a_kind = (single, 0, chart.triples[face - 1], chart.four_of_a_kind, chart.five_of_a_kind, chart.six_of_a_kind)
    for size in range(1, alike + 1):
        yield of_a_kind[size - 1], dice[size:]
    shape = tuple(sorted(dice.count(each) for each in set(dice)))
    of_six = {(1,) * 6: chart.straight, (2, 2, 2): chart.three_pairs, (3, 3): chart.two_triples}
    yield (of_six | {(2, 4): chart.four_and_pair}).get(shape, 0), ()


@lru_cache(maxsize=4096)
def _best_split(chart: Chart, dice: Dice) -> int | None:
    """None if the dice do not split wholly into combinations."""
    if not dice:
        return 0
    splits = ((points, _best_split(chart, rest)) for points, rest in _combinations(chart, dice) if points)
    return max((points + rest for points, rest in splits if rest is not None), default=None)


def _with_combo_five(chart: Chart, dice: Dice) -> Iterator[int]:
    for pair in ((2, 3), (1, 4)):
        if chart.combo_five and chart.single_five and set(pair) <= set(dice):
            rest = list(dice)
            rest.remove(pair[0])
            rest.remove(pair[1])
            if (points := _best_split(chart, tuple(rest))) is not None:
                yield chart.single_five + points


@cache
def _parts(dice: Dice) -> list[Dice]:
    return sorted({part for size in range(1, len(dice) + 1) for part in itertools.combinations(dice, size)})


def keeps_of(chart: Chart, faces: Dice) -> dict[Keep, Dice]:
    """Every keep of a toss with the dice that make it, the one with most dice and then most points first."""
    toss = tuple(sorted(faces))
    worth = {part: points for part in _parts(toss) if (points := _best_split(chart, part))}
    for points in _with_combo_five(chart, toss):
        worth[toss] = max(points, worth.get(toss, 0))
    return dict(sorted(((Keep(len(part), points), part) for part, points in worth.items()), reverse=True))


@cache
def sorted_tosses() -> tuple[list[Dice], Array]:
    """The tosses that differ once order is ignored, and which of them each toss is."""
    codes = [(7 ** (np.arange(WAYS[dice])[:, None] // 6 ** np.arange(dice) % 6)).sum(axis=1) for dice in range(1, 7)]
    distinct, which = np.unique(np.concatenate(codes), return_inverse=True)
    return [
        tuple(face + 1 for face in range(6) for _ in range(code // 7**face % 7)) for code in distinct.tolist()
    ], which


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
