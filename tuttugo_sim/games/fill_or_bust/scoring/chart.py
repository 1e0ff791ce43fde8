"""The scoring chart: what some dice are worth together."""

import itertools
from functools import cache, lru_cache
from typing import NamedTuple

from ....base.rules import Entries
from .patterns import Dice, matches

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
        """Those that are on."""
        lines = [Line(key, pattern, getattr(self, key)) for key, pattern in _PATTERNS.items()]
        for face, triple in zip("123456", self.triples, strict=True):
            lines.append(Line("triples", face * 3, triple))
            lines += [Line("triple_multiples", face * n, triple * by) for n, by in enumerate(self.triple_multiples, 4)]
        lines += [Line(f"combinations.{pattern}", pattern, points) for pattern, points in self.combinations]
        return [line for line in lines if line.points]

    @property
    def values(self) -> list[int]:
        """Every keep is worth a sum of these. The last is 0 unless there is a no-score toss."""
        return [*(line.points for line in self.lines), self.no_score_toss]

    def can_score_with(self, dice: int) -> bool:
        return any(len(line.pattern) <= dice for line in self.lines) or (self.no_score_toss > 0 and dice >= self.dice)


@cache
def parts_of(dice: Dice) -> dict[Dice, Dice]:
    """Each way to take some of the dice, with those left."""
    places = range(len(dice))
    choices = (taken for size in places for taken in itertools.combinations(places, size + 1))
    split = {tuple(dice[n] for n in taken): tuple(dice[n] for n in places if n not in taken) for taken in choices}
    return dict(sorted(split.items()))


class Splits(dict[Dice, int | None]):
    """The points of the best split of some dice into a chart's lines. None if they do not split wholly."""

    def __init__(self, lines: list[Line]) -> None:
        super().__init__({(): 0})
        rising = sorted(lines, key=lambda line: line.points)
        self._whole = {dice: line.points for line in rising for dice in matches(line.pattern)}

    def __missing__(self, dice: Dice) -> int | None:
        ways = ((self._whole[part], self[left]) for part, left in parts_of(dice).items() if part in self._whole)
        self[dice] = max((points + rest for points, rest in ways if rest is not None), default=None)
        return self[dice]


@lru_cache(maxsize=8)
def splits_of(chart: Chart) -> Splits:
    return Splits(chart.lines)
