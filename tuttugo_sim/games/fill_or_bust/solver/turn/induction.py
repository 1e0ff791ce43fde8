"""The values within one turn, from its payoffs, by backward induction.

Turn points never fall, so each number of them is solved from those above it. Where a move can lead back to the same
number, as it does at the ceiling, its value is a fixed point.

Each decision takes the best move or, if moves are `given`, looks it up. With `given=None` that is compiled out.
"""

from typing import NamedTuple

import numpy as np

from .....base.arrays import Array
from .....jit.compiling import inlined
from .....jit.reals import Reals, at, if_above, put
from ...tactics import DECLINES, ROW_SHIFT
from .fixed_point import MOST_GUESSES, is_settled, next_guess
from .model import CardRecord, phases_of
from .workspace import Workspace, bust_value, kept_row, kept_value, larger, rewarded, stop_value, with_carry_risk


class GivenMoves(NamedTuple):
    """One layer of a table of moves that ignores the scores."""

    entries: Array  # [phase, turn points]
    rows: Array


Given = GivenMoves | None


@inlined
def solve_row(space: Workspace, points: int, ceiling: int, given: Given) -> None:
    """Fill in the values with so many turn points. Call it for each number from the ceiling down."""
    draw = guess = last_guess = last_residual = at(space.subtract, points)
    for step in range(MOST_GUESSES):
        put(space.draw, points, guess)
        loops = points == ceiling and space.model.draws_at_ceiling
        for card in space.model.cards:
            # Whether the card can lead to a draw with the very same turn points.
            card_loops = not card.scores and rewarded(card, points) == points and _goes_on(card, points)
            loops |= card_loops
            if card_loops or points == ceiling or step == 0:
                put(space.playing, card.kind, _card_value(space, card, points, ceiling, given))
        draw = _best_draw(space) if given is None else _given_draw(space, given, points)
        residual = draw - guess
        if not loops or is_settled(space, guess, residual):
            break
        better = next_guess(guess, residual, last_guess, last_residual)
        guess, last_guess, last_residual = better, guess, residual
    put(space.draw, points, draw)
    for card in space.model.cards:
        for phase in phases_of(card):
            put(space.kept, kept_row(space, phase, points, 0), _fill_value(space, card, phase, points, ceiling, given))


@inlined
def _best_draw(space: Workspace) -> Reals:
    """The value of a draw, with the best choice of optional cards to decline."""
    unavoidable = at(space.leads, 0) * 0.0
    for card in space.model.cards:
        if not (card.optional or card.barred):
            unavoidable = unavoidable + at(space.playing, card.kind) * card.chance
    best = _draw_declining(space, unavoidable, unavoidable + np.inf)
    for card in space.model.cards:
        if card.optional:
            best = larger(best, _draw_declining(space, unavoidable, at(space.playing, card.kind)))
    return best


@inlined
def _draw_declining(space: Workspace, total: Reals, least: Reals) -> Reals:
    """A draw if optional cards worth under `least` are declined. That is a draw from a deck without them.

    `total` is what the cards that cannot be passed up add to it.
    """
    share_played = total * 0.0 + 1.0
    for card in space.model.cards:
        if card.optional or card.barred:
            value = at(space.playing, card.kind)
            declined = if_above(least, value, card.optional, 0.0)
            passed = larger(declined, at(space.leads, 0) * float(card.barred))
            total = total + if_above(passed, 0.0, 0.0, value * card.chance)
            share_played = share_played - passed * card.chance
    return total * (1.0 / share_played)


@inlined
def _given_draw(space: Workspace, given: GivenMoves, points: int) -> Reals:
    """The value of a draw, with the given cards declined."""
    total = 0.0
    share_played = 1.0
    for card in space.model.cards:
        if card.optional and given.entries[card.first_phase, points] & DECLINES:
            share_played -= card.chance
        else:
            total += card.chance * space.playing[card.kind]
    return total / share_played


@inlined
def _card_value(space: Workspace, card: CardRecord, points: int, ceiling: int, given: Given) -> Reals:
    """The value of playing a card that has just been drawn."""
    if not card.has_choices:
        return _success_value(space, card, points, ceiling, given)
    value = at(space.leads, 0)  # only to give it a type
    for phase in phases_of(card):
        value = _solve_phase(space, card, phase, points, ceiling, given)
    return with_carry_risk(space, card, points, value)


