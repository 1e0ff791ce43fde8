"""Writing in a result folder. Only what we wrote there, and nobody has edited since, is ever replaced or removed.

Checksums tell our files from edited ones. Any other file that is in the way is renamed, as to README.kept-1.md.
"""

import hashlib
import itertools
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from ..base.errors import InputError
from ..base.files import PARTIAL_SUFFIX, reason, replacing, write_text
from ..base.progress import warn
from ..measure.wording import listed
from .marker import EXPERIMENT, FIGURES, LOCAL_CHECKSUMS, LOCK, MARKER, SUBFOLDERS, TALLY_LIST, read_marker
from .validating import validated


class Folder:
    """A result folder. To write in it, get it from `holding`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.marker = read_marker(path)
        # The marker's checksums come and go with git, which leaves behind the files that it ignores. These stay.
        self._local_checksums: dict[str, list[str]] = {}
        with suppress(OSError, ValueError, RecursionError):
            stored = (path / LOCAL_CHECKSUMS).read_bytes()
            self._local_checksums = validated(dict[str, list[str]], json.loads(stored))
        self._written: set[str] = set()
        self._kept: list[Path] = []  # for want of a checksum
        self._kept_number = 0  # which those all share
        self._why_kept = "has no checksums to show which files were edited"

    def is_as_written(self, name: str) -> bool:
        """Whether the file is known to be as we wrote it."""
        return checksum(self.path / name) in self._our_checksums(name)

    def is_edited(self, name: str) -> bool:
        """Whether the file is known to differ from what we wrote."""
        return bool(self._our_checksums(name)) and not self.is_as_written(name)

    def is_taken(self, name: str) -> bool:
        """Whether the designer has put a file of their own under this name."""
        return name not in self.marker.outputs and (self.path / name).exists() and not self.is_as_written(name)

    def refuse_taken(self, *names: str) -> None:
        """Raises an error if the designer has a file of their own under one of these names."""
        for name in names:
            if self.is_taken(name):
                raise InputError(
                    f"{self.path / name} is not ours, and would be replaced. Rename it, or choose another --out."
                )

    @contextmanager
    def writing(self, name: str) -> Iterator[TextIO]:
        """Opens a text file, which takes its place once it is whole."""
        with (
            self._replacing(name) as partial,
            partial.open("w", encoding="utf-8", errors="replace", newline="") as file,
        ):
            yield file

    def write_bytes(self, name: str, content: bytes) -> None:
        """Writes a binary file."""
        with self._replacing(name) as partial:
            partial.write_bytes(content)

    def drop_unwritten(self, prefix: str = "") -> None:
        """Removes the outputs of an earlier run that this one did not write again."""
        stale = {name for name in self.marker.outputs if name.startswith(prefix)} - self._written
        for name in sorted(stale):
            self._keep_unless_ours(name)
            (self.path / name).unlink(missing_ok=True)
            self.marker.checksums.pop(name, None)
        self.marker.outputs = sorted(set(self.marker.outputs) - stale)
        self.save()

    def keep_all(self, why: str) -> None:
        """Forgets every checksum, so that each file is kept when its turn comes. `save` makes that last."""
        self._why_kept = why
        self._local_checksums = {}
        self.marker.checksums = {}

    def mention_kept(self) -> None:
        """Warns, in one line, of the files that were kept for want of a checksum."""
        if not self._kept:
            return
        names = [path.name for path in self._kept if path.parent == self.path]
        if len(names) < len(self._kept):
            names.append(f"copies in {FIGURES}/")
        warn(f"{self.path} {self._why_kept}, so what is replaced is kept, as {listed(names)}.")

    def save(self) -> None:
        """Writes the local checksums and the marker to their files."""
        write_text(self.path / LOCAL_CHECKSUMS, json.dumps(self._local_checksums))
        write_text(self.path / MARKER, self.marker.text())

    def _our_checksums(self, name: str) -> list[str]:
        """Those of the versions of a file that are known to be ours."""
        return list(filter(None, [self.marker.checksums.get(name), *self._local_checksums.get(name, [])]))

    @contextmanager
    def _replacing(self, name: str) -> Iterator[Path]:
        """The new file is listed before it is in place, so that after a crash either version is known for ours."""
        self.refuse_taken(name)
        path = self.path / name
        with replacing(path) as partial:
            yield partial
            new = checksum(partial)
            # An edited experiment that comes back just as it was typed would pass for ours from here on.
            if checksum(path) != new or (name == EXPERIMENT and self.is_edited(name)):
                self._keep_unless_ours(name)
            self._local_checksums[name] = [checksum(path), new]
            self.marker.outputs = sorted({*self.marker.outputs, name})
            if name != TALLY_LIST:  # the marker gets published, and that list changes with every edit of the simulator
                self.marker.checksums[name] = new
            self.save()
        self._local_checksums[name] = [new]
        self.save()
        self._written.add(name)

    def _keep_unless_ours(self, name: str) -> None:
        path = self.path / name
        if not path.exists() or self.is_as_written(name):
            return
        if self._our_checksums(name):
            set_aside(path, "was edited")
            return
        if not self._kept:
            self._kept_number = next(n for n in itertools.count(1) if not any(self.path.glob(f"*.kept-{n}.*")))
        self._kept.append(_rename_as_kept(path, self._kept_number))


@contextmanager
def holding(path: Path) -> Iterator[Folder]:
    """The folder, locked for this process alone. It is made if need be."""
    from filelock import FileLock, Timeout

    for name in (LOCK, *SUBFOLDERS):
        if (path / name).is_symlink():
            raise InputError(f"{path / name} is a link, and nothing is written outside a result folder.")
        if name in SUBFOLDERS and (path / name).is_file():
            raise InputError(f"{path / name} is a file, where a result keeps a folder. Rename it.")
    try:
        path.mkdir(parents=True, exist_ok=True)
        lock = FileLock(path / LOCK).acquire(timeout=0)  # the system frees it when the process dies
    except Timeout:
        raise InputError(f"{path} is in use by another run. Wait for it, or choose another --out.") from None
    except OSError as error:
        raise InputError(f"cannot write in {path}: {reason(error)}.") from None
    with lock:
        for subfolder in ("", *SUBFOLDERS):
            for partial in (path / subfolder).glob(f".*{PARTIAL_SUFFIX}"):  # left by a run that was killed
                with suppress(OSError):
                    partial.unlink()
        folder = Folder(path)
        try:
            yield folder
        finally:
            folder.mention_kept()


def checksum(path: Path) -> str:
    """A file's checksum. It is the same for any line ending, which git may convert."""
    digest = hashlib.sha256()
    if path.is_file():
        with path.open("rb") as file:
            for line in file:
                digest.update(line.replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]


def set_aside(path: Path, why: str) -> None:
    """Renames a file that is in the way, with a warning."""
    warn(f"{path} {why}, so it is kept as {_rename_as_kept(path).name}.")


def _rename_as_kept(path: Path, first_number: int = 1) -> Path:
    """It stays in its folder, so that the paths in it still hold."""
    names = (path.with_name(f"{path.stem}.kept-{number}{path.suffix}") for number in itertools.count(first_number))
    return path.rename(next(name for name in names if not name.exists()))
