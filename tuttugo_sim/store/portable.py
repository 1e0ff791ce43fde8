"""Keeps the paths of this machine, which would mean nothing to a reader, out of a stored result."""

import re
import shlex
from pathlib import Path

from ..base.files import relative
from ..engine.commands import path_word
from ..experiment.plugin_lists.by_seat import PLACES, place_and_spec
from .records import Study

IN_THE_FOLDER = "  # in this report's folder"
_WITH_FILE = re.compile(r"(?P<file>.+\.py)(?P<policy>:.*)", re.I | re.S)


def make_portable(study: Study, folder: Path) -> None:
    """What was named from the top of the machine is named from the folder."""
    runs = study.all_runs
    specs = {spec for run in runs for spec in (*run.specs, *(rule.spec for rule in run.house_rules))}
    moved = {spec: _spec_from(folder, spec) for spec in specs if Path(spec).is_absolute()}
    for run in runs:
        run.specs = [moved.get(spec, spec) for spec in run.specs]
        run.house_rules = [rule._replace(spec=moved.get(rule.spec, rule.spec)) for rule in run.house_rules]
    study.own_metrics = [
        each._replace(spec=_spec_from(folder, each.spec)) if Path(each.spec).is_absolute() else each
        for each in study.own_metrics
    ]
    study.command = _command_from(folder, study.command, 2 if study.question.compares else 0)
    for example in study.examples:
        example.command = _command_from(folder, example.command, 0)


def _spec_from(folder: Path, spec: str) -> str:
    match = _WITH_FILE.fullmatch(spec)
    return relative(Path(match["file"]), folder) + match["policy"] if match else spec


def _command_from(folder: Path, command: str, sides: int) -> str:
    """`sides` is how many paths follow the command's name."""
    words = [] if command.endswith(IN_THE_FOLDER) else shlex.split(command)
    if not any(Path(_split(word)[1]).is_absolute() for word in words):
        return command
    paths = [path_word(Path(relative(Path(word), folder))) for word in words[2 : 2 + sides]]
    options = [place + _spec_from(folder, spec) for place, spec in map(_split, words[2 + sides :])]
    return shlex.join([*words[:2], *paths, *options]) + IN_THE_FOLDER


def _split(word: str) -> tuple[str, str]:
    """The place is the `1=` of a policy that is given by seat."""
    place, spec = place_and_spec(word, Path())
    return (f"{place}=", str(spec)) if place in PLACES else ("", word)
