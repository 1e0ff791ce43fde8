"""One folder per game. Each has a descriptor called GAME, and is found by listing this folder."""

import importlib
import pkgutil

from ..base import names
from ..engine.descriptor import Game

__all__: list[str] = []


def game_names() -> list[str]:
    return sorted(module.name.replace("_", "-") for module in pkgutil.iter_modules(__path__) if module.ispkg)


def find_game(name: object) -> Game:
    folder = names.choose(name, game_names(), "game", "game").replace("-", "_")
    game: Game = importlib.import_module(f"{__name__}.{folder}").GAME
    return game
