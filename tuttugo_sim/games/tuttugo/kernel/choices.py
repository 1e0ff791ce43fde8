"""Puts the choice of chip to a seat: to the designer's function if it has one, and otherwise to its tactics."""

from typing import Any

from ....engine.kernel import ask, decides_itself, insist, whim
from ....engine.mistakes import lapse_of
from ....engine.seats import NOBODY
from ....jit.steps import pick, step
from ..policies import AT_RANDOM
from ..rules import BLUE, YELLOW, TuttugoRules
from ..view import ALL_FREE
from .game import NO_CHIP, Game


@step
def pick_chip(game: Game, seat: int, gone: int) -> int:
    """`gone` is the chip picked before, or NO_CHIP."""
    free = ALL_FREE & ~(1 << gone >> 1)
    colour: int = pick(game.setup.picks, seat) >> 2 * free & 3
    if game.setup.picks_at_random:  # noqa: SIM102
        if colour == AT_RANDOM and seat != NOBODY:
            colour = _free_colour(whim(game, 3 if gone == NO_CHIP else 2), gone)
    lapse = lapse_of(game, seat)
    if lapse.is_mistake and seat != NOBODY:
        colour = _free_colour(lapse.choice(3 if gone == NO_CHIP else 2), gone)
    if game.setup.own is not None and isinstance(gone, int):  # the round's first pick
        _show_position(game)
    if decides_itself(game, seat, 0) and not lapse.is_mistake:
        game.block.position.free = free
        colour = ask(game, seat, 0)
        insist(colour >= BLUE and colour <= YELLOW and free >> colour - 1 & 1 == 1, "it must be a colour in view.free")
    return colour


@step
def _free_colour(place: int, gone: int) -> int:
    colour = BLUE + place
    return colour + (gone != NO_CHIP and colour >= gone)


def fixed_position(rules: TuttugoRules) -> dict[str, Any]:
    return {"players": rules.players, "die": rules.die.faces}


@step
def _show_position(game: Game) -> None:
    position = game.block.position
    for seat in game.seats:
        position.stacks[seat] = game.dd[seat]
    position.pot, position.ante, position.heads_up = game.pot, game.ante_called if game.heads_up else 0, game.heads_up
    position.roller, position.direction, position.streak = game.roller, -1 if game.backwards else 1, game.streak
