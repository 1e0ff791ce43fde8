"""Gives the outermost steps their hold on the pool."""

from collections.abc import Callable
from typing import Any

from .machine.lanes import current
from .machine.numbers import Number, code_of
from .machine.storage import Cell


def for_each_game(rule: Callable[..., None], *arguments: Any) -> None:
    """Runs a step for every game in play. A kernel's other code runs only once."""
    with current.get().all_lanes():
        rule(*arguments)


def for_game_in(lane: Any, rule: Callable[..., None], *arguments: Any) -> None:
    """Runs a step for the game in one lane."""
    with current.get().on_lane(code_of(lane, False)):
        rule(*arguments)


def pool_size() -> int:
    """How many games the kernel plays at once. It is 1 for a scalar kernel."""
    return current.get().size


def games_in_play() -> Cell:
    """How many lanes hold a game, which must be set before `for_each_game`. They are the first lanes."""
    return Cell(int, current.get().in_play)


def lane_number() -> Any:
    """The lane of the game in hand, under `if rarely(...)`."""
    return Number(current.get().cursor.lane)
