"""Finds the plugins of one sort in a designer's file."""

from pathlib import Path

from ..base.errors import PolicyError
from .plugin import P
from .running import run_file


def plugins_in(path: Path, sort: type[P]) -> dict[str, P]:
    """By the names that the file gives them."""
    found = {name: value for name, value in run_file(path).items() if isinstance(value, sort)}
    if not found:
        naming = sort.naming
        raise PolicyError(f"{path} has no {naming.noun}. Decorate a function with the game's {naming.decorator}.")
    return {name: each.from_file(name, path.as_posix()) for name, each in found.items() if not each.is_part(name)}
