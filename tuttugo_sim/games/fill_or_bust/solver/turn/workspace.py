"""The arrays in which a turn is solved: the payoffs that go in, and the values that come out.

A row of an array is one number for the points solver, and a number for each lane for the win solver. The type `Reals`
is either, and `at`, `put` and `if_above` work on both.
"""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from .....base.arrays import Array, aligned
from .....jit.compiling import inlined
from .....jit.reals import Reals, at, if_above
from .model import CardRecord, TurnModel


class Workspace(NamedTuple):
    """A turn that one thread is solving."""

    model: TurnModel

    # The payoffs: what each way of ending the turn is worth, by turn points.
    bank: Array  # banking them. Row 0 is also losing them
    subtract: Array  # having them taken from the score
    by_card: Array  # first by kind: a success that leaves this turn, or the whole of a card that runs to its BUST
    last: Array  # two numbers: the last rows of `bank` and of `subtract` that are filled in
    leads: Array  # one row: 1 for a sole leader
    minimum: Array  # one row: the fewest turn points, other than none, with which one may stop

    # The values of play. Once some number of turn points is solved, they cover every move with it.
    draw: Array  # by turn points: drawing a card
    playing: Array  # by kind: playing that card, with the turn points last solved
    kept: Array  # by `kept_row`: having just set dice aside
    by_class: Array  # the best keep of each class, in the toss last solved
    unsettled: Array  # one row, for `is_settled`

    # What each further turn point adds beyond the ceiling.
    kept_slopes: Array  # by phase * 8 + dice left
    bank_slope: float = 0.0
    draw_slope: float = 0.0


def zeros(*shape: int, lanes: tuple[int, ...]) -> Array:
    """An array of `Reals`. `lanes` is the shape of one: () or (WIDTH,)."""
    shape += lanes
    return aligned(8 * math.prod(shape)).view(float).reshape(shape)


def new_workspace(model: TurnModel, last_row: int, lanes: tuple[int, ...] = ()) -> Workspace:
    """A workspace for up to `last_row` turn points."""
    reals = partial(zeros, lanes=lanes)
    rows = last_row + 1
    return Workspace(
        model,
        bank=reals(rows),
        subtract=reals(rows),
        by_card=reals(model.kinds, rows),
        last=np.full(2, last_row),
        leads=reals(1),
        minimum=reals(1),
        draw=reals(rows),
        playing=reals(model.kinds),
        kept=reals(model.phases * model.ring * 8),
        by_class=reals(len(model.classes.chances)),
        unsettled=reals(1),
        kept_slopes=np.zeros(model.phases * 8),
    )


@inlined
def larger(one: Reals, other: Reals) -> Reals:
    """The maximum, lane by lane."""
    return if_above(one, other, one, other)


@inlined
def kept_row(space: Workspace, phase: int, points: int, keep: int) -> int:
    """The row of `kept` after a packed keep, or with so many dice left. Each phase has a ring buffer."""
    size = space.model.ring * 8
    return phase * size + ((points * 8 + keep) & (size - 1))


@inlined
def kept_value(space: Workspace, phase: int, points: int, keep: int) -> Reals:
    """The value in that row."""
    return at(space.kept, kept_row(space, phase, points, keep))


@inlined
def rewarded(card: CardRecord, points: int) -> int:
    """The turn points after a card's success."""
    return (points + card.bonus) * card.multiplier


@inlined
def bust_value(space: Workspace, card: CardRecord, points: int) -> Reals:
    """The value of a BUST under a card."""
    endings = space.subtract if card.bust_sign < 0 else space.bank
    return at(endings, points * abs(card.bust_sign))


@inlined
def with_carry_risk(space: Workspace, card: CardRecord, points: int, value: Reals) -> Reals:
    """A card's `value`, corrected for a first toss that loses the carried points."""
    return value + (at(space.bank, 0) - bust_value(space, card, points)) * card.carry_risk


@inlined
def stop_value(space: Workspace, points: int, allowed: int) -> Reals:
    """The value of banking, or minus infinity where the card or a minimum forbids it."""
    row = min(points, space.last[0])
    beyond = space.bank_slope * (points - row) if allowed else -np.inf
    against_minimum = float(points) if points else np.inf  # with no turn points, one may always stop
    return if_above(at(space.minimum, 0), against_minimum, -np.inf, at(space.bank, row) + beyond)
