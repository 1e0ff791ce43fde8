"""Writes the solver's choices down as the entries and rows of `Moves`. Equal rows of keeps are stored once."""

from typing import NamedTuple

import numpy as np

from .....base.errors import InputError
from .....jit.compiling import Array, Record, inlined
from .....jit.reals import Reals, at, if_above, put
from ...scoring import scoring
from ...scoring.chart import Chart
from ...tactics import DECLINES, ROW_SHIFT, STRAIGHT_COLUMNS
from .model import TurnModel
from .tosses import Offers
from .workspace import Payoffs, Worth, at_stop, kept_row, reals

_MOST_ROWS = 1 << 18  # the default game needs about 1,600
_TIE = 1e-12  # a keep must gain more than rounding error to displace a fuller one
_SIGNATURE, _FLAGS, _CHOICES = range(3)


class MoveWriter(NamedTuple):
    offers: Offers
    entries: Array  # [lane, phase, turn points]
    rows: Array
    used: Array  # one number: how many rows are taken
    signatures: Array  # a hash table of rows...
    row_numbers: Array  # ...and what it holds
    weights: Array  # by keep: random whole numbers, whose sum over a row is its signature
    found: Array  # _SIGNATURE, _FLAGS, and from _CHOICES on the choice in each offer
    found_by_lane: Array  # the same memory as a matrix


def new_writer(chart: Chart, model: TurnModel, offers: Offers, top: int, wide: bool) -> MoveWriter:
    columns, slots = STRAIGHT_COLUMNS + len(scoring(chart).classes), 2 * _MOST_ROWS
    found = reals(_CHOICES + len(offers.chances), wide)
    by_lane = found.reshape(len(found), -1)
    return MoveWriter(
        offers,
        np.zeros((by_lane.shape[1], model.phases, top + 1), np.int32),
        np.zeros((_MOST_ROWS, columns), np.uint8),
        np.ones(1, np.int64),  # row 0 keeps all
        np.zeros(slots, np.int64),
        np.zeros(slots, np.int32),
        np.random.default_rng(0).integers(1, 2**53 // columns, len(offers.keeps)).astype(float),
        found,
        by_lane,
    )


def rows_in(writer: MoveWriter) -> Array:
    if writer.used[0] == _MOST_ROWS:
        raise InputError(f"best play under these rules needs more than {_MOST_ROWS:,} ways to keep dice.")
    return writer.rows[: writer.used[0]].copy()


@inlined
def _choose_keeps(ring: int, kept: Array, writer: MoveWriter, offered: range, phase: int, points: int) -> Reals:
    """Returns the row's signature, which is 0 for keeping all."""
    keeps, first_keep = writer.offers.keeps, writer.offers.first_keep
    signature = zero = at(kept, 0) * 0.0
    for offer in offered:
        start, choice, weight = first_keep[offer], zero, zero
        best = at(kept, kept_row(ring, phase, points * 8 + keeps[start]))
        for keep in range(start + 1, first_keep[offer + 1]):
            value, bar = at(kept, kept_row(ring, phase, points * 8 + keeps[keep])), best * (1 + _TIE)
            choice = if_above(value, bar, float(keep - start), choice)
            weight, best = if_above(value, bar, writer.weights[keep], weight), if_above(value, bar, value, best)
        put(writer.found, _CHOICES + offer, choice)
        signature = signature + weight
    return signature


@inlined
def _choose_stops(ring: int, payoffs: Payoffs, worth: Worth, card: Record, phase: int, points: int) -> Reals:
    stop, draw = at_stop(payoffs, points, True), at(worth.draw, points)
    flags = if_above(draw, stop, 0.0, 1.0)
    if phase == card.first_phase and card.optional:
        flags = flags + if_above(draw, at(worth.playing, card.kind), float(DECLINES), 0.0)
    for dice in range(1, 7 if card.may_stop and phase <= card.last_phase else 0):
        going_on = at(worth.kept, kept_row(ring, phase, points * 8 + dice))
        flags = flags + if_above(going_on, stop, 0.0, float(1 << dice))
    return flags


@inlined
def _row_number(writer: MoveWriter, offered: range, lane: int) -> int:
    signature, last = int(writer.found_by_lane[_SIGNATURE, lane]), len(writer.signatures) - 1
    slot = signature & last
    while writer.signatures[slot] != signature and writer.signatures[slot] != 0:
        slot = slot + 1 & last
    if writer.signatures[slot] != signature and writer.used[0] < len(writer.rows):
        writer.signatures[slot], writer.row_numbers[slot] = signature, writer.used[0]
        for offer in offered:
            writer.rows[writer.used[0], writer.offers.columns[offer]] = writer.found_by_lane[_CHOICES + offer, lane]
        writer.used[0] += 1
    return int(writer.row_numbers[slot]) if signature else 0


@inlined
def write_row(model: TurnModel, payoffs: Payoffs, worth: Worth, writer: MoveWriter, points: int) -> None:
    """Call it straight after `solve_row`."""
    for card in model.cards:
        place = card.style * 8
        offered = range(
            writer.offers.first[place], writer.offers.first[place + 7 * (card.last_phase >= card.first_phase)]
        )
        for phase in range(card.first_phase, max(card.last_phase + 1, card.first_phase + card.has_entries)):
            put(writer.found, _SIGNATURE, _choose_keeps(model.ring, worth.kept, writer, offered, phase, points))
            put(writer.found, _FLAGS, _choose_stops(model.ring, payoffs, worth, card, phase, points))
            for lane in range(len(writer.entries)):
                flags = int(writer.found_by_lane[_FLAGS, lane])
                writer.entries[lane, phase, points] = _row_number(writer, offered, lane) << ROW_SHIFT | flags
