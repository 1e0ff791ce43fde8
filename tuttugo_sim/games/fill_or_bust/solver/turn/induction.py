"""The values within one turn, from its payoffs, by backward induction.

Turn points never fall, so each number of them is solved from those above it. Where a move can lead back to the same
number, as it does at the ceiling, its value is a fixed point.

Each decision takes the best move or, if moves are `given`, looks it up. With `given=None` that is compiled out.
"""

from typing import NamedTuple

import numpy as np

from .....jit.compiling import Array, inlined
from .....jit.reals import Reals, at, if_above, put
from ...tactics import DECLINES, ROW_SHIFT
from .fixed_point import MOST_GUESSES, is_settled, next_guess
from .model import CardRecord, ClassTable, TurnModel, phases_of
from .workspace import (
    Payoffs,
    Values,
    bust_value,
    card_row,
    kept_row,
    larger,
    rewarded,
    stop_value,
    with_carry_risk,
)


class GivenMoves(NamedTuple):
    """One layer of a table of moves that ignores the scores."""

    entries: Array  # [phase, turn points]
    rows: Array


@inlined
def solve_row(
    model: TurnModel, payoffs: Payoffs, values: Values, points: int, ceiling: int, given: GivenMoves | None
) -> None:
    """Fill in the values with so many turn points. Call it for each number from the ceiling down."""
    draw = guess = last_guess = last_residual = at(payoffs.subtract, points)
    for step in range(MOST_GUESSES):
        put(values.draw, points, guess)
        loops = points == ceiling and model.draws_at_ceiling
        for card in model.cards:
            card_loops = _can_loop(card, points)
            loops |= card_loops
            if card_loops or points == ceiling or step == 0:
                put(values.playing, card.kind, _card_value(model, payoffs, values, card, points, ceiling, given))
        if given is None:
            draw = _best_draw(model.cards, values.playing, at(payoffs.leads, 0))
        else:
            draw = _given_draw(model.cards, values.playing, given, points)
        residual = draw - guess
        if not loops or is_settled(values, guess, residual):
            break
        better = next_guess(guess, residual, last_guess, last_residual)
        guess, last_guess, last_residual = better, guess, residual
    put(values.draw, points, draw)
    for card in model.cards:
        for phase in phases_of(card):
            filled = _fill_value(model.ring, payoffs, values, card, phase, points, ceiling, given)
            put(values.kept, kept_row(model.ring, phase, points, 0), filled)


@inlined
def _best_draw(cards: Array, playing: Array, leads: Reals) -> Reals:
    """The value of a draw, with the best choice of optional cards to decline."""
    unavoidable = leads * 0.0
    for card in cards:
        if not (card.optional or card.barred):
            unavoidable = unavoidable + at(playing, card.kind) * card.chance
    best = _draw_declining(cards, playing, leads, unavoidable, unavoidable + np.inf)
    for card in cards:
        if card.optional:
            best = larger(best, _draw_declining(cards, playing, leads, unavoidable, at(playing, card.kind)))
    return best


@inlined
def _draw_declining(cards: Array, playing: Array, leads: Reals, unavoidable: Reals, least: Reals) -> Reals:
    """A draw if optional cards worth under `least` are declined. That is a draw from a deck without them."""
    total = unavoidable
    share_played = unavoidable * 0.0 + 1.0
    for card in cards:
        if card.optional or card.barred:
            value = at(playing, card.kind)
            declined = if_above(least, value, float(card.optional), 0.0)
            passed = larger(declined, leads * float(card.barred))
            total = total + if_above(passed, 0.0, 0.0, value * card.chance)
            share_played = share_played + passed * -card.chance
    return total * (1.0 / share_played)


@inlined
def _given_draw(cards: Array, playing: Array, given: GivenMoves, points: int) -> Reals:
    """The value of a draw, with the given cards declined."""
    total = 0.0
    share_played = 1.0
    for card in cards:
        if card.optional and given.entries[card.first_phase, points] & DECLINES:
            share_played -= card.chance
        else:
            total += card.chance * playing[card.kind]
    return total / share_played


@inlined
def _card_value(
    model: TurnModel,
    payoffs: Payoffs,
    values: Values,
    card: CardRecord,
    points: int,
    ceiling: int,
    given: GivenMoves | None,
) -> Reals:
    """The value of playing a card that has just been drawn."""
    if not card.has_choices:
        return _success_value(payoffs, values, card, points, ceiling, given)
    value = at(payoffs.leads, 0)  # only to give it a type
    for phase in phases_of(card):
        value = _solve_phase(model, payoffs, values, card, phase, points, ceiling, given)
    return with_carry_risk(payoffs, card, points, value)


