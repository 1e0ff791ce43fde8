"""Calls the house rules at their moments."""

from ....engine.kernel.moments import call_house_rules, has_rule_at, is_compiled_in
from ....engine.kernel.seats import NO_SEATS, NOBODY, Seats
from ....jit.steps import rarely, step
from .game import NOT_ROLLED, Chips, Game

BEFORE_ROUND, AFTER_ROLL, STEAL, AFTER_ROUND = range(4)


@step
def before_round(game: Game) -> None:
    """Calls the rules that may set the round's price."""
    game.price = game.ante if game.heads_up else game.rules.stake
    game.taker = NOBODY
    game.face = NOT_ROLLED
    game.has_chips = False
    call_house_rules(game, BEFORE_ROUND)


@step
def after_roll(game: Game, has_chips: bool, chips: Chips, face: int) -> int:
    """Calls the rules that may change the die, and returns the face that counts."""
    if not game.has_house_rules:
        return face
    game.has_chips = has_chips
    game.pickers, game.first_chip, game.second_chip = chips
    game.face = face
    call_house_rules(game, AFTER_ROLL)
    return game.face if is_compiled_in(game, AFTER_ROLL) else face


@step
def steal(game: Game) -> None:
    """Calls the rules that replace the printed steal."""
    call_house_rules(game, STEAL)


@step
def after_round(game: Game) -> None:
    """Calls the rules that may knock seats out, name the next roller or end the game."""
    game.rolls_next = NO_SEATS
    call_house_rules(game, AFTER_ROUND)
    if has_rule_at(game, AFTER_ROUND):
        game.rolls_next -= game.out
        if rarely(not game.named_winners and (game.is_finished or len(game.seats_in) == 1)):
            game.named_winners = richest(game)


@step
def richest(game: Game) -> Seats:
    """Those with most DD among the seats that are not out."""
    most = -1
    found = NO_SEATS
    for seat in game.seats:
        if seat in game.seats_in and game.dd[seat] >= most:
            found = Seats.of(seat) if game.dd[seat] > most else found | Seats.of(seat)
            most = game.dd[seat]
    return found
