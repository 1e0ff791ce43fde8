"""What it takes to make a stored result again, on any machine: its experiment.toml, and its commands."""

import json
import re
from decimal import Decimal
from functools import cache
from pathlib import Path

import tomli_w

from ..base.aliases import Json
from ..base.files import relative
from ..base.limits import LARGEST_FILE
from ..base.text import printable
from ..base.values import unmistakable
from ..engine.jobs.commands import command_line, command_words, path_word, quoted
from ..experiment.plugin_lists.by_seat import PLACES, place_and_spec
from .marker import EXPERIMENT
from .records import Example
from .study import Study

RERUN_IN_FOLDER = command_line("sweep", EXPERIMENT, "--out", ".")  # for what no other command can reproduce
_SPEC_WITH_FILE = re.compile(r"(?P<file>.+\.py)(?P<call>:.*)", re.IGNORECASE | re.DOTALL)


def experiment_text(experiment: Json) -> str:
    """An experiment as TOML that reads back as the same experiment."""
    table = json.loads(json.dumps(experiment), parse_float=_unmistakable_number)
    text = printable(tomli_w.dumps(table))
    if len(text.encode()) > LARGEST_FILE:  # a range is written value by value, and the longest fit only unindented
        text = printable(tomli_w.dumps(table, indent=0))
    return text


def _unmistakable_number(text: str) -> float | Decimal:
    """1.125 becomes 1.1250, which cannot be taken for 1,125."""
    written = unmistakable(text)
    return float(text) if written == text else Decimal(written)


def make_portable(study: Study, folder: Path, paths_in_command: int) -> None:
    """Replaces this machine's absolute paths, which would mean nothing to a reader, by paths from the folder."""

    @cache  # a sweep has many runs and few specs
    def portable(spec: str) -> str:
        return _spec_from(folder, spec) if Path(spec).is_absolute() else spec

    for run in study.all_runs + study.adapted:
        run.specs = list(map(portable, run.specs))
        run.house_rules = [rule._replace(spec=portable(rule.spec)) for rule in run.house_rules]
    study.own_metrics = [metric._replace(spec=portable(metric.spec)) for metric in study.own_metrics]
    study.command_in_folder |= study.command == RERUN_IN_FOLDER
    if not study.command_in_folder:
        _make_command_portable(study, folder, paths_in_command)
    for example in study.examples:
        _make_command_portable(example, folder, paths=0)


def _make_command_portable(holder: Study | Example, folder: Path, paths: int) -> None:
    """If a command has an absolute path, writes it as typed in the folder. Its first `paths` arguments are paths."""
    words = command_words(holder.command)
    parts = list(map(_split_place, words))
    if any(Path(spec).is_absolute() for _, spec in parts):
        arguments = [path_word(Path(relative(Path(word), folder))) for word in words[1 : 1 + paths]]
        options = [place + _spec_from(folder, spec) for place, spec in parts[1 + paths :]]
        holder.command = command_line(words[0], *arguments, *options)
        holder.command_in_folder = True


def _spec_from(folder: Path, spec: str) -> str:
    """The spec with its file, if it names one, as a path from the folder."""
    match = _SPEC_WITH_FILE.fullmatch(spec)
    if not match:
        return spec
    return relative(Path(match["file"]), folder) + match["call"]


def _split_place(word: str) -> tuple[str, str]:
    """The `1=` of a policy that is given by seat, and the rest."""
    place, spec = place_and_spec(word, Path())
    if place in PLACES:
        return f"{place}=", str(spec)
    return "", word


def how_to_rebuild(folder: Path, study: Study | None = None) -> str:
    """Advice that ends with the command that fills the folder again. `study` is its result, if that can be read."""
    if (folder / EXPERIMENT).is_file():
        rerun = command_line("sweep", path_word(folder / EXPERIMENT), "--out", path_word(folder))
        return f"To rebuild the folder: {rerun}"
    if not study or not study.command:
        return "Run its experiment again."
    if study.command_in_folder:
        return f"To rebuild the folder, go into it and run: {study.command} --out ."
    return f"To rebuild the folder: {study.command} --out {quoted(path_word(folder))}"
