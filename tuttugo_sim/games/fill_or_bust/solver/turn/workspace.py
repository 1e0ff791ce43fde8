"""The arrays in which a turn is solved: the payoffs that go in, and the values that come out.

A row of an array is one number for the points solver, and a number for each lane for the win solver. The type `Reals`
is either, and `at`, `put` and `if_above` work on both.
"""

from typing import NamedTuple

import numpy as np

from .....jit.compiling import Array, aligned, inlined
from .....jit.reals import WIDTH, Reals, at, if_above
from .model import CardRecord, TurnModel


class Payoffs(NamedTuple):
    """What each way of ending the turn is worth, by turn points."""

    bank: Array  # banking them. Row 0 is also losing them
    subtract: Array  # having them taken from the score
    by_card: Array  # by `card_row`: a success that leaves this turn, or the whole of a card with no success or choice
    leads: Array  # one row: 1 for a sole leader
    minimum: Array  # one row: the fewest turn points, other than none, with which one may stop
    last: Array  # two numbers: the last rows of `bank` and of `subtract` that are filled in

    # What each further turn point adds beyond the ceiling.
    kept_slopes: Array  # by phase * 8 + dice left
    bank_slope: float = 0.0
    draw_slope: float = 0.0


class Values(NamedTuple):
    """What best play is worth. Once some number of turn points is solved, this has the value of every move with it."""

    draw: Array  # by turn points: drawing a card
    playing: Array  # by kind: playing that card, with the turn points last solved
    kept: Array  # by `kept_row`: having just set dice aside
    by_class: Array  # the best keep of each class, in the toss last solved
    unsettled: Array  # one row, for `is_settled`
    unsettled_by_lane: Array  # the same memory, flat


class Workspace(NamedTuple):
    """The arrays that one thread works in."""

    payoffs: Payoffs
    values: Values


def zeros(rows: int, in_lanes: bool) -> Array:
    """An array of so many rows of `Reals`."""
    shape = (rows, WIDTH) if in_lanes else (rows,)
    return np.asarray(aligned(int(np.prod(shape)), np.dtype(float))).reshape(shape)


def new_workspace(model: TurnModel, last_row: int, in_lanes: bool) -> Workspace:
    """A workspace for up to `last_row` turn points."""
    rows = last_row + 1
    payoffs = Payoffs(
        bank=zeros(rows, in_lanes),
        subtract=zeros(rows, in_lanes),
        by_card=zeros(rows * model.kinds, in_lanes),
        leads=zeros(1, in_lanes),
        minimum=zeros(1, in_lanes),
        last=np.array([last_row, last_row]),
        kept_slopes=np.zeros(model.phases * 8),
    )
    unsettled = zeros(1, in_lanes)
    values = Values(
        draw=zeros(rows, in_lanes),
        playing=zeros(model.kinds, in_lanes),
        kept=zeros(model.phases * model.ring * 8, in_lanes),
        by_class=zeros(len(model.classes.chances), in_lanes),
        unsettled=unsettled,
        unsettled_by_lane=unsettled.ravel(),
    )
    return Workspace(payoffs, values)


@inlined
def larger(one: Reals, other: Reals) -> Reals:
    """The maximum, lane by lane."""
    return if_above(one, other, one, other)


@inlined
def card_row(payoffs: Payoffs, card: CardRecord, points: int) -> int:
    """The row of `Payoffs.by_card`."""
    return card.kind * len(payoffs.bank) + points


@inlined
def kept_row(ring: int, phase: int, points: int, keep: int) -> int:
    """The row of `Values.kept` after a packed keep, or with so many dice left. Each phase has a ring buffer."""
    size = ring * 8
    return phase * size + ((points * 8 + keep) & (size - 1))


@inlined
def rewarded(card: CardRecord, points: int) -> int:
    """The turn points after a card's success."""
    return (points + card.bonus) * card.multiplier


@inlined
def bust_value(payoffs: Payoffs, card: CardRecord, points: int) -> Reals:
    """The value of a BUST under a card."""
    endings = payoffs.subtract if card.bust_sign < 0 else payoffs.bank
    return at(endings, points * abs(card.bust_sign))


@inlined
def with_carry_risk(payoffs: Payoffs, card: CardRecord, points: int, value: Reals) -> Reals:
    """A card's `value`, corrected for a first toss that loses the carried points."""
    return value + (at(payoffs.bank, 0) - bust_value(payoffs, card, points)) * card.carry_risk


@inlined
def stop_value(payoffs: Payoffs, points: int, allowed: int) -> Reals:
    """The value of banking, or minus infinity where the card or a minimum forbids it."""
    row = min(points, payoffs.last[0])
    beyond = payoffs.bank_slope * (points - row) if allowed else -np.inf
    against_minimum = float(points) if points else np.inf  # with no turn points, one may always stop
    return if_above(at(payoffs.minimum, 0), against_minimum, -np.inf, at(payoffs.bank, row) + beyond)
