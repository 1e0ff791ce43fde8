"""Best play within one turn, given what each way of ending it is worth.

It works down from the most turn points to none, on plain numbers or on WIDTH turns at once. It shares only
the tables of keeps and cards with the simulator, so that a mistake in either shows as a disagreement.
"""

import numpy as np

from .....jit.compiling import Array, Record, inlined
from .....jit.reals import Reals, at, if_above, put
from .fixed_point import MOST_GUESSES, is_settled, next_guess
from .model import TurnModel, phases_of
from .tosses import Classes
from .workspace import (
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
    larger,
    rewarded,
    with_carry_risk,
)


@inlined
def _toss(classes: Classes, ring: int, kept: Array, by_class: Array, place: int, points: int, bust: Reals) -> Reals:
    """`kept` starts at the phase, and `place` is style * 8 + dice."""
    first = classes.first[place]
    total = bust * classes.chances[first]
    put(by_class, first, bust + -np.inf)
    for kind in range(first + 1, classes.first[place + 1]):
        best = at(by_class, classes.inner[kind])
        for keep in range(classes.first_extra[kind], classes.first_extra[kind + 1]):
            best = larger(best, at(kept, kept_row(ring, 0, points * 8 + classes.extra_keeps[keep])))
        put(by_class, kind, best)
        total = total + best * classes.chances[kind]
    return total


@inlined
def _success(payoffs: Payoffs, draws: Array, card: Record, points: int, top: int) -> Reals:
    reward = rewarded(card, points)
    if goes_on(card, reward):
        return larger(at_stop(payoffs, reward, card.may_end), at_draw(payoffs, draws, reward, top)) + card.spite
    return at(payoffs.by_card, card_row(payoffs, card, points)) + card.spite


@inlined
def _fill(ring: int, payoffs: Payoffs, worth: Worth, card: Record, phase: int, points: int, top: int) -> Reals:
    if card.until_bust or phase < card.last_phase:
        return at(worth.kept, kept_row(ring, phase + 1 - card.until_bust, points * 8 + card.dice))
    return _success(payoffs, worth.draw, card, points, top)


@inlined
def _phase(model: TurnModel, payoffs: Payoffs, worth: Worth, card: Record, phase: int, points: int, top: int) -> Reals:
    """Returns the toss of fresh dice. With no points to gain, and at the top, a FILL stays in this row."""
    bust, stop = at_bust(payoffs, card, points), at_stop(payoffs, points, card.may_stop)
    ring, kept = model.ring, worth.kept[kept_row(model.ring, phase, 0) :]
    fresh = filled = before = gap_before = larger(bust, stop)  # which is all that endless tossing for nothing offers
    if not card.until_bust and (points == top or not card.scores):
        filled = _fill(ring, payoffs, worth, card, phase, points, top)
    for guesses in range(MOST_GUESSES):
        for dice in range(0 if points == top or not card.scores else 1, 7):
            value = filled
            if dice:
                value = _toss(model.classes, ring, kept, worth.by_class, card.style * 8 + dice, points, bust)
                fresh = value if dice == card.dice else fresh
                value = larger(value, stop)
            put(kept, kept_row(ring, 0, points * 8 + dice), value)
            if points == top:
                extend(ring, payoffs, worth.kept, card, phase, dice, top, True)
        gap = larger(fresh, stop) - filled
        if not (card.until_bust and points == top) or is_settled(worth, filled, gap):
            break
        filled, before, gap_before = next_guess(filled, gap, before if guesses else filled, gap_before), filled, gap
    return fresh


@inlined
def _play(model: TurnModel, payoffs: Payoffs, worth: Worth, card: Record, points: int, top: int) -> Reals:
    if card.last_phase < card.first_phase:
        return _success(payoffs, worth.draw, card, points, top)
    value = at(payoffs.leads, 0)
    for phase in phases_of(card):
        value = _phase(model, payoffs, worth, card, phase, points, top)
    return with_carry_risk(payoffs, card, points, value)


@inlined
def _draw(cards: Array, playing: Array, leads: Reals, others: Reals, least: Reals) -> Reals:
    """Optional cards worth under `least` are declined. To pass a card is to draw from a deck without it."""
    total, share = others, others * 0.0 + 1.0
    for card in cards:
        if card.optional or card.barred:
            value = at(playing, card.kind)
            passed = larger(if_above(least, value, float(card.optional), 0.0), leads * float(card.barred))
            total, share = total + if_above(passed, 0.0, 0.0, value * card.chance), share + passed * -card.chance
    return total * (1.0 / share)


@inlined
def _best_draw(cards: Array, playing: Array, leads: Reals) -> Reals:
    others = leads * 0.0  # the cards that are always played
    for card in cards:
        others = others if card.optional or card.barred else others + at(playing, card.kind) * card.chance
    best = _draw(cards, playing, leads, others, others + np.inf)
    for card in cards:
        if card.optional:
            best = larger(best, _draw(cards, playing, leads, others, at(playing, card.kind)))
    return best


@inlined
def solve_row(model: TurnModel, payoffs: Payoffs, worth: Worth, points: int, top: int) -> None:
    """Call it for each number of turn points from `top` down."""
    best = guess = before = gap_before = at(payoffs.subtract, points)
    for guesses in range(MOST_GUESSES):
        put(worth.draw, points, guess)
        loops = points == top and model.draws_at_top
        for card in model.cards:
            again = comes_back(card, points)
            loops |= again
            if again or points == top or not guesses:
                put(worth.playing, card.kind, _play(model, payoffs, worth, card, points, top))
        best = _best_draw(model.cards, worth.playing, at(payoffs.leads, 0))
        gap = best - guess
        if not loops or is_settled(worth, guess, gap):
            break
        guess, before, gap_before = next_guess(guess, gap, before if guesses else guess, gap_before), guess, gap
    put(worth.draw, points, best)
    for card in model.cards:
        for phase in phases_of(card):
            filled = _fill(model.ring, payoffs, worth, card, phase, points, top)
            put(worth.kept, kept_row(model.ring, phase, points * 8), filled)
