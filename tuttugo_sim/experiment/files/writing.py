"""Writes an experiment out as plain data, which reads back as the same experiment."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from ...base.aliases import Json
from ...base.files import relative
from ...base.values import as_json
from ...engine.definition.descriptor import Descriptor
from ...engine.jobs.commands import spec_word
from ...plugins.plugin import IN_PYTHON, Plugin
from ..goals.targets import targets_table
from ..plugin_lists.labels import python_sources
from ..plugin_lists.specs import PLUGINS
from ..spec import OWN_METRICS, SIMPLE_KEYS, Experiment
from ..sweep.keys import HOUSE_RULES

_LEFT_OUT_IF_EMPTY = ("summary", "precision", HOUSE_RULES, OWN_METRICS, "tune")


def plain_data(experiment: Experiment, folder: Path | None = None) -> Json:
    """The experiment as JSON or TOML holds it, with its defaults filled in. Files are named from `folder`."""
    if not experiment.plays_the_ladder:
        experiment = replace(experiment, policies=experiment.lineup)
    for key in PLUGINS:  # from here on it has specs in place of plugins
        experiment = experiment.with_plugins(key, partial(_specs, folder, python_sources(experiment.every(key))))

    data = {
        "game": game_spec(experiment.game, folder),
        **{key: getattr(experiment, key) for key in (*SIMPLE_KEYS, *PLUGINS)},
        "games": experiment.ceiling,
        "show": [quantity.key for quantity in experiment.show],
        "rules": experiment.rules,
        "sweep": {axis.key: axis.values for axis in experiment.sweep},
        "variants": {name: variant.rules | variant.keys for name, variant in experiment.variants.items()},
        "targets": targets_table(experiment.targets),
        "tune": experiment.tune.table(),
    }
    return {key: as_json(value) for key, value in data.items() if value or key not in _LEFT_OUT_IF_EMPTY}


def game_spec(game: Descriptor, folder: Path | None) -> str:
    """What names a game in a file that is in that folder."""
    file, _, name = game.spec.rpartition(":")
    if folder and file not in ("", IN_PYTHON):
        return f"{relative(Path(file), folder)}:{name}"
    return game.spec


def _specs(folder: Path | None, sources: Mapping[str, str], plugins: Sequence[Plugin]) -> list[str] | dict[str, str]:
    """The specs of a list of plugins, by seat if they were given so. `sources` stand in for missing files."""
    specs = []
    by_seat = {}
    for plugin in plugins:
        if plugin.own and not plugin.file:
            plugin = replace(plugin, file=sources[plugin.definition])
        elif plugin.file and folder:
            plugin = replace(plugin, file=relative(Path(plugin.file), folder))
        specs.append(spec_word(plugin))
        if plugin.place:
            by_seat[plugin.place] = specs[-1]
    return by_seat or specs
