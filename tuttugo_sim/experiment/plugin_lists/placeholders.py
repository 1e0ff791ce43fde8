"""Fills the placeholders of a stored experiment.

A plugin that was written in Python has no file, so a stored experiment has only a placeholder for it, such as
`python:mine(limit=400)`. To run the experiment again, the designer passes the plugin along with the file.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ...base.aliases import Typed
from ...base.errors import InputError
from ...base.progress import warn
from ...engine.jobs.commands import spec_word
from ...measure.wording import listed
from ...plugins.plugin import Naming, Plugin, without_file
from .by_seat import find_place
from .labels import python_sources
from .specs import PLACEHOLDER, with_parameters


def placeholders_in(table: Typed, naming: Naming) -> dict[str, str]:
    """The names that an experiment's placeholders for one sort of plugin ask for, as in {"python#2:mine": "mine"}."""
    matches = filter(None, map(PLACEHOLDER.fullmatch, _specs(table, naming)))
    return dict(sorted((match["placeholder"], match["name"]) for match in matches))


def fill_placeholders(table: Typed, naming: Naming, given: Sequence[Plugin]) -> Typed:
    """The table with the given plugins in their placeholders, whose seats and parameters they take.

    A placeholder that nothing fills stays, and is refused when it is read.
    """
    given = [replace(plugin, place="") for plugin in given]
    fillers = _match(table, naming, given)
    placed = []

    def fill(spec: str) -> object:
        match = PLACEHOLDER.fullmatch(spec)
        if not match or match["placeholder"] not in fillers:
            return spec
        placed.append(with_parameters(fillers[match["placeholder"]], match["inside"] or ""))
        return placed[-1]

    filled: Typed = _map_specs(table, naming, fill)
    for plugin in given:
        uses = [each for each in placed if each.definition == plugin.definition]
        if uses and not any(plugin.given.items() <= use.given.items() for use in uses):
            warn(f"{plugin.label} plays with the parameters in the file, as {uses[0].label}.")
    return filled


def _match(table: Typed, naming: Naming, given: Sequence[Plugin]) -> dict[str, Plugin]:
    """The plugin for each placeholder, by name. If just one of each is left over, it is taken to be renamed."""
    wanted = placeholders_in(table, naming)
    sources = python_sources(replace(plugin, file="") for plugin in given)
    fillers: dict[str, Plugin] = {}
    for plugin in sorted(given, key=lambda plugin: len(plugin.given)):  # of variations on one, the plainest counts
        placeholder = f"{sources.get(plugin.definition)}:{plugin.name}"
        if placeholder in wanted:
            fillers.setdefault(placeholder, plugin)
    unfilled = [placeholder for placeholder in wanted if placeholder not in fillers]

    # The plugins that the file names in the usual way may be given too, as they were the first time.
    named = {without_file(spec) for spec in _specs(table, naming) if not PLACEHOLDER.fullmatch(spec)}
    used = {plugin.definition for plugin in fillers.values()}
    spare = [each for each in given if each.definition not in used and without_file(spec_word(each)) not in named]
    if len(unfilled) == len(spare) == 1:
        fillers[unfilled[0]] = spare[0]
    elif spare:
        raise InputError(
            f"{naming.noun} {spare[0].label} has no place in this experiment. The {naming.key.replace('_', ' ')} that "
            "are given stand in, by name, for those that were written in Python: "
            f"{listed(wanted.values())}.",
            naming.key,
        )
    return fillers


def _specs(table: Typed, naming: Naming) -> list[str]:
    specs: list[str] = []
    _map_specs(table, naming, specs.append)
    return specs


def _map_specs(value: Any, naming: Naming, change: Callable[[str], object], holds_specs: bool = False) -> Any:
    """A copy of TOML data with every spec of one sort changed: at the top, in variants and under [sweep]."""
    if isinstance(value, Mapping):
        changed = {}
        for key, inner in value.items():
            is_seat = holds_specs and find_place(key) is not None
            changed[key] = _map_specs(inner, naming, change, naming.is_key(key) or is_seat)
        return changed
    if holds_specs and isinstance(value, list):
        return [_map_specs(item, naming, change, holds_specs) for item in value]
    if holds_specs and isinstance(value, str):
        return change(value.strip())
    return value
