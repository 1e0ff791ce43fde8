"""The games, a folder each. Each has a `Descriptor` called GAME, and is found by listing this folder."""

import importlib
import pkgutil

from ..base import names, values
from ..base.errors import InputError
from ..engine.definition.descriptor import Descriptor

__all__: list[str] = []


def game_names() -> list[str]:
    """The name of every game, as it is typed."""
    return sorted(module.name.replace("_", "-") for module in pkgutil.iter_modules(__path__) if module.ispkg)


def find_game(name: object) -> Descriptor:
    """The game that a designer named."""
    name = values.native(name)
    if not names.find(name, game_names()):
        _refuse_a_preset(name)
    folder = names.choose(name, game_names(), "game", "game").replace("-", "_")
    game: Descriptor = importlib.import_module(f"{__name__}.{folder}").GAME
    return game


def _refuse_a_preset(name: object) -> None:
    """Says what to write instead, if the name is that of some game's preset."""
    for game in map(find_game, game_names()):
        preset = names.find(name, game.rules.presets())
        if preset:
            raise InputError(
                f"{preset} is a preset of {game.name}. Write: {game.name} --set preset={preset} "
                f'(in a file: game = "{game.name}", and preset = "{preset}" under [rules]). '
                f"To start such a file: init {game.name} --preset {preset}",
                "game",
            )
