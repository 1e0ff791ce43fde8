"""Fills the placeholders of a stored experiment.

A plugin that was written in Python has no file, so a stored experiment has only a placeholder for it, such as
`python:mine(limit=400)`. To run the experiment again, the designer passes the plugin along with the file.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ...base.errors import InputError
from ...base.progress import tell
from ...engine.commands import spec_word
from ...measure.wording import listed
from ...plugins.plugin import Naming, Plugin
from .by_seat import find_place
from .specs import PLACEHOLDER, with_parameters


class Placeholder(NamedTuple):
    """The plugin that a placeholder asks for."""

    name: str
    number: int  # among the plugins of that name, from 1


def placeholders_in(table: Mapping[str, Any], naming: Naming) -> list[Placeholder]:
    """The placeholders for one sort of plugin in an experiment's table, in order."""
    placeholders = {_placeholder(spec) for spec in _specs(table, naming)}
    return sorted(filter(None, placeholders))


def fill_placeholders(table: Mapping[str, Any], naming: Naming, given: Sequence[Plugin]) -> dict[str, Any]:
    """The table with the given plugins in their placeholders, whose seats and parameters they take.

    A placeholder that nothing fills stays, and is refused when it is read.
    """
    given = [replace(plugin, place="") for plugin in given]
    fillers = _match(table, naming, given)
    placed = []

    def fill(spec: str) -> object:
        placeholder = _placeholder(spec)
        if placeholder not in fillers:
            return spec
        parameters = spec.strip().partition("(")[2].removesuffix(")")
        placed.append(with_parameters(fillers[placeholder], parameters))
        return placed[-1]

    filled: dict[str, Any] = _map_specs(table, naming, fill)
    for plugin in given:
        uses = [each for each in placed if each.definition == plugin.definition]
        if uses and not any(plugin.given.items() <= use.given.items() for use in uses):
            tell(f"Warning: {plugin.label} plays with the parameters in the file, as {uses[0].label}.")
    return filled


def _match(table: Mapping[str, Any], naming: Naming, given: Sequence[Plugin]) -> dict[Placeholder, Plugin]:
    """The plugin for each placeholder, by name. If just one of each is left over, it is taken to be renamed."""
    wanted = placeholders_in(table, naming)
    fillers = {key: plugin for key, plugin in _numbered(given).items() if key in wanted}
    unfilled = [placeholder for placeholder in wanted if placeholder not in fillers]

    # The plugins that the file names in the usual way may be given too, as they were the first time.
    named = {_without_file(spec) for spec in _specs(table, naming) if not _placeholder(spec)}
    used = {plugin.definition for plugin in fillers.values()}
    spare = [each for each in given if each.definition not in used and _without_file(spec_word(each)) not in named]
    if len(unfilled) == len(spare) == 1:
        fillers[unfilled[0]] = spare[0]
    elif spare:
        raise InputError(
            f"{naming.noun} {spare[0].label} has no place in this experiment. The {naming.key.replace('_', ' ')} that "
            "are given stand in, by name, for those that were written in Python: "
            f"{listed(placeholder.name for placeholder in wanted)}.",
            naming.key,
        )
    return fillers


def _numbered(given: Sequence[Plugin]) -> dict[Placeholder, Plugin]:
    """The designer's plugins, numbered within each name. Of variations on one, that with fewest parameters counts."""
    variations: dict[str, list[Plugin]] = {}
    for plugin in given:
        if plugin.own:
            variations.setdefault(plugin.definition, []).append(plugin)
    numbered: dict[Placeholder, Plugin] = {}
    for plugins in variations.values():
        plainest = min(plugins, key=lambda plugin: len(plugin.given))
        earlier = sum(placeholder.name == plainest.name for placeholder in numbered)
        numbered[Placeholder(plainest.name, earlier + 1)] = plainest
    return numbered


def _placeholder(spec: str) -> Placeholder | None:
    match = PLACEHOLDER.fullmatch(spec.strip())
    if not match:
        return None
    return Placeholder(match["name"], int(match["number"] or 1))


def _without_file(spec: str) -> str:
    return spec.rpartition(":")[2]


def _specs(table: Mapping[str, Any], naming: Naming) -> list[str]:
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
        return change(value)
    return value