@inlined
def _solve_phase(space: Workspace, card: CardRecord, phase: int, points: int, ceiling: int, given: Given) -> Reals:
    """Fill in `kept` for each number of dice left, and return the value of tossing fresh dice."""
    bust = bust_value(space, card, points)
    stop = stop_value(space, points, card.may_stop)
    fresh = filled = last_guess = last_residual = larger(bust, stop)  # all that endless tossing for nothing offers
    fills_in_this_row = points == ceiling or not card.scores
    if fills_in_this_row and not card.until_bust:
        filled = _fill_value(space, card, phase, points, ceiling, given)
    for _ in range(MOST_GUESSES):
        for dice in range(0 if fills_in_this_row else 1, 7):
            value = filled
            if dice:
                toss = _toss_value(space, card.first_group + dice, phase, points, bust, given)
                if dice == card.dice:
                    fresh = toss
                value = _go_on_or_stop(toss, stop, given, phase, points, dice)
            put(space.kept, kept_row(space, phase, points, dice), value)
            if points == ceiling:
                _extrapolate(space, card, phase, dice, ceiling, given is None)
        residual = _go_on_or_stop(fresh, stop, given, phase, points, card.dice) - filled
        loops = card.until_bust and fills_in_this_row
        if not loops or is_settled(space, filled, residual):
            break
        better = next_guess(filled, residual, last_guess, last_residual)
        filled, last_guess, last_residual = better, filled, residual
    return fresh


@inlined
def _toss_value(space: Workspace, group: int, phase: int, points: int, bust: Reals, given: Given) -> Reals:
    """The mean value of a toss's keep."""
    classes, offers = space.model.classes, space.model.offers
    bust_class = classes.first[group]
    total = bust * classes.chances[bust_class]
    if given is None:
        put(space.by_class, bust_class, bust - np.inf)
        for number in range(bust_class + 1, classes.first[group + 1]):
            best = at(space.by_class, classes.inner[number])
            for extra in range(classes.first_extra[number], classes.first_extra[number + 1]):
                best = larger(best, kept_value(space, phase, points, classes.extra_keeps[extra]))
            put(space.by_class, number, best)
            total = total + best * classes.chances[number]
    else:
        choices = given.rows[given.entries[phase, points] >> ROW_SHIFT]
        for offer in range(offers.first[group], offers.first[group + 1]):
            chosen = offers.first_keep[offer] + choices[offers.columns[offer]]
            keep = offers.keeps[min(chosen, offers.first_keep[offer + 1] - 1)]
            total += offers.chances[offer] * kept_value(space, phase, points, keep)
    return total


@inlined
def _go_on_or_stop(going_on: Reals, stop: Reals, given: Given, phase: int, points: int, dice: int) -> Reals:
    """The value of the choice with so many dice left. 0 dice is after a card's success."""
    if given is None:
        return larger(going_on, stop)
    wants_to_stop = (given.entries[phase, points] >> dice) & 1
    return stop if wants_to_stop and stop > -np.inf else going_on


@inlined
def _fill_value(space: Workspace, card: CardRecord, phase: int, points: int, ceiling: int, given: Given) -> Reals:
    """The value of a FILL, which brings fresh dice or the card's success."""
    if card.until_bust or phase < card.last_phase:
        next_phase = min(phase + 1, card.last_phase)
        return kept_value(space, next_phase, points, card.dice)
    return _success_value(space, card, points, ceiling, given)


@inlined
def _success_value(space: Workspace, card: CardRecord, points: int, ceiling: int, given: Given) -> Reals:
    reward = rewarded(card, points)
    if not _goes_on(card, reward):
        return at(space.by_card[card.kind], points) + card.spite
    row = min(reward, ceiling)
    stop = stop_value(space, reward, card.may_end)
    draw = at(space.draw, row) + space.draw_slope * (reward - row)
    phase = max(card.last_phase, card.first_phase)
    return _go_on_or_stop(draw, stop, given, phase, row, 0) + card.spite


@inlined
def _goes_on(card: CardRecord, reward: int) -> bool:
    """Whether the player may draw again within this turn, after a success that brings these turn points."""
    return bool(card.goes_on or (card.stays_in_turn and card.banks and reward == 0))


@inlined
def _extrapolate(space: Workspace, card: CardRecord, phase: int, dice: int, ceiling: int, best_play: bool) -> None:
    """Fill in `kept` beyond the ceiling, as far as a keep reaches. Best play stops there if that is worth more."""
    value = kept_value(space, phase, ceiling, dice)
    slope = space.kept_slopes[phase * 8 + dice]
    succeeds = dice == 0 and phase == card.last_phase and not card.until_bust
    may_stop = card.goes_on * card.may_end if succeeds else card.may_stop
    for points in range(ceiling + 1, ceiling + space.model.ring):
        banked = rewarded(card, points) if succeeds else points
        stop = stop_value(space, banked, best_play * may_stop)
        put(space.kept, kept_row(space, phase, points, dice), larger(value + slope * (points - ceiling), stop))
