"""One folder per game. Each has a descriptor called GAME, and is found by listing this folder."""

import importlib
import pkgutil

from ..base import names, values
from ..engine.descriptor import Descriptor

__all__: list[str] = []


def game_names() -> list[str]:
    return sorted(module.name.replace("_", "-") for module in pkgutil.iter_modules(__path__) if module.ispkg)


def find_game(name: object) -> Descriptor:
    folder = names.choose(values.native(name), game_names(), "game", "game").replace("-", "_")
    game: Descriptor = importlib.import_module(f"{__name__}.{folder}").GAME
    return game
