"""Shows the position to a designer's function and checks its answer."""

from ....engine.kernel.decisions import call_policy, check_answer
from ....jit.steps import rarely, step
from ..scoring import MOST_KEEPS
from ..scoring.patterns import MOST_DICE
from ..view import DECISIONS
from .game import Game, Keep, Offer, copy_scores, finish_line, tosses_of
from .straights import how_many

STOP, KEEP, PLAY = range(len(DECISIONS))


@step
def _show_position(game: Game) -> None:
    position = game.block.position
    copy_scores(game, position.scores)
    for pile in range(len(game.deck)):
        position.deck[pile] = game.deck[pile]
    position.best_rival = game.best_rival
    position.turn = game.length + 1
    position.pile = game.pile
    position.finish_line = finish_line(game)
    position.turn_points = game.turn_points
    position.dice_left = game.dice
    position.keeps = 0


@step
def ask_yes_or_no(game: Game, decision: int) -> bool:
    """What the designer's function answers to STOP or PLAY."""
    _show_position(game)
    answer = call_policy(game, game.seat, decision)
    check_answer(answer == 0 or answer == 1, "it must be True or False")
    return answer == 1


@step
def ask_for_keep(game: Game, toss: int, largest: Keep) -> Keep:
    """The keep that the designer's function chooses. `largest` is the one that keeps most dice."""
    first_keep = Offer(game.setup.offers[toss]).toss_class * MOST_KEEPS
    _show_position(game)
    if rarely(True):  # one game at a time
        _show_toss(game, toss, first_keep)
    choice = call_policy(game, game.seat, KEEP)
    check_answer(choice >= 0 and choice < game.block.position.keeps, "it must be a place in view.keep_points")
    if game.card.task == "straight":
        return Keep(largest.bits + choice)  # each further choice leaves one more die
    return Keep(game.setup.keeps[first_keep + choice])


@step
def _show_toss(game: Game, toss: int, first_keep: int) -> None:
    """Adds the dice and the keeps on offer to the position."""
    position = game.block.position
    offered = 0
    if game.card.task == "straight":
        offered = how_many(game.new_faces)
        for choice in range(offered):
            position.keep_points[choice] = 0
            position.keep_dice[choice] = offered - choice
    else:
        while game.setup.keeps[first_keep + offered]:
            keep = Keep(game.setup.keeps[first_keep + offered])
            position.keep_points[offered] = keep.points if game.card.dice_score else 0
            position.keep_dice[offered] = game.dice - keep.dice_left
            offered += 1
    position.keeps = offered
    faces = toss - tosses_of(game).first  # a digit for each die, in base 6
    for die in range(MOST_DICE):
        position.toss[die] = (faces // 6**die) % 6 + 1
