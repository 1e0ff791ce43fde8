"""Tells a file that we wrote from one that a person has edited, and keeps the edited one."""

import hashlib
import itertools
import json
from pathlib import Path

from ..base.files import write_text
from ..base.progress import tell

LEDGER = ".tuttugo-sim.local"


def checksum(path: Path) -> str:
    """The same for any line ending, which git may convert."""
    digest = hashlib.sha256()
    if path.is_file():
        with path.open("rb") as file:
            for line in file:
                digest.update(line.replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]


class Ledger:
    """The checksums of what this copy of a folder has written.

    The marker's come and go with git, which leaves behind the files that it ignores. These stay with them.
    """

    def __init__(self, folder: Path) -> None:
        self._path = folder / LEDGER
        try:
            self.checksums = {name: list(each) for name, each in json.loads(self._path.read_bytes()).items()}
        except (OSError, ValueError, AttributeError, TypeError, RecursionError):
            self.checksums = {}

    def record(self, name: str, checksums: list[str]) -> None:
        self.checksums[name] = checksums
        write_text(self._path, json.dumps(self.checksums))


def unused_number(folder: Path) -> int:
    """For files that are kept together."""
    return next(number for number in itertools.count(1) if not any(folder.glob(f"*.kept-{number}.*")))


def keep(path: Path, first: int = 1) -> Path:
    """Renamed beside itself, so that the paths in it still hold."""
    names = (path.with_name(f"{path.stem}.kept-{number}{path.suffix}") for number in itertools.count(first))
    return path.rename(next(name for name in names if not name.exists()))


def set_aside(path: Path, why: str) -> None:
    tell(f"Warning: {path} {why}, so it is kept as {keep(path).name}.")
