"""Reads `name`, `name(limit=400)` and `file.py:name(limit=400)`. Only the named file is run."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from ..base import names, values
from ..base.errors import InputError, concerning, shown
from ..base.files import as_path
from ..engine.descriptor import Descriptor
from ..plugins.house.rule import HouseRule
from ..plugins.metric.metric import OwnMetric
from ..plugins.plugin import IN_PYTHON, P, Plugin
from ..plugins.plugin_files import plugins_in
from ..plugins.policy import Policy
from .by_seat import specs_by_seat

_SPEC = re.compile(r"(?:(?P<file>.+\.py)\s*:)?(?P<name>\w[\w\s\-]*)(?:\((?P<inside>.*)\))?", re.I | re.S)
PYTHON_SPEC = re.compile(rf"{IN_PYTHON}(?:#(?P<number>\d{{1,6}}))?:(?P<name>[^()]+)(?:\((?P<inside>.*)\))?", re.S)
_NAMED = re.compile(r"(?:^|,)\s*([^\W\d][\w \-]*)=")
_LONGEST = 2000
_LONGEST_NAME = 100  # of an own metric, which names a figure's file

SORTS: tuple[type[Plugin], ...] = (Policy, HouseRule, OwnMetric)  # each is a key of an experiment and of a variant


def read_plugin(game: Descriptor, sort: type[P], spec: object, folder: Path = Path()) -> P:
    """Pinned. A file is looked for from `folder`."""
    plugin = spec if isinstance(spec, sort) else _parse(game, sort, spec, folder)
    if plugin.interface.game != game.name:
        raise InputError(f"{plugin.subject} is for {plugin.interface.game}, not for {game.name}.", sort.naming.key)
    if isinstance(plugin, OwnMetric):
        _check_name(game, plugin)
    return plugin.pinned()


def _check_name(game: Descriptor, metric: OwnMetric) -> None:
    built_in = [each.name for each in (*game.metrics, *(game.solver.metrics if game.solver else ()))]
    if taken := names.find(metric.name, built_in):
        raise InputError(f"{metric.subject} has the name of the built-in metric {taken}. Rename it.", metric.naming.key)
    if not metric.name.isidentifier() or len(metric.name.encode()) > _LONGEST_NAME:
        advice = f"a name of up to {_LONGEST_NAME} letters, digits and underscores. Write it with def."
        raise InputError(f"own metric {shown(metric.name)} needs {advice}", metric.naming.key)


def read_plugins(game: Descriptor, sort: type[P], specs: object, folder: Path = Path()) -> tuple[P, ...]:
    """From one or a list of them. Policies may be given by seat."""
    if sort is Policy:
        with concerning(sort.naming.key):
            by_seat = specs_by_seat(specs, folder)
        if by_seat:
            policies = _read_list(game, sort, list(by_seat.values()), folder)
            return tuple(replace(policy, place=place) for place, policy in zip(by_seat, policies, strict=True))
    return _read_list(game, sort, list(specs) if isinstance(specs, list | tuple) else [specs], folder)


def _read_list(game: Descriptor, sort: type[P], several: list[object], folder: Path) -> tuple[P, ...]:
    noun, key, *_ = sort.naming
    if len(several) > sort.naming.most:
        raise InputError(f"{key} has {len(several):,} entries. The limit is {sort.naming.most}.", key)
    marks = [spec if isinstance(spec, str) else id(spec) for spec in several]  # one given twice is one plugin
    read = {
        mark: read_plugin(game, sort, spec, folder) for mark, spec in dict(zip(marks, several, strict=True)).items()
    }
    named = [read[mark].name for mark in marks]
    if not sort.naming.may_repeat and (twice := [name for name in named if named.count(name) > 1]):
        raise InputError(f"{noun} {twice[0]} is given twice. Give it once, or give each a name of its own.", key)
    return tuple(read[mark] for mark in marks)


def read_policies(game: Descriptor, specs: object, folder: Path = Path()) -> tuple[Policy, ...]:
    return read_plugins(game, Policy, specs, folder)


def _parse(game: Descriptor, sort: type[P], spec: object, folder: Path) -> P:
    noun, key, option, decorator, *_ = sort.naming
    built_in: dict[str, Any] = {each.name: each for each in game.built_in if isinstance(each, sort)}
    if isinstance(spec, Plugin):
        raise InputError(f"{spec.subject} does not belong in {key}. Put it in {spec.naming.key}.", key)
    if callable(spec):
        raise InputError(f"{getattr(spec, '__name__', spec)} needs the game's {decorator} decorator.", key)
    if isinstance(spec, str) and (match := PYTHON_SPEC.fullmatch(spec.strip())):
        name = match["name"]
        several = f" It is number {match['number']} of that name: give them all, in order." if match["number"] else ""
        raise InputError(
            f"{noun} {name} was written in Python and has no file. Give it again: pass it from Python, as in "
            f"{key}=[{name}], or put it in a file and name it, as in --{option} 'mine.py:{name}'.{several}",
            key,
        )
    match = _SPEC.fullmatch(spec.strip()) if isinstance(spec, str) and len(spec) <= _LONGEST else None
    if not match or not (built_in or match["file"]):
        ways = "name, name(parameter=value) or file.py:name" if built_in else "file.py:name, with any parameters in ()"
        raise InputError(f"{noun} {shown(spec)} is not understood. Write {ways}.", key)
    known: dict[str, P] = plugins_in(folder / as_path(match["file"], noun), sort) if match["file"] else built_in
    what = f"{noun} in {match['file']}" if match["file"] else noun
    return with_parameters(known[names.choose(match["name"].strip(), known, what, key)], match["inside"] or "")


def with_parameters(plugin: P, inside: str) -> P:
    """`inside` is what a spec has in its brackets."""
    unnamed, *named = _NAMED.split(inside.strip().removesuffix(","))
    with concerning(plugin.subject):
        keys = [key.strip() for key in named[::2]]
        if twice := [key for key in keys if keys.count(key) > 1]:
            raise InputError(f"{twice[0]} is given twice.")
        positional = list(_positional(unnamed))
    return cast(P, plugin(*positional, **{key: value.strip() for key, value in zip(keys, named[1::2], strict=True)}))


def _positional(text: str) -> Iterator[object]:
    """Values given without names. A list in brackets is one of them."""
    for part in filter(None, (part.strip(", ") for part in re.split(r"(\[[^\[\]]*\])", text))):
        yield from (not part.startswith("[") and values.as_list(part, or_number=True)) or [part]
