"""Shows the position to a designer's function and checks its answer."""

from ....engine.kernel import ask, insist
from ....jit.steps import rarely, step
from ..patterns import MOST_DICE
from ..scoring import MOST_KEEPS
from ..view import DECISIONS
from .game import Game, Keep, finish_line, tosses_of
from .straights import how_many

STOP, KEEP, PLAY = range(len(DECISIONS))


@step
def _show_position(game: Game) -> None:
    position = game.block.position
    for seat in game.seats:
        position.scores[seat] = game.score if seat == game.seat else game.scores[seat]
    for pile in range(len(game.deck)):
        position.deck[pile] = game.deck[pile]
    position.best_rival = game.best_rival
    position.turn, position.pile, position.finish_line = game.length + 1, game.pile, finish_line(game)
    position.turn_points, position.dice_left, position.keeps = game.turn_points, game.dice, 0


@step
def asked_yes_or_no(game: Game, decision: int) -> bool:
    _show_position(game)
    answer = ask(game, game.seat, decision)
    insist(answer >> 1 == 0, "it must be True or False")
    return answer == 1


@step
def asked_for_keep(game: Game, toss: int, all_of_it: Keep) -> Keep:
    first = game.setup.class_of[toss] * MOST_KEEPS
    _show_position(game)
    if rarely(True):
        _show_toss(game, toss, first)
    choice = ask(game, game.seat, KEEP)
    insist(choice >= 0 and choice < game.block.position.keeps, "it must be a place in view.keep_points")
    return Keep(all_of_it.bits + choice if game.card.task == "straight" else game.setup.keeps[first + choice])


@step
def _show_toss(game: Game, toss: int, first_keep: int) -> None:
    position, offered = game.block.position, 0
    if game.card.task == "straight":
        offered = how_many(game.new_faces)
        for choice in range(offered):
            position.keep_points[choice], position.keep_dice[choice] = 0, offered - choice
    else:
        while game.setup.keeps[first_keep + offered]:
            keep = Keep(game.setup.keeps[first_keep + offered])
            position.keep_points[offered] = keep.points if game.card.dice_score else 0
            position.keep_dice[offered] = game.dice - keep.dice_left
            offered += 1
    position.keeps = offered
    for die in range(MOST_DICE):
        position.toss[die] = (toss - tosses_of(game).first) // 6**die % 6 + 1
