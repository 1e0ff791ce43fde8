"""Reads specs of plugins: `name`, `name(limit=400)` and `file.py:name(limit=400)`. Only the named file is run."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from ...base import names, values
from ...base.errors import InputError, add_once, concerning, shown
from ...base.files import as_path
from ...engine.definition.descriptor import Descriptor
from ...plugins.house.rule import HouseRule
from ...plugins.metric.metric import OwnMetric
from ...plugins.plugin import IN_PYTHON, Naming, P, Plugin
from ...plugins.policy import Policy
from .by_seat import one_or_several, specs_by_seat

# The sorts of plugin, by the key that lists them in an experiment or a variant.
PLUGINS: dict[str, type[Plugin]] = {sort.naming.key: sort for sort in (Policy, HouseRule, OwnMetric)}

# How a stored experiment names a plugin that was written in Python, and so has no file.
PLACEHOLDER = re.compile(
    rf"(?P<placeholder>{IN_PYTHON}(?:#(?P<number>\d{{1,6}}))?:(?P<name>[^()]+))(?:\((?P<inside>.*)\))?", re.S
)
_SPEC = re.compile(r"(?:(?P<file>.+\.py)\s*:)?(?P<name>\w[\w\s\-]*)(?:\((?P<inside>.*)\))?", re.I | re.S)
_PARAMETER_NAME = re.compile(r"(?:^|,)\s*([^\W\d][\w \-]*)=")
_LONGEST_SPEC = 2000
_MOST_BASES = 8
_LONGEST_METRIC_NAME = 100  # in bytes, since it names a figure's file


def plugin_key(spelling: object) -> str | None:
    """The key of `PLUGINS` that this is a way to spell, if any."""
    return next((key for key, sort in PLUGINS.items() if sort.naming.is_key(spelling)), None)


def read_plugins(game: Descriptor, sort: type[P], specs: object, folder: Path = Path()) -> tuple[P, ...]:
    """The plugins for one spec or a list of them. Policies may be given by seat."""
    if sort is Policy:
        with concerning(sort.naming.key):
            by_seat = specs_by_seat(specs, folder)
        if by_seat:
            policies = _read_list(game, sort, list(by_seat.values()), folder)
            return tuple(replace(policy, place=place) for place, policy in zip(by_seat, policies, strict=True))
    return _read_list(game, sort, one_or_several(specs), folder)


def read_plugin(game: Descriptor, sort: type[P], spec: object, folder: Path = Path()) -> P:
    """The pinned plugin for a spec, which may also be the plugin itself. A file is looked for from `folder`."""
    if sort is HouseRule and game.house is None:
        raise InputError(f"{game.name} takes no house rules. Edit the game itself, or add a key.", sort.naming.key)
    if isinstance(spec, sort):
        plugin = spec
    else:
        _refuse_misplaced(sort.naming, spec)
        plugin = _parse(game, sort, spec, folder)
    if not game.takes(plugin):
        raise InputError(f"{plugin.subject} is for {plugin.interface.game}, not for {game.name}.", sort.naming.key)
    if isinstance(plugin, OwnMetric):
        _check_name(game, plugin)
    if isinstance(plugin, Policy):
        return cast(P, _pinned_policy(game, plugin))
    return plugin.pinned()


def _pinned_policy(game: Descriptor, policy: Policy, depth: int = 0) -> Policy:
    """With its base, in a built-in game."""
    if game.origin:
        return policy.for_game(game.interface).pinned()
    if not (policy.own and policy.functions):
        return policy.pinned()
    if depth == _MOST_BASES:
        raise InputError(f"{policy.subject} is its own base, or has more than {_MOST_BASES} below it.", "policies")
    base = policy.base_spec or game.built_in[0]
    with concerning(f"the base of {policy.subject}"):
        if not isinstance(base, Policy):
            _refuse_misplaced(Policy.naming, base)
            base = _parse(game, Policy, base, Path(policy.file).parent)
        if not game.takes(base):
            raise InputError(f"{base.subject} is for {base.interface.game}.", "policies")
    return policy.pinned().based_on(_pinned_policy(game, base, depth + 1))


def with_parameters(plugin: P, inside: str) -> P:
    """The plugin with the parameters that a spec has inside its brackets."""
    unnamed, *names_and_values = _PARAMETER_NAME.split(inside.strip().removesuffix(","))
    named: dict[str, str] = {}
    with concerning(plugin.subject):
        for name, value in zip(names_and_values[::2], names_and_values[1::2], strict=True):
            add_once(named, name.strip(), value.strip())
        positional = _positional_values(unnamed)
    return cast(P, plugin(*positional, **named))


def _positional_values(text: str) -> list[object]:
    """The values that are given without names. A list in brackets is one of them."""
    found: list[object] = []
    for part in re.split(r"(\[[^\[\]]*\])", text):
        part = part.strip(", ")
        if part.startswith("["):
            found.append(part)
        elif part:
            found += values.as_list(part, or_number=True) or [part]
    return found


def _read_list(game: Descriptor, sort: type[P], specs: list[object], folder: Path) -> tuple[P, ...]:
    naming = sort.naming
    if len(specs) > naming.most:
        raise InputError(f"{naming.key} has {len(specs):,} entries. The limit is {naming.most}.", naming.key)
    plugins: list[P] = []
    already_read: dict[object, P] = {}  # what is given twice is one plugin, which is compiled or solved once
    for spec in specs:
        identity = spec if isinstance(spec, str) else id(spec)
        if identity not in already_read:
            already_read[identity] = read_plugin(game, sort, spec, folder)
        plugin = already_read[identity]
        if not naming.may_repeat and any(other.name == plugin.name for other in plugins):
            advice = "Give it once, or give each a name of its own."
            raise InputError(f"{plugin.subject} is given twice. {advice}", naming.key)
        plugins.append(plugin)
    return tuple(plugins)


def _parse(game: Descriptor, sort: type[P], spec: object, folder: Path) -> P:
    naming = sort.naming
    known: dict[str, Any] = {plugin.name: plugin for plugin in game.built_in if isinstance(plugin, sort)}
    match = None
    if isinstance(spec, str) and len(spec) <= _LONGEST_SPEC:
        match = _SPEC.fullmatch(spec.strip())
    if not match or not (known or match["file"]):
        ways = "name, name(parameter=value) or file.py:name" if known else "file.py:name, with any parameters in ()"
        raise InputError(f"{naming.noun} {shown(spec)} is not understood. Write {ways}.", naming.key)
    what = naming.noun
    if match["file"]:
        from ...plugins.files import plugins_in  # which needs numba

        known = plugins_in(folder / as_path(match["file"], naming.noun), sort)
        what += f" in {match['file']}"
    plugin: P = known[names.choose(match["name"].strip(), known, what, naming.key)]
    return with_parameters(plugin, match["inside"] or "")


def _refuse_misplaced(naming: Naming, spec: object) -> None:
    """Refuse a plugin of another sort, a bare function, and a placeholder that nothing has filled."""
    key = naming.key
    if isinstance(spec, Plugin):
        raise InputError(f"{spec.subject} does not belong in {key}. Put it in {spec.naming.key}.", key)
    if callable(spec):
        raise InputError(f"{getattr(spec, '__name__', spec)} needs the game's {naming.decorator} decorator.", key)
    placeholder = isinstance(spec, str) and PLACEHOLDER.fullmatch(spec.strip())
    if placeholder:
        name, number = placeholder.group("name", "number")
        message = (
            f"{naming.noun} {name} was written in Python and has no file. Give it again: pass it from Python, as in "
            f"{key}=[{name}], or put it in a file and name it, as in --{naming.option} mine.py:{name}."
        )
        if number:
            message += f" It is number {number} of that name: give them all, in order."
        raise InputError(message, key)


def _check_name(game: Descriptor, metric: OwnMetric) -> None:
    built_in = game.metrics + (game.solver.metrics if game.solver else ())
    taken = names.find(metric.name, [each.name for each in built_in if not each.yields_its_name])
    if taken:
        raise InputError(f"{metric.subject} has the name of the built-in metric {taken}. Rename it.", metric.naming.key)
    if not metric.name.isidentifier() or len(metric.name.encode()) > _LONGEST_METRIC_NAME:
        advice = f"a name of up to {_LONGEST_METRIC_NAME} letters, digits and underscores. Write it with def."
        raise InputError(f"own metric {shown(metric.name)} needs {advice}", metric.naming.key)
