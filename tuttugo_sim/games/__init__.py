"""The games, a folder each. Each has a `Descriptor` called GAME, and is found by listing this folder."""

import importlib
import pkgutil
from functools import cache
from pathlib import Path

from ..base import names, values
from ..base.errors import InputError
from ..engine.definition.descriptor import Descriptor
from ..own_games.naming import names_own_game

__all__: list[str] = []
_FOR_OWN_GAMES = "For one of your own, give its file, as in mine.py."


def game_names() -> list[str]:
    """The name of every game, as it is typed."""
    return sorted(name.replace("_", "-") for name in _packages_in(*__path__))


@cache
def _packages_in(*folders: str) -> list[str]:
    return [module.name for module in pkgutil.iter_modules(folders) if module.ispkg]


def find_game(name: object, folder: Path = Path()) -> Descriptor:
    """The game that a designer named. The file of one of their own is looked for from `folder`."""
    if names_own_game(name):
        from ..own_games.finding import find_own_game  # which needs numba

        return find_own_game(name, folder)
    return built_in_game(name)


def built_in_game(name: object) -> Descriptor:
    """The game of that name among these. This runs no designer's code."""
    name = values.native(name)
    if not names.find(name, game_names()):
        _refuse_a_preset(name)
    module = names.choose(name, game_names(), "game", "game", _FOR_OWN_GAMES).replace("-", "_")
    game: Descriptor = importlib.import_module(f"{__name__}.{module}").GAME
    return game


def _refuse_a_preset(name: object) -> None:
    """Says what to write instead, if the name is that of some game's preset."""
    for game in map(built_in_game, game_names()):
        preset = names.find(name, game.rules.presets())
        if preset:
            raise InputError(
                f"{preset} is a preset of {game.name}. Write: {game.name} --set preset={preset} "
                f'(in a file: game = "{game.name}", and preset = "{preset}" under [rules]). '
                f"To start such a file: init {game.name} --preset {preset}",
                "game",
            )
