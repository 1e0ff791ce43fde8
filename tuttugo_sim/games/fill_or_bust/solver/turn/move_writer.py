"""Writes best play's choices down as the entries and rows of `Moves`. Equal rows of keeps are stored once."""

from typing import NamedTuple

import numpy as np

from .....base.arrays import Array
from .....base.errors import InputError
from .....jit.compiling import inlined
from .....jit.reals import Reals, at, if_above, put
from ...scoring import scoring
from ...scoring.chart import Chart
from ...tactics import DECLINES, ROW_SHIFT, STRAIGHT_COLUMNS
from .model import CardRecord
from .workspace import Workspace, kept_value, stop_value, zeros

_MOST_ROWS = 1 << 18  # the default game needs about 1,600
TIE = 1e-12  # a move must gain more than this rounding error to displace one that is listed before it
_HASH, _STOPS, _CHOICES = range(3)


class MoveWriter(NamedTuple):
    """A table of moves in the making."""

    entries: Array  # [lane, phase, turn points]
    rows: Array
    rows_used: Array  # one number

    # A hash table from a row of keeps to its number. A row's hash is the sum of its keeps' random weights.
    weights: Array
    hashes: Array
    row_numbers: Array

    chosen: Array  # for the phase in hand: _HASH, _STOPS, and from _CHOICES on the keep of each offer
    chosen_by_lane: Array  # the same memory as a matrix


def new_writer(chart: Chart, space: Workspace, most_rows: int = _MOST_ROWS) -> MoveWriter:
    """An empty writer, but for row 0, which keeps all."""
    model = space.model
    columns = STRAIGHT_COLUMNS + len(scoring(chart).classes)
    chosen = zeros(_CHOICES + len(model.offers.chances), lanes=space.bank.shape[1:])
    by_lane = chosen.reshape(len(chosen), -1)
    return MoveWriter(
        entries=np.zeros((by_lane.shape[1], model.phases, len(space.bank)), np.int32),
        rows=np.zeros((most_rows, columns), np.uint8),
        rows_used=np.ones(1, int),
        weights=np.random.default_rng(0).integers(1, 2**53 // columns, len(model.offers.keeps)).astype(float),
        hashes=np.zeros(2 * most_rows, int),
        row_numbers=np.zeros(2 * most_rows, np.int32),
        chosen=chosen,
        chosen_by_lane=by_lane,
    )


def rows_in(writer: MoveWriter) -> Array:
    """The rows of keeps that have been written."""
    if writer.rows_used[0] == _MOST_ROWS:
        raise InputError(f"best play under these rules needs more than {_MOST_ROWS:,} ways to keep dice.")
    return writer.rows[: writer.rows_used[0]].copy()


@inlined
def write_row(space: Workspace, writer: MoveWriter, points: int) -> None:
    """Write the moves with so many turn points. Call it straight after `solve_row`."""
    offers = space.model.offers
    for card in space.model.cards:
        offered = range(offers.first[card.first_group], offers.first[card.first_group + 7 * card.has_choices])
        for phase in range(card.first_phase, card.first_phase + card.phases):
            _choose_keeps(space, writer, offered, phase, points)
            put(writer.chosen, _STOPS, _choose_stops(space, card, phase, points))
            for lane in range(len(writer.entries)):
                row = _row_number(writer, offers.columns, offered, lane)
                writer.entries[lane, phase, points] = row << ROW_SHIFT | int(writer.chosen_by_lane[_STOPS, lane])


@inlined
def _choose_keeps(space: Workspace, writer: MoveWriter, offered: range, phase: int, points: int) -> None:
    """Choose the best keep of each offer, and work out the row's hash, which is 0 for keeping all."""
    offers = space.model.offers
    row_hash = zero = at(space.leads, 0) * 0.0
    for offer in offered:
        first = offers.first_keep[offer]
        best = kept_value(space, phase, points, offers.keeps[first])
        choice = weight = zero
        for keep in range(first + 1, offers.first_keep[offer + 1]):
            value = kept_value(space, phase, points, offers.keeps[keep])
            to_beat = best * (1 + TIE)
            choice = if_above(value, to_beat, keep - first, choice)
            weight = if_above(value, to_beat, writer.weights[keep], weight)
            best = if_above(value, to_beat, value, best)
        put(writer.chosen, _CHOICES + offer, choice)
        row_hash = row_hash + weight
    put(writer.chosen, _HASH, row_hash)


@inlined
def _choose_stops(space: Workspace, card: CardRecord, phase: int, points: int) -> Reals:
    """The bits of an entry that say when to stop, and whether to decline the card."""
    stop = stop_value(space, points, True)
    draw = at(space.draw, points)
    bits = if_above(draw, stop, 0, 1)
    if card.optional and phase == card.first_phase:
        bits = bits + if_above(draw, at(space.playing, card.kind), DECLINES, 0)
    if card.may_stop and card.has_choices:
        for dice in range(1, 7):
            bits = bits + if_above(kept_value(space, phase, points, dice), stop, 0, 1 << dice)
    return bits


@inlined
def _row_number(writer: MoveWriter, columns: Array, offered: range, lane: int) -> int:
    """The number of the row of keeps that a lane has chosen. A new row is added."""
    row_hash = int(writer.chosen_by_lane[_HASH, lane])
    mask = len(writer.hashes) - 1
    slot = row_hash & mask
    while writer.hashes[slot] != row_hash and writer.hashes[slot] != 0:
        slot = (slot + 1) & mask
    new_row = writer.rows_used[0]
    if writer.hashes[slot] != row_hash and new_row < len(writer.rows):
        writer.hashes[slot] = row_hash
        writer.row_numbers[slot] = new_row
        for offer in offered:
            writer.rows[new_row, columns[offer]] = writer.chosen_by_lane[_CHOICES + offer, lane]
        writer.rows_used[0] += 1
    return int(writer.row_numbers[slot]) if row_hash else 0
