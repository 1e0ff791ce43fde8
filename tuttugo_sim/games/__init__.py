"""One folder per game. Each has a descriptor called GAME, and is found by listing this folder."""

import importlib
import pkgutil

from ..base import names, values
from ..base.errors import InputError
from ..engine.descriptor import Descriptor

__all__: list[str] = []


def game_names() -> list[str]:
    return sorted(module.name.replace("_", "-") for module in pkgutil.iter_modules(__path__) if module.ispkg)


def find_game(name: object) -> Descriptor:
    if not names.find(name := values.native(name), game_names()):
        _refuse_a_preset(name)
    folder = names.choose(name, game_names(), "game", "game").replace("-", "_")
    game: Descriptor = importlib.import_module(f"{__name__}.{folder}").GAME
    return game


def _refuse_a_preset(name: object) -> None:
    for game in map(find_game, game_names()):
        if preset := names.find(name, game.rules.presets()):
            raise InputError(
                f"{preset} is a preset of {game.name}. Write: {game.name} --set preset={preset} "
                f'(in a file: game = "{game.name}", and preset = "{preset}" under [rules]). '
                f"To start such a file: init {game.name} --preset {preset}",
                "game",
            )
