"""Fits solved moves to the rules in force, which may be other than those solved for if the player does not adapt."""

from dataclasses import replace

import numpy as np

from ....jit.compiling import Array
from ..cards import Card, piles_in
from ..rules import FillOrBustRules
from ..scoring import keeps_of, scoring, sorted_tosses
from ..scoring.chart import Chart
from ..tactics import OPEN, STRAIGHT_COLUMNS, Moves, first_phases, phases_in


def _unlikeness(old: Card, new: Card) -> tuple[bool, bool, int, int]:
    alike = replace(old, name=new.name, title=new.title, count=new.count, bonus=new.bonus)
    differences = sum(value != getattr(new, name) for name, value in vars(alike).items())
    # Only a designer's card has its name for a title.
    return old.task != new.task, not old.name == new.name == new.title, differences, abs(old.bonus - new.bonus)


def played_as(moves: Moves, old: FillOrBustRules, new: FillOrBustRules) -> list[int]:
    """The old kind of card that each new one is played as: itself, or else the most alike that was solved."""
    before, now = old.card_table, new.card_table
    same_list = [(card.name, card.task) for card in before] == [(card.name, card.task) for card in now]
    with_phases = np.flatnonzero(np.diff(moves.first_phases)).tolist()

    def match(kind: int, card: Card) -> int:
        known = with_phases if phases_in(card) and with_phases else range(len(before))
        return kind if same_list and kind in known else min(known, key=lambda each: _unlikeness(before[each], card))

    return [match(kind, card) for kind, card in enumerate(now)]


def layers_used(moves: Moves, new: FillOrBustRules) -> list[int]:
    """A streak is played by how many blank turns are left before the penalty."""
    if moves.closes:
        return list(range(len(moves.pages))) if new.ending in ("show_down", "equal_turns") else [OPEN]
    if not (moves.streak and new.bust_streak):
        return [min(moves.streak, 1)]
    return [0, *(max(moves.streak - left, 0) + 1 for left in range(new.bust_streak, 0, -1))]


def carried_over(moves: Moves, old: FillOrBustRules, new: FillOrBustRules) -> Moves:
    """The result has phases just for the cards in the deck, as the kernel expects."""
    table, kinds, firsts = new.card_table, played_as(moves, old, new), moves.first_phases
    phases = [
        max(min(firsts[kinds[kind]] + made, firsts[kinds[kind] + 1] - 1), 0)
        for kind in piles_in(table)
        for made in range(phases_in(table[kind]))
    ] or [0]
    layers = layers_used(moves, new)
    if old.chart == new.chart and (layers, phases) == (
        list(range(len(moves.pages))),
        list(range(moves.pages.shape[-1])),
    ):
        return moves
    return replace(
        moves,
        first_phases=first_phases(table, piles_in(table)),
        pages=np.ascontiguousarray(moves.pages[layers][..., phases]),
        rows=moves.rows if old.chart == new.chart else _same_dice(moves.rows, old.chart, new.chart),
        streak=len(layers) - 1 if moves.streak else 0,
        closes=moves.closes and len(layers) > 1,
    )


def _same_dice(rows: Array, old: Chart, new: Chart) -> Array:
    """The player sets aside the same dice as before. Where they kept all, or those dice do not score, they keep all."""
    tosses, which = sorted_tosses()
    carried = np.zeros((len(rows), len(scoring(new).classes)), np.uint8)
    for kind, toss in enumerate(np.unique(scoring(new).class_of, return_index=True)[1]):
        before, now = (list(keeps_of(chart, tosses[which[toss]]).values()) for chart in (old, new))
        choices = np.array([0, *(now.index(dice) if dice in now else 0 for dice in before[1:])])
        carried[:, kind] = choices[rows[:, STRAIGHT_COLUMNS + scoring(old).class_of[toss]]]
    return np.hstack([rows[:, :STRAIGHT_COLUMNS], carried])
