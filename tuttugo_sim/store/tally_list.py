"""tallies.json: which tally file each run of the result has, and which files the work as a whole used.

A tally file's name changes with every edit of the simulator. result.json gets published, so it names a run's tallies
by the run's own figures, and this list stays at home with the files.
"""

import json
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from ..jit.cache import digest
from .folder import Folder
from .marker import TALLY_LIST
from .records import RunRecord, Study
from .tally_store import TALLY_FILE


class _TallyList(BaseModel):
    runs: dict[str, tuple[str, str]] = {}  # by lasting name: the tally file, and the job's digest
    used: list[str] = []


def lasting_name(run: RunRecord) -> str:
    facts: list[Any] = [run.game, run.rules, run.policies, run.seed, run.games, run.setting, list(run.figures)]
    return digest(facts) if run.tally_file else ""


def write_tally_list(folder: Folder, study: Study) -> None:
    runs = {lasting_name(run): (run.tally_file, run.digest) for run in study.runs if run.tally_file}
    with folder.writing(TALLY_LIST) as file:
        file.write(json.dumps({"runs": runs, "used": sorted(study.used)}) + "\n")


def find_tallies(folder: Path, study: Study) -> None:
    """A run that is not in the list keeps its name: the file's own in an early result, or else that of no file."""
    try:
        listed = _TallyList.model_validate_json((folder / TALLY_LIST).read_bytes())
    except (OSError, ValueError):
        listed = _TallyList()
    for run in study.runs:
        run.tally_file, run.digest = listed.runs.get(run.tally_file, (run.tally_file, run.digest))
    study.used = {*listed.used, *filter(TALLY_FILE.fullmatch, (run.tally_file for run in study.runs))}
