"""The reports' words, which are in `templates/words.toml`."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

TEMPLATES = Path(__file__).with_name("templates")


@cache
def words(path: str = "") -> Any:
    """What that file has at a dotted path, or else all of it."""
    if not path:
        return tomllib.loads((TEMPLATES / "words.toml").read_text("utf-8"))
    table, _, key = path.rpartition(".")
    return words(table)[key]


def say(path: str, /, **values: object) -> str:
    """The text at that path, filled in."""
    text: str = words(path).format(**values)
    return text
