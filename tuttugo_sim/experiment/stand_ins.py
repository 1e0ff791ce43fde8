"""A file can only ask for a plugin that was written in Python. Those given with the file stand in for such."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..base.errors import InputError
from ..base.progress import tell
from ..engine.commands import spec_word
from ..measure.wording import listed
from ..plugins.plugin import Naming, Plugin
from .by_seat import find_place
from .plugin_spec import PYTHON_SPEC, with_parameters

Wanted = tuple[str, int]  # a name, and which plugin of that name, from 1


def _mapped(value: Any, naming: Naming, change: Callable[[str], object], is_spec: bool = False) -> Any:
    """With every spec of one sort changed, in whichever table it is."""
    if isinstance(value, Mapping):
        holds_specs = {key: naming.is_key(key) or bool(is_spec and find_place(key)) for key in value}
        return {key: _mapped(each, naming, change, holds_specs[key]) for key, each in value.items()}
    if isinstance(value, list) and is_spec:
        return [_mapped(each, naming, change, is_spec) for each in value]
    return change(value) if is_spec and isinstance(value, str) else value


def _specs(table: Mapping[str, Any], naming: Naming) -> list[str]:
    specs: list[str] = []
    _mapped(table, naming, specs.append)
    return specs


def _wanted(spec: str) -> Wanted | None:
    match = PYTHON_SPEC.fullmatch(spec.strip())
    return (match["name"], int(match["number"] or 1)) if match else None


def wanted_in(table: Mapping[str, Any], naming: Naming) -> list[Wanted]:
    return sorted(set(filter(None, map(_wanted, _specs(table, naming)))))


def _chosen(table: Mapping[str, Any], naming: Naming, given: Sequence[Plugin]) -> dict[Wanted, Plugin]:
    wanted, chosen = wanted_in(table, naming), {}
    for name in {name for name, _ in wanted}:
        namesakes = [plugin for plugin in given if plugin.own and plugin.name == name]
        for number, code in enumerate(dict.fromkeys(each.definition for each in namesakes), 1):
            chosen[name, number] = min(
                (each for each in namesakes if each.definition == code), key=lambda p: len(p.given)
            )
    used = [plugin.definition for key, plugin in chosen.items() if key in wanted]
    # The rest of the line-up may be given too, as it was the first time.
    rest = {spec.rpartition(":")[2] for spec in _specs(table, naming) if not _wanted(spec)}
    spare = [each for each in given if each.definition not in used and spec_word(each).rpartition(":")[2] not in rest]
    missing = [key for key in wanted if key not in chosen]
    if len(missing) == len(spare) == 1:
        return chosen | {missing[0]: spare[0]}
    if spare:
        raise InputError(
            f"{naming.noun} {spare[0].label} has no place in this experiment. The {naming.key.replace('_', ' ')} that "
            "are given stand in, by name, for those that were written in Python: "
            f"{listed(name for name, _ in wanted)}.",
            naming.key,
        )
    return chosen


def with_stand_ins(table: Mapping[str, Any], naming: Naming, given: Sequence[Plugin]) -> dict[str, Any]:
    """An entry keeps its parameters. One that nothing stands in for stays, to be refused when it is read."""
    given = [replace(plugin, place="") for plugin in given]  # the file says who sits where
    chosen, placed = _chosen(table, naming, given), []

    def stand_in(spec: str) -> object:
        match = PYTHON_SPEC.fullmatch(spec.strip())
        if not match or (key := _wanted(spec)) not in chosen:
            return spec
        placed.append(plugin := with_parameters(chosen[key], match["inside"] or ""))
        return plugin

    filled: dict[str, Any] = _mapped(table, naming, stand_in)
    for plugin in given:
        places = [each for each in placed if each.definition == plugin.definition]
        if places and not any(each.given | plugin.given == each.given for each in places):
            tell(f"Warning: {plugin.label} plays with the parameters in the file, as {places[0].label}.")
    return filled