@inlined
def _solve_phase(
    model: TurnModel,
    payoffs: Payoffs,
    values: Values,
    card: CardRecord,
    phase: int,
    points: int,
    ceiling: int,
    given: GivenMoves | None,
) -> Reals:
    """Fill in `kept` for each number of dice left, and return the value of tossing fresh dice."""
    ring = model.ring
    kept = values.kept[kept_row(ring, phase, 0, 0) :]
    bust = bust_value(payoffs, card, points)
    stop = stop_value(payoffs, points, card.may_stop)
    fresh = filled = last_guess = last_residual = larger(bust, stop)  # all that endless tossing for nothing offers
    fills_in_this_row = points == ceiling or not card.scores
    if fills_in_this_row and not card.until_bust:
        filled = _fill_value(ring, payoffs, values, card, phase, points, ceiling, given)
    for _ in range(MOST_GUESSES):
        for dice in range(0 if fills_in_this_row else 1, 7):
            value = filled
            if dice:
                group = card.toss_rules * 8 + dice
                if given is None:
                    toss = _best_toss(model.classes, ring, kept, values.by_class, group, points, bust)
                else:
                    toss = _given_toss(model, kept, given, phase, group, points, bust)
                if dice == card.dice:
                    fresh = toss
                value = _go_on_or_stop(toss, stop, given, phase, points, dice)
            put(kept, kept_row(ring, 0, points, dice), value)
            if points == ceiling:
                _extrapolate(ring, payoffs, values.kept, card, phase, dice, ceiling, given is None)
        residual = _go_on_or_stop(fresh, stop, given, phase, points, card.dice) - filled
        loops = card.until_bust and fills_in_this_row
        if not loops or is_settled(values, filled, residual):
            break
        better = next_guess(filled, residual, last_guess, last_residual)
        filled, last_guess, last_residual = better, filled, residual
    return fresh


@inlined
def _best_toss(
    classes: ClassTable, ring: int, kept: Array, by_class: Array, group: int, points: int, bust: Reals
) -> Reals:
    """The mean value of a toss's best keep. `kept` starts at the phase, and `group` is toss rules * 8 + dice."""
    bust_class = classes.first[group]
    total = bust * classes.chances[bust_class]
    put(by_class, bust_class, bust + -np.inf)
    for number in range(bust_class + 1, classes.first[group + 1]):
        best = at(by_class, classes.inner[number])
        for extra in range(classes.first_extra[number], classes.first_extra[number + 1]):
            best = larger(best, at(kept, kept_row(ring, 0, points, classes.extra_keeps[extra])))
        put(by_class, number, best)
        total = total + best * classes.chances[number]
    return total


@inlined
def _given_toss(
    model: TurnModel, kept: Array, given: GivenMoves, phase: int, group: int, points: int, bust: Reals
) -> Reals:
    """The mean value of a toss's given keep."""
    offers = model.offers
    choices = given.rows[given.entries[phase, points] >> ROW_SHIFT]
    total = bust * model.classes.chances[model.classes.first[group]]
    for offer in range(offers.first[group], offers.first[group + 1]):
        chosen = offers.first_keep[offer] + choices[offers.columns[offer]]
        keep = offers.keeps[min(chosen, offers.first_keep[offer + 1] - 1)]
        total += offers.chances[offer] * kept[kept_row(model.ring, 0, points, keep)]
    return total


@inlined
def _go_on_or_stop(going_on: Reals, stop: Reals, given: GivenMoves | None, phase: int, points: int, dice: int) -> Reals:
    """The value of the choice with so many dice left. 0 dice is after a card's success."""
    if given is None:
        return larger(going_on, stop)
    wants_to_stop = (given.entries[phase, points] >> dice) & 1
    return stop if wants_to_stop and stop > -np.inf else going_on


@inlined
def _fill_value(
    ring: int,
    payoffs: Payoffs,
    values: Values,
    card: CardRecord,
    phase: int,
    points: int,
    ceiling: int,
    given: GivenMoves | None,
) -> Reals:
    """The value of a FILL, which brings fresh dice or the card's success."""
    if card.until_bust or phase < card.last_phase:
        next_phase = phase + 1 - card.until_bust
        return at(values.kept, kept_row(ring, next_phase, points, card.dice))
    return _success_value(payoffs, values, card, points, ceiling, given)


@inlined
def _success_value(
    payoffs: Payoffs, values: Values, card: CardRecord, points: int, ceiling: int, given: GivenMoves | None
) -> Reals:
    reward = rewarded(card, points)
    if _goes_on(card, reward):
        stop = stop_value(payoffs, reward, card.may_end)
        draw = at(values.draw, min(reward, ceiling)) + payoffs.draw_slope * max(reward - ceiling, 0)
        phase = max(card.last_phase, card.first_phase)
        return _go_on_or_stop(draw, stop, given, phase, min(reward, ceiling), 0) + card.spite
    return at(payoffs.by_card, card_row(payoffs, card, points)) + card.spite


@inlined
def _goes_on(card: CardRecord, reward: int) -> bool:
    """Whether the player may draw again within this turn, after a success that brings these turn points."""
    return bool(card.goes_on or (card.restarts and reward == 0))


@inlined
def _can_loop(card: CardRecord, points: int) -> bool:
    """Whether a card can lead to a draw with the very same turn points."""
    return not card.scores and rewarded(card, points) == points and _goes_on(card, points)


@inlined
def _extrapolate(
    ring: int, payoffs: Payoffs, kept: Array, card: CardRecord, phase: int, dice: int, ceiling: int, best_play: bool
) -> None:
    """Fill in `kept` beyond the ceiling, as far as a keep reaches. Best play stops there if that is worth more."""
    value = at(kept, kept_row(ring, phase, ceiling, dice))
    slope = payoffs.kept_slopes[phase * 8 + dice]
    succeeds = dice == 0 and phase == card.last_phase and not card.until_bust
    may_stop = card.goes_on * card.may_end if succeeds else card.may_stop
    for points in range(ceiling + 1, ceiling + ring):
        banked = rewarded(card, points) if succeeds else points
        stop = stop_value(payoffs, banked, best_play and may_stop > 0)
        put(kept, kept_row(ring, phase, points, dice), larger(value + slope * (points - ceiling), stop))
