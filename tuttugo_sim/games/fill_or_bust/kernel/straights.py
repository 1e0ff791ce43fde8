"""The dice under a card whose task is a straight."""

from ....jit.steps import rarely, step
from .game import EVERY_DIE, Faces, Game, Keep


@step
def start_straight(game: Game) -> None:
    """Fresh dice begin a new straight."""
    if game.tables.has_straights:
        game.straight = Faces(0)


@step
def look_for_new_faces(game: Game, toss: int) -> None:
    """Notes the faces in a toss that the straight lacks."""
    game.new_faces = Faces(game.tables.faces_in[toss] & ~game.straight.bits)


@step
def how_many(faces: Faces) -> int:
    """The size of a set of faces."""
    count = 0
    for face in range(6):
        count += (faces.bits >> face) & 1
    return count


@step
def keep_of(game: Game, dice: int) -> Keep:
    """The keep that sets so many dice aside for a straight. None is a BUST."""
    return Keep((EVERY_DIE.bits + game.dice - dice) if dice else 0)


@step
def add_to_straight(game: Game, keep: Keep) -> None:
    """Adds the kept faces to the straight. One is as good as another, so those that are left out are the lowest."""
    kept = game.new_faces.bits
    may_keep_fewer = game.setup.solved is not None or game.setup.own is not None or game.setup.mistakes is not None
    if may_keep_fewer:  # noqa: SIM102
        if rarely(True):  # one game at a time
            dice_kept = game.dice - keep.dice_left
            for _ in range(how_many(game.new_faces) - dice_kept):
                kept &= kept - 1  # drops the lowest
    game.straight = Faces(game.straight.bits | kept)
