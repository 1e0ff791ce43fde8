"""Patterns of dice. A digit is that face, and a letter is any face that nothing else in the pattern stands for."""

import itertools
import re
from collections import Counter
from functools import cache

from ....base import names
from ....base.errors import InputError
from ....base.kinds import Whole
from ....base.rules import Family, Key

Dice = tuple[int, ...]  # faces. Those of a combination or a keep are in rising order

MOST_DICE = 6
POINTS = Whole(0, 1_000_000)
_HOW = "A pattern has 1 to 6 dice, each a digit from 1 to 6 or a letter for any other face, as in 12345 or aaabb."
# Names of combinations, which would otherwise be read as a letter for each die.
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
    pattern = "".join(sorted(filter(str.isdigit, dice)))
    letters = Counter(filter(str.isalpha, dice))
    for letter, (_, count) in zip("abcde", letters.most_common(), strict=False):
        pattern += letter * count
    return pattern


@cache
def matches(pattern: str) -> frozenset[Dice]:
    """All the dice that fit a pattern."""
    letters = sorted(set(filter(str.isalpha, pattern)))
    free_faces = [face for face in "123456" if face not in pattern]
    found = set()
    for faces in itertools.permutations(free_faces, len(letters)):
        face_of = dict(zip(letters, faces, strict=True))
        found.add(tuple(sorted(int(face_of.get(die, die)) for die in pattern)))
    return frozenset(found)


class Combinations(Family):
    """The kind of the key `combinations`."""

    example = "12345 = 500"
    noun = "combination, such as 12345 or aabb"
    first_value = 500
    _KEY = Key(POINTS, "points for dice of this pattern: a digit is that face, and a letter any other face")
    allowed = "a table of patterns and their points, as in combinations.12345 = 500"

    def entry(self, spelling: str) -> tuple[str, Key]:
        return proper_pattern(spelling), self._KEY

    def described(self) -> dict[str, tuple[Key, str]]:
        return {"PATTERN": (self._KEY, "0")}
