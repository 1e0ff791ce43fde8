"""A result folder. Only what we wrote there, and nobody has edited since, is ever replaced or removed."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

from ..base.errors import InputError
from ..base.files import PARTIAL_SUFFIX, reason, replacing, write_text
from ..base.progress import tell
from ..base.version import RESULT_FORMAT
from ..measure.wording import listed
from .edits import Ledger, checksum, keep, set_aside, unused_number
from .marker import EXPERIMENT, FIGURES, MARKER, OUTCOMES, TALLIES, TALLY_LIST, read_marker

LOCK = ".tuttugo-sim.lock"


class Folder:
    def __init__(self, path: Path) -> None:
        self.path, self._ledger = path, Ledger(path)
        self.marker: dict[str, Any] = {"outputs": [], "checksums": {}, **read_marker(path), "format": RESULT_FORMAT}
        self._written: set[str] = set()
        self._kept: list[Path] = []  # for want of a checksum
        self._why_kept, self._kept_number = "has no checksums to show which files were edited", 0

    def note(self, **facts: Any) -> None:
        self.marker |= facts
        write_text(self.path / MARKER, json.dumps(self.marker, indent=1, sort_keys=True) + "\n")

    def is_taken(self, name: str) -> bool:
        """Whether the designer has put a file of their own under this name."""
        return name not in self.marker["outputs"] and (self.path / name).exists() and not self.is_as_written(name)

    def refuse_taken(self, *names: str) -> None:
        for name in filter(self.is_taken, names):
            raise InputError(
                f"{self.path / name} is not ours, and would be replaced. Rename it, or choose another --out."
            )

    def _checksums(self, name: str) -> list[str]:
        """Of the versions of a file that are known to be ours."""
        return list(filter(None, [self.marker["checksums"].get(name), *self._ledger.checksums.get(name, [])]))

    def is_as_written(self, name: str) -> bool:
        return checksum(self.path / name) in self._checksums(name)

    def is_edited(self, name: str) -> bool:
        """False as well if nothing says what the file was."""
        return bool(self._checksums(name)) and not self.is_as_written(name)

    def _keep_if_edited(self, name: str, coming: str = "") -> None:
        path, known = self.path / name, self._checksums(name)
        if not path.exists() or checksum(path) in (*known, coming):
            return
        if known:
            set_aside(path, "was edited")
        else:
            self._kept_number = self._kept_number or unused_number(self.path)
            self._kept.append(keep(path, self._kept_number))

    def keep_all(self, why: str) -> None:
        """No file is vouched for any more, so each is kept when its turn comes, even after an interruption."""
        self._why_kept = why
        for name in list(self._ledger.checksums):
            self._ledger.record(name, [])
        self.note(checksums={})

    def mention_kept(self) -> None:
        if self._kept:
            names = [each.name for each in self._kept if each.parent == self.path]
            names += [f"copies in {FIGURES}/"] if len(names) < len(self._kept) else []
            tell(f"Warning: {self.path} {self._why_kept}, so what is replaced is kept, as {listed(names)}.")

    @contextmanager
    def _replacing(self, name: str) -> Iterator[Path]:
        """Listed before it is in place, so that after a crash either version is known for ours."""
        self.refuse_taken(name)
        with replacing(self.path / name) as partial:
            yield partial
            coming = checksum(partial)
            # An edit that comes back as it was typed would pass for ours from here on.
            self._keep_if_edited(name, "" if name == EXPERIMENT and self.is_edited(name) else coming)
            self._ledger.record(name, [checksum(self.path / name), coming])
            # The marker gets published, and this list changes with every edit of the simulator.
            checksums = self.marker["checksums"] | ({} if name == TALLY_LIST else {name: coming})
            self.note(outputs=sorted({*self.marker["outputs"], name}), checksums=checksums)
        self._ledger.record(name, [coming])
        self._written.add(name)

    @contextmanager
    def writing(self, name: str) -> Iterator[TextIO]:
        with self._replacing(name) as partial, partial.open("w", -1, "utf-8", "replace", "") as file:
            yield file

    def write_bytes(self, name: str, content: bytes) -> None:
        with self._replacing(name) as partial:
            partial.write_bytes(content)

    def drop_unwritten(self, prefix: str = "") -> None:
        """Remove outputs of an earlier run that this one did not write again."""
        stale = {name for name in self.marker["outputs"] if name.startswith(prefix)} - self._written
        for name in sorted(stale):
            self._keep_if_edited(name)
            (self.path / name).unlink(missing_ok=True)
        checksums = {name: each for name, each in self.marker["checksums"].items() if name not in stale}
        self.note(outputs=sorted(set(self.marker["outputs"]) - stale), checksums=checksums)


@contextmanager
def holding(path: Path) -> Iterator[Folder]:
    """The folder, for this process alone."""
    from filelock import FileLock, Timeout

    for link in (name for name in (LOCK, FIGURES, TALLIES, OUTCOMES) if (path / name).is_symlink()):
        raise InputError(f"{path / link} is a link, and nothing is written outside a result folder.")
    for file in (name for name in (FIGURES, TALLIES, OUTCOMES) if (path / name).is_file()):
        raise InputError(f"{path / file} is a file, where a result keeps a folder. Rename it.")
    try:
        path.mkdir(parents=True, exist_ok=True)
        lock = FileLock(path / LOCK).acquire(timeout=0)  # the system frees it when the process dies
    except Timeout:
        raise InputError(f"{path} is in use by another run. Wait for it, or choose another --out.") from None
    except OSError as error:
        raise InputError(f"cannot write in {path}: {reason(error)}.") from None
    with lock:
        for subfolder in ("", TALLIES, OUTCOMES, FIGURES):
            for partial in (path / subfolder).glob(f".*{PARTIAL_SUFFIX}"):
                with suppress(OSError):
                    partial.unlink()
        folder = Folder(path)
        try:
            yield folder
        finally:
            folder.mention_kept()
