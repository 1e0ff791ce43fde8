"""Steps with which a kernel calls the house rules."""

from typing import Any

from ..jit.steps import only_if, step
from ..plugins.calls import call_each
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
def call_house_rules(game: GameInPlay, moment: int) -> None:
    """In the order given."""
    house: Any = game.block.house
    house.table.number, house.table.moment = game.number, moment
    call_each(house.callees[moment], house.table)
