"""Puts the choice of chip to a seat: to the designer's function if it has one, and otherwise to its tactics."""

from ....engine.kernel.decisions import (
    call_policy,
    check_answer,
    has_own_policy,
    policy_random_number,
    roll_for_mistake,
)
from ....engine.kernel.seats import NOBODY
from ....jit.steps import pick, step
from ..policies import AT_RANDOM
from ..rules import ALL_FREE, BLUE, YELLOW
from .game import NO_CHIP, Game

_PICK = 0  # the game's only decision


@step
def pick_chip(game: Game, seat: int, gone: int) -> int:
    """The colour that the seat picks. `gone` is the one picked before it, or NO_CHIP."""
    free = ALL_FREE & ~_bit_of(gone)
    colour: int = (pick(game.setup.picks, seat) >> 2 * free) & 3
    if game.setup.picks_at_random:  # noqa: SIM102
        if colour == AT_RANDOM and seat != NOBODY:
            colour = _free_colour(policy_random_number(game, _chips_left(gone)), gone)
    roll = roll_for_mistake(game, seat)
    if roll.is_mistake and seat != NOBODY:
        colour = _free_colour(roll.choice(_chips_left(gone)), gone)
    if has_own_policy(game, seat, _PICK) and not roll.is_mistake:
        game.free = free
        colour = call_policy(game, seat, _PICK)
        is_free = colour >= BLUE and colour <= YELLOW and (free >> colour - 1) & 1 == 1
        check_answer(is_free, "it must be a colour in view.free")
    return colour


def _bit_of(colour: int) -> int:
    """The colour's bit in a set of free chips. NO_CHIP has none."""
    return (1 << colour) >> 1


@step
def _chips_left(gone: int) -> int:
    return 3 if gone == NO_CHIP else 2


@step
def _free_colour(index: int, gone: int) -> int:
    """The colour at an index of the free ones."""
    colour = BLUE + index
    return colour + (gone != NO_CHIP and colour >= gone)
