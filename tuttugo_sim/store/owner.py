"""Whose folder it is. An experiment may replace its own result. Any other is refused or kept."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from ..base.errors import InputError, shown
from ..base.files import PARTIAL_SUFFIX, relative
from ..jit.cache import digest
from .edits import LEDGER
from .folder import LOCK, Folder, holding
from .marker import (
    EXPERIMENT,
    FIGURES,
    MARKER,
    OUTCOMES,
    PAGE,
    README,
    RESULT,
    SUMMARY,
    TALLIES,
    TALLY_LIST,
    is_index,
    is_result,
    read_marker,
)
from .records import Study
from .stored import read_study

_IGNORED = {LOCK, LEDGER, ".DS_Store", "Thumbs.db", "desktop.ini", ".gitkeep"}
_OURS = {
    LOCK,
    LEDGER,
    MARKER,
    RESULT,
    SUMMARY,
    EXPERIMENT,
    TALLY_LIST,
    PAGE,
    README.lower(),
    TALLIES,
    OUTCOMES,
    FIGURES,
}
_RESULTS = Path("results")


class Claim(NamedTuple):
    """An experiment that wants a folder."""

    question: str
    experiment: dict[str, Any]
    file: Path | None = None

    def source(self, folder: Path) -> str:
        """What stays the same while it is edited. A path is hashed, since it may tell of this machine."""
        return (
            digest(relative(self.file.resolve(), folder)) if self.file else f"{self.question} {self.experiment['game']}"
        )

    @property
    def content(self) -> str:
        """What stays the same while it, or its folder, is moved."""
        return digest(self.question, self.experiment | {"games": None})

    @property
    def name(self) -> str:
        return f"a file named {self.file.name}" if self.file else f"`{self.question} {self.experiment['game']}`"

    def may_follow(self, source: str) -> bool:
        """Whether this and the `source` of another are questions about one game, and neither has a file."""
        return not self.file and source.partition(" ")[2] == self.experiment["game"]


def default_folder(file: Path) -> Path:
    """Every stored experiment has the same file name, so it goes by its folder: by the way there, if that is far."""
    folder = file.resolve().parent
    if not is_stored_in(folder, file) or EXPERIMENT not in read_marker(folder).get("outputs", ()):
        return _RESULTS / file.stem
    way = relative(folder, _RESULTS)
    return _RESULTS / f"{folder.name}-again{'' if way == folder.name else f'-{digest(way)[:6]}'}"


def is_stored_in(folder: Path, file: Path | None) -> bool:
    return file is not None and file.resolve() == folder.resolve() / EXPERIMENT


@contextmanager
def claiming(path: Path, claim: Claim) -> Iterator[Folder]:
    """The folder, held for `claim` to store its result in."""
    _check_place(path)
    with holding(path) as folder:
        folder.refuse_taken(SUMMARY, RESULT, EXPERIMENT, TALLY_LIST)
        if not is_stored_in(path, claim.file):
            sources = _sources(folder, claim) if is_result(path) else []
            owner = {"name": claim.name, "content": claim.content, "sources": sorted({*sources, claim.source(path)})}
            folder.note(owner=owner)
        yield folder


def _check_place(path: Path) -> None:
    if path.exists() and not path.is_dir():
        raise InputError(f"out: {path} is a file, not a folder.")
    for outer in filter(is_result, path.resolve().parents):
        if (name := path.resolve().relative_to(outer).parts[0]).lower() in _OURS:
            around = shown(relative(outer, Path()))
            raise InputError(
                f"out: {path} is inside another result, {around}, which needs {name}. Choose another --out."
            )
    inside = sorted(path.iterdir()) if path.is_dir() else []
    if is_index(path) or (not is_result(path) and any(map(is_result, inside))):
        raise InputError(
            f"out: {path} holds other results, or their index. Choose a folder in it, such as {path / 'mine'}."
        )
    others = [each.name for each in inside if each.name not in _IGNORED and not each.name.endswith(PARTIAL_SUFFIX)]
    if others and MARKER not in others:
        raise InputError(
            f"out: {path} holds files that are not our results, such as {others[0]}. Choose another --out."
        )


def _sources(folder: Folder, claim: Claim) -> list[str]:
    """Those that may go on using the folder beside `claim`: twins, until one of them is edited."""
    match folder.marker.get("owner"):
        case {"name": str(name), "content": content, "sources": list(sources)}:
            if content == claim.content:
                return list(map(str, sources))
            if claim.source(folder.path) in sources:
                return []
            if all(claim.may_follow(str(source)) for source in sources):
                folder.keep_all(f"held the result of {name}")
                return []
        case _:
            if not (name := _unrecorded_owner(folder.path, claim)):
                return []
    if claim.file and name == claim.name:
        name = f"a different file that is also named {claim.file.name}"
    about = ""
    with suppress(InputError):
        about = f" about {read_study(folder.path).game.name}"
    raise InputError(
        f"out: {folder.path} holds the result of another experiment{about}, from {name}, which would be replaced. "
        f"Choose another --out, or move that folder away."
    )


def _unrecorded_owner(path: Path, claim: Claim) -> str:
    """The owner's name, if the result itself shows that it is not `claim`."""
    try:
        study = read_study(path)
    except InputError:
        is_default = claim.file is not None and claim.file.stem == path.resolve().name
        return "" if is_default or (path / RESULT).exists() or not (path / SUMMARY).exists() else "an unknown file"
    stored = Claim(study.kind, study.experiment, _file_named_by(study, path))
    if (
        stored.content == claim.content
        or stored.source(path) == claim.source(path)
        or claim.may_follow(stored.source(path))
    ):
        return ""
    may_be_from_a_file = not (stored.file or study.question.is_one_run or study.question.compares)
    return "" if claim.file and may_be_from_a_file and study.game.name == claim.experiment["game"] else stored.name


def _file_named_by(study: Study, folder: Path) -> Path | None:
    """Its command names the file from where it was run, which is mostly above the folder."""
    with suppress(ValueError, OSError):
        _, _, name = shlex.split(study.command)
        if not study.question.is_one_run:
            files = (place / name for place in (*folder.resolve().parents, Path()))
            return next(filter(Path.is_file, files), None)
    return None
