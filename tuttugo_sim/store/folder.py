"""A result folder. Its marker lists what we wrote there, and nothing else is ever replaced or removed."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

from ..base.errors import InputError
from ..base.files import PARTIAL_SUFFIX, replacing, write_text
from ..base.version import FORMAT
from .tally_store import TALLY_FILE

MARKER = ".tuttugo-sim.json"
LOCK = ".tuttugo-sim.lock"
TALLIES, OUTCOMES, FIGURES = "tallies", "outcomes", "figures"
_IGNORED = {LOCK, ".DS_Store", "Thumbs.db", "desktop.ini", ".gitkeep"}
# A marker may be someone else's, so it cannot name a path that leads out of the folder.
_OUTPUT = re.compile(rf"({FIGURES}/)?\w[\w-]*\.\w+", re.ASCII)


def check_format(path: Path, number: Any) -> None:
    if number > FORMAT:
        raise InputError(
            f"{path} is in format {number}, from a newer tuttugo-sim. This one reads up to format {FORMAT}: upgrade it."
        )


def read_marker(path: Path) -> dict[str, Any]:
    """Empty if there is none. A damaged one vouches for the usual outputs."""
    if not (path / MARKER).is_file():
        return {}
    try:
        marker: dict[str, Any] = json.loads((path / MARKER).read_bytes())
        check_format(path, marker["format"])
        return marker | {"outputs": [name for name in marker["outputs"] if _OUTPUT.fullmatch(name)]}
    except InputError:
        raise
    except (ValueError, LookupError, TypeError):
        usual = ["summary.csv", "result.json", "experiment.toml", "report.html", "README.md"]
        return {"outputs": usual + [f"{FIGURES}/{each.name}" for each in (path / FIGURES).glob("[0-9][0-9]-*.png")]}


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.marker: dict[str, Any] = {"outputs": [], **read_marker(path), "format": FORMAT}
        self._written: set[str] = set()

    def note(self, **facts: Any) -> None:
        self.marker |= facts
        write_text(self.path / MARKER, json.dumps(self.marker, indent=1, sort_keys=True) + "\n")

    def is_taken(self, name: str) -> bool:
        """Whether the designer has put a file of their own under this name."""
        return name not in self.marker["outputs"] and (self.path / name).exists()

    def refuse_taken(self, *names: str) -> None:
        for name in filter(self.is_taken, names):
            raise InputError(
                f"{self.path / name} is not ours, and would be replaced. Rename it, or choose another --out."
            )

    def _claim(self, name: str) -> None:
        """Listed before it is written, so that a crash leaves no file of ours unlisted."""
        self.refuse_taken(name)
        self._written.add(name)
        if name not in self.marker["outputs"]:
            self.note(outputs=sorted([*self.marker["outputs"], name]))

    @contextmanager
    def writing(self, name: str) -> Iterator[TextIO]:
        self._claim(name)
        with replacing(self.path / name) as partial, partial.open("w", -1, "utf-8", "replace", "") as file:
            yield file

    def write_bytes(self, name: str, content: bytes) -> None:
        self._claim(name)
        with replacing(self.path / name) as partial:
            partial.write_bytes(content)

    def drop_unwritten(self, prefix: str = "") -> None:
        """Remove outputs of an earlier run that this one did not write again."""
        stale = {name for name in self.marker["outputs"] if name.startswith(prefix)} - self._written
        for name in stale:
            (self.path / name).unlink(missing_ok=True)
        self.note(outputs=sorted(set(self.marker["outputs"]) - stale))

    def drop_unused(self, subfolder: str, used: set[str]) -> None:
        for path in (self.path / subfolder).glob("*.parquet"):
            if TALLY_FILE.fullmatch(path.name) and path.name not in used:
                path.unlink()


@contextmanager
def holding(path: Path, shared: bool = False) -> Iterator[Folder]:
    """The folder, for this process alone. `shared` allows one that has other things in it but no marker."""
    from filelock import FileLock, Timeout

    if path.exists() and not path.is_dir():
        raise InputError(f"out: {path} is a file, not a folder.")
    if not (shared or read_marker(path)) and (others := _strangers(path)):
        raise InputError(
            f"out: {path} holds files that are not our results, such as {others[0]}. Choose another --out."
        )
    for link in (name for name in (LOCK, FIGURES, TALLIES, OUTCOMES) if (path / name).is_symlink()):
        raise InputError(f"out: {path / link} is a link, and nothing is written outside a result folder.")
    path.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(path / LOCK).acquire(timeout=0)  # the system frees it when the process dies
    except Timeout:
        raise InputError(f"out: {path} is in use by another run. Wait for it, or choose another --out.") from None
    with lock:
        for subfolder in ("", TALLIES, OUTCOMES, FIGURES):
            for partial in (path / subfolder).glob(f".*{PARTIAL_SUFFIX}"):
                with suppress(OSError):
                    partial.unlink()
        folder = Folder(path)
        folder.note()
        yield folder


def _strangers(path: Path) -> list[str]:
    names = sorted(each.name for each in path.iterdir()) if path.is_dir() else []
    return [name for name in names if name not in (*_IGNORED, MARKER) and not name.endswith(PARTIAL_SUFFIX)]
