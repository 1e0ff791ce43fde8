"""Carries moves that were solved for one set of rules over to another, for players who do not adapt."""

from dataclasses import replace

import numpy as np

from ....jit.compiling import Array
from ..rules import BONUS, FILL, Chart, FillOrBustRules
from ..scoring import keeps_of, scoring, sorted_tosses
from ..tactics import BONUS_PHASE, Moves, phase_of


def known_kinds(old: FillOrBustRules, new: FillOrBustRules) -> list[int]:
    """The old kind of card that each new one is played as: the same place in the list, or else the nearest value."""
    if len(old.deck) == len(new.deck):
        return list(range(len(new.deck)))
    bonuses = range(BONUS, len(old.deck)) or [FILL]
    nearest = [min(bonuses, key=lambda kind: abs(old.fill_values[kind] - value)) for value in new.fill_values[BONUS:]]
    return [*range(BONUS), *nearest]


def carried_over(moves: Moves, old: FillOrBustRules, new: FillOrBustRules) -> Moves:
    if old.chart != new.chart:
        moves = replace(moves, rows=_same_dice(moves.rows, old.chart, new.chart))
    if len(old.deck) != len(new.deck):
        phases = [*range(BONUS_PHASE), *map(phase_of, known_kinds(old, new)[BONUS:])]
        moves = replace(moves, pages=moves.pages[..., phases])
    return moves


def _same_dice(rows: Array, old: Chart, new: Chart) -> Array:
    """The player sets aside the same dice as before. Where they kept all, or those dice do not score, they keep all."""
    tosses, which = sorted_tosses()
    carried = np.zeros((len(rows), len(scoring(new).classes)), np.uint8)
    for kind, toss in enumerate(np.unique(scoring(new).class_of, return_index=True)[1]):
        before, now = (list(keeps_of(chart, tosses[which[toss]]).values()) for chart in (old, new))
        choices = np.array([0, *(now.index(dice) if dice in now else 0 for dice in before[1:])])
        carried[:, kind] = choices[rows[:, scoring(old).class_of[toss]]]
    return carried
