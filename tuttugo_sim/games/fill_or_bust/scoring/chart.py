"""The scoring chart: what some dice are worth together."""

import itertools
from functools import cache, lru_cache
from typing import NamedTuple

from ....base.rules import Entries
from .patterns import MOST_DICE, Dice, matches

_PATTERNS = {
    "single_one": "1",
    "single_five": "5",
    "straight": "123456",
    "three_pairs": "aabbcc",
    "two_triples": "aaabbb",
    "four_and_pair": "aaaabb",
    "four_of_a_kind": "aaaa",
    "five_of_a_kind": "aaaaa",
    "six_of_a_kind": "aaaaaa",
}


class Line(NamedTuple):
    """One combination on the chart."""

    key: str  # of the rules
    pattern: str
    points: int


class Chart(NamedTuple):
    """All that decides what dice are worth."""

    single_one: int
    single_five: int
    triples: tuple[int, ...]
    straight: int
    three_pairs: int
    two_triples: int
    four_and_pair: int
    four_of_a_kind: int
    five_of_a_kind: int
    six_of_a_kind: int
    triple_multiples: tuple[int, ...]
    combinations: Entries
    no_score_toss: int
    dice: int
    combo_five: bool

    @property
    def lines(self) -> list[Line]:
        """The combinations that score."""
        lines = [Line(key, pattern, getattr(self, key)) for key, pattern in _PATTERNS.items()]
        for face, triple in zip("123456", self.triples, strict=True):
            lines.append(Line("triples", face * 3, triple))
            for dice, multiple in enumerate(self.triple_multiples, 4):
                lines.append(Line("triple_multiples", face * dice, triple * multiple))
        for pattern, points in self.combinations:
            lines.append(Line(f"combinations.{pattern}", pattern, points))
        return [line for line in lines if line.points]

    def values(self, dice: int = MOST_DICE) -> list[int]:
        """The points of each combination that can come up when up to so many dice are tossed."""
        values = [line.points for line in self.lines if len(line.pattern) <= dice]
        if self.no_score_toss and dice >= self.dice:
            values.append(self.no_score_toss)
        return values


@cache
def parts_of(dice: Dice) -> dict[Dice, Dice]:
    """Each way to take some of the dice, with those that it leaves."""
    places = range(len(dice))
    parts = {}
    for size in range(1, len(dice) + 1):
        for taken in itertools.combinations(places, size):
            part = tuple(dice[place] for place in taken)
            parts[part] = tuple(dice[place] for place in places if place not in taken)
    return dict(sorted(parts.items()))


class BestSplits(dict[Dice, int | None]):
    """The points of the best split of some dice into a chart's lines, or None if they do not split wholly."""

    def __init__(self, lines: list[Line]) -> None:
        super().__init__({(): 0})
        rising = sorted(lines, key=lambda line: line.points)  # so that the best line for some dice is the last
        self._line_points = {dice: line.points for line in rising for dice in matches(line.pattern)}

    def __missing__(self, dice: Dice) -> int | None:
        totals = []
        for part, left in parts_of(dice).items():
            if part in self._line_points:
                rest = self[left]
                if rest is not None:
                    totals.append(self._line_points[part] + rest)
        self[dice] = max(totals, default=None)
        return self[dice]


@lru_cache(maxsize=8)
def best_splits(chart: Chart) -> BestSplits:
    """A chart's splits, which are worked out as they are asked for."""
    return BestSplits(chart.lines)
