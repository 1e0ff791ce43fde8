"""Whose folder it is. An experiment may replace its own result, and any other is refused or kept."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from ..base.aliases import Json
from ..base.errors import InputError, shown
from ..base.files import PARTIAL_SUFFIX, relative
from ..jit.cache import digest
from . import marker
from .folder import Folder, holding
from .marker import EXPERIMENT, RESULT, SUMMARY, Owner, holds_results, is_result, read_marker
from .migrations import experiment_file_of
from .stored import read_study

_RESULTS = Path("results")
_IGNORED_NAMES = {marker.LOCK, marker.LOCAL_CHECKSUMS, ".DS_Store", "Thumbs.db", "desktop.ini", ".gitkeep"}


class Claim(NamedTuple):
    """An experiment that wants a folder."""

    question: str
    experiment: Json
    file: Path | None = None

    def as_owner(self, folder: Path) -> Owner:
        """How the folder's marker would know it."""
        content = digest(self.question, self.experiment | {"games": None})
        if self.file:
            source = digest(relative(self.file.resolve(), folder))  # the path itself may tell of this machine
            return Owner(name=f"a file named {self.file.name}", content=content, sources=[source])
        source = f"{self.question} {self.experiment['game']}"
        return Owner(name=f"`{source}`", content=content, sources=[source])

    def may_take_over_from(self, owner: Owner) -> bool:
        """Whether both are questions about one game, and neither has a file."""
        games = {source.partition(" ")[2] for source in owner.sources}
        return not self.file and games == {self.experiment["game"]}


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
        folder.refuse_taken(*marker.DATA_FILES)
        if not is_stored_in(path, claim.file):
            _become_owner(folder, claim)
        yield folder


def _check_place(path: Path) -> None:
    """Refuses a place that is not for a result: a file, a part of another result, or a folder of other things."""
    if path.exists() and not path.is_dir():
        raise InputError(f"out: {path} is a file, not a folder.")
    for outer in filter(is_result, path.resolve().parents):
        name = path.resolve().relative_to(outer).parts[0]
        if name.lower() in marker.RESERVED_NAMES:
            other = shown(relative(outer, Path()))
            raise InputError(
                f"out: {path} is inside another result, {other}, which needs {name}. Choose another --out."
            )
    if holds_results(path):
        raise InputError(
            f"out: {path} holds other results, or their index. Choose a folder in it, such as {path / 'mine'}."
        )
    inside = sorted(path.glob("*"))
    names = [each.name for each in inside if each.name not in _IGNORED_NAMES and each.suffix != PARTIAL_SUFFIX]
    if names and marker.MARKER not in names:
        raise InputError(f"out: {path} holds files that are not our results, such as {names[0]}. Choose another --out.")


def _become_owner(folder: Folder, claim: Claim) -> None:
    """Puts the claim in the marker, or refuses it if the folder holds another experiment's result."""
    new = claim.as_owner(folder.path)
    old = new
    if is_result(folder.path):
        old = folder.marker.owner or _owner_shown_by_result(folder.path, claim)
    if old.content == new.content:  # identical experiments share the folder, until one of them is edited
        new.sources = sorted({*old.sources, *new.sources})
    elif new.sources[0] not in old.sources:
        if not claim.may_take_over_from(old):
            raise _refusal(folder.path, claim, old)
        folder.keep_all(f"held the result of {old.name}")
    folder.marker.owner = new
    folder.save()


def _owner_shown_by_result(path: Path, claim: Claim) -> Owner:
    """Whose result it is, where the marker does not say. The claim has the benefit of any doubt."""
    with suppress(InputError):
        study = read_study(path)
        presumed_file = claim.file if study.experiment["game"] == claim.experiment["game"] else None
        return Claim(study.kind, study.experiment, experiment_file_of(study, path, presumed_file)).as_owner(path)
    is_default_folder = claim.file and claim.file.stem == path.resolve().name
    has_only_figures = (path / SUMMARY).exists() and not (path / RESULT).exists()
    if has_only_figures and not is_default_folder:
        return Owner(name="an unknown file", content="", sources=[])
    return claim.as_owner(path)


def _refusal(path: Path, claim: Claim, owner: Owner) -> InputError:
    name = owner.name
    if claim.file and name == claim.as_owner(path).name:
        name = f"a different file that is also named {claim.file.name}"
    about = ""
    with suppress(InputError):
        about = f" about {read_study(path).game.name}"
    return InputError(
        f"out: {path} holds the result of another experiment{about}, from {name}, which would be replaced. "
        f"Choose another --out, or move that folder away."
    )
