"""The format of a stored result: result.json, summary.csv and experiment.toml."""

import csv
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import tomli_w
from pydantic import TypeAdapter

from ..base.errors import InputError
from ..base.text import one_line
from ..base.version import FORMAT
from ..measure.metrics import Figure
from ..measure.tables import StrategyCard, Table
from ..measure.wording import typed
from .folder import MARKER, TALLIES, Folder, check_format
from .records import Example, Figures, Row, RunRecord, Study
from .tally_store import ParquetTallyStore

RESULT = "result.json"
SUMMARY = "summary.csv"
EXPERIMENT = "experiment.toml"

_HEAD: dict[str, Any] = {
    "kind": str,
    "experiment": dict[str, Any],
    "versions": dict[str, str],
    "command": str,
    "notes": list[str],
    "reference": int,
    "search": dict[str, Any],
    "rows": list[Row],
    "tables": list[Table],
    "card": StrategyCard | None,
    "examples": list[Example],
}
_STORED_AS = {"tally_file": "piece"}  # where a run's key in format 1 is not its field's name


def write_study(folder: Folder, study: Study) -> None:
    """result.json comes last: a result that opens is whole."""
    with folder.writing(SUMMARY) as file:
        rows = csv.writer(file, lineterminator="\n")
        rows.writerow([*map(_cell, columns := study.columns), *Figure._fields, "games"])
        setting, cells = None, []
        for row in study.summary():
            if row.setting is not setting:
                setting, cells = row.setting, [_cell(row.setting.get(column, "")) for column in columns]
            rows.writerow([*cells, *row.figure, row.games or None])
    if study.question.has_experiment_file:
        with folder.writing(EXPERIMENT) as file:
            file.write(tomli_w.dumps(study.experiment))
    head = json.dumps({"format": FORMAT} | {key: getattr(study, key) for key in _HEAD}, default=asdict)
    with folder.writing(RESULT) as file:
        file.write(f'{head[:-1]}, "runs": [')
        for number, run in enumerate(study.runs):  # one by one, so that memory stays flat
            stored = {_STORED_AS.get(name, name): value for name, value in vars(run).items()}
            file.write(f"{',' if number else ''}\n{json.dumps(stored, default=list)}")
        file.write("]}\n")


def _cell(value: object) -> object:
    """A spreadsheet would take text that starts like this for a formula."""
    text = one_line(typed(value))
    return f"'{text}" if isinstance(value, str) and text.lstrip().startswith(tuple("=+-@")) else text


def read_study(path: Path) -> Study:
    """Reads data only. It runs nothing, and needs no policy file."""
    if not (path / RESULT).is_file():
        unfinished = "Its experiment has not run to the end here: run it again." if (path / MARKER).is_file() else ""
        raise InputError(f"{path} holds no result: it has no {RESULT}. {unfinished}".rstrip())
    try:
        data = json.loads((path / RESULT).read_bytes())
        check_format(path, data["format"])
        head = {key: TypeAdapter(kind).validate_python(data[key]) for key, kind in _HEAD.items()}
        study = Study(runs=[_run(each) for each in data["runs"]], tallies=ParquetTallyStore(path / TALLIES), **head)
        study.rules_of(study.main)
        if missing := set(study.question.search_keys) - set(study.search):
            raise KeyError(*missing)
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise InputError(f"{path / RESULT} is damaged ({str(error)[:100]!r}). Run its experiment again.") from None
    return study


def _run(data: dict[str, Any]) -> RunRecord:
    for key in ("figures", "exact"):
        data[key] = Figures(Figure(*each) for each in data[key])
    fields = {key: name for name, key in _STORED_AS.items()}
    return RunRecord(**{fields.get(key, key): value for key, value in data.items()})
