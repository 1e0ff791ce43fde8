"""Best play within one turn, given its payoffs, by backward induction.

Turn points never fall, so each number of them is solved from those above it. Where a move can lead back to the same
number, as it does at the ceiling, its value is a fixed point.
"""

import numpy as np

from .....jit.compiling import Array, inlined
from .....jit.reals import Reals, at, if_above, put
from .fixed_point import MOST_GUESSES, is_settled, next_guess
from .model import CardRecord, ClassTable, TurnModel, phases_of
from .workspace import (
    Payoffs,
    Values,
    bust_value,
    can_loop,
    card_row,
    draw_value,
    extrapolate,
    goes_on,
    kept_row,
    larger,
    rewarded,
    stop_value,
    with_carry_risk,
)


@inlined
def solve_row(model: TurnModel, payoffs: Payoffs, values: Values, points: int, ceiling: int) -> None:
    """Fill in the values with so many turn points. Call it for each number from the ceiling down."""
    draw = guess = last_guess = last_residual = at(payoffs.subtract, points)
    for step in range(MOST_GUESSES):
        put(values.draw, points, guess)
        loops = points == ceiling and model.draws_at_ceiling
        for card in model.cards:
            card_loops = can_loop(card, points)
            loops |= card_loops
            if card_loops or points == ceiling or step == 0:
                put(values.playing, card.kind, _card_value(model, payoffs, values, card, points, ceiling))
        draw = _best_draw(model.cards, values.playing, at(payoffs.leads, 0))
        residual = draw - guess
        if not loops or is_settled(values, guess, residual):
            break
        better = next_guess(guess, residual, last_guess, last_residual)
        guess, last_guess, last_residual = better, guess, residual
    put(values.draw, points, draw)
    for card in model.cards:
        for phase in phases_of(card):
            filled = _fill_value(model.ring, payoffs, values, card, phase, points, ceiling)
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
def _card_value(
    model: TurnModel, payoffs: Payoffs, values: Values, card: CardRecord, points: int, ceiling: int
) -> Reals:
    """The value of playing a card that has just been drawn."""
    if not card.has_choices:
        return _success_value(payoffs, values, card, points, ceiling)
    value = at(payoffs.leads, 0)  # only to give it a type
    for phase in phases_of(card):
        value = _solve_phase(model, payoffs, values, card, phase, points, ceiling)
    return with_carry_risk(payoffs, card, points, value)


@inlined
def _solve_phase(
    model: TurnModel, payoffs: Payoffs, values: Values, card: CardRecord, phase: int, points: int, ceiling: int
) -> Reals:
    """Fill in `kept` for each number of dice left, and return the value of tossing fresh dice."""
    ring = model.ring
    kept = values.kept[kept_row(ring, phase, 0, 0) :]
    bust = bust_value(payoffs, card, points)
    stop = stop_value(payoffs, points, card.may_stop)
    fresh = filled = last_guess = last_residual = larger(bust, stop)  # all that endless tossing for nothing offers
    fills_in_this_row = points == ceiling or not card.scores
    if fills_in_this_row and not card.until_bust:
        filled = _fill_value(ring, payoffs, values, card, phase, points, ceiling)
    for _ in range(MOST_GUESSES):
        for dice in range(0 if fills_in_this_row else 1, 7):
            value = filled
            if dice:
                toss = _toss_value(model.classes, ring, kept, values.by_class, card.toss_rules * 8 + dice, points, bust)
                if dice == card.dice:
                    fresh = toss
                value = larger(toss, stop)
            put(kept, kept_row(ring, 0, points, dice), value)
            if points == ceiling:
                extrapolate(ring, payoffs, values.kept, card, phase, dice, ceiling, True)
        residual = larger(fresh, stop) - filled
        loops = card.until_bust and points == ceiling
        if not loops or is_settled(values, filled, residual):
            break
        better = next_guess(filled, residual, last_guess, last_residual)
        filled, last_guess, last_residual = better, filled, residual
    return fresh


@inlined
def _toss_value(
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
def _fill_value(
    ring: int, payoffs: Payoffs, values: Values, card: CardRecord, phase: int, points: int, ceiling: int
) -> Reals:
    """The value of a FILL, which brings fresh dice or the card's success."""
    if card.until_bust or phase < card.last_phase:
        next_phase = phase + 1 - card.until_bust
        return at(values.kept, kept_row(ring, next_phase, points, card.dice))
    return _success_value(payoffs, values, card, points, ceiling)


@inlined
def _success_value(payoffs: Payoffs, values: Values, card: CardRecord, points: int, ceiling: int) -> Reals:
    reward = rewarded(card, points)
    if goes_on(card, reward):
        stop = stop_value(payoffs, reward, card.may_end)
        return larger(stop, draw_value(payoffs, values, reward, ceiling)) + card.spite
    return at(payoffs.by_card, card_row(payoffs, card, points)) + card.spite
