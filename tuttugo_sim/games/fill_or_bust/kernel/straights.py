"""The dice under a card whose task is a straight. These steps take one game at a time."""

from ....jit.steps import step
from .game import Faces, Game, Keep


@step
def new_faces(game: Game, toss: int) -> Faces:
    held = 0 if game.dice == game.card.dice else game.straight.bits
    return Faces(game.setup.faces_in[toss] & ~held)


@step
def how_many(faces: Faces) -> int:
    count = 0
    for face in range(6):
        count += faces.bits >> face & 1
    return count


@step
def keep_of(game: Game, dice: int) -> Keep:
    """Its one point only tells it from a BUST: a straight's dice never score."""
    return Keep((1 << 3 | game.dice - dice) if dice else 0)


@step
def add_to_straight(game: Game, toss: int, keep: Keep) -> None:
    """One new face is as good as another, so those that are not kept are the lowest."""
    offered = new_faces(game, toss)
    kept = offered.bits
    for _ in range(how_many(offered) - (game.dice - keep.dice_left)):
        kept &= kept - 1
    game.straight = Faces(kept | (0 if game.dice == game.card.dice else game.straight.bits))
