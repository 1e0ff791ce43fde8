"""The exact points per turn of a given table of moves, under the solver's assumptions."""

from functools import cache
from typing import NamedTuple

import numpy as np

from .....jit.compiling import Array, Record, inlined, kernel
from ...rules import FillOrBustRules
from ...tactics import DECLINES, ROW_SHIFT, Moves
from ..turn.model import TurnModel, phases_of
from ..turn.tosses import Offers
from ..turn.workspace import (
    Payoffs,
    Worth,
    at_bust,
    at_draw,
    at_stop,
    card_row,
    comes_back,
    extend,
    goes_on,
    kept_row,
    rewarded,
    with_carry_risk,
)
from .turn import PointsTurn, long_run, slopes_of


class _Given(NamedTuple):
    offers: Offers
    entries: Array  # [phase, turn points]
    rows: Array


def points_per_turn(rules: FillOrBustRules, moves: Moves) -> float:
    """For moves that ignore the scores."""
    grid, turn = moves.grid, PointsTurn(rules, moves.top_points)

    def follow(turn: PointsTurn, entries: Array, lowest: int) -> None:
        _follow(turn.model, turn.payoffs, turn.worth, _Given(turn.offers, entries, moves.rows), lowest)

    @cache
    def line(layer: int) -> tuple[float, float, float]:
        """A turn's worth is a straight line in both of its payoffs."""
        turn.set_slopes(slopes_of(rules, lambda bare: follow(bare, grid[layer][:, [-1, -1]].copy(), 1)))
        found = []
        for payoffs in ((0, 0), (1, 0), (0, 1))[: 3 if layer else 2]:
            turn.set_payoffs(*payoffs)
            follow(turn, grid[layer], 0)
            found.append(float(turn.worth.draw[0]))
        return found[0], found[1] - found[0], found[-1] - found[0]

    def worth(layer: int, after_banking: float, blank: float) -> float:
        alone, per_banking, per_blank = line(next(n for n in range(layer + 1) if _alike(grid, n, layer)))
        return alone + per_banking * after_banking + per_blank * blank

    return moves.unit * long_run(rules, worth, lambda fresh: 0 if grid[0, 0, 0] & 1 else fresh).mean


def _alike(grid: Array, one: int, other: int) -> bool:
    return bool(one) == bool(other) and np.array_equal(grid[one], grid[other])


@inlined
def _stop_or(going_on: float, stop: float, wants_to: int) -> float:
    return stop if wants_to and stop > -np.inf else going_on


@inlined
def _success(payoffs: Payoffs, worth: Worth, entries: Array, card: Record, points: int) -> float:
    reward, top = rewarded(card, points), len(worth.draw) - 1
    if not goes_on(card, reward):
        return float(payoffs.by_card[card_row(payoffs, card, points)])
    stops = entries[max(card.last_phase, card.first_phase), min(reward, top)] & 1
    return _stop_or(at_draw(payoffs, worth.draw, reward, top), at_stop(payoffs, reward, card.may_end), stops)


@inlined
def _fill(ring: int, payoffs: Payoffs, worth: Worth, entries: Array, card: Record, phase: int, points: int) -> float:
    if card.until_bust or phase < card.last_phase:
        return float(worth.kept[kept_row(ring, phase + 1 - card.until_bust, points * 8 + card.dice)])
    return _success(payoffs, worth, entries, card, points)


@inlined
def _phase(
    model: TurnModel,
    payoffs: Payoffs,
    worth: Worth,
    given: _Given,
    card: Record,
    phase: int,
    points: int,
    filled: float,
) -> float:
    """Returns the toss of fresh dice."""
    offers, ring, entry, fresh = given.offers, model.ring, given.entries[phase, points], 0.0
    row, stop = given.rows[entry >> ROW_SHIFT], at_stop(payoffs, points, card.may_stop)
    for dice in range(card.dice + 1):
        place = card.style * 8 + dice
        value = at_bust(payoffs, card, points) * model.classes.chances[model.classes.first[place]] if dice else filled
        for offer in range(offers.first[place], offers.first[place + 1]):
            keep = min(offers.first_keep[offer] + row[offers.columns[offer]], offers.first_keep[offer + 1] - 1)
            value += offers.chances[offer] * worth.kept[kept_row(ring, phase, points * 8 + offers.keeps[keep])]
        fresh = value
        worth.kept[kept_row(ring, phase, points * 8 + dice)] = _stop_or(value, stop, dice and entry >> dice & 1)
        if points == len(worth.draw) - 1:
            extend(ring, payoffs, worth.kept, card, phase, dice, points, False)
    return fresh


@inlined
def _play(model: TurnModel, payoffs: Payoffs, worth: Worth, given: _Given, card: Record, points: int) -> float:
    value = _success(payoffs, worth, given.entries, card, points)
    for phase in phases_of(card):
        loops = card.until_bust and (points == len(worth.draw) - 1 or not card.scores)
        filled = alone = 0.0 if loops else _fill(model.ring, payoffs, worth, given.entries, card, phase, points)
        for attempt in range(3 if loops else 1):  # two points of a straight line, and then where it meets itself
            value = _phase(model, payoffs, worth, given, card, phase, points, filled)
            found = worth.kept[kept_row(model.ring, phase, points * 8 + card.dice)]
            filled, alone = alone / (1 - found + alone) if attempt else 1.0, found
    return float(with_carry_risk(payoffs, card, points, value) if card.last_phase >= card.first_phase else value)


@kernel
def _follow(model: TurnModel, payoffs: Payoffs, worth: Worth, given: _Given, lowest: int) -> None:
    for points in range(len(worth.draw) - 1, lowest - 1, -1):
        loops, guess, alone = points == len(worth.draw) - 1, 0.0, 0.0
        for card in model.cards:
            loops |= comes_back(card, points)
        for attempt in range(3 if loops else 1):
            worth.draw[points], total, share = guess, 0.0, 1.0
            for card in model.cards:
                value = _play(model, payoffs, worth, given, card, points)
                if card.optional and given.entries[card.first_phase, points] & DECLINES:
                    share -= card.chance
                else:
                    total += card.chance * value
            guess, alone = alone / (1 - total / share + alone) if attempt else 1.0, total / share
        worth.draw[points] = alone
        for card in model.cards:
            for phase in phases_of(card):
                filled = _fill(model.ring, payoffs, worth, given.entries, card, phase, points)
                worth.kept[kept_row(model.ring, phase, points * 8)] = filled
