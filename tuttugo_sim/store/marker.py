"""The names in a result folder, and the marker: the file that says whose result it is, and what we wrote there."""

import json
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path

from ..base.errors import InputError
from ..base.version import RESULT_FORMAT
from ..engine.learning.players import PLAYERS
from .validating import validated

MARKER = ".tuttugo-sim.json"
LOCAL_CHECKSUMS = ".tuttugo-sim.local"
LOCK = ".tuttugo-sim.lock"

RESULT = "result.json"
SUMMARY = "summary.csv"
EXPERIMENT = "experiment.toml"
TALLY_LIST = "tallies.json"
EDITION = "edition.toml"
TRIED = "tried.csv"
DATA_FILES = (SUMMARY, RESULT, EXPERIMENT, TALLY_LIST)

PAGE = "report.html"
README = "README.md"
INDEX = "index.html"

TALLIES = "tallies"
OUTCOMES = "outcomes"
FIGURES = "figures"
SUBFOLDERS = (FIGURES, PLAYERS, TALLIES, OUTCOMES)

# In lower case.
RESERVED_NAMES = {LOCK, LOCAL_CHECKSUMS, MARKER, PAGE, README.lower(), EDITION, TRIED, *DATA_FILES, *SUBFOLDERS}

# A marker may be someone else's, so it cannot name a path that leads out of the folder.
_OUTPUT = re.compile(rf"(({FIGURES}|{PLAYERS})/)?\w[\w-]*\.\w+", re.ASCII)


@dataclass
class Owner:
    """The experiment that filled a folder."""

    name: str  # as a message calls it
    content: str  # a hash that stays the same while the experiment, or its folder, is moved
    # What stays the same while it is edited: a hash of its file's path, or else its question and game.
    # There are several if identical experiments share the folder.
    sources: list[str]


@dataclass
class Marker:
    """What a folder's marker says."""

    outputs: list[str]  # the files that we wrote, apart from tallies and outcomes
    checksums: dict[str, str] = field(default_factory=dict)
    owner: Owner | None = None

    def text(self) -> str:
        """The content of its file."""
        data = {name: value for name, value in asdict(self).items() if value is not None}
        return json.dumps(data | {"format": RESULT_FORMAT}, indent=1, sort_keys=True) + "\n"


def check_format(path: Path, number: int) -> None:
    """Refuses a result of a later release."""
    if number > RESULT_FORMAT:
        raise InputError(
            f"{path} is in format {number}, from a newer tuttugo-sim. "
            f"This one reads up to format {RESULT_FORMAT}: upgrade it."
        )


def read_marker(path: Path) -> Marker:
    """A folder's marker, which is empty if there is none. A damaged one lists the usual files, without checksums."""
    if not (path / MARKER).is_file():
        return Marker(outputs=[])
    try:
        data = json.loads((path / MARKER).read_bytes())
        check_format(path, data["format"])
        marker: Marker = validated(Marker, data)
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, RecursionError):
        files = [name for name in (*DATA_FILES, PAGE, README) if (path / name).exists()]
        figures = [f"{FIGURES}/{figure.name}" for figure in (path / FIGURES).glob("[0-9][0-9]-*.png")]
        marker = Marker(outputs=files + figures)
    marker.outputs = list(filter(_OUTPUT.fullmatch, marker.outputs))
    return marker


def holds_results(path: Path) -> bool:
    """Whether it is a folder of results, or has their index, and is not a result itself."""
    if not path.is_dir() or (path / RESULT).exists() or is_result(path):
        return False
    return README in read_marker(path).outputs or any(map(is_result, path.iterdir()))


def is_result(path: Path) -> bool:
    """Whether it is the folder of a result, finished or begun."""
    if set(read_marker(path).outputs) - {README, INDEX}:
        return True
    return (path / MARKER).is_file() and any((path / TALLIES).glob("*.*"))
