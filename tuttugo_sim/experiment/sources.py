"""Where experiments come from: a game's name, an experiment file or a rules file. And how one is written out."""

import json
import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..base import names
from ..base.errors import InputError, shown
from ..base.files import as_path, relative
from ..base.progress import tell
from ..engine.commands import spec_word
from ..engine.descriptor import Descriptor
from ..games import find_game, game_names
from ..plugins.plugin import Plugin
from .axes import HOUSE_RULES, POLICIES
from .namesakes import python_homes
from .plugin_spec import read_plugins
from .spec import KEYS, OWN_METRICS, PLUGINS, TABLES, Experiment, game_in, plugin_key, proper_keys
from .stand_ins import wanted_in, with_stand_ins
from .targets import targets_table
from .toml_file import TomlFile, read_toml


def file_named(source: object) -> Path | None:
    """None if `source` is, or looks like an attempt at, a game's name."""
    is_file = isinstance(source, os.PathLike)
    if isinstance(source, str) and not names.find(source, game_names()):
        is_file = bool(set(source) & set("./\\~")) or os.path.exists(source)  # noqa: PTH110
    return as_path(source, "the experiment") if is_file else None


def read_experiment(source: object, keys: Mapping[str, Any]) -> tuple[Experiment, TomlFile | None]:
    """`source` is a game's name, a file or None. `keys` win over a file's."""
    if not (path := file_named(source)):
        return overlaid(Experiment(_required(game_in(keys)) if source is None else find_game(source)), keys), None
    file = read_toml(path)
    with file.locating():
        written = Experiment(_required(game_in(file.table)))
    table, keys = file.table, proper_keys(keys, written.game)
    for key, sort in PLUGINS.items():
        if wanted_in(table, sort.naming) and keys.get(key):
            given = read_plugins(written.game, sort, keys.pop(key))
            with file.locating():
                table = with_stand_ins(table, sort.naming, given)
        elif key in keys and key != POLICIES:  # the file's other keys may refer to them
            keys[key] = read_plugins(written.game, sort, keys[key])
            table = {key: keys[key]} | {name: value for name, value in table.items() if plugin_key(name) != key}
    with file.locating():
        written = written.updated(table, path.parent)
    experiment = overlaid(written, keys)
    for axis in experiment.sweep:
        if experiment.rules.get(axis.key) != written.rules.get(axis.key):
            tell(f"Warning: {axis.key} is swept, so the value given for it is only the baseline.")
    return experiment, file


def overlaid(experiment: Experiment, keys: Mapping[str, Any]) -> Experiment:
    """As `updated`, but `rules` may also be a file's name, or a list of files and tables of which later ones win."""
    proper = proper_keys(keys, experiment.game)
    rules = proper.pop("rules", [])
    for layer in rules if isinstance(rules, list | tuple) else [rules]:
        experiment = _with_rules(experiment, layer)
    return experiment.updated(proper)


def _required(game: Descriptor | None) -> Descriptor:
    if game is None:
        raise InputError(f'game is missing. Add game = "NAME", with one of: {", ".join(game_names())}.')
    return game


def _with_rules(experiment: Experiment, rules: object) -> Experiment:
    if isinstance(rules, str | os.PathLike):
        used = ("game", "rules", HOUSE_RULES, OWN_METRICS)
        return with_rules_file(experiment, read_toml(as_path(rules, "rules")), used)
    if not isinstance(rules, Mapping):
        raise InputError(f"rules must be a table of keys and values or a file's name, not {shown(rules)}.")
    return experiment.updated({"rules": rules})


def split_rules_file(file: TomlFile) -> tuple[dict[str, Any], dict[str, Any]]:
    """An experiment's keys, and the rest: a rules file may list its rules with no [rules] above them."""
    own = {key: value for key, value in file.table.items() if names.find(key, KEYS) or plugin_key(key)}
    return own, {key: value for key, value in file.table.items() if key not in own}


def with_rules_file(experiment: Experiment, file: TomlFile, used: tuple[str, ...]) -> Experiment:
    own, loose = split_rules_file(file)
    if not file.table and file.path.is_file():
        tell(f"Warning: {file.path} sets nothing, so the default rules apply.")
    with file.locating():
        keys = proper_keys(own)
        if unused := [key for key in keys if key not in (*used, "title", "summary", "targets")]:
            tell(f"Warning: {file.path} is read as a rules file, so this is left aside: {', '.join(unused)}.")
        experiment = experiment.updated({key: keys[key] for key in used if key in keys}, file.path.parent)
        try:
            return replace(experiment.updated({"rules": loose}), rules_files=(*experiment.rules_files, file))
        except InputError as error:
            raise InputError(str(error), error.key.removeprefix("rules.")) from None


def resolved(experiment: Experiment, folder: Path | None = None) -> dict[str, Any]:
    """Plain data that reads back as the same experiment. Files of plugins are named from `folder`."""
    homes = {key: python_homes(experiment.every(key)) for key in PLUGINS}

    def specs(plugins: tuple[Plugin, ...]) -> list[str] | dict[str, str]:
        texts = [_spec_from(folder, plugin, homes[plugin.naming.key]) for plugin in plugins]
        return {plugin.place: text for plugin, text in zip(plugins, texts, strict=True) if plugin.place} or texts

    plain = {key: getattr(experiment, key) for key in KEYS if key not in TABLES} | {
        "game": experiment.game.name,
        "summary": experiment.summary or None,
        "games": experiment.ceiling,
        **{key: specs(getattr(experiment, key)) or None for key in PLUGINS},
        POLICIES: specs(experiment.policies if experiment.question.ranks_policies else experiment.lineup),
        "show": [focus.key for focus in experiment.show],
        "rules": experiment.rules,
        "sweep": {a.key: [specs(v) if a.key in PLUGINS else v for v in a.values] for a in experiment.sweep},
        "variants": {
            name: each.rules
            | {key: specs(plugins) for key, plugins in each.plugins.items()}
            | _present({"adapt": each.adapt})
            for name, each in experiment.variants.items()
        },
        "targets": targets_table(experiment.targets),
        "tune": experiment.tune.table() or None,
    }
    data: dict[str, Any] = json.loads(json.dumps(_present(plain)))
    return data


def _present(keys: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if value is not None}


def _spec_from(folder: Path | None, plugin: Plugin, python_homes: Mapping[str, str]) -> str:
    if plugin.own and not plugin.file:
        return spec_word(replace(plugin, file=python_homes[plugin.definition]))
    return spec_word(replace(plugin, file=relative(Path(plugin.file), folder)) if folder and plugin.file else plugin)
