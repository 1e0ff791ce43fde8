"""Puts the choice of chip to a seat: to the designer's function if it has one, and otherwise to its tactics."""

from ....base.aliases import Fields
from ....engine.kernel.decisions import call_policy, check_answer, has_own_policy, roll_for_mistake
from ....engine.kernel.game import policy_random_number
from ....engine.kernel.seats import NOBODY
from ....jit.steps import pick, step
from ..policies import AT_RANDOM
from ..rules import BLUE, YELLOW, TuttugoRules
from ..view import ALL_FREE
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
    if game.setup.own is not None and _is_first_pick(gone):  # the second one sees the same position
        _show_position(game)
    if has_own_policy(game, seat, _PICK) and not roll.is_mistake:
        game.block.position.free = free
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


def _is_first_pick(gone: int) -> bool:
    """Only the round's first pick passes NO_CHIP as a plain int, so this is known while compiling."""
    return isinstance(gone, int)


@step
def _free_colour(index: int, gone: int) -> int:
    """The colour at an index of the free ones."""
    colour = BLUE + index
    return colour + (gone != NO_CHIP and colour >= gone)


def fixed_position(rules: TuttugoRules) -> Fields:
    """The fields of a policy's position that never change."""
    return {"players": rules.players, "die": rules.die.faces}


@step
def _show_position(game: Game) -> None:
    position = game.block.position
    for seat in game.seats:
        position.stacks[seat] = game.dd[seat]
    position.pot = game.pot
    position.ante = game.ante_called if game.heads_up else 0
    position.heads_up = game.heads_up
    position.roller = game.roller
    position.direction = -1 if game.backwards else 1
    position.streak = game.streak
