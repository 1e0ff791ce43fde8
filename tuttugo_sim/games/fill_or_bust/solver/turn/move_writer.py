"""Writes best play's choices down as the entries and rows of `Moves`. Equal rows of keeps are stored once."""

from typing import NamedTuple

import numpy as np

from .....base.errors import InputError
from .....jit.compiling import Array, inlined
from .....jit.reals import Reals, at, if_above, put
from ...scoring import scoring
from ...scoring.chart import Chart
from ...tactics import DECLINES, ROW_SHIFT, STRAIGHT_COLUMNS
from .model import CardRecord, OfferTable, TurnModel
from .workspace import Payoffs, Values, kept_row, stop_value, zeros

_MOST_ROWS = 1 << 18  # the default game needs about 1,600
TIE = 1e-12  # a move must gain more than this rounding error to displace one that is listed before it
_HASH, _STOPS, _CHOICES = range(3)


class MoveWriter(NamedTuple):
    """A table of moves in the making."""

    offers: OfferTable
    entries: Array  # [lane, phase, turn points]
    rows: Array
    rows_used: Array  # one number

    # A hash table from a row of keeps to its number. A row's hash is the sum of its keeps' random weights.
    weights: Array
    hashes: Array
    row_numbers: Array

    chosen: Array  # for the phase in hand: _HASH, _STOPS, and from _CHOICES on the keep of each offer
    chosen_by_lane: Array  # the same memory as a matrix


def new_writer(chart: Chart, model: TurnModel, ceiling: int, in_lanes: bool) -> MoveWriter:
    """An empty writer, but for row 0, which keeps all."""
    columns = STRAIGHT_COLUMNS + len(scoring(chart).classes)
    chosen = zeros(_CHOICES + len(model.offers.chances), in_lanes)
    by_lane = chosen.reshape(len(chosen), -1)
    return MoveWriter(
        model.offers,
        entries=np.zeros((by_lane.shape[1], model.phases, ceiling + 1), np.int32),
        rows=np.zeros((_MOST_ROWS, columns), np.uint8),
        rows_used=np.ones(1, np.int64),
        weights=np.random.default_rng(0).integers(1, 2**53 // columns, len(model.offers.keeps)).astype(float),
        hashes=np.zeros(2 * _MOST_ROWS, np.int64),
        row_numbers=np.zeros(2 * _MOST_ROWS, np.int32),
        chosen=chosen,
        chosen_by_lane=by_lane,
    )


def rows_in(writer: MoveWriter) -> Array:
    """The rows of keeps that have been written."""
    if writer.rows_used[0] == _MOST_ROWS:
        raise InputError(f"best play under these rules needs more than {_MOST_ROWS:,} ways to keep dice.")
    return writer.rows[: writer.rows_used[0]].copy()


@inlined
def write_row(model: TurnModel, payoffs: Payoffs, values: Values, writer: MoveWriter, points: int) -> None:
    """Write the moves with so many turn points. Call it straight after `solve_row`."""
    for card in model.cards:
        group = card.toss_rules * 8
        offered = range(writer.offers.first[group], writer.offers.first[group + 7 * card.has_choices])
        end = max(card.last_phase + 1, card.first_phase + card.has_entries)
        for phase in range(card.first_phase, end):
            put(writer.chosen, _HASH, _choose_keeps(model.ring, values.kept, writer, offered, phase, points))
            put(writer.chosen, _STOPS, _choose_stops(model.ring, payoffs, values, card, phase, points))
            for lane in range(len(writer.entries)):
                stops = int(writer.chosen_by_lane[_STOPS, lane])
                writer.entries[lane, phase, points] = _row_number(writer, offered, lane) << ROW_SHIFT | stops


@inlined
def _choose_keeps(ring: int, kept: Array, writer: MoveWriter, offered: range, phase: int, points: int) -> Reals:
    """Choose the best keep of each offer, and return the row's hash, which is 0 for keeping all."""
    keeps, first_keep = writer.offers.keeps, writer.offers.first_keep
    row_hash = zero = at(kept, 0) * 0.0
    for offer in offered:
        first = first_keep[offer]
        best = at(kept, kept_row(ring, phase, points, keeps[first]))
        choice = weight = zero
        for keep in range(first + 1, first_keep[offer + 1]):
            value = at(kept, kept_row(ring, phase, points, keeps[keep]))
            to_beat = best * (1 + TIE)
            choice = if_above(value, to_beat, float(keep - first), choice)
            weight = if_above(value, to_beat, writer.weights[keep], weight)
            best = if_above(value, to_beat, value, best)
        put(writer.chosen, _CHOICES + offer, choice)
        row_hash = row_hash + weight
    return row_hash


@inlined
def _choose_stops(ring: int, payoffs: Payoffs, values: Values, card: CardRecord, phase: int, points: int) -> Reals:
    """The bits of an entry that say when to stop, and whether to decline the card."""
    stop = stop_value(payoffs, points, True)
    draw = at(values.draw, points)
    bits = if_above(draw, stop, 0.0, 1.0)
    if card.optional and phase == card.first_phase:
        bits = bits + if_above(draw, at(values.playing, card.kind), float(DECLINES), 0.0)
    if card.may_stop and card.has_choices:
        for dice in range(1, 7):
            going_on = at(values.kept, kept_row(ring, phase, points, dice))
            bits = bits + if_above(going_on, stop, 0.0, float(1 << dice))
    return bits


@inlined
def _row_number(writer: MoveWriter, offered: range, lane: int) -> int:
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
            writer.rows[new_row, writer.offers.columns[offer]] = writer.chosen_by_lane[_CHOICES + offer, lane]
        writer.rows_used[0] += 1
    return int(writer.row_numbers[slot]) if row_hash else 0
