"""Calls the house rules at their moments."""

from ....engine.kernel.moments import call_house_rules, has_rule_at, is_compiled_in
from ....jit.steps import step
from .game import AFTER_DRAW, AFTER_TOSS, AFTER_TURN, BEFORE_STOP, BEFORE_TURN, ON_BUST, ON_SUCCESS, Game


@step
def before_turn(game: Game) -> None:
    """Calls the rules that may skip the turn."""
    game.is_skipped = False
    call_house_rules(game, BEFORE_TURN)
    if has_rule_at(game, BEFORE_TURN):  # noqa: SIM102
        if game.is_skipped:
            game.in_turn = False
            game.turn_points = 0


@step
def after_draw(game: Game) -> None:
    """Calls the rules that may discard the card, or change the dice of its first toss."""
    game.is_redrawn = False
    game.first_dice = 0
    call_house_rules(game, AFTER_DRAW)


@step
def after_toss(game: Game, toss: int) -> int:
    """Calls the rules that may change a toss or call it a BUST, and returns the toss as it then lies."""
    if not is_compiled_in(game, AFTER_TOSS):
        return toss
    game.is_called_bust = False
    game.rerolls = 0
    call_house_rules(game, AFTER_TOSS)
    return game.toss


@step
def before_stop(game: Game) -> None:
    """Calls the rules that may forbid a stop, or force one."""
    game.stop_ruling = 0
    call_house_rules(game, BEFORE_STOP)


@step
def on_success(game: Game) -> None:
    """Calls the rules that follow a card's reward."""
    call_house_rules(game, ON_SUCCESS)


@step
def on_bust(game: Game) -> None:
    """Calls the rules that come before a BUST is settled."""
    call_house_rules(game, ON_BUST)


@step
def after_turn(game: Game) -> None:
    """Calls the rules that may end the game, unless a card has won it."""
    if game.has_house_rules and not game.winners:
        call_house_rules(game, AFTER_TURN)
        game.winners = game.named_winners
