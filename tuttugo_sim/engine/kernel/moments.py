"""Steps with which a kernel calls the house rules at their moments, and keeps their memory."""

from typing import Any

from ...jit.steps import LaneArray, step
from ...plugins.calls import call_each
from .game import GameInPlay

FIRST_MEMORY = 1  # where the first rule's memory starts, after the count of random draws


def is_compiled_in(game: GameInPlay, moment: int) -> bool:
    """Whether this form of the kernel has the moment at all."""
    return game.block.house is not None and game.block.house.callees[moment] is not None


def has_rule_at(game: GameInPlay, moment: int) -> Any:
    """Whether any house rule is called at this moment."""
    return is_compiled_in(game, moment) and _callees(game, moment).shape[0] > 0


@step
def call_house_rules(game: GameInPlay, moment: int) -> None:
    """Calls a moment's house rules, in the order that they were given. They change the game in place."""
    if is_compiled_in(game, moment):
        call_each(_callees(game, moment), game.block.window)


def _callees(game: Any, moment: int) -> Any:
    return game.block.house.callees[moment]


def _memory(game: GameInPlay) -> Any:
    """The house rules' memory, by [place, lane]. It has 64 bits even in lanes, and so is no field of the game's."""
    return game.block.house.memory if game.block.house else ()


@step
def memory_columns(game: GameInPlay) -> int:
    """How many columns the house rules' memory has, at the end of an outcome row."""
    return max(len(_memory(game)) - FIRST_MEMORY, 0)


@step
def clear_memory(game: GameInPlay) -> None:
    """Empties the house rules' memory for a new game."""
    memory = _memory(game)
    for place in range(len(memory)):
        LaneArray(memory)[place] = 0


@step
def take_over_memory(game: GameInPlay, lane: int) -> None:
    """Moves the memory of the game in that lane into this one."""
    memory = _memory(game)
    for place in range(len(memory)):
        LaneArray(memory)[place] = memory[place][lane]


@step
def write_memory(game: GameInPlay, outcome: Any) -> None:
    """Writes the house rules' memory into the last columns of an outcome row."""
    memory = _memory(game)
    for place in range(FIRST_MEMORY, len(memory)):
        outcome[len(outcome) - len(memory) + place] = LaneArray(memory)[place]
