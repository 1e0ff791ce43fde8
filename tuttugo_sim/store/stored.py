"""The format of a stored result: result.json, summary.csv and experiment.toml."""

import csv
import itertools
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any

from ..base.aliases import Json
from ..base.containers import without
from ..base.errors import InputError
from ..base.files import reason
from ..base.text import one_line
from ..base.version import RESULT_FORMAT
from ..experiment.files.writing import plain_data
from ..experiment.sweep.keys import POLICIES
from ..measure.metrics import Figure, Figures
from ..measure.wording import typed
from . import migrations
from .folder import Folder
from .marker import EDITION, EXPERIMENT, RESULT, SUMMARY, TALLIES, TRIED, check_format, holds_results, is_result
from .records import Row, RunRecord
from .reproducing import experiment_text, how_to_rebuild
from .study import Study
from .tally_list import find_tallies, lasting_name, write_tally_list
from .tally_store import ParquetTallyStore
from .validating import validated

# The fields of a study that result.json holds, with their types.
_STORED: dict[str, Any] = {each.name: each.type for each in fields(Study) if each.metadata.get("stored", True)}
_SIGNS_OF_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, AssertionError, RecursionError)


def write_study(folder: Folder, study: Study, summary: Iterable[Row], with_experiment: bool) -> None:
    """Stores a study. result.json comes last, so a result that opens is whole."""
    _write_summary(folder, summary)
    if with_experiment:
        # To name the default policy there would spare the verdict its check by players who adapt.
        _write_experiment(folder, EXPERIMENT, study.experiment, study.names_policies)
    if study.edition:
        _write_experiment(folder, EDITION, plain_data(study.edition, folder.path), study.edition.names_policies)
    if study.tried:
        with folder.writing(TRIED) as file:
            rows = (study.tried.columns, *study.tried.rows)
            csv.writer(file, lineterminator="\n").writerows(
                ["" if each is None else _cell(each) for each in row] for row in rows
            )
    write_tally_list(folder, study)
    head = {"format": RESULT_FORMAT} | {name: getattr(study, name) for name in _STORED if name != "runs"}
    with folder.writing(RESULT) as file:
        file.write(json.dumps(head, default=_plain).removesuffix("}") + ', "runs": [')
        for number, run in enumerate(study.runs):  # one by one, so that memory stays flat
            file.write(",\n" if number else "\n")
            file.write(json.dumps(run, default=_plain))
        file.write("]}\n")


def _write_experiment(folder: Folder, name: str, experiment: Json, with_policies: bool) -> None:
    with folder.writing(name) as file:
        file.write(experiment_text(experiment if with_policies else without(experiment, [POLICIES])))


def _plain(record: object) -> object:
    """A record as JSON can hold it. A run goes without what changes with every edit of the simulator."""
    if isinstance(record, Figures):
        return list(record)
    if isinstance(record, RunRecord):
        return without(vars(record), ("tally_file", "digest")) | {"piece": lasting_name(record)}
    return vars(record)


def _write_summary(folder: Folder, summary: Iterable[Row]) -> None:
    with folder.writing(SUMMARY) as file:
        writer = csv.writer(file, lineterminator="\n")
        columns = None
        for setting, rows in itertools.groupby(summary, lambda row: row.setting):
            if columns is None:
                columns = list(setting)
                writer.writerow([*map(_cell, columns), *Figure._fields, "games"])
            cells = [_cell(setting.get(column, "")) for column in columns]
            writer.writerows([*cells, *row.figure, row.games or None] for row in rows)


def _cell(value: object) -> object:
    """A value for summary.csv. Text that a spreadsheet would take for a formula gets a leading quote."""
    text = one_line(typed(value))
    return f"'{text}" if isinstance(value, str) and text.lstrip().startswith(tuple("=+-@")) else text


def read_study(path: Path) -> Study:
    """The result in a folder. This reads data only: it runs nothing, and needs no policy file."""
    try:
        if not (path / RESULT).is_file():
            raise InputError(f"{path} holds no result: {_why_no_result(path)}")
        stored = json.loads((path / RESULT).read_bytes())
        check_format(path, stored["format"])
        data = migrations.upgraded(stored)
        values = {name: validated(kind, data[name]) for name, kind in _STORED.items()}
        study = Study(**values, tallies=ParquetTallyStore(path / TALLIES))
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"cannot read {path / RESULT}: {reason(error)}.") from None
    except _SIGNS_OF_DAMAGE as error:
        raise _damaged(path, error) from None
    find_tallies(path, study)
    try:  # from here on an input error is damage too
        study.rules_of(study.main)
        migrations.complete(study, stored)
    except _SIGNS_OF_DAMAGE as error:
        raise _damaged(path, error) from None
    study.rebuild = how_to_rebuild(path, study)
    return study


@contextmanager
def blaming_damage(path: Path) -> Iterator[None]:
    """Reports a failure as damage to result.json, which may be well formed and yet make no sense."""
    try:
        yield
    except _SIGNS_OF_DAMAGE as error:
        if isinstance(error, InputError) or Folder(path).is_as_written(RESULT):
            raise
        raise _damaged(path, error) from None


def _damaged(path: Path, error: Exception) -> InputError:
    return InputError(f"{path / RESULT} is damaged ({str(error)[:100]!r}). {how_to_rebuild(path)}")


def _why_no_result(path: Path) -> str:
    if not path.is_dir():
        return "it is a file, not a folder." if path.exists() else "there is no such folder."
    if holds_results(path):
        return "it is a folder of results. Name one of those in it."
    unfinished = f" Its experiment has not run to the end here. {how_to_rebuild(path)}" if is_result(path) else ""
    return f"it has no {RESULT}.{unfinished}"
