"""Steps with which a kernel calls the house rules at their moments, and keeps their memory."""

from collections.abc import Callable
from typing import Any

from ...jit.steps import LaneArray, only_if, step
from ...plugins.calls import call_each
from ...plugins.house.table import CHANGES_SEATS, IGNORES_SEATS
from .game import GameInPlay

FIRST_MEMORY = 1  # where the first rule's memory starts, after the count of random draws


def house_field() -> Any:
    """Declares a field that means something only under house rules. Without them it is always 0, at no cost."""
    return only_if(lambda game: game.has_house_rules)


def house_table(game: GameInPlay) -> Any:
    """The record that the house rules read and change."""
    return game.block.house and game.block.house.table


def has_rule_at(game: GameInPlay, moment: int) -> Any:
    """Whether any house rule is called at this moment."""
    return game.block.house is not None and game.block.house.callees[moment].shape[0] > 0


@step
def call_house_rules(game: GameInPlay, moment: int, show: Callable[..., None], take_back: Callable[..., None]) -> None:
    """Calls a moment's house rules, in the order that they were given.

    `show` copies the game into their table, and `take_back` copies their changes out. Each is told whether to include
    what the game has by seat.
    """
    house: Any = game.block.house
    if has_rule_at(game, moment):
        house.table.number = game.number
        show(game, house.use_of_seats[moment] != IGNORES_SEATS)
    # A call takes all the lanes at once, which it could not do under a test that is made at run time.
    if game.has_house_rules:
        call_each(house.callees[moment], house.table)
    if has_rule_at(game, moment):
        take_back(game, house.use_of_seats[moment] == CHANGES_SEATS)


def _memory(game: GameInPlay) -> Any:
    """The house rules' memory, by [place, lane]. It has 64 bits even in lanes, and so is no field of the game's."""
    return game.block.house.memory if game.block.house else ()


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
