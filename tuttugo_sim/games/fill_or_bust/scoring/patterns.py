"""Patterns of dice. A digit is that face, and a letter is any face that nothing else in the pattern stands for."""

import itertools
import re
from collections import Counter
from functools import cache

from ....base import names
from ....base.errors import InputError
from ....base.kinds import Whole
from ....base.rules import Family, Key

Dice = tuple[int, ...]  # faces, in rising order

MOST_DICE = 6
POINTS = Whole(0, 1_000_000)
_HOW = "A pattern has 1 to 6 dice, each a digit from 1 to 6 or a letter for any other face, as in 12345 or aaabb."
# Each would pass for so many different faces.
_WORDS = "pair pairs run runs set flush house full small large short long low high triple trips quad quads kind"
_WORDS += " one ones two twos three threes four fours five fives six sixes single double yatzy kniffel"


def proper_pattern(typed: str) -> str:
    """The one spelling of all that mean the same: digits rising, and then letters from the commonest."""
    dice = names.plain(typed).replace(",", "")
    if dice in _WORDS.split():
        raise InputError(f"that is a word, not a pattern. {_HOW}")
    if not re.fullmatch(f"[1-6a-z]{{1,{MOST_DICE}}}", dice):
        raise InputError(f"no toss can show that pattern. {_HOW}")
    if len(set(dice)) == 6:
        return "123456"
    sizes = sorted(Counter(filter(str.isalpha, dice)).values(), reverse=True)
    return "".join([*sorted(filter(str.isdigit, dice)), *(a * size for a, size in zip("abcde", sizes, strict=False))])


@cache
def matches(pattern: str) -> frozenset[Dice]:
    letters = sorted(set(filter(str.isalpha, pattern)))
    free = [face for face in "123456" if face not in pattern]
    choices = (dict(zip(letters, faces, strict=True)) for faces in itertools.permutations(free, len(letters)))
    return frozenset(tuple(sorted(int(chosen.get(die, die)) for die in pattern)) for chosen in choices)


class Combinations(Family):
    example = "12345 = 500"
    _KEY = Key(POINTS, "points for dice of this pattern: a digit is that face, and a letter any other face")

    @property
    def allowed(self) -> str:
        return "a table of patterns and their points, as in combinations.12345 = 500"

    def entry(self, spelling: str) -> tuple[str, Key]:
        return proper_pattern(spelling), self._KEY

    def described(self) -> dict[str, tuple[Key, str]]:
        return {"PATTERN": (self._KEY, "0")}
