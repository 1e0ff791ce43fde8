"""The little English that a computed sentence needs."""

import re
from collections.abc import Iterable

from ...measure.wording import NUMBERS, capital

_LONGEST_NAME = 48


def spelt(number: int) -> str:
    """A number in words, if it is small."""
    return NUMBERS[number] if 0 <= number < len(NUMBERS) else f"{number:,}"


def filled(template: str, value: str) -> str:
    """A template with the value in the place of {}, and each "(s)" settled by it."""
    before, _, after = template.partition("{}")
    is_one = value.rpartition(" ")[2] in ("1", "one")
    return before + value + after.replace("(s)", "" if is_one else "s")


def spaced(name: str) -> str:
    """A name from code or from the designer, short enough for a sentence."""
    words = " ".join(re.sub(r"(?<=[^\W_])_+(?=[^\W_])", " ", name).split())
    return words if len(words) <= _LONGEST_NAME else f"{words[: _LONGEST_NAME - 12]}…{words[-11:]}"


def quoted(name: str) -> str:
    """A name in quotation marks."""
    return f"“{spaced(name)}”"


def the(noun: str) -> str:
    """A noun with its article, if it takes one."""
    return noun if noun.startswith(("whether ", "the ")) else f"the {noun}"


def doing(subject: str, verb: str) -> str:
    """As in "4 DD gives" and "8 cards give"."""
    head = re.split(r" (?:of|for|in|at|to|after|on|between|until) (?!\d[\d,]* \w)", re.sub("“.*?”", "it", subject))[0]
    is_plural = " and " in head or (not head.startswith(("a ", "an ")) and head.endswith(("s", " dice")))
    return f"{subject} {verb}{'' if is_plural else 's'}"


def sentence(clause: str) -> str:
    """A clause with a capital letter and a full stop."""
    return f"{capital(clause)}."


def sentences(clauses: Iterable[str]) -> list[str]:
    """A sentence for each clause that is not empty."""
    return [sentence(clause) for clause in clauses if clause]


def leading(phrase: str) -> str:
    """A phrase as the opening of a clause: "for four players, ". It is empty if the phrase is."""
    return phrase and f"{phrase.strip()}, "
