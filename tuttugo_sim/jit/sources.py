"""Hashes of the package's own source code, which say whether something stored is still up to date."""

import ast
import hashlib
import importlib.util
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..base.errors import InputError

PACKAGE = __name__.partition(".")[0]

# With a game's own folder, these hold all the code between an experiment's settings and its tallies.
_PLAYING_FOLDERS = ("base", "jit", "measure", "plugins", "engine", "play")


class Source(NamedTuple):
    """The text of one module."""

    text: str
    package: str  # where its relative imports start from


class Folder(NamedTuple):
    """The modules in and under one folder."""

    sources: dict[str, Source]  # by full name
    text_hash: str  # of every character. It is quick, and the same on every version of Python


# Each folder as it was when it was first asked for, by its package's name and its path.
_first_read: dict[tuple[str, Path], Folder] = {}


def is_own_module(name: str) -> bool:
    """Whether a module is part of this package."""
    return name.startswith(f"{PACKAGE}.")


def folders_for(module: str) -> list[Folder]:
    """The folders that games are played with, and that of the game which `module` belongs to."""
    places = [(f"{PACKAGE}.{name}", Path(__file__).parents[1] / name) for name in _PLAYING_FOLDERS]
    if module.startswith(f"{PACKAGE}.games."):
        game = ".".join(module.split(".")[:3])
        places.append((game, Path(sys.modules[game].__path__[0])))
    for place in places:
        if place not in _first_read:
            _first_read[place] = _read_folder(*place)
    return [_first_read[place] for place in places]


def _read_folder(package: str, folder: Path) -> Folder:
    sources = {}
    for path in folder.rglob("*.py"):
        parent = ".".join([package, *path.parts[len(folder.parts) : -1]])
        name = parent if path.stem == "__init__" else f"{parent}.{path.stem}"
        sources[name] = Source(path.read_text("utf-8"), parent)
    return Folder(sources, _hash({name: source.text for name, source in sources.items()}))


def refuse_changed_sources() -> None:
    """Raise if a file has changed since it was first read.

    Code that is read from now on would be mixed with the code in memory, and stored under the old hash.
    """
    for place, folder in list(_first_read.items()):
        if _read_folder(*place) != folder:
            raise InputError("tuttugo-sim has changed on disk since it was imported. Restart Python.")


def code_hash(modules: Sequence[str]) -> str:
    """A hash of the code of `modules` and of all that they import, without comments, docstrings and layout."""
    sources = {}
    for module in modules:
        for folder in folders_for(module):
            sources.update(folder.sources)
    code: dict[str, str] = {}
    waiting = list(modules)
    assert all(name in sources for name in filter(is_own_module, waiting)), "an edit there would go unnoticed"
    while waiting:
        name = waiting.pop()
        if name in code or name not in sources:
            continue
        tree = ast.parse(sources[name].text)
        for node in ast.walk(tree):
            waiting += _imported_modules(node, sources[name].package, sources)
            _drop_docstring(node)
        code[name] = ast.dump(tree)
    return _hash(code)


def _imported_modules(node: ast.AST, package: str, sources: dict[str, Source]) -> list[str]:
    """The modules that `node` reads from, if it is an import statement."""
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        origin = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
        members = [f"{origin}.{alias.name}" for alias in node.names]
        return [member if member in sources else origin for member in members]
    return []


def _drop_docstring(node: ast.AST) -> None:
    if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node) is not None:
        del node.body[0]


def _hash(texts: dict[str, str]) -> str:
    hashed = hashlib.sha256()
    for name in sorted(texts):
        hashed.update(f"{name}\0{texts[name]}\0".encode())
    return hashed.hexdigest()[:24]
