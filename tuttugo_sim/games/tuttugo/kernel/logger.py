"""Logs a game's events for `replay`, beside the rules."""

from typing import Any

from ....engine.kernel.recording import log_event, write_outcome
from ....jit.steps import Watcher
from .. import events
from ..rules import BLUE, GREEN, YELLOW
from . import choices, house, play
from .game import Chips, Game

LOGGER = Watcher()


@LOGGER.after(house.before_round)
def _(game: Game) -> None:
    if not game.heads_up:
        log_event(game, events.ROUND, game.roller, game.length + 1, game.roller in game.holders)


@LOGGER.after(play.call_price)
def _(game: Game, price: int) -> None:
    if game.heads_up:
        log_event(game, events.ANTE, game.roller, game.length + 1, game.ante_called, price)


@LOGGER.after(choices.pick_chip)
def _(game: Game, seat: int, gone: int, colour: int) -> None:
    log_event(game, events.PICK, seat, colour)


@LOGGER.after(play.pick_chips)
def _(game: Game, chips: Chips) -> None:
    if not game.heads_up:
        log_event(game, events.PICK, chips.pickers.third, BLUE + GREEN + YELLOW - chips.first - chips.second)


@LOGGER.after(play.roll)
def _(game: Game, face: int) -> None:
    log_event(game, events.ROLL, game.roller, face)


@LOGGER.before(play.give_pot)
def _(game: Game, taker: int) -> None:
    log_event(game, events.TAKE, taker, game.pot)


@LOGGER.after(play.rob_every_holder)
def _(game: Game) -> None:
    log_event(game, events.STEAL, game.roller, game.dd[game.roller])


@LOGGER.after(play.flip)
def _(game: Game, double: bool, changes: bool) -> None:
    log_event(game, events.FLIP, game.roller, changes, double, game.backwards)


@LOGGER.after(play.roll_for_rescue)
def _(game: Game, seat: int, attempt: int, face: int) -> None:
    log_event(game, events.RESCUE, seat, face)


@LOGGER.before(play.end_round)
def _(game: Game) -> None:
    for seat in game.seats:
        log_event(game, events.STACK, seat, game.dd[seat], game.pot)


@LOGGER.after(play.begin_heads_up)
def _(game: Game, roller: int, rival: int) -> None:
    if game.length < game.rules.max_length:
        log_event(game, events.HEADS_UP, roller, rival, game.pot)


@LOGGER.after(write_outcome)
def _(game: Game, outcome: Any) -> None:
    log_event(game, events.END, 0, game.winners.bits, game.length)
