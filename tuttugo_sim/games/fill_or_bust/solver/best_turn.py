"""Best play within one turn, given what each way of ending it is worth.

It works down from the most turn points to none, on plain numbers or on WIDTH turns at once. It shares only
the tables of keeps and cards with the simulator, so that a mistake in either shows as a disagreement.
"""

from typing import NamedTuple

import numpy as np

from ....jit.compiling import Array, Record, aligned, inlined
from ....jit.reals import WIDTH, Reals, at, if_above, put
from .turn_model import TurnModel, phases_of


class Payoffs(NamedTuple):
    """What each ending is worth, by turn points. `bank[0]` is also losing them."""

    bank: Array
    subtract: Array
    by_card: Array  # see `card_row`: its success, beside any points left at risk; with no phases, the whole card
    leads: Array  # one row: 1 for a sole leader


class Worth(NamedTuple):
    """What the solver finds."""

    draw: Array  # by turn points: drawing a card
    playing: Array  # by kind: playing that card, with the turn points last solved
    kept: Array  # see `kept_row`: having just set dice aside
    by_class: Array  # its best keep, in the toss last solved


class Workspace(NamedTuple):
    payoffs: Payoffs
    worth: Worth


def reals(rows: int, wide: bool) -> Array:
    flat = np.asarray(aligned(rows * (WIDTH if wide else 1), np.dtype(float)))
    return flat.reshape(rows, WIDTH) if wide else flat


def space_for(model: TurnModel, top: int, wide: bool) -> Workspace:
    payoffs = top + 1, top + 1, (top + 1) * model.kinds, 1
    worth = top + 1, model.kinds, model.phases * model.ring * 8, len(model.class_chances)
    return Workspace(Payoffs(*(reals(rows, wide) for rows in payoffs)), Worth(*(reals(rows, wide) for rows in worth)))


@inlined
def larger(one: Reals, other: Reals) -> Reals:
    return if_above(one, other, one, other)


@inlined
def card_row(payoffs: Payoffs, card: Record, points: int) -> int:
    return int(card.kind * len(payoffs.bank) + points)


@inlined
def kept_row(model: TurnModel, phase: int, packed: int) -> int:
    """`packed` is turn points * 8 + dice left. Only the last `ring` turn points are remembered."""
    return phase * model.ring * 8 + (packed & model.ring * 8 - 1)


@inlined
def at_bust(payoffs: Payoffs, card: Record, points: int) -> Reals:
    return at(payoffs.subtract if card.bust_sign < 0 else payoffs.bank, points * abs(card.bust_sign))


@inlined
def _toss(model: TurnModel, worth: Worth, card: Record, phase: int, points: int, dice: int, bust: Reals) -> Reals:
    first, kept = model.first_class[dice], worth.kept[kept_row(model, phase, 0) :]
    total = bust * model.class_chances[first]
    put(worth.by_class, first, bust + -np.inf)
    for kind in range(first + 1, model.first_class[dice + 1]):
        best = at(worth.by_class, model.inner_class[kind])
        for keep in range(model.first_extra[kind], model.first_extra[kind + 1]):
            best = larger(best, at(kept, kept_row(model, 0, points * 8 + model.extra_keeps[keep])))
        put(worth.by_class, kind, best)
        if card.keep_all:
            best = at(kept, kept_row(model, 0, points * 8 + model.keeps[model.first_keep[kind]]))
        total = total + best * model.class_chances[kind]
    return total


@inlined
def _fill(model: TurnModel, payoffs: Payoffs, worth: Worth, card: Record, phase: int, points: int, top: int) -> Reals:
    if phase < card.last_phase:
        return at(worth.kept, kept_row(model, phase + 1, points * 8 + 6))
    success = at(payoffs.by_card, card_row(payoffs, card, points))
    if card.banks:
        return success
    points = min((points + card.bonus) * card.multiplier, top)
    bank = at(payoffs.bank, points)
    return success + (bank if points == top else larger(bank, at(worth.draw, points)))


@inlined
def _remember(model: TurnModel, kept: Array, phase: int, points: int, dice: int, top: int, value: Reals) -> None:
    """The top row stands for all turn points beyond it as well."""
    for beyond in range(model.ring if points == top else 1):
        put(kept, kept_row(model, phase, (points + beyond) * 8 + dice), value)


@inlined
def _play(model: TurnModel, payoffs: Payoffs, worth: Worth, card: Record, points: int, top: int) -> Reals:
    """The last toss that is solved is the card's first."""
    bust, stop = at_bust(payoffs, card, points), at(payoffs.bank, points) + (0.0 if card.may_stop else -np.inf)
    value = at(payoffs.by_card, card_row(payoffs, card, points))
    for phase in phases_of(card):
        if points == top:
            _remember(model, worth.kept, phase, top, 0, top, _fill(model, payoffs, worth, card, phase, top, top))
        for dice in range(1, 7):
            value = _toss(model, worth, card, phase, points, dice, bust)
            _remember(model, worth.kept, phase, points, dice, top, larger(value, stop))
    return value


@inlined
def _draw(model: TurnModel, payoffs: Payoffs, worth: Worth, others: Reals, least: Reals) -> Reals:
    """Optional cards worth under `least` are declined. To pass a card is to draw from a deck without it."""
    total, share = others, others * 0.0 + 1.0
    for card in model.cards:
        if card.optional or card.barred:
            value = at(worth.playing, card.kind)
            passed = larger(
                if_above(least, value, float(card.optional), 0.0), at(payoffs.leads, 0) * float(card.barred)
            )
            total, share = total + if_above(passed, 0.0, 0.0, value * card.chance), share + passed * -card.chance
    return total * (1.0 / share)


@inlined
def solve_row(model: TurnModel, payoffs: Payoffs, worth: Worth, points: int, top: int) -> None:
    """Call it for each number of turn points from `top` down."""
    others = at(payoffs.leads, 0) * 0.0  # the cards that are always played
    for card in model.cards:
        value = _play(model, payoffs, worth, card, points, top)
        put(worth.playing, card.kind, value)
        others = others if card.optional or card.barred else others + value * card.chance
    best = _draw(model, payoffs, worth, others, others + np.inf)
    for card in model.cards:
        if card.optional:
            best = larger(best, _draw(model, payoffs, worth, others, at(worth.playing, card.kind)))
    put(worth.draw, points, best)
    for card in model.cards:
        for phase in phases_of(card):
            put(worth.kept, kept_row(model, phase, points * 8), _fill(model, payoffs, worth, card, phase, points, top))
