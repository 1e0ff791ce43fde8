"""Logs a game's events for `replay`, beside the rules."""

from typing import Any

from ....engine.kernel import hand_in, note
from ....jit.steps import Watcher
from .. import events
from . import play
from .game import Game, Keep, draw_card, toss_dice

LOGGER = Watcher()


@LOGGER.after(play.begin_turn)
def _(game: Game) -> None:
    note(game, events.TURN, game.seat, game.length + 1, game.score)


@LOGGER.after(draw_card)
def _(game: Game) -> None:
    note(game, events.DRAW, game.seat, game.kind_of_card, game.turn_points)
    if game.deck[len(game.deck) - 1] == 0:
        note(game, events.SHUFFLE, game.seat)


@LOGGER.after(play.pass_card_up)
def _(game: Game, barred: bool) -> None:
    note(game, events.DECLINE, game.seat, barred)


@LOGGER.after(toss_dice)
def _(game: Game, toss: int) -> None:
    note(game, events.TOSS, game.seat, toss, game.dice)


@LOGGER.after(play.toss_for_keep)
def _(game: Game, keep: Keep) -> None:
    if not keep:
        note(game, events.BUST, game.seat)


@LOGGER.after(play.set_aside)
def _(game: Game, points: int, dice_left: int) -> None:
    if game.card.has_tosses:
        note(game, events.KEEP, game.seat, points, dice_left, game.turn_points)
    if game.card.task == "straight":
        note(game, events.STRAIGHT, game.seat, game.straight.bits)


@LOGGER.after(play.add_reward)
def _(game: Game) -> None:
    note(game, events.FILLED, game.seat, game.kind_of_card, game.turn_points)


@LOGGER.after(play.dock)
def _(game: Game, seat: int, points: int) -> None:
    note(game, events.DOCK, seat, points, game.scores[seat], game.kind_of_card)


@LOGGER.after(play.bank)
def _(game: Game, points: int) -> None:
    note(game, events.BANK, game.seat, points, game.score)


@LOGGER.before(play.lose_turn_points)
def _(game: Game) -> None:
    note(game, events.LOSE, game.seat, game.turn_points)


@LOGGER.after(play.pay_for_streak)
def _(game: Game, points: int) -> None:
    note(game, events.STREAK, game.seat, points, game.score)


@LOGGER.after(play.win_at_once)
def _(game: Game) -> None:
    note(game, events.WIN, game.seat, game.kind_of_card)


@LOGGER.before(play.has_ended)
def _(game: Game) -> None:
    for seat in game.seats:
        note(game, events.SCORE, seat, game.scores[seat])


@LOGGER.after(play.set_last_turn)
def _(game: Game, turn: int) -> None:
    if not game.winners and not game.is_finished:
        note(game, events.CLOSING, game.seat, turn)


@LOGGER.after(hand_in)
def _(game: Game, outcome: Any) -> None:
    if game.cut_off:
        note(game, events.CUT_OFF, game.seat, game.cut_off)
    note(game, events.END, 0, game.winners.bits, game.length)
