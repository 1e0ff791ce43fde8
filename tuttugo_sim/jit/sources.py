"""The package's own source code, whose hashes say whether something stored is still up to date."""

import ast
import hashlib
import importlib.util
import os
import sys
import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import NamedTuple

from ..base.errors import InputError

PACKAGE = __name__.partition(".")[0]
_ROOT = Path(__file__).parents[1]

# With a game's own folder, these hold all the code between an experiment's settings and its tallies.
_PLAYING_FOLDERS = ("base", "jit", "measure", "plugins", "engine", "own_games", "play")


class Source(NamedTuple):
    """The text of one module."""

    text: str
    digest: str
    package: str  # where its relative imports start from


# The modules of each folder as they were when it was first asked for, by its package's name and its path.
_first_read: dict[tuple[str, Path], dict[str, Source]] = {}
_parsing = threading.RLock()


def syntax_tree(text: str, file: str = "") -> ast.Module:
    """Some Python, parsed. Python 3.11 can raise SystemError if two threads do that at once."""
    with _parsing:
        return ast.parse(text, file)


def is_own_module(name: str) -> bool:
    """Whether a module is part of this package."""
    return name.startswith(f"{PACKAGE}.")


def is_own_function(function: object) -> bool:
    """Whether a function is this package's."""
    return isinstance(function, FunctionType) and is_own_module(function.__globals__.get("__name__", ""))


def sources_for(*modules: str) -> dict[str, Source]:
    """By name, the modules that games are played with, and all those of the games that `modules` belong to."""
    places = [(f"{PACKAGE}.{name}", _ROOT / name) for name in _PLAYING_FOLDERS]
    for module in modules:
        if module.startswith(f"{PACKAGE}.games."):
            game = ".".join(module.split(".")[:3])
            places.append((game, Path(sys.modules[game].__path__[0])))
    sources = {}
    for place in places:
        if place not in _first_read:
            _first_read[place] = _read_folder(*place)
        sources.update(_first_read[place])
    return sources


def _read_folder(package: str, folder: Path) -> dict[str, Source]:
    sources = {}
    for entry in os.scandir(folder):
        if entry.name.endswith(".py"):
            name = f"{package}.{entry.name.removesuffix('.py')}".removesuffix(".__init__")
            text = Path(entry).read_text("utf-8")
            sources[name] = Source(text, hashlib.sha256(text.encode()).hexdigest(), package)
        elif entry.is_dir() and entry.name != "__pycache__":
            sources |= _read_folder(f"{package}.{entry.name}", Path(entry))
    return sources


def refuse_changed_sources() -> None:
    """Raise if a file has changed since it was first read.

    Code that is read from now on would be mixed with the code in memory, and stored under the old hash.
    """
    for place, folder in list(_first_read.items()):
        if _read_folder(*place) != folder:
            raise InputError("tuttugo-sim has changed on disk since it was imported. Restart Python.")


def imported_code(modules: Sequence[str]) -> dict[str, str]:
    """By name, the code of `modules` and of all that they import, without comments, docstrings and layout."""
    sources = sources_for(*modules)
    code: dict[str, str] = {}
    waiting = list(modules)
    assert all(name in sources for name in filter(is_own_module, waiting)), "an edit there would go unnoticed"
    while waiting:
        name = waiting.pop()
        if name in code or name not in sources:
            continue
        code[name], imports = _code_of(sources[name])
        for node in imports:
            waiting += _imported_modules(node, sources[name].package, sources)
    return code


@cache
def _code_of(source: Source) -> tuple[str, list[ast.Import | ast.ImportFrom]]:
    """One module's, and its import statements."""
    tree = syntax_tree(source.text)
    imports = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            imports.append(node)
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node):
            del node.body[0]
    return ast.dump(tree), imports


def _imported_modules(node: ast.Import | ast.ImportFrom, package: str, sources: dict[str, Source]) -> list[str]:
    """The modules that an import statement reads from."""
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    origin = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
    members = [f"{origin}.{alias.name}" for alias in node.names]
    return [member if member in sources else origin for member in members]
