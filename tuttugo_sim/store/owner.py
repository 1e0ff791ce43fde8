"""Whose folder it is. An experiment may replace its own result, and any other is refused or kept."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from ..base.errors import InputError, shown
from ..base.files import PARTIAL_SUFFIX, relative
from ..jit.cache import digest
from .folder import Folder, holding
from .marker import (
    DATA_FILES,
    EXPERIMENT,
    LOCAL_CHECKSUMS,
    LOCK,
    MARKER,
    PAGE,
    README,
    RESULT,
    SUBFOLDERS,
    SUMMARY,
    Owner,
    is_index,
    is_result,
    read_marker,
)
from .migrations import experiment_file_of
from .stored import read_study

_RESULTS = Path("results")
_IGNORED_NAMES = {LOCK, LOCAL_CHECKSUMS, ".DS_Store", "Thumbs.db", "desktop.ini", ".gitkeep"}
_RESERVED_NAMES = {LOCK, LOCAL_CHECKSUMS, MARKER, PAGE, README.lower(), *DATA_FILES, *SUBFOLDERS}


class Claim(NamedTuple):
    """An experiment that wants a folder."""

    question: str
    experiment: dict[str, Any]
    file: Path | None = None

    @property
    def name(self) -> str:
        """What a message calls it."""
        if self.file:
            return f"a file named {self.file.name}"
        return f"`{self.question} {self.experiment['game']}`"

    @property
    def content(self) -> str:
        """A hash that stays the same while the experiment, or its folder, is moved."""
        return digest(self.question, self.experiment | {"games": None})

    def source(self, folder: Path) -> str:
        """A text that stays the same while the experiment is edited: its file, or else its question and game."""
        if self.file:
            return digest(relative(self.file.resolve(), folder))  # the path itself may tell of this machine
        return f"{self.question} {self.experiment['game']}"

    def may_take_over_from(self, source: str) -> bool:
        """Whether this and the `source` of another are questions about one game, and neither has a file."""
        _, _, game = source.partition(" ")
        return not self.file and game == self.experiment["game"]


def default_folder(file: Path) -> Path:
    """Where an experiment file's result goes without --out."""
    folder = file.resolve().parent
    if not is_stored_in(folder, file) or EXPERIMENT not in read_marker(folder).outputs:
        return _RESULTS / file.stem
    # Every stored experiment has the same file name, so it goes by its folder.
    way = relative(folder, _RESULTS)
    if way == folder.name:
        return _RESULTS / f"{folder.name}-again"
    return _RESULTS / f"{folder.name}-again-{digest(way)[:6]}"


def is_stored_in(folder: Path, file: Path | None) -> bool:
    """Whether the file is the folder's own copy of its experiment."""
    return file is not None and file.resolve() == folder.resolve() / EXPERIMENT


@contextmanager
def claiming(path: Path, claim: Claim) -> Iterator[Folder]:
    """The folder, held for `claim` to store its result in."""
    _check_place(path)
    with holding(path) as folder:
        folder.refuse_taken(*DATA_FILES)
        if not is_stored_in(path, claim.file):
            _become_owner(folder, claim)
        yield folder


def _check_place(path: Path) -> None:
    """Refuses a place that is not for a result: a file, a part of another result, or a folder of other things."""
    if path.exists() and not path.is_dir():
        raise InputError(f"out: {path} is a file, not a folder.")
    for outer in filter(is_result, path.resolve().parents):
        name = path.resolve().relative_to(outer).parts[0]
        if name.lower() in _RESERVED_NAMES:
            other = shown(relative(outer, Path()))
            raise InputError(
                f"out: {path} is inside another result, {other}, which needs {name}. Choose another --out."
            )
    if not path.exists():
        return
    inside = sorted(path.iterdir())
    if is_index(path) or (not is_result(path) and any(map(is_result, inside))):
        raise InputError(
            f"out: {path} holds other results, or their index. Choose a folder in it, such as {path / 'mine'}."
        )
    names = [each.name for each in inside if each.name not in _IGNORED_NAMES and each.suffix != PARTIAL_SUFFIX]
    if names and MARKER not in names:
        raise InputError(f"out: {path} holds files that are not our results, such as {names[0]}. Choose another --out.")


def _become_owner(folder: Folder, claim: Claim) -> None:
    """Puts the claim in the marker, or refuses it if the folder holds another experiment's result."""
    owner = folder.marker.owner
    source = claim.source(folder.path)
    sources = {source}
    if not is_result(folder.path):
        pass
    elif owner is None:
        _check_against_result(folder.path, claim)
    elif owner.content == claim.content:  # identical experiments share the folder, until one of them is edited
        sources.update(owner.sources)
    elif source not in owner.sources:
        if not all(map(claim.may_take_over_from, owner.sources)):
            _refuse(folder.path, claim, owner.name)
        folder.keep_all(f"held the result of {owner.name}")
    folder.marker.owner = Owner(name=claim.name, content=claim.content, sources=sorted(sources))
    folder.save_marker()


def _check_against_result(path: Path, claim: Claim) -> None:
    """Where the marker names no owner, refuses the claim if the result itself shows that it is another's."""
    try:
        study = read_study(path)
    except InputError:
        is_default_folder = claim.file is not None and claim.file.stem == path.resolve().name
        has_only_figures = (path / SUMMARY).exists() and not (path / RESULT).exists()
        if has_only_figures and not is_default_folder:
            _refuse(path, claim, "an unknown file")
        return
    stored = Claim(study.kind, study.experiment, experiment_file_of(study, path))
    source = stored.source(path)
    if stored.content == claim.content or source == claim.source(path) or claim.may_take_over_from(source):
        return
    may_be_from_any_file = not (stored.file or study.kind in ("run", "solve", "compare"))
    if not (claim.file and may_be_from_any_file and study.game.name == claim.experiment["game"]):
        _refuse(path, claim, stored.name)


def _refuse(path: Path, claim: Claim, owner_name: str) -> NoReturn:
    if claim.file and owner_name == claim.name:
        owner_name = f"a different file that is also named {claim.file.name}"
    about = ""
    with suppress(InputError):
        about = f" about {read_study(path).game.name}"
    raise InputError(
        f"out: {path} holds the result of another experiment{about}, from {owner_name}, which would be replaced. "
        f"Choose another --out, or move that folder away."
    ) from None
