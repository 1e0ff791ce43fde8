"""The ways in which a designer names an own game."""

import os
import re

from ..plugins.plugin import IN_PYTHON
from .game import Game

IN_A_FILE = re.compile(r"(?P<file>.+\.py)(?:\s*:\s*(?P<name>[^/\\:]*))?", re.IGNORECASE | re.DOTALL)
PLACEHOLDER = re.compile(rf"{IN_PYTHON}:(?P<name>\w+)")  # how a stored experiment names a class that has no file


def names_own_game(given: object) -> bool:
    """Whether this is a way to name an own game, or an attempt at one."""
    if isinstance(given, str | os.PathLike):
        text = os.fsdecode(given).strip()
        return bool(IN_A_FILE.fullmatch(text) or PLACEHOLDER.fullmatch(text))
    return isinstance(given, type | Game)
