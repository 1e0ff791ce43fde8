"""Names as people type them: any letter case, with spaces, hyphens or underscores."""

import difflib
import re
from collections.abc import Iterable

from .errors import InputError, shown


def plain(name: str) -> str:
    return re.sub(r"[\s_\-‐‑–]+", "", name).casefold()


def find(typed: object, names: Iterable[str]) -> str | None:
    names = list(names)
    if typed in names:
        return str(typed)
    return next((name for name in names if plain(name) == plain(str(typed))), None)


def suggestion(typed: object, names: Iterable[str]) -> str:
    """'Did you mean ...?' when a name is close, and the list of names."""
    by_plain = {plain(name): name for name in names}
    close = difflib.get_close_matches(plain(str(typed))[:80], by_plain, n=1)
    hint = f"Did you mean '{by_plain[close[0]]}'? " if close else ""
    return f"{hint}Allowed: {', '.join(by_plain.values()) or 'none'}."


def choose(typed: object, names: Iterable[str], what: str, key: str = "") -> str:
    """The one of `names` that the user meant."""
    names = list(names)
    if (name := find(typed, names)) is None:
        raise InputError(f"unknown {what} {shown(typed)}. {suggestion(typed, names)}", key or str(typed))
    return name
