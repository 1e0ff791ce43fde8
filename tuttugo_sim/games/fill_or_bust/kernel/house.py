"""Calls the house rules at their moments: copies the game into their table, and their changes back."""

from typing import Any

from ....engine.kernel.moments import call_house_rules, has_rule_at, house_table
from ....engine.kernel.seats import Seats
from ....jit.steps import is_beyond, step
from ....plugins.house.table import LARGEST, UNFINISHED
from .game import Game, copy_scores, look_at_scores

BEFORE_TURN, AFTER_TOSS, ON_SUCCESS, ON_BUST, AFTER_TURN = range(5)


@step
def before_turn(game: Game) -> None:
    """Calls the rules that may skip the turn."""
    if has_rule_at(game, BEFORE_TURN):
        house_table(game).calls_off = False
    _call_rules(game, BEFORE_TURN)
    if has_rule_at(game, BEFORE_TURN):
        game.is_skipped = house_table(game).calls_off != 0
        if game.is_skipped:
            game.in_turn, game.turn_points = False, 0


@step
def after_toss(game: Game, toss: int) -> Any:
    """Calls the rules that see a toss, and returns whether one calls it a BUST."""
    if has_rule_at(game, AFTER_TOSS):
        table = house_table(game)
        table.toss, table.dice, table.calls_off = toss, game.dice, False
    _call_rules(game, AFTER_TOSS)
    return has_rule_at(game, AFTER_TOSS) and house_table(game).calls_off != 0


@step
def on_success(game: Game) -> None:
    """Calls the rules that follow a card's reward."""
    _call_rules(game, ON_SUCCESS)


@step
def on_bust(game: Game) -> None:
    """Calls the rules that come before a BUST is settled."""
    _call_rules(game, ON_BUST)


@step
def after_turn(game: Game) -> None:
    """Calls the rules that may end the game, unless a card has won it."""
    if game.has_house_rules and not game.winners:
        if has_rule_at(game, AFTER_TURN):
            house_table(game).finisher = UNFINISHED
        _call_rules(game, AFTER_TURN)
        if has_rule_at(game, AFTER_TURN):
            finisher = house_table(game).finisher
            game.is_finished = finisher != UNFINISHED
            if finisher >= 0:
                game.winners = Seats.of(finisher)


def _call_rules(game: Game, moment: int) -> None:
    call_house_rules(game, moment, _show, _take_back)


@step
def _show(game: Game, with_scores: bool) -> None:
    table = house_table(game)
    if with_scores:
        copy_scores(game, table.scores)
    table.turn, table.seat, table.banked = game.length + 1, game.seat, game.banked_in_turn
    table.turn_points, table.card = game.turn_points, game.pile + 1 if game.tosses_and_draws else 0


@step
def _take_back(game: Game, with_scores: bool) -> None:
    table = house_table(game)
    game.turn_points = _checked(game, table.turn_points)
    if with_scores:
        for seat in game.seats:
            game.scores[seat] = _checked(game, table.scores[seat])
        look_at_scores(game)


@step
def _checked(game: Game, points: int) -> int:
    if is_beyond(abs(points), LARGEST):
        game.is_past_the_limit = True
    return points
