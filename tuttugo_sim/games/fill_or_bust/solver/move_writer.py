"""Writes the solver's choices down as the entries and rows of `Moves`. Equal rows of keeps are stored once."""

from typing import NamedTuple

import numpy as np

from ....base.errors import InputError
from ....jit.compiling import Array, Record, inlined
from ....jit.reals import Reals, at, if_above, put
from ..tactics import DECLINES, ROW_SHIFT
from .best_turn import Payoffs, Worth, kept_row, reals
from .turn_model import TurnModel, phases_of

_MOST_ROWS = 1 << 16  # the default game needs about 1,600
_TIE = 1e-12  # a keep must gain more than rounding error to displace a fuller one
_SIGNATURE, _FLAGS = range(2)


class MoveWriter(NamedTuple):
    entries: Array  # [lane, phase, turn points]
    rows: Array
    used: Array  # one number: how many rows are taken
    signatures: Array  # a hash table of rows...
    row_numbers: Array  # ...and what it holds
    weights: Array  # by keep: random whole numbers, whose sum over a row is its signature
    choices: Array  # by class, and then _SIGNATURE and _FLAGS
    choices_by_lane: Array  # the same memory as a matrix


def new_writer(model: TurnModel, top: int, wide: bool) -> MoveWriter:
    classes, slots = len(model.class_chances), 2 * _MOST_ROWS
    choices = reals(classes + 2, wide)
    by_lane = choices.reshape(classes + 2, -1)
    weights = np.random.default_rng(0).integers(1, 2**53 // classes, len(model.keeps)).astype(float)
    return MoveWriter(
        np.zeros((by_lane.shape[1], model.phases, top + 1), np.int32),
        np.zeros((_MOST_ROWS, classes), np.uint8),
        np.ones(1, np.int64),  # row 0 keeps all
        np.zeros(slots, np.int64),
        np.zeros(slots, np.int32),
        weights,
        choices,
        by_lane,
    )


def rows_in(writer: MoveWriter) -> Array:
    if writer.used[0] == _MOST_ROWS:
        raise InputError(f"best play under these rules needs more than {_MOST_ROWS:,} ways to keep dice.")
    return writer.rows[: writer.used[0]].copy()


@inlined
def _choose_keeps(model: TurnModel, kept: Array, writer: MoveWriter, card: Record, phase: int, points: int) -> Reals:
    """Returns the row's signature, which is 0 for keeping all."""
    signature = zero = at(kept, 0) * 0.0
    for kind in range(len(model.class_chances)):
        start, stop, choice, weight = model.first_keep[kind], model.first_keep[kind + 1], zero, zero
        best = at(kept, kept_row(model, phase, points * 8 + model.keeps[start])) if stop > start else zero
        for keep in range(start + 1, 0 if card.keep_all else stop):
            value, bar = at(kept, kept_row(model, phase, points * 8 + model.keeps[keep])), best * (1 + _TIE)
            choice = if_above(value, bar, float(keep - start), choice)
            weight, best = if_above(value, bar, writer.weights[keep], weight), if_above(value, bar, value, best)
        put(writer.choices, kind, choice)
        signature = signature + weight
    return signature


@inlined
def _choose_stops(model: TurnModel, payoffs: Payoffs, worth: Worth, card: Record, phase: int, points: int) -> Reals:
    bank, draw = at(payoffs.bank, points), at(worth.draw, points)
    flags, first = if_above(draw, bank, 0.0, 1.0), phase == card.first_phase
    if first and card.optional:
        flags = flags + if_above(draw, at(worth.playing, card.kind), float(DECLINES), 0.0)
    for dice in range(1, (6 if first else 7) if card.may_stop else 0):  # six dice are a stop between two FILLs
        going_on = at(worth.kept, kept_row(model, phase, points * 8 + dice))
        flags = flags + if_above(going_on, bank, 0.0, float(1 << dice))
    return flags


@inlined
def _row_number(writer: MoveWriter, lane: int) -> int:
    classes, last = writer.rows.shape[1], len(writer.signatures) - 1
    signature = int(writer.choices_by_lane[classes + _SIGNATURE, lane])
    slot = signature & last
    while writer.signatures[slot] != signature and writer.signatures[slot] != 0:
        slot = slot + 1 & last
    if writer.signatures[slot] != signature and writer.used[0] < len(writer.rows):
        writer.signatures[slot], writer.row_numbers[slot] = signature, writer.used[0]
        for kind in range(classes):
            writer.rows[writer.used[0], kind] = writer.choices_by_lane[kind, lane]
        writer.used[0] += 1
    return int(writer.row_numbers[slot])


@inlined
def write_row(model: TurnModel, payoffs: Payoffs, worth: Worth, writer: MoveWriter, points: int) -> None:
    """Call it straight after `solve_row`."""
    classes = writer.rows.shape[1]
    for card in model.cards:
        for phase in phases_of(card):
            put(writer.choices, classes + _SIGNATURE, _choose_keeps(model, worth.kept, writer, card, phase, points))
            put(writer.choices, classes + _FLAGS, _choose_stops(model, payoffs, worth, card, phase, points))
            for lane in range(len(writer.entries)):
                flags = int(writer.choices_by_lane[classes + _FLAGS, lane])
                writer.entries[lane, phase, points] = _row_number(writer, lane) << ROW_SHIFT | flags
