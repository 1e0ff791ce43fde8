"""Names as people type them: any letter case, with spaces, hyphens or underscores."""

import difflib
import re
from collections.abc import Iterable

from .errors import InputError, shown

_NEARLY = 0.85  # two slips in a long name


def plain(name: str) -> str:
    return re.sub(r"[\s_\-‐‑–]+", "", name).casefold()


def find(typed: object, names: Iterable[str]) -> str | None:
    names = list(names)
    if isinstance(typed, str) and typed in names:
        return str(typed)
    return next((name for name in names if plain(name) == plain(str(typed))), None)


def _less_a_letter(name: str) -> set[str]:
    word = plain(name)
    return {word[:place] + word[place + 1 :] for place in range(len(word) + 1)}


def _is_slip(typed: str, name: str) -> bool:
    """One letter is added, dropped, changed or moved."""
    return len(typed) > 2 and not _less_a_letter(typed).isdisjoint(_less_a_letter(name))


def _is_cut_short(typed: str, name: str) -> bool:
    """As "bank" is for bank_at, "start_dd" for starting_dd, and "toss" for pace.toss."""
    starts, words = (re.findall(r"[^\W_]+", each.casefold()) for each in (typed, name))
    begins = 0 < len(starts) <= len(words) and all(map(str.startswith, words, starts))
    return len(typed) > 2 and (begins or plain(typed) == plain(name.rpartition(".")[2]))


def _likeness(typed: str, name: str) -> float:
    return difflib.SequenceMatcher(None, plain(typed), plain(name)).ratio()


def _near(typed: str, names: list[str]) -> list[str]:
    near = {name: _likeness(typed, name) for name in names}
    near = {name: likeness for name, likeness in near.items() if likeness >= _NEARLY or _is_slip(typed, name)}
    nearest = [name for name, likeness in near.items() if likeness == max(near.values())]
    return nearest or [name for name in names if _is_cut_short(typed, name)]


def meant(typed: object, names: Iterable[str]) -> str | None:
    """A guess only for a misspelling of one name, since another word may mean another thing."""
    close = _near(str(typed)[:80], list(dict.fromkeys(names)))
    return close[0] if len(close) == 1 else None


def suggestion(typed: object, names: Iterable[str], advice: str = "") -> str:
    guess = meant(typed, names := list(dict.fromkeys(names)))
    hint = f"Did you mean '{guess}'?" if guess else advice
    return f"{hint} Allowed: {', '.join(names) or 'none'}.".lstrip()


def choose(typed: object, names: Iterable[str], what: str, key: str = "", advice: str = "") -> str:
    """The one of `names` that the user meant."""
    names = list(names)
    if (name := find(typed, names)) is None:
        raise InputError(f"unknown {what} {shown(typed)}. {suggestion(typed, names, advice)}", key or str(typed))
    return name
