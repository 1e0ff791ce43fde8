"""Games that the current result does not use. They are kept until their removal is asked for."""

from pathlib import Path

from ..base.errors import InputError
from ..base.progress import tell
from ..engine.commands import command_line, path_word
from ..measure.wording import counted
from .marker import OUTCOMES, TALLIES
from .records import Study
from .tally_store import TALLY_FILE

_MANY_FILES = 200
_MANY_BYTES = 20_000_000


def unused_files(folder: Path, study: Study) -> list[Path]:
    shown = {run.tally_file for run in study.runs} if study.experiment.get("outcomes") else set()
    return [
        path
        for subfolder, used in ((TALLIES, study.used), (OUTCOMES, shown))
        for path in sorted((folder / subfolder).glob("*.parquet"))
        if TALLY_FILE.fullmatch(path.name) and path.name not in used and path.is_file()
    ]


def delete_unused(folder: Path, study: Study) -> list[Path]:
    files = unused_files(folder, study)
    if files and not study.used.issuperset(run.tally_file for run in study.runs if run.tally_file):
        raise InputError(
            f"{folder} does not say which of its tallies its result uses, so all are kept. {study.rebuild}"
        )
    for path in files:
        path.unlink()
    return files


def mention_unused(folder: Path, study: Study) -> None:
    files = unused_files(folder, study)
    if (size := sum(path.stat().st_size for path in files)) >= _MANY_BYTES or len(files) >= _MANY_FILES:
        tell(
            f"Note: {folder} keeps {counted(len(files), 'file')} ({size / 1e6:,.1f} MB) of earlier games that this "
            f"result does not use. To delete them: {command_line('prune', path_word(folder))}"
        )
