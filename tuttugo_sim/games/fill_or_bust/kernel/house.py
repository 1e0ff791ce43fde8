"""Calls the house rules at their moments."""

from ....engine.kernel.moments import call_house_rules, has_rule_at
from ....jit.steps import step
from .game import Game

BEFORE_TURN, AFTER_TOSS, ON_SUCCESS, ON_BUST, AFTER_TURN = range(5)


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
def after_toss(game: Game) -> bool:
    """Calls the rules that see a toss, and returns whether one calls it a BUST."""
    game.is_called_bust = False
    call_house_rules(game, AFTER_TOSS)
    return game.is_called_bust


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
