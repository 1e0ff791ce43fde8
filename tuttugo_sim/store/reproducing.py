"""What it takes to make a stored result again, on any machine: its experiment.toml, and its commands."""

import itertools
import re
from contextlib import suppress
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

import tomli_w

from ..base.errors import InputError
from ..base.files import relative
from ..base.limits import LARGEST_FILE
from ..base.text import printable
from ..base.values import unmistakable
from ..engine.jobs.commands import command_line, command_words, path_word, quoted
from ..experiment.files.toml_file import read_toml
from ..experiment.plugin_lists.by_seat import PLACES, place_and_spec
from ..experiment.plugin_lists.placeholders import placeholders_in
from ..experiment.plugin_lists.specs import PLUGINS
from ..measure.wording import listed
from .marker import EXPERIMENT
from .records import Study

RERUN_IN_FOLDER = command_line("sweep", EXPERIMENT, "--out", ".")  # for what no other command can reproduce
_SPEC_WITH_FILE = re.compile(r"(?P<file>.+\.py)(?P<call>:.*)", re.IGNORECASE | re.DOTALL)


def experiment_text(experiment: dict[str, Any]) -> str:
    """An experiment as TOML that reads back as the same experiment."""
    table = _with_unmistakable_numbers(experiment)
    text = printable(tomli_w.dumps(table))
    if len(text.encode()) > LARGEST_FILE:  # a range is written value by value, and the longest fit only unindented
        text = printable(tomli_w.dumps(table, indent=0))
    return text


def _with_unmistakable_numbers(value: Any) -> Any:
    """1.125 becomes 1.1250, which cannot be taken for 1,125."""
    if isinstance(value, dict):
        return {key: _with_unmistakable_numbers(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_with_unmistakable_numbers, value))
    if isinstance(value, float) and unmistakable(str(value)) != str(value):
        return Decimal(unmistakable(str(value)))
    return value


def make_portable(study: Study, folder: Path, paths_in_command: int) -> None:
    """Replaces this machine's absolute paths, which would mean nothing to a reader, by paths from the folder."""

    @cache  # a sweep has many runs and few specs
    def portable(spec: str) -> str:
        return _spec_from(folder, spec) if Path(spec).is_absolute() else spec

    for run in study.all_runs:
        run.specs = list(map(portable, run.specs))
        run.house_rules = [rule._replace(spec=portable(rule.spec)) for rule in run.house_rules]
    study.own_metrics = [metric._replace(spec=portable(metric.spec)) for metric in study.own_metrics]
    if study.command == RERUN_IN_FOLDER:
        study.command_in_folder = True
    elif not study.command_in_folder and _has_absolute_path(study.command):
        study.command = _command_from(folder, study.command, paths=paths_in_command)
        study.command_in_folder = True
    for example in study.examples:
        if _has_absolute_path(example.command):
            example.command = _command_from(folder, example.command, paths=0)
            example.command_in_folder = True


def _has_absolute_path(command: str) -> bool:
    return any(Path(spec).is_absolute() for _, spec in map(_split_place, command_words(command)))


def _command_from(folder: Path, command: str, paths: int) -> str:
    """The command as it must be typed in the folder. Its first `paths` arguments are paths, and the rest options."""
    name, *words = command_words(command)
    arguments = [path_word(Path(relative(Path(word), folder))) for word in words[:paths]]
    options = [place + _spec_from(folder, spec) for place, spec in map(_split_place, words[paths:])]
    return command_line(name, *arguments, *options)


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
    command = study.command if study else ""
    if (folder / EXPERIMENT).is_file():
        rerun = command_line("sweep", path_word(folder / EXPERIMENT), "--out", path_word(folder))
        advice = f"To rebuild the folder: {rerun}"
    elif study and study.command_in_folder:
        advice = f"To rebuild the folder, go into it and run: {command} --out ."
    elif command:
        advice = f"To rebuild the folder: {command} --out {quoted(path_word(folder))}"
    else:
        advice = "Run its experiment again."
    with suppress(InputError, ValueError):
        return " ".join([*_plugins_to_pass_again(folder, command), advice])
    return advice


def _plugins_to_pass_again(folder: Path, command: str) -> list[str]:
    """A sentence for each kind of plugin that was written in Python, and so has no file for a command to name."""
    flags = list(itertools.pairwise(command_words(command)))
    namings = [kind.naming for kind in PLUGINS.values()]
    if (folder / EXPERIMENT).is_file():
        experiment = read_toml(folder / EXPERIMENT).table
    else:
        experiment = {each.key: [spec for flag, spec in flags if flag == f"--{each.option}"] for each in namings}
    sentences = []
    for naming in namings:
        names = list(placeholders_in(experiment, naming).values())
        if names:
            sentences.append(
                f"What was written in Python has to be passed again ({listed(names)}): in "
                f"{naming.key}=[...] from Python, or from a file with --{naming.option} mine.py:{names[0]}."
            )
    return sentences
