"""The scoring chart: what some dice are worth together."""

from collections.abc import Callable
from functools import cache, lru_cache
from itertools import combinations
from typing import NamedTuple

from ....base.rules import Entries
from .patterns import MOST_DICE, Dice, matches

_NO_SPLIT = -(10**12)  # no lines can make up for it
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
        return _lines_of(self)

    def values(self, dice: int = MOST_DICE) -> list[int]:
        """The points of each combination that can come up when up to so many dice are tossed."""
        values = [line.points for line in self.lines if len(line.pattern) <= dice]
        if self.no_score_toss and dice >= self.dice:
            values.append(self.no_score_toss)
        return values


@cache
def parts_of(dice: Dice) -> dict[Dice, Dice]:
    """Each way to take some of the dice, with those that it leaves."""
    parts: list[Dice] = []
    for size in range(len(dice) + 1):
        parts += combinations(dice, size)
    # In this order, each part stands as far from the start as the rest of the dice do from the end.
    return dict(zip(parts[1:], reversed(parts[:-1]), strict=True))


@lru_cache(maxsize=8)
def best_splits(chart: Chart) -> Callable[[Dice], int]:
    """A function for the points of the best split of some dice into the chart's lines: negative if there is none."""
    rising = sorted(chart.lines, key=lambda line: line.points)  # so that the best line for some dice is the last
    line_points = {dice: line.points for line in rising for dice in matches(line.pattern)}

    @cache
    def best_split(dice: Dice) -> int:
        if not dice:
            return 0
        totals = [line_points[part] + best_split(left) for part, left in parts_of(dice).items() if part in line_points]
        return max(totals, default=_NO_SPLIT)

    return best_split


@lru_cache(maxsize=16)
def _lines_of(chart: Chart) -> list[Line]:
    lines = [Line(key, pattern, getattr(chart, key)) for key, pattern in _PATTERNS.items()]
    for face, triple in zip("123456", chart.triples, strict=True):
        lines.append(Line("triples", face * 3, triple))
        for dice, multiple in enumerate(chart.triple_multiples, 4):
            lines.append(Line("triple_multiples", face * dice, triple * multiple))
    for pattern, points in chart.combinations:
        lines.append(Line(f"combinations.{pattern}", pattern, points))
    return [line for line in lines if line.points]
