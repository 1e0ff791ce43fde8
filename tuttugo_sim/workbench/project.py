"""The designer's folder, which is the working folder: their games, house rules and saved results.

The page can name only what is found here, so nothing that is typed into it becomes a path.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

import tomli_w

from ..api.lookups import load
from ..base.aliases import Keys
from ..base.errors import InputError
from ..base.files import read_text
from ..engine.definition.descriptor import Descriptor
from ..games import built_in_game, find_game, game_names
from ..plugins.files import plugins_in
from ..plugins.house.rule import HouseRule
from ..store.marker import RESULT
from ..store.study import Study

RESULTS = Path("results")
EXPERIMENTS = Path("experiments")

_NOT_SEARCHED = (RESULTS.name, "tests")
_LONGEST_NAME = 60
# Only a file that looks as if it has a game or a house rule is run.
_CLASS = re.compile(r"^class (\w+)\((?:\w+\.)*(\w+)\)", re.M)
_HOUSE_RULE = re.compile(r"^@[\w.]*house_rule\b", re.M)


class Code(NamedTuple):
    """The designer's Python files as they stand. Two are equal if no file has changed."""

    files: tuple[tuple[Path, int, int], ...]  # each with its time and its size

    @classmethod
    def now(cls) -> "Code":
        """Those in the folder, and up to two folders down."""
        files = []
        for path in sorted([*Path().glob("*.py"), *Path().glob("[!.]*/*.py"), *Path().glob("[!.]*/*/*.py")]):
            with suppress(OSError):
                found = path.stat()
                files.append((path.absolute(), found.st_mtime_ns, found.st_size))
        return cls(tuple(files))

    def texts(self) -> Iterator[tuple[Path, str]]:
        """The text of each that may have a game or a house rule: at most one folder down, and in no package."""
        for whole_path, *_ in self.files:
            path = whole_path.relative_to(Path.cwd())
            is_library = path.parent.name and (path.parent / "__init__.py").exists()
            is_elsewhere = len(path.parts) > 2 or path.parent.name in _NOT_SEARCHED or not is_inside(path)
            if path.is_file() and not (is_library or is_elsewhere):
                with suppress(InputError):
                    yield path, read_text(path)


class HouseRules(NamedTuple):
    """Those that the folder has for one game."""

    by_spec: dict[str, HouseRule]
    problems: list[str]  # of the files that cannot be run


class Saved(NamedTuple):
    """A stored result, as a list shows it."""

    name: str
    title: str
    verdict: str
    study: Study | None  # None if it cannot be opened. The verdict then says why


def is_inside(path: Path) -> bool:
    """Whether a path stays in the folder, even through any links."""
    return path.resolve().is_relative_to(Path.cwd().resolve())


@lru_cache(maxsize=1)
def games_in(code: Code) -> dict[str, str]:
    """The title of each game by its spec. The built-in ones come first."""
    titles = {name: built_in_game(name).title for name in reversed(game_names())}
    classes = [(path, found[1], found[2]) for path, text in code.texts() for found in _CLASS.finditer(text)]
    games = {"Game"}
    for _ in classes:  # a game may extend another, in any order
        games |= {name for _, name, base in classes if base in games}
    for path, name, base in classes:
        if base in games:
            titles[f"{path.as_posix()}:{name}"] = f"{name} ({path.as_posix()})"
    return titles


@lru_cache(maxsize=8)
def game_in(code: Code, spec: str) -> Descriptor:
    """One of those games."""
    if spec not in games_in(code):
        raise InputError(f"this folder has no game {spec}. Pick one from the list.")
    return find_game(spec)


@lru_cache(maxsize=8)
def house_rules_in(code: Code, game: Descriptor) -> HouseRules:
    """The house rules for a game."""
    found = HouseRules({}, [])
    for path, text in code.texts():
        if game.house and _HOUSE_RULE.search(text):
            try:
                rules = plugins_in(path, HouseRule)
            except InputError as error:
                found.problems.append(str(error))
                continue
            found.by_spec.update({f"{rule.file}:{name}": rule for name, rule in rules.items() if game.takes(rule)})
    return found


def result_folders() -> dict[str, Path]:
    """The finished results by name, the newest first."""
    files = [path for path in RESULTS.glob(f"*/{RESULT}") if path.is_file() and is_inside(path)]
    files.sort(key=lambda path: -path.stat().st_mtime_ns)
    return {path.parent.name: path.parent for path in files}


def saved_results() -> list[Saved]:
    """Likewise, opened."""
    return [_opened(path.absolute(), (path / RESULT).stat().st_mtime_ns) for path in result_folders().values()]


@lru_cache(maxsize=256)
def _opened(path: Path, changed_at: int) -> Saved:
    try:
        result = load(path)
    except InputError as error:
        return Saved(path.name, path.name, str(error), None)
    return Saved(path.name, result.title, result.findings[0], result._study)


def write_experiment(title: str, keys: Keys) -> Path:
    """Writes an experiment file under a name that is free, both for it and for its result."""
    for folder in (EXPERIMENTS, RESULTS):
        if not is_inside(folder):
            raise InputError(f"{folder} is a link that leads out of this folder, so nothing is saved there.")
    EXPERIMENTS.mkdir(exist_ok=True)
    stem = "-".join(re.findall(r"[^\W_]+", title.lower()))[:_LONGEST_NAME].strip("-") or "untitled"
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    taken = {path.stem.lower() for folder in (EXPERIMENTS, RESULTS) for path in folder.glob("*")}
    path = EXPERIMENTS / f"{next(name for name in names if name not in taken)}.toml"
    with path.open("x", encoding="utf-8") as file:
        file.write(tomli_w.dumps({"title": title} | keys))
    return path
