"""A game's outcome row: which columns its class declares, and the steps that write them."""

import inspect
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeVar

from ...base.aliases import Function
from ...base.fields import Field, members_of
from ...base.rules import Rules
from ...jit.steps import step
from ...measure.columns import CORE_COLUMNS, LENGTH, WINNERS
from .game import GameInPlay
from .moments import memory_columns
from .seats import NO_SEATS, Seats

F = TypeVar("F", bound=Function)


def column(name: str = "") -> Callable[[F], F]:
    """Decorates a game's method that works an outcome column out as the game ends. One for each seat takes the seat."""

    def decorate(method: F) -> F:
        marked = step(method)
        vars(marked)["column"] = name or method.__name__
        return marked

    return decorate


class _Column(NamedTuple):
    name: str
    member: str  # of the game's class
    is_by_seat: bool


@cache
def _declared(game_class: type, by_seat: bool) -> tuple[_Column, ...]:
    found = []
    for name, member in members_of(game_class).items():
        if isinstance(member, Field) and member.is_column:
            found.append(_Column(member.column or name, name, member.is_by_seat))
        elif inspect.isfunction(member) and "column" in vars(member):
            found.append(_Column(vars(member)["column"], name, "seat" in inspect.signature(member).parameters))
    return tuple(each for each in found if each.is_by_seat == by_seat)


def first_further_column(game_class: type) -> int:
    """Where the columns begin that a recorder writes by itself."""
    return len(CORE_COLUMNS) + len(_declared(game_class, False))


def column_names(game_class: type, rules: Rules, further: Sequence[str] = ()) -> tuple[str, ...]:
    """The core columns, those that the class declares, any `further` ones, and then those of each seat in turn."""
    single = [each.name for each in _declared(game_class, False)]
    by_seat = [f"{each.name}_{seat}" for seat in range(1, rules.players + 1) for each in _declared(game_class, True)]
    return (*CORE_COLUMNS, *single, *further, *by_seat)


@step
def write_outcome(game: GameInPlay, outcome: Any) -> None:
    """Writes the core columns as a game ends."""
    outcome[WINNERS] = game.winners
    outcome[LENGTH] = game.length


@step
def write_declared_columns(game: GameInPlay, outcome: Any) -> None:
    """Writes the columns that the game's class declares."""
    for place, each in enumerate(_declared_by(game, False), len(CORE_COLUMNS)):
        outcome[place] = _value_of(game, each)
    by_seat = _declared_by(game, True)
    first = len(outcome) - memory_columns(game) - game.rules.players * len(by_seat)
    for seat in game.seats:
        for place, each in enumerate(by_seat):
            outcome[first + seat * len(by_seat) + place] = _value_of(game, each, seat)


def _declared_by(game: GameInPlay, by_seat: bool) -> tuple[_Column, ...]:
    game_class: type = type(game)
    return _declared(game_class, by_seat)


def _value_of(game: GameInPlay, column: _Column, *seat: Any) -> Any:
    member = getattr(game, column.member)
    if callable(member):
        return member(*seat)
    return member[seat[0]] if seat else member


@step
def record_leader(game: Any, leader: Seats) -> None:
    """Notes a sole leader in the game's `leader`, and counts it in `lead_changes` if it took over from another."""
    game.lead_changes += game.leader != NO_SEATS and leader != game.leader
    game.leader = leader
