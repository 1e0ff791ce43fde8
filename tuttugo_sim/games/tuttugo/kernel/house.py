"""Calls the house rules at their moments: copies the game into their table, and their changes back."""

from ....engine.kernel.moments import call_house_rules, has_rule_at, house_table
from ....engine.kernel.seats import NO_SEATS, NOBODY, Seats
from ....jit.steps import rarely, step
from ....plugins.house.table import UNFINISHED
from ..rules import TUTTUGO
from ..table import NOT_ROLLED
from .game import Game, count_holders

BEFORE_ROUND, STEAL, AFTER_ROUND = range(3)


@step
def before_round(game: Game) -> None:
    """Calls the rules that may set the round's price."""
    game.price, game.taker = game.ante if game.heads_up else game.rules.stake, NOBODY
    _call_rules(game, BEFORE_ROUND, NOT_ROLLED)


@step
def steal(game: Game) -> None:
    """Calls the rules that replace the printed steal."""
    _call_rules(game, STEAL, TUTTUGO)


@step
def after_round(game: Game, face: int) -> None:
    """Calls the rules that may knock seats out, name the next roller or end the game."""
    if has_rule_at(game, AFTER_ROUND):
        house_table(game).finisher, house_table(game).rolls_next = UNFINISHED, 0
    _call_rules(game, AFTER_ROUND, face)
    if has_rule_at(game, AFTER_ROUND):
        table = house_table(game)
        game.out = Seats(table.out)
        game.rolls_next = Seats(table.rolls_next) - game.out
        if rarely(table.finisher != UNFINISHED or len(game.seats_in) == 1):
            name_winners(game, table.finisher)


@step
def name_winners(game: Game, finisher: int) -> None:
    """Gives the game to the seat that a rule names, or else to the richest of those not out."""
    most, richest = -1, NO_SEATS
    for seat in game.seats:
        if seat in game.seats_in and game.dd[seat] >= most:
            richest = Seats.of(seat) if game.dd[seat] > most else Seats(richest.bits | 1 << seat)
            most = game.dd[seat]
    game.named_winners = Seats.of(finisher) if finisher >= 0 else richest


@step
def _call_rules(game: Game, moment: int, face: int) -> None:
    if has_rule_at(game, moment):
        house_table(game).face = face
    call_house_rules(game, moment, _show, take_back)


@step
def _show(game: Game, with_stacks: bool) -> None:
    table = house_table(game)
    if with_stacks:
        for seat in game.seats:
            table.stacks[seat] = game.dd[seat]
    table.pot, table.price, table.total = game.pot, game.price, game.total_dd
    table.round, table.heads_up, table.out = game.length + 1, game.heads_up, game.out
    table.roller, table.direction = game.roller, -1 if game.backwards else 1
    table.taker = 0 if game.taker == NOBODY else game.taker + 1


@step
def take_back(game: Game, with_stacks: bool) -> None:
    """Copies the house rules' changes into the game."""
    table = house_table(game)
    if with_stacks:
        for seat in game.seats:
            game.dd[seat] = table.stacks[seat]
        count_holders(game)
    game.pot, game.price, game.from_the_box = table.pot, table.price, table.total - game.setup.total_dd
