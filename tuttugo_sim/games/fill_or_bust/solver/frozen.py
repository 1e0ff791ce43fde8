"""Carries moves that were solved for one set of rules over to another, for players who do not adapt."""

from dataclasses import replace

import numpy as np

from ....jit.compiling import Array
from ..cards import Card, first_phases
from ..chart import Chart
from ..rules import FillOrBustRules
from ..scoring import keeps_of, scoring, sorted_tosses
from ..tactics import Moves


def _unlikeness(old: Card, new: Card) -> tuple[bool, int, int]:
    alike = replace(old, name=new.name, title=new.title, count=new.count, bonus=new.bonus)
    differences = sum(value != getattr(new, name) for name, value in vars(alike).items())
    return old.task != new.task, differences, abs(old.bonus - new.bonus)


def known_kinds(old: FillOrBustRules, new: FillOrBustRules) -> list[int]:
    """The old kind of card that each new one is played as: the same place in the list, or else the most alike."""
    before, now = old.card_table, new.card_table
    if [card.task for card in before] == [card.task for card in now]:
        return list(range(len(now)))
    return [min(range(len(before)), key=lambda kind: _unlikeness(before[kind], card)) for card in now]


def carried_over(moves: Moves, old: FillOrBustRules, new: FillOrBustRules) -> Moves:
    if old.chart != new.chart:
        moves = replace(moves, rows=_same_dice(moves.rows, old.chart, new.chart))
    firsts, kinds = first_phases(old.card_table), zip(known_kinds(old, new), new.card_table, strict=True)
    phases = [min(firsts[kind] + made, firsts[kind + 1] - 1) for kind, card in kinds for made in range(card.phases)]
    return moves if phases == list(range(firsts[-1])) else replace(moves, pages=moves.pages[..., phases])


def _same_dice(rows: Array, old: Chart, new: Chart) -> Array:
    """The player sets aside the same dice as before. Where they kept all, or those dice do not score, they keep all."""
    tosses, which = sorted_tosses()
    carried = np.zeros((len(rows), len(scoring(new).classes)), np.uint8)
    for kind, toss in enumerate(np.unique(scoring(new).class_of, return_index=True)[1]):
        before, now = (list(keeps_of(chart, tosses[which[toss]]).values()) for chart in (old, new))
        choices = np.array([0, *(now.index(dice) if dice in now else 0 for dice in before[1:])])
        carried[:, kind] = choices[rows[:, scoring(old).class_of[toss]]]
    return carried
