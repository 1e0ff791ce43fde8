"""What goes into solving a turn and what comes out, as plain numbers or for WIDTH turns at once.

Turn points are solved up to a top row. Beyond it, every worth goes on in a straight line.
"""

from typing import NamedTuple

import numpy as np

from .....jit.compiling import Array, Record, aligned, inlined
from .....jit.reals import WIDTH, Reals, at, if_above, put
from .model import TurnModel


class Payoffs(NamedTuple):
    """What each ending is worth, by turn points. `bank[0]` is also losing them."""

    bank: Array
    subtract: Array
    by_card: Array  # see `card_row`: a success that leaves this turn; with no success and no choices, the whole card
    leads: Array  # one row: 1 for a sole leader
    minimum: Array  # one row: the fewest turn points, other than none, with which one may stop
    last: Array  # two numbers: the last rows of `bank` and of `subtract` that are filled in
    # What each further turn point adds beyond the top.
    bank_slope: float
    draw_slope: float
    kept_slopes: Array  # by phase * 8 + dice left


class Worth(NamedTuple):
    """What the solver finds. After the row for some turn points, it holds the worth of every move with them."""

    draw: Array  # by turn points: drawing a card
    playing: Array  # by kind: playing that card, with the turn points last solved
    kept: Array  # see `kept_row`: having just set dice aside
    by_class: Array  # its best keep, in the toss last solved
    gap: Array  # one row, for `is_settled`...
    gap_by_lane: Array  # ...and the same memory, flat


class Workspace(NamedTuple):
    payoffs: Payoffs
    worth: Worth


def reals(rows: int, wide: bool) -> Array:
    flat = np.asarray(aligned(rows * (WIDTH if wide else 1), np.dtype(float)))
    return flat.reshape(rows, WIDTH) if wide else flat


def space_for(model: TurnModel, last: int, wide: bool) -> Workspace:
    """With slopes of 0."""
    payoffs = (reals(rows, wide) for rows in (last + 1, last + 1, (last + 1) * model.kinds, 1, 1))
    sizes = last + 1, model.kinds, model.phases * model.ring * 8, len(model.classes.chances), 1
    worth = [reals(rows, wide) for rows in sizes]
    return Workspace(
        Payoffs._make((*payoffs, np.array([last, last]), 0.0, 0.0, np.zeros(model.phases * 8))),
        Worth._make((*worth, worth[-1].ravel())),
    )


@inlined
def larger(one: Reals, other: Reals) -> Reals:
    return if_above(one, other, one, other)


@inlined
def card_row(payoffs: Payoffs, card: Record, points: int) -> int:
    return int(card.kind * len(payoffs.bank) + points)


@inlined
def kept_row(ring: int, phase: int, packed: int) -> int:
    """`packed` is turn points * 8 + dice left. Only the last `ring` turn points are remembered."""
    return phase * ring * 8 + (packed & ring * 8 - 1)


@inlined
def rewarded(card: Record, points: int) -> int:
    return int((points + card.bonus) * card.multiplier)


@inlined
def goes_on(card: Record, reward: int) -> bool:
    return bool(card.goes_on or (card.restarts and reward == 0))


@inlined
def comes_back(card: Record, points: int) -> bool:
    """Whether it can lead to a draw with the very same turn points."""
    return not card.scores and rewarded(card, points) == points and goes_on(card, points)


@inlined
def at_bust(payoffs: Payoffs, card: Record, points: int) -> Reals:
    return at(payoffs.subtract if card.bust_sign < 0 else payoffs.bank, points * abs(card.bust_sign))


@inlined
def with_carry_risk(payoffs: Payoffs, card: Record, points: int, value: Reals) -> Reals:
    return value + (at(payoffs.bank, 0) - at_bust(payoffs, card, points)) * card.carry_risk


@inlined
def at_stop(payoffs: Payoffs, points: int, allowed: bool) -> Reals:
    """Minus infinity where the card or a minimum forbids it."""
    row = min(points, payoffs.last[0])
    banked = at(payoffs.bank, row) + (payoffs.bank_slope * (points - row) if allowed else -np.inf)
    return if_above(at(payoffs.minimum, 0), float(points) if points else np.inf, -np.inf, banked)


@inlined
def at_draw(payoffs: Payoffs, draws: Array, points: int, top: int) -> Reals:
    return at(draws, min(points, top)) + payoffs.draw_slope * max(points - top, 0)


@inlined
def extend(ring: int, payoffs: Payoffs, kept: Array, card: Record, phase: int, dice: int, top: int, best: bool) -> None:
    """Fills in the rows beyond the top, as far as a keep reaches. `best` play stops there if that is worth more."""
    value, slope = at(kept, kept_row(ring, phase, top * 8 + dice)), payoffs.kept_slopes[phase * 8 + dice]
    succeeds = dice == 0 and phase == card.last_phase and not card.until_bust
    may_stop = best and (card.goes_on * card.may_end if succeeds else card.may_stop) > 0
    for points in range(top + 1, top + ring):
        stop = at_stop(payoffs, rewarded(card, points) if succeeds else points, may_stop)
        put(kept, kept_row(ring, phase, points * 8 + dice), larger(value + slope * (points - top), stop))
