"""A turn as the solvers see it: cards drawn independently, and points counted in whole units."""

import math
from typing import NamedTuple

import numpy as np

from ....jit.compiling import Array
from ..rules import BONUS, DOUBLE_TROUBLE, FILL, MUST_BUST, NO_DICE, VENGEANCE, Chart, FillOrBustRules
from ..scoring import scoring
from ..tactics import BONUS_PHASE, FILL_PHASE, FIRST_DOUBLE_PHASE, SECOND_DOUBLE_PHASE, VENGEANCE_PHASE

# The keys that decide how a turn goes, whatever the scores.
_TURN_KEYS = (
    *Chart._fields,
    *("bonus_values", "bonus_counts", "no_dice_cards", "fill_cards", "must_bust_cards", "vengeance_cards"),
    *("double_trouble_cards", "fill_bonus", "vengeance_penalty", "must_bust_penalty", "must_bust_risks_carry"),
)


class TurnModel(NamedTuple):
    first_class: Array  # by dice: the toss classes of n dice run from [n] to [n + 1], and the first is the BUST
    class_chances: Array
    first_keep: Array  # by class, likewise
    keeps: Array  # units * 8 + dice left
    ring: int  # rows of values that a phase keeps: a power of two above any keep
    phases: Array  # those to solve, each after any that it leads to
    rewards: Array  # by phase: what a FILL adds
    phase_chances: Array  # by phase: the chance to draw a card that starts it
    no_dice: float
    must_bust: float


def turn_rules(rules: FillOrBustRules) -> FillOrBustRules:
    """The rules with all else at a fixed value, so that those with the same turns share one solution."""
    return FillOrBustRules.build({key: rules.value(key) for key in _TURN_KEYS} | {"ending": "rounds"})


def turn_unit(rules: FillOrBustRules) -> int:
    in_deck = [value for value, count in zip(rules.fill_values, rules.deck, strict=True) if count]
    return math.gcd(*rules.chart.values, *in_deck) or 1


def turn_model(rules: FillOrBustRules, unit: int, every_phase: bool) -> TurnModel:
    """Without `every_phase`, the phases of cards that the deck lacks are left unsolved."""
    tosses, chance = scoring(rules.chart), np.array(rules.deck) / sum(rules.deck)
    keeps = [keep.points // unit << 3 | each.dice - keep.dice for each in tosses.classes for keep in each.keeps]
    by_phase = np.zeros(BONUS_PHASE + len(chance) - BONUS)
    by_phase[[FILL_PHASE, VENGEANCE_PHASE, FIRST_DOUBLE_PHASE]] = chance[[FILL, VENGEANCE, DOUBLE_TROUBLE]]
    by_phase[BONUS_PHASE:] = chance[BONUS:]
    needed = by_phase + every_phase
    needed[SECOND_DOUBLE_PHASE] = needed[FIRST_DOUBLE_PHASE]
    return TurnModel(
        np.searchsorted([each.dice for each in tosses.classes], np.arange(8)),
        tosses.chances,
        np.cumsum([0, *(len(each.keeps) for each in tosses.classes)]),
        np.array(keeps, np.int64),
        1 << (max(keeps, default=0) >> 3).bit_length(),
        np.flatnonzero(needed)[::-1].copy(),
        np.array([rules.fill_bonus, 0, 0, 0, *rules.fill_values[BONUS:]]) // unit,
        by_phase,
        float(chance[NO_DICE]),
        float(chance[MUST_BUST]),
    )


def _keeping_all(rules: FillOrBustRules) -> list[tuple[int, int, int, float]]:
    """Each way that a Must Bust toss can score: dice tossed, dice to toss next, points and chance."""
    tosses = scoring(rules.chart)
    return [
        (each.dice, each.dice - each.keeps[0].dice or 6, each.keeps[0].points, chance)
        for each, chance in zip(tosses.classes, tosses.chances, strict=True)
        if each.keeps
    ]


def bust_chances(rules: FillOrBustRules) -> Array:
    """By dice tossed."""
    tosses = scoring(rules.chart)
    return np.array([0, *tosses.chances[[not each.keeps for each in tosses.classes]]])


def mean_must_bust_gain(rules: FillOrBustRules) -> float:
    going_on, gained = np.zeros((7, 7)), np.zeros(7)
    for dice, following, points, chance in _keeping_all(rules):
        going_on[dice, following] += chance
        gained[dice] += chance * points
    return float(np.linalg.solve(np.eye(7) - going_on, gained)[6])


def must_bust_gains(rules: FillOrBustRules, unit: int, size: int) -> Array:
    """The chance that Must Bust adds each number of units below `size`."""
    reaching, ways = np.zeros((size + 1, 7)), _keeping_all(rules)
    reaching[0, 6] = 1
    for units in range(size):
        for dice, following, points, chance in ways:
            reaching[min(units + points // unit, size), following] += reaching[units, dice] * chance
    gains: Array = reaching[:size] @ bust_chances(rules)
    return gains
