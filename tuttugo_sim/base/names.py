"""Names as people type them: any letter case, with spaces, hyphens or underscores."""

import difflib
import re
from collections.abc import Iterable
from functools import lru_cache

from .containers import distinct
from .errors import InputError, shown

_CLOSE_ENOUGH = 0.85  # as a likeness: two typos in a long name
_LONGEST_TYPED = 80
_WORD = re.compile(r"[^\W_]+")


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """A name without its letter case, spaces, hyphens and underscores."""
    return re.sub(r"[\s_\-‐‑–]+", "", name).casefold()


def find(typed: object, names: Iterable[str]) -> str | None:
    """The one of `names` that `typed` spells, if any. An exact match comes first."""
    names = list(names)
    text = str(typed)
    if text in names:
        return text
    wanted = plain(text)
    for name in names:
        if plain(name) == wanted:
            return name
    return None


def choose(typed: object, names: Iterable[str], what: str, key: str = "", advice: str = "") -> str:
    """The one of `names` that `typed` spells, or else an error about an unknown `what`."""
    names = list(names)
    name = find(typed, names)
    if name is None:
        raise InputError(f"unknown {what} {shown(typed)}. {suggestion(typed, names, advice)}", key or str(typed))
    return name


def suggestion(typed: object, names: Iterable[str], advice: str = "") -> str:
    """What to tell someone who typed an unknown name: a guess or else `advice`, and the names allowed."""
    names = distinct(names)
    guess = meant(typed, names)
    hint = f"Did you mean '{guess}'?" if guess else advice
    return f"{hint} Allowed: {', '.join(names) or 'none'}.".lstrip()


def meant(typed: object, names: Iterable[str]) -> str | None:
    """The name that `typed` misspells or abbreviates. None unless one name alone is that close."""
    text = str(typed)[:_LONGEST_TYPED]
    names = set(names)
    close = _misspelt(text, names) or [name for name in names if _is_abbreviation(text, name)]
    return close[0] if len(close) == 1 else None


def _misspelt(typed: str, names: Iterable[str]) -> list[str]:
    """The names that are most like `typed`, of those that are close enough."""
    close = {}
    for name in names:
        likeness = difflib.SequenceMatcher(None, plain(typed), plain(name)).ratio()
        if likeness >= _CLOSE_ENOUGH or _is_typo(typed, name):
            close[name] = likeness
    return [name for name in close if close[name] == max(close.values())]


def _is_typo(typed: str, name: str) -> bool:
    """Whether one letter is added, dropped, changed or moved."""
    return len(typed) > 2 and not _less_a_letter(typed).isdisjoint(_less_a_letter(name))


def _less_a_letter(name: str) -> set[str]:
    word = plain(name)
    return {word[:place] + word[place + 1 :] for place in range(len(word) + 1)}


def _is_abbreviation(typed: str, name: str) -> bool:
    """Whether it is as "bank" is for bank_at, "start_dd" for starting_dd, or "toss" for pace.toss."""
    if len(typed) <= 2:
        return False
    if plain(typed) == plain(name.rpartition(".")[2]):
        return True
    starts = _WORD.findall(typed.casefold())
    words = _WORD.findall(name.casefold())
    return 0 < len(starts) <= len(words) and all(map(str.startswith, words, starts))
