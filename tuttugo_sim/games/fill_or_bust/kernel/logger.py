"""Logs a game's events for `replay`, beside the rules."""

from typing import Any

from ....engine.kernel.recording import log_event, write_outcome
from ....jit.steps import Watcher
from .. import events
from . import play
from .game import Game, Keep, draw_card, toss_dice

LOGGER = Watcher()


@LOGGER.after(play.begin_turn)
def _(game: Game) -> None:
    log_event(game, events.TURN, game.seat, game.length + 1, game.score)


@LOGGER.after(draw_card)
def _(game: Game) -> None:
    log_event(game, events.DRAW, game.seat, game.kind_of_card, game.turn_points)
    if game.deck[len(game.deck) - 1] == 0:
        log_event(game, events.SHUFFLE, game.seat)


@LOGGER.after(play.pass_card_up)
def _(game: Game, barred: bool) -> None:
    log_event(game, events.DECLINE, game.seat, barred)


@LOGGER.after(toss_dice)
def _(game: Game, toss: int) -> None:
    log_event(game, events.TOSS, game.seat, toss, game.dice)


@LOGGER.after(play.toss_for_keep)
def _(game: Game, keep: Keep) -> None:
    if not keep:
        log_event(game, events.BUST, game.seat)


@LOGGER.after(play.set_aside)
def _(game: Game, points: int, dice_left: int) -> None:
    if game.card.has_tosses:
        log_event(game, events.KEEP, game.seat, points, dice_left, game.turn_points)
    if game.card.task == "straight":
        log_event(game, events.STRAIGHT, game.seat, game.straight.bits)


@LOGGER.after(play.add_reward)
def _(game: Game) -> None:
    log_event(game, events.FILLED, game.seat, game.kind_of_card, game.turn_points)


@LOGGER.after(play.dock)
def _(game: Game, seat: int, points: int) -> None:
    log_event(game, events.DOCK, seat, points, game.scores[seat], game.kind_of_card)


@LOGGER.after(play.bank)
def _(game: Game, points: int) -> None:
    log_event(game, events.BANK, game.seat, points, game.score)


@LOGGER.before(play.lose_turn_points)
def _(game: Game) -> None:
    log_event(game, events.LOSE, game.seat, game.turn_points)


@LOGGER.after(play.pay_for_streak)
def _(game: Game, points: int) -> None:
    log_event(game, events.STREAK, game.seat, points, game.score)


@LOGGER.after(play.win_at_once)
def _(game: Game) -> None:
    log_event(game, events.WIN, game.seat, game.kind_of_card)


@LOGGER.before(play.has_ended)
def _(game: Game) -> None:
    for seat in game.seats:
        log_event(game, events.SCORE, seat, game.scores[seat])


@LOGGER.after(play.set_last_turn)
def _(game: Game, turn: int) -> None:
    if not game.winners and not game.is_finished:
        log_event(game, events.CLOSING, game.seat, turn)


@LOGGER.after(write_outcome)
def _(game: Game, outcome: Any) -> None:
    if game.cut_off:
        log_event(game, events.CUT_OFF, game.seat, game.cut_off)
    log_event(game, events.END, 0, game.winners.bits, game.length)
