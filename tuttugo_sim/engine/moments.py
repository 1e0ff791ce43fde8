"""Steps with which a kernel calls the house rules."""

from collections.abc import Callable
from typing import Any

from ..jit.steps import only_if, step
from ..plugins.calls import call_each
from ..plugins.house.table import UNFINISHED
from .kernel import GameInPlay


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
    """In the order given. The calls stand outside the tests, under which the pool could not be taken as a whole."""
    house: Any = game.block.house
    if has_rule_at(game, moment):
        house.table.number, house.table.moment, house.table.finisher = game.number, moment, UNFINISHED
        show(game)
    if game.has_house_rules:
        call_each(house.callees[moment], house.table)
    if has_rule_at(game, moment):
        take_back(game)
