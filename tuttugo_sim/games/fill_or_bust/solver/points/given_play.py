"""The exact points per turn of a given table of moves, under the solver's assumptions.

The functions mirror those of `turn/best_play.py`, but look each move up. With the moves fixed, a value that depends on
itself does so in a straight line, which two trials find.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from .....jit.compiling import Array, inlined, kernel
from ...rules import FillOrBustRules
from ...tactics import DECLINES, ROW_SHIFT, Moves
from ..turn.model import CardRecord, OfferTable, TurnModel, phases_of
from ..turn.workspace import (
    Payoffs,
    Values,
    bust_value,
    can_loop,
    card_row,
    draw_value,
    extrapolate,
    goes_on,
    kept_row,
    rewarded,
    stop_value,
    with_carry_risk,
)
from .turn import PointsTurn, long_run, slopes_of


class _Play(NamedTuple):
    """A turn, and the moves to make in it."""

    model: TurnModel
    payoffs: Payoffs
    values: Values
    offers: OfferTable
    entries: Array  # [phase, turn points]
    rows: Array


def points_per_turn(rules: FillOrBustRules, moves: Moves) -> float:
    """The long-run mean of moves that ignore the scores."""
    grid = moves.grid
    turn = PointsTurn(rules, moves.top_points)

    def follow(turn: PointsTurn, entries: Array, lowest: int = 0) -> float:
        _follow(_Play(turn.model, turn.payoffs, turn.values, turn.offers, entries, moves.rows), lowest)
        return float(turn.values.draw[0])

    def value_at(layer: int, after_banking: float, blank: float) -> float:
        turn.set_payoffs(after_banking, blank)
        return follow(turn, grid[layer])

    @cache
    def coefficients(layer: int) -> tuple[float, float, float]:
        """A turn's value is linear in both of its payoffs."""
        at_ceiling = grid[layer][:, [-1, -1]].copy()
        turn.set_slopes(slopes_of(rules, lambda bare_turn: follow(bare_turn, at_ceiling, lowest=1)))
        constant = value_at(layer, 0, 0)
        per_blank = value_at(layer, 0, 1) - constant if layer else 0  # in layer 0 a blank turn costs nothing
        return constant, value_at(layer, 1, 0) - constant, per_blank

    def turn_value(layer: int, after_banking: float, blank: float) -> float:
        while layer > 1 and np.array_equal(grid[layer], grid[layer - 1]):
            layer -= 1
        constant, per_banking, per_blank = coefficients(layer)
        return constant + per_banking * after_banking + per_blank * blank

    stops_after_banking = grid[0, 0, 0] & 1
    return moves.unit * long_run(rules, turn_value, lambda fresh: 0 if stops_after_banking else fresh).mean


@kernel
def _follow(play: _Play, lowest: int) -> None:
    """Fill in the values from the ceiling down to `lowest` turn points."""
    model, values = play.model, play.values
    for points in range(_ceiling(play), lowest - 1, -1):
        loops = points == _ceiling(play)
        for card in model.cards:
            loops |= can_loop(card, points)
        guess = draw = 0.0
        for trial in range(3 if loops else 1):
            values.draw[points] = guess
            last_draw = draw
            draw = _draw_value(play, points)
            guess = _next_trial(trial, last_draw, draw)
        values.draw[points] = draw
        for card in model.cards:
            for phase in phases_of(card):
                values.kept[kept_row(model.ring, phase, points, 0)] = _fill_value(play, card, phase, points)


@inlined
def _ceiling(play: _Play) -> int:
    return len(play.values.draw) - 1


@inlined
def _next_trial(trial: int, last_found: float, found: float) -> float:
    """After a guess of 0 comes 1, and then the point where the line through both results meets the guess."""
    return last_found / (1 - found + last_found) if trial else 1.0


@inlined
def _draw_value(play: _Play, points: int) -> float:
    total = 0.0
    share_played = 1.0
    for card in play.model.cards:
        value = _card_value(play, card, points)
        if card.optional and play.entries[card.first_phase, points] & DECLINES:
            share_played -= card.chance
        else:
            total += card.chance * value
    return total / share_played


@inlined
def _card_value(play: _Play, card: CardRecord, points: int) -> float:
    if not card.has_choices:
        return _success_value(play, card, points)
    loops = card.until_bust and (points == _ceiling(play) or not card.scores)
    value = 0.0
    for phase in phases_of(card):
        guess = found = 0.0 if loops else _fill_value(play, card, phase, points)
        for trial in range(3 if loops else 1):
            value = _follow_phase(play, card, phase, points, guess)
            last_found = found
            found = play.values.kept[kept_row(play.model.ring, phase, points, card.dice)]
            guess = _next_trial(trial, last_found, found)
    return float(with_carry_risk(play.payoffs, card, points, value))


@inlined
def _follow_phase(play: _Play, card: CardRecord, phase: int, points: int, filled: float) -> float:
    """Fill in `kept` for each number of dice left, given the value of a FILL. Returns that of tossing fresh dice."""
    offers, classes, ring, kept = play.offers, play.model.classes, play.model.ring, play.values.kept
    entry = play.entries[phase, points]
    choices = play.rows[entry >> ROW_SHIFT]
    bust = bust_value(play.payoffs, card, points)
    stop = stop_value(play.payoffs, points, card.may_stop)
    value = filled
    for dice in range(card.dice + 1):
        group = card.toss_rules * 8 + dice
        if dice:
            value = bust * classes.chances[classes.first[group]]
        for offer in range(offers.first[group], offers.first[group + 1]):
            chosen = offers.first_keep[offer] + choices[offers.columns[offer]]
            keep = offers.keeps[min(chosen, offers.first_keep[offer + 1] - 1)]
            value += offers.chances[offer] * kept[kept_row(ring, phase, points, keep)]
        kept[kept_row(ring, phase, points, dice)] = _stop_or(value, stop, dice and (entry >> dice) & 1)
        if points == _ceiling(play):
            extrapolate(ring, play.payoffs, kept, card, phase, dice, points, False)
    return value


@inlined
def _fill_value(play: _Play, card: CardRecord, phase: int, points: int) -> float:
    if card.until_bust or phase < card.last_phase:
        next_phase = phase + 1 - card.until_bust
        return float(play.values.kept[kept_row(play.model.ring, next_phase, points, card.dice)])
    return _success_value(play, card, points)


@inlined
def _success_value(play: _Play, card: CardRecord, points: int) -> float:
    reward = rewarded(card, points)
    if not goes_on(card, reward):
        return float(play.payoffs.by_card[card_row(play.payoffs, card, points)])
    entry = play.entries[max(card.last_phase, card.first_phase), min(reward, _ceiling(play))]
    draw = draw_value(play.payoffs, play.values, reward, _ceiling(play))
    return _stop_or(draw, stop_value(play.payoffs, reward, card.may_end), entry & 1)


@inlined
def _stop_or(going_on: float, stop: float, wants_to_stop: int) -> float:
    return stop if wants_to_stop and stop > -np.inf else going_on
