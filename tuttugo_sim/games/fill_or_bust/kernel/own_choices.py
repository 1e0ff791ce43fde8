"""Shows the position to a designer's function and checks its answer."""

from typing import Any

from ....engine.kernel import ask, insist
from ....jit.steps import rarely, step
from ..rules import FillOrBustRules
from ..scoring import MOST_KEEPS
from ..view import DECISIONS
from .game import DICE, Game, Keep, finish_line, tosses_of

STOP, KEEP, PLAY = range(len(DECISIONS))


def fixed_position(rules: FillOrBustRules) -> dict[str, Any]:
    bonuses = [card.bonus for card in rules.card_table]
    return {"players": rules.players, "goal": rules.goal, "kinds": len(bonuses), "bonuses": bonuses}


@step
def _show_position(game: Game) -> None:
    position = game.block.position
    for seat in game.seats:
        position.scores[seat] = game.score if seat == game.seat else game.scores[seat]
    for kind in range(len(game.deck)):
        position.deck[kind] = game.deck[kind]
    position.best_rival = game.best_rival
    position.turn, position.card, position.finish_line = game.length + 1, game.kind_of_card, finish_line(game)
    position.turn_points, position.dice_left, position.keeps = game.turn_points, game.dice, 0


@step
def asked_yes_or_no(game: Game, decision: int) -> bool:
    _show_position(game)
    answer = ask(game, game.seat, decision)
    insist(answer >> 1 == 0, "it must be True or False")
    return answer == 1


@step
def asked_for_keep(game: Game, toss: int) -> Keep:
    first = game.setup.class_of[toss] * MOST_KEEPS
    _show_position(game)
    if rarely(True):
        _show_toss(game, toss, first)
    choice = ask(game, game.seat, KEEP)
    insist(choice >= 0 and choice < game.block.position.keeps, "it must be a place in view.keep_points")
    return Keep(game.setup.keeps[first + choice])


@step
def _show_toss(game: Game, toss: int, first_keep: int) -> None:
    position, offered = game.block.position, 0
    while game.setup.keeps[first_keep + offered]:
        keep = Keep(game.setup.keeps[first_keep + offered])
        position.keep_points[offered], position.keep_dice[offered] = keep.points, game.dice - keep.dice_left
        offered += 1
    position.keeps = offered
    for die in range(DICE):
        position.toss[die] = (toss - tosses_of(game).first) // 6**die % 6 + 1
