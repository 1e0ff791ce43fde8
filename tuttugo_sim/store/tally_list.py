"""Which stored games a result uses, as tallies.json lists them. The rest are kept until `prune` is asked for.

A tally file's name changes with every edit of the simulator. result.json gets published, so it names a run's tallies
by the run's own figures, and this list stays at home with the files.
"""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..base.errors import InputError
from ..base.progress import tell
from ..engine.jobs.commands import command_line, path_word
from ..jit.cache import digest
from ..measure.wording import counted
from .folder import Folder
from .marker import OUTCOMES, TALLIES, TALLY_LIST
from .records import RunRecord
from .study import Study
from .tally_store import TALLY_FILE, ParquetTallyStore
from .validating import validated

_MANY_FILES = 200
_MANY_BYTES = 20_000_000


@dataclass
class _TallyList:
    runs: dict[str, tuple[str, str]]  # by lasting name: the tally file, and the job's digest
    used: set[str]  # every tally file of the work, those of a search included


def lasting_name(run: RunRecord) -> str:
    """The name by which result.json knows a run's tallies. It is empty for a run that has none."""
    if not run.tally_file:
        return ""
    return digest([run.game, run.rules, run.policies, run.seed, run.games, run.setting, list(run.figures)])


def write_tally_list(folder: Folder, study: Study) -> None:
    """Writes tallies.json."""
    runs = {lasting_name(run): (run.tally_file, run.digest) for run in study.runs_with_tallies}
    with folder.writing(TALLY_LIST) as file:
        file.write(json.dumps({"runs": runs, "used": sorted(study.used)}) + "\n")


def find_tallies(folder: Path, study: Study) -> None:
    """Gives the runs of a study that has just been read their tally files, as far as tallies.json lists them."""
    with suppress(OSError, ValueError, RecursionError):
        listed = validated(_TallyList, json.loads((folder / TALLY_LIST).read_bytes()))
        study.used = listed.used
        for run in study.runs_with_tallies:
            if run.tally_file in listed.runs:
                run.tally_file, run.digest = listed.runs[run.tally_file]


def _unused_outcomes(folder: Path, study: Study) -> list[Path]:
    used = {run.tally_file for run in study.runs} if study.experiment.get("outcomes") else set()
    paths = sorted((folder / OUTCOMES).glob("*.parquet"))
    return [path for path in paths if TALLY_FILE.fullmatch(path.name) and path.name not in used and path.is_file()]


def delete_unused(folder: Path, study: Study) -> list[Path]:
    """Deletes the tallies and outcomes that the study does not use, and returns their files."""
    files = ParquetTallyStore(folder / TALLIES).files
    tallies, outcomes = files.names - study.used, _unused_outcomes(folder, study)
    needed = {run.tally_file for run in study.runs if run.tally_file}
    if (tallies or outcomes) and not needed <= study.used:
        raise InputError(
            f"{folder} does not say which of its tallies its result uses, so all are kept. {study.rebuild}"
        )
    files.delete(tallies)
    for path in outcomes:
        path.unlink()
    return [folder / TALLIES / name for name in sorted(tallies)] + outcomes


def mention_unused(folder: Path, study: Study) -> None:
    """Reminds the user of `prune`, if there is much for it to delete."""
    files = ParquetTallyStore(folder / TALLIES).files
    tallies, outcomes = files.names - study.used, _unused_outcomes(folder, study)
    size = sum(len(files.read(name)) for name in tallies) + sum(path.stat().st_size for path in outcomes)
    count = len(tallies) + len(outcomes)
    if size >= _MANY_BYTES or count >= _MANY_FILES:
        tell(
            f"Note: {folder} keeps {counted(count, 'file')} ({size / 1e6:,.1f} MB) of earlier games that this "
            f"result does not use. To delete them: {command_line('prune', path_word(folder))}"
        )
