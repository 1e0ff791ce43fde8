"""Writes an experiment out as plain data, which reads back as the same experiment."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...base.files import relative
from ...engine.jobs.commands import spec_word
from ...plugins.plugin import Plugin
from ..goals.targets import targets_table
from ..plugin_lists.labels import python_sources
from ..plugin_lists.specs import PLUGINS
from ..spec import SIMPLE_KEYS, Experiment
from ..sweep.keys import POLICIES


def plain_data(experiment: Experiment, folder: Path | None = None) -> dict[str, Any]:
    """The experiment as JSON or TOML holds it, with its defaults filled in. Files are named from `folder`."""
    sources = {key: python_sources(experiment.every(key)) for key in PLUGINS}

    def specs(key: str, plugins: Sequence[Plugin]) -> list[str] | dict[str, str]:
        texts = [_spec(plugin, folder, sources[key]) for plugin in plugins]
        by_seat = {plugin.place: text for plugin, text in zip(plugins, texts, strict=True) if plugin.place}
        return by_seat or texts

    data: dict[str, Any] = {"game": experiment.game.name}
    data |= {key: getattr(experiment, key) for key in SIMPLE_KEYS}
    data |= {"summary": experiment.summary or None, "games": experiment.ceiling}
    data |= {key: specs(key, getattr(experiment, key)) or None for key in PLUGINS}
    # With no policies, a tournament plays the game's ladder and not its default.
    data[POLICIES] = specs(POLICIES, experiment.lineup)
    data |= {
        "show": [quantity.key for quantity in experiment.show],
        "rules": experiment.rules,
        "sweep": {},
        "variants": {},
    }
    for axis in experiment.sweep:
        data["sweep"][axis.key] = axis.values
        if axis.key in PLUGINS:
            data["sweep"][axis.key] = [specs(axis.key, plugins) for plugins in axis.values]
    for name, variant in experiment.variants.items():
        table = variant.rules | {key: specs(key, plugins) for key, plugins in variant.plugins.items()}
        data["variants"][name] = _without_none(table | {"adapt": variant.adapt})
    data |= {"targets": targets_table(experiment.targets), "tune": experiment.tune.table() or None}
    with_lists_for_tuples: dict[str, Any] = json.loads(json.dumps(_without_none(data)))
    return with_lists_for_tuples


def _without_none(table: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in table.items() if value is not None}


def _spec(plugin: Plugin, folder: Path | None, python_sources: Mapping[str, str]) -> str:
    if plugin.own and not plugin.file:
        plugin = replace(plugin, file=python_sources[plugin.definition])
    elif plugin.file and folder:
        plugin = replace(plugin, file=relative(Path(plugin.file), folder))
    return spec_word(plugin)
