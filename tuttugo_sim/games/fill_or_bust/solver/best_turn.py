"""Best play within one turn, given what each way of ending it is worth.

It works down from the most turn points to none, on plain numbers or on WIDTH turns at once. It shares only
the table of keeps with the simulator, so that a mistake in either shows as a disagreement.
"""

from typing import NamedTuple

import numpy as np

from ....jit.compiling import Array, inlined
from ....jit.lanes import WIDTH
from ....jit.memory import aligned
from ....jit.reals import Reals, at, if_above, put
from ..tactics import BONUS_PHASE, FIRST_DOUBLE_PHASE, SECOND_DOUBLE_PHASE, VENGEANCE_PHASE
from .turn_model import TurnModel

FORBIDDEN = -1e30


class Payoffs(NamedTuple):
    """What each ending is worth, by turn points. `bank[0]` is also a BUST."""

    bank: Array
    must_bust: Array  # drawing that card
    vengeance: Array  # a FILL under it
    double: Array  # the second FILL under Double Trouble
    vengeance_bar: Array  # one row: 0, or FORBIDDEN for a sole leader


class Worth(NamedTuple):
    """What the solver finds."""

    draw: Array  # by turn points: drawing a card
    six_dice: Array  # by turn points * phases + phase: starting that phase
    kept: Array  # see `kept_row`: having just set dice aside


def reals(rows: int, wide: bool) -> Array:
    flat = np.asarray(aligned(rows * (WIDTH if wide else 1), np.dtype(float)))
    return flat.reshape(rows, WIDTH) if wide else flat


def space_for(model: TurnModel, top: int, wide: bool) -> tuple[Payoffs, Worth]:
    phases = len(model.rewards)
    payoffs = Payoffs(*(reals(rows, wide) for rows in (top + 1, top + 1, top + 1, top + 1, 1)))
    return payoffs, Worth(*(reals(rows, wide) for rows in (top + 1, (top + 1) * phases, phases * model.ring * 8)))


@inlined
def larger(one: Reals, other: Reals) -> Reals:
    return if_above(one, other, one, other)


@inlined
def kept_row(model: TurnModel, phase: int, packed: int) -> int:
    """`packed` is turn points * 8 + dice left. Only the last `ring` turn points are remembered."""
    return phase * model.ring * 8 + (packed & model.ring * 8 - 1)


@inlined
def _toss(model: TurnModel, kept: Array, phase: int, points: int, dice: int, bust: Reals) -> Reals:
    first = model.first_class[dice]
    total = bust * model.class_chances[first]
    for kind in range(first + 1, model.first_class[dice + 1]):
        start = model.first_keep[kind]
        best = at(kept, kept_row(model, phase, points * 8 + model.keeps[start]))
        for keep in range(start + 1, model.first_keep[kind + 1]):
            best = larger(best, at(kept, kept_row(model, phase, points * 8 + model.keeps[keep])))
        total = total + best * model.class_chances[kind]
    return total


@inlined
def _fill(model: TurnModel, payoffs: Payoffs, worth: Worth, phase: int, points: int, top: int) -> Reals:
    if phase == VENGEANCE_PHASE:
        return at(payoffs.vengeance, points)
    if phase == FIRST_DOUBLE_PHASE:
        return at(worth.six_dice, points * len(model.rewards) + SECOND_DOUBLE_PHASE)
    if phase == SECOND_DOUBLE_PHASE:
        return at(payoffs.double, points)
    points += model.rewards[phase]
    return at(payoffs.bank, top) if points >= top else larger(at(payoffs.bank, points), at(worth.draw, points))


@inlined
def _remember(model: TurnModel, kept: Array, phase: int, points: int, dice: int, top: int, value: Reals) -> None:
    """The top row stands for all turn points beyond it as well."""
    for beyond in range(model.ring if points == top else 1):
        put(kept, kept_row(model, phase, (points + beyond) * 8 + dice), value)


@inlined
def playing_vengeance(model: TurnModel, payoffs: Payoffs, worth: Worth, points: int) -> Reals:
    return at(worth.six_dice, points * len(model.rewards) + VENGEANCE_PHASE) + at(payoffs.vengeance_bar, 0)


@inlined
def _draw(model: TurnModel, payoffs: Payoffs, worth: Worth, points: int) -> Reals:
    others = at(payoffs.bank, 0) * model.no_dice + at(payoffs.must_bust, points) * model.must_bust
    for phase in model.phases:
        if phase != VENGEANCE_PHASE:
            others = others + at(worth.six_dice, points * len(model.rewards) + phase) * model.phase_chances[phase]
    chance = model.phase_chances[VENGEANCE_PHASE]
    # To decline Vengeance is to draw from a deck without it.
    return larger(others * (1 / (1 - chance)), others + playing_vengeance(model, payoffs, worth, points) * chance)


@inlined
def solve_row(model: TurnModel, payoffs: Payoffs, worth: Worth, points: int, top: int) -> None:
    """Call it for each number of turn points from `top` down."""
    bust = at(payoffs.bank, 0)
    for phase in model.phases:
        if points == top:
            _remember(model, worth.kept, phase, top, 0, top, _fill(model, payoffs, worth, phase, top, top))
        for dice in range(1, 7):
            value = _toss(model, worth.kept, phase, points, dice, bust)
            if dice == 6:
                put(worth.six_dice, points * len(model.rewards) + phase, value)
            else:
                value = larger(value, at(payoffs.bank, points)) if phase >= BONUS_PHASE else value
                _remember(model, worth.kept, phase, points, dice, top, value)
    put(worth.draw, points, _draw(model, payoffs, worth, points))
    for phase in model.phases:
        put(worth.kept, kept_row(model, phase, points * 8), _fill(model, payoffs, worth, phase, points, top))
