"""Cards by name, for a designer's code. Compiled code compares numbers that stand for the names."""

from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

from ...base import names
from ...plugins.window.named import letter_at
from .cards import BONUS, OWN
from .rules import FillOrBustRules

if TYPE_CHECKING:
    from ...plugins.capture.snapshot import Snapshot

NO_NAMES = [-1] * 3  # no name has this code
_PRIME = 2**31 - 1  # so that a code fits in a lane
_SPACERS = tuple(map(ord, " _-"))


def code_in_play(name: str) -> int:
    """`name_code` for compiled code, which can make only English letters small."""
    code = 0
    for place in range(len(name)):
        number = letter_at(name, place)
        if number not in _SPACERS:
            code = (code * 1_114_117 + number + 32 * (65 <= number <= 90)) % _PRIME  # as if in lower case
    return code


def name_code(name: str) -> int:
    """The number that stands for a name, however that is spelt."""
    return _remembered_code(name.lower())


_remembered_code = lru_cache(code_in_play)


def sort_of(rules: FillOrBustRules, kind: int) -> int:
    """What a view calls a row of the card table: NO_DICE to BONUS, or OWN."""
    return OWN if rules.card_table[kind].is_own else min(kind, BONUS)


def names_of(rules: FillOrBustRules, kind: int) -> tuple[str, str, str]:
    """A Bonus card is "bonus", "bonus_2" as in the outcomes, and "bonus_400"."""
    card = rules.card_table[kind]
    return ("bonus", card.name, f"bonus_{card.bonus}") if sort_of(rules, kind) == BONUS else (card.name,) * 3


def name_codes(rules: FillOrBustRules) -> list[list[int]]:
    """The codes of each pile's names."""
    return [list(map(name_code, names_of(rules, kind))) for kind in rules.piles]


def unknown_names(rules: FillOrBustRules, subject: str, snapshots: Iterable["Snapshot"]) -> list[str]:
    """Warnings for the cards that a designer's code asks about and the rules lack."""
    known = [name for kind in range(len(rules.card_table)) for name in names_of(rules, kind)]
    asked = sorted({text for each in snapshots for text in each.texts_given_to(("card_is", "undrawn_of"))})
    return [
        f"{subject} asks about the card '{name}', which these rules lack. {names.suggestion(name, known)}"
        for name in asked
        if name_code(name) not in map(name_code, known)
    ]
