"""The file that marks a folder as ours. It lists what we wrote there, and says whose result that is."""

import json
import re
from pathlib import Path
from typing import Any

from ..base.errors import InputError
from ..base.version import RESULT_FORMAT

MARKER = ".tuttugo-sim.json"
RESULT, SUMMARY, EXPERIMENT, TALLY_LIST = "result.json", "summary.csv", "experiment.toml", "tallies.json"
PAGE, README, INDEX = "report.html", "README.md", "index.html"
TALLIES, OUTCOMES, FIGURES = "tallies", "outcomes", "figures"
# A marker may be someone else's, so it cannot name a path that leads out of the folder.
_OUTPUT = re.compile(rf"({FIGURES}/)?\w[\w-]*\.\w+", re.ASCII)


def check_format(path: Path, number: Any) -> None:
    if number > RESULT_FORMAT:
        raise InputError(
            f"{path} is in format {number}, from a newer tuttugo-sim. "
            f"This one reads up to format {RESULT_FORMAT}: upgrade it."
        )


def read_marker(path: Path) -> dict[str, Any]:
    """Empty if there is none. A damaged one vouches for the usual outputs."""
    if not (path / MARKER).is_file():
        return {}
    try:
        marker: dict[str, Any] = json.loads((path / MARKER).read_bytes())
        check_format(path, marker["format"])
        outputs = [name for name in marker["outputs"] if _OUTPUT.fullmatch(name)]
        return marker | {"outputs": outputs, "checksums": dict(marker.get("checksums", {}))}
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, RecursionError):
        usual = [name for name in (SUMMARY, RESULT, EXPERIMENT, TALLY_LIST, PAGE, README) if (path / name).exists()]
        figures = (f"{FIGURES}/{each.name}" for each in (path / FIGURES).glob("[0-9][0-9]-*.png"))
        return {"outputs": [*usual, *filter(_OUTPUT.fullmatch, figures)], "checksums": {}}


def is_index(path: Path) -> bool:
    return read_marker(path).get("outputs") in ([README], [README, INDEX]) and not (path / RESULT).exists()


def is_result(path: Path) -> bool:
    """Whether it is the folder of a result, finished or begun."""
    return bool(set(read_marker(path).get("outputs", ())) - {README, INDEX}) or (
        (path / MARKER).is_file() and any((path / TALLIES).glob("*.parquet"))
    )
