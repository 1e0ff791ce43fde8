"""The dice under a card whose task is a straight."""

from ....jit.steps import rarely, step
from .game import EVERY_DIE, Faces, Game, Keep


@step
def look_for_new_faces(game: Game, toss: int) -> None:
    if game.dice == game.card.dice:
        game.straight = Faces(0)
    game.new_faces = Faces(game.setup.faces_in[toss] & ~game.straight.bits)


@step
def how_many(faces: Faces) -> int:
    count = 0
    for face in range(6):
        count += faces.bits >> face & 1
    return count


@step
def keep_of(game: Game, dice: int) -> Keep:
    return Keep((EVERY_DIE.bits + game.dice - dice) if dice else 0)


@step
def add_to_straight(game: Game, keep: Keep) -> None:
    """One new face is as good as another, so those that are not kept are the lowest."""
    kept = game.new_faces.bits
    if game.setup.solved is not None or game.setup.own is not None or game.setup.mistakes is not None:  # noqa: SIM102
        if rarely(True):
            for _ in range(how_many(game.new_faces) - (game.dice - keep.dice_left)):
                kept &= kept - 1
    game.straight = Faces(game.straight.bits | kept)
