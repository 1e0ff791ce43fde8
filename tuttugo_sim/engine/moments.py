"""Steps with which a kernel calls the house rules, and keeps their memory."""

from collections.abc import Callable
from typing import Any

from ..jit.steps import only_if, step
from ..jit.steps.lookups import ByLane
from ..plugins.calls import call_each
from ..plugins.house.table import CHANGES_SEATS, IGNORES_SEATS
from .kernel import GameInPlay

FIRST_MEMORY = 1  # the place of the first rule's, after the count of random draws


def house_field() -> Any:
    """Declares a field that means something only under house rules. Without them it is always 0, at no cost."""
    return only_if(lambda game: game.has_house_rules)


def table_of(game: GameInPlay) -> Any:
    """The record that the house rules read and change."""
    return game.block.house and game.block.house.table


def has_rule_at(game: GameInPlay, moment: int) -> Any:
    return game.block.house is not None and game.block.house.callees[moment].shape[0] > 0


@step
def call_house_rules(game: GameInPlay, moment: int, show: Callable[..., None], take_back: Callable[..., None]) -> None:
    """In the order given. `show` and `take_back` are also told whether to copy what the game has by seat.

    The calls stand outside the tests, under which the pool could not be taken as a whole.
    """
    house: Any = game.block.house
    if has_rule_at(game, moment):
        house.table.number = game.number
        show(game, house.use_of_seats[moment] != IGNORES_SEATS)
    if game.has_house_rules:
        call_each(house.callees[moment], house.table)
    if has_rule_at(game, moment):
        take_back(game, house.use_of_seats[moment] == CHANGES_SEATS)


def _memory(game: GameInPlay) -> Any:
    """[place, lane]. It has 64 bits even in lanes, and so is no field of the game's."""
    return game.block.house and game.block.house.memory


@step
def clear_memory(game: GameInPlay) -> None:
    if game.has_house_rules:
        for place in range(len(_memory(game))):
            ByLane(_memory(game))[place] = 0


@step
def take_over_memory(game: GameInPlay, lane: int) -> None:
    if game.has_house_rules:
        for place in range(len(_memory(game))):
            ByLane(_memory(game))[place] = _memory(game)[place][lane]


@step
def hand_in_memory(game: GameInPlay, outcome: Any) -> None:
    """It fills the last columns."""
    if game.has_house_rules:
        for place in range(FIRST_MEMORY, len(_memory(game))):
            outcome[len(outcome) - len(_memory(game)) + place] = ByLane(_memory(game))[place]
