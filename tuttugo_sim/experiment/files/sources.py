"""Makes an experiment from a game's name, an experiment file or a rules file, and the keys that are given with it."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from ...base import names
from ...base.aliases import Typed
from ...base.containers import part_of, without
from ...base.errors import InputError, shown
from ...base.files import as_path
from ...base.progress import warn
from ...engine.definition.descriptor import Descriptor
from ...games import find_game, game_names
from ...own_games.naming import names_own_game
from ..plugin_lists.by_seat import one_or_several
from ..plugin_lists.placeholders import fill_placeholders, placeholders_in
from ..plugin_lists.specs import PLUGINS, plugin_key, read_plugins
from ..spec import OWN_METRICS, Experiment, game_in, proper_keys, split_bare_rules
from ..sweep.keys import HOUSE_RULES, POLICIES
from .toml_file import TomlFile, read_toml

_FROM_A_RULES_FILE = ("game", "rules", HOUSE_RULES, OWN_METRICS)
_QUIETLY_LEFT_ASIDE = ("title", "summary", "targets")


def read_experiment(source: object, keys: Typed) -> tuple[Experiment, TomlFile | None]:
    """The experiment, and its file if it has one. `source` is a game's name, a file or None. `keys` win over it."""
    if _is_file(source):
        file = read_toml(as_path(source, "the experiment"))
        return _from_file(file, keys), file
    game = _required_game(keys) if source is None else find_game(source)
    return overlaid(Experiment(game), keys), None


def overlaid(experiment: Experiment, keys: Typed) -> Experiment:
    """As `updated`, but `rules` may also be a file's name, or a list of files and tables of which later ones win."""
    keys = proper_keys(keys, experiment.game)
    for rules in one_or_several(keys.pop("rules", [])):
        if isinstance(rules, str | os.PathLike):
            experiment = with_rules_file(experiment, read_toml(as_path(rules, "rules")), _FROM_A_RULES_FILE)
        elif isinstance(rules, Mapping):
            experiment = experiment.updated({"rules": rules})
        else:
            raise InputError(f"rules must be a table of keys and values or a file's name, not {shown(rules)}.")
    return experiment.updated(keys)


def with_rules_file(experiment: Experiment, file: TomlFile, used: tuple[str, ...]) -> Experiment:
    """The experiment with a file's rules laid over it, and those of the file's other keys that are `used`."""
    keys, bare_rules = split_bare_rules(file.table)
    if not file.table and file.path.is_file():
        warn(f"{file.path} sets nothing, so the default rules apply.")
    with file.locating():
        keys = proper_keys(keys)
        unused = [key for key in keys if key not in used + _QUIETLY_LEFT_ASIDE]
        if unused:
            warn(f"{file.path} is read as a rules file, so this is left aside: {', '.join(unused)}.")
        experiment = experiment.updated(part_of(keys, used), file.path.parent)
        rules = experiment.read("rules", bare_rules)
    return replace(experiment, rules=rules, rules_files=(*experiment.rules_files, file))


def _is_file(source: object) -> bool:
    """Whether it names a file, rather than being a game's name or an attempt at one."""
    if names_own_game(source):
        return False
    if not isinstance(source, str):
        return isinstance(source, os.PathLike)
    if names.find(source, game_names()):
        return False
    return any(mark in source for mark in "./\\~") or os.path.exists(source)  # noqa: PTH110


def _required_game(keys: Typed, folder: Path = Path()) -> Descriptor:
    game = game_in(keys, folder)
    if game is None:
        raise InputError(
            f'game is missing. Add game = "NAME", with a file of your own or one of: {", ".join(game_names())}.'
        )
    return game


def _from_file(file: TomlFile, keys: Typed) -> Experiment:
    table = file.table
    if names_own_game(keys.get("game")):  # it stands in for the file's, which may have been written in Python
        game = find_game(keys["game"])
        table = without(table, [names.find("game", table) or ""])
    else:
        with file.locating():
            game = _required_game(table, file.path.parent)
    keys = proper_keys(keys, game)
    for key, sort in PLUGINS.items():
        if keys.get(key) and placeholders_in(table, sort.naming):
            given = read_plugins(game, sort, keys.pop(key))
            with file.locating():
                table = fill_placeholders(table, sort.naming, given)
        elif key in keys and key != POLICIES:
            # These go in before the file is read, since its other keys may refer to them.
            keys[key] = read_plugins(game, sort, keys[key])
            table = {key: keys[key]} | {name: value for name, value in table.items() if plugin_key(name) != key}
    with file.locating():
        as_written = Experiment(game).updated(table, file.path.parent)

    experiment = overlaid(as_written, keys)
    for axis in experiment.sweep:
        is_set = keys.get(axis.key) or experiment.rules.get(axis.key) != as_written.rules.get(axis.key)
        if is_set:
            warn(f"{axis.key} is swept, so the value given for it is only the baseline.")
    return experiment
