"""Finds an own game from what a designer names it by: `file.py`, `file.py:Name`, or the class itself."""

import inspect
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..base import names
from ..base.aliases import Namespace
from ..base.errors import InputError, PolicyError
from ..base.files import as_path
from ..base.progress import tell_once
from ..engine.definition.descriptor import Descriptor, Origin
from ..measure.wording import listed
from ..plugins.capture.classes import take_class_snapshot
from ..plugins.files import run_file
from ..plugins.plugin import IN_PYTHON
from ..plugins.policy import Policy
from .descriptor import description_of, descriptor_for
from .game import Game
from .naming import IN_A_FILE


def find_own_game(given: Any, folder: Path) -> Descriptor:
    """The game as its code stands now. A file is looked for from `folder`, and is run."""
    if isinstance(given, Game):
        raise InputError(f"give the class {type(given).__name__} itself, without brackets.", "game")
    if isinstance(given, type):
        if not issubclass(given, Game) or given is Game:
            raise InputError(f"{given.__name__} is not a game. Write `class {given.__name__}(ts.Game):`.", "game")
        return _captured(given, f"{IN_PYTHON}:{given.__name__}")

    text = os.fsdecode(given).strip()
    match = IN_A_FILE.fullmatch(text)
    if not match:
        name = text.partition(":")[2]
        raise InputError(
            f"the game {name} was written in Python and has no file. Give it again from Python, as in game={name}, "
            f'or put it in a file and name that, as in game = "mine.py:{name}".',
            "game",
        )
    path = folder / as_path(match["file"], "game")
    defined = run_file(path)
    name = _chosen(path, defined, match["name"])
    game = _captured(defined[name], f"{path.as_posix()}:{name}")
    return replace(game, built_in=(*game.built_in, *_policies_in(path, defined, game)))


def _chosen(path: Path, defined: Namespace, wanted: str | None) -> str:
    """The name that a file gives the game. Without one that is `wanted`, it must have just one."""
    games = {name: each for name, each in defined.items() if isinstance(each, type) and issubclass(each, Game)}
    games = {name: each for name, each in games.items() if each is not Game}
    if not games:
        raise PolicyError(f"{path} has no game. Write `class MyGame(ts.Game):`, or start with `init game FILE.py`.")
    if wanted:
        return names.choose(wanted, games, f"game in {path}", "game")
    playable = {name: each for name, each in games.items() if each.play_turn is not Game.play_turn} or games
    own = {name: each for name, each in playable.items() if each.__module__ == defined["__name__"]} or playable
    if len(set(own.values())) > 1:
        raise InputError(f"{path} has the games {listed(own)}. Name one, as in {path}:{next(iter(own))}.", "game")
    return next(iter(own))


def _captured(game: type[Game], spec: str) -> Descriptor:
    description = description_of(game)
    code = take_class_snapshot(game)
    if code.opaque:
        opaque = ", ".join(code.opaque)
        tell_once(f"No stored game is reused: {description.name} uses {opaque}, where an edit cannot be seen.")
    return descriptor_for(Origin(spec, description, code))


def _policies_in(path: Path, defined: Namespace, game: Descriptor) -> list[Policy]:
    """The file's policies for the game. They can be named without the file, and a tournament plays them."""
    found: dict[int, Policy] = {}
    for name, each in defined.items():
        if isinstance(each, Policy) and game.takes(each) and name not in game.policies:
            found.setdefault(id(each), each.from_file(name, path.as_posix()))
    return [each for each in found.values() if inspect.Parameter.empty not in each.defaults.values()]
