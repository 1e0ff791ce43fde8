"""Rules of thumb that fit on a playing card: thresholds read off best play for points, and a rule for keeps."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from .....base.arrays import Array
from ...cards import Card
from ...rules import FillOrBustRules
from ...scoring import scoring
from ...tactics import DECLINES, NEVER, ROW_SHIFT, Moves
from ..points.best_play import best_points_for, points_problem
from ..points.long_run import points_per_turn
from ..turn.tosses import fewest_points, tosses_under

_MOST_KEEP_RULES = 8  # that are tried
_WORTH_A_LINE = 1e-4  # of the mean turn


class Phase(NamedTuple):
    """A kind of card, and how many of its FILLs have been made."""

    number: int
    card: Card
    fills_made: int


class Span(NamedTuple):
    """A range of turn points."""

    least: int
    below: int


class Thresholds(NamedTuple):
    """The turn points at which a decision changes."""

    bank_at: dict[Phase, list[int]]  # by phase in which one may stop, and 1 to 6 dice left
    redraw_below: int
    take_within: dict[Phase, Span]  # by first phase of an optional card


@dataclass(frozen=True)
class Strategy:
    """All that a strategy card says."""

    rules: FillOrBustRules
    one_die_below: int  # keep a single die if keeping all would add less than this and not end the tossing
    for_the_fill: frozenset[Card]  # the cards under which a keep is chosen by the dice that it leaves

    @cached_property
    def per_turn(self) -> float:
        """The exact points that it banks, with a leader's losses left aside as they are for best play."""
        return points_per_turn(self.rules, self.moves(spite=0))

    def moves(self, spite: float = 1) -> Moves:
        """The table of moves of a player who follows it."""
        best = best_points_for(self.rules).moves
        row_numbers = {bytes(best.rows[0]): 0}
        grids = [self._entries(best, thresholds, row_numbers) for thresholds in thresholds_for(self.rules, spite)]
        layers = [grids[0]] * best.streak + [grids[-1]]
        rows = np.array([list(row) for row in row_numbers], np.uint8)
        return Moves.for_any_scores(best.unit, best.first_phases, np.array(layers), rows)

    def _entries(self, best: Moves, thresholds: Thresholds, row_numbers: dict[bytes, int]) -> Array:
        """One layer's entries, by phase and turn points. New rows of keeps are added to `row_numbers`."""
        points = np.arange(best.top_points + 1) * best.unit
        entries = np.tile(points >= thresholds.redraw_below, (best.pages.shape[-1], 1)).astype(int)
        for phase, span in thresholds.take_within.items():
            entries[phase.number, (points < span.least) | (points >= span.below)] |= DECLINES
        for phase in _solved_phases(self.rules):
            bank_at = thresholds.bank_at.get(phase, [])
            for dice, threshold in enumerate(bank_at, 1):
                entries[phase.number] |= (points >= threshold) << dice
            choices, holds_below = self._keeps(phase.card, bank_at, best.rows.shape[1])
            # The row of keeps changes only where one of its choices stops holding.
            starts = np.unique(np.append(holds_below.clip(0), 0))
            rows = np.where(starts[:, None] < holds_below, choices, 0).astype(np.uint8)
            numbers = np.array([row_numbers.setdefault(bytes(row), len(row_numbers)) for row in rows])
            entries[phase.number] |= numbers[np.searchsorted(starts, points, "right") - 1] << ROW_SHIFT
        return entries

    def _keeps(self, card: Card, bank_at: list[int], columns: int) -> tuple[Array, Array]:
        """For each column of a row: the keep to choose, and the turn points from which to keep all instead."""
        offers = tosses_under(self.rules.chart, card).offers
        choices, holds_below = np.zeros((2, columns), int)
        if card in self.for_the_fill:
            best_first = dice_to_leave(self.rules, card)
            for offer in offers:
                if offer.dice <= card.dice:
                    choices[offer.column] = np.argmin([best_first.index(left) for _, left in offer.keeps])
                    holds_below[offer.column] = NEVER
        elif bank_at and card.dice_score:
            for offer in offers:
                single_dice = [choice for choice, (_, left) in enumerate(offer.keeps) if left == offer.dice - 1]
                points_for_all, left_by_all = offer.keeps[0]
                if single_dice and left_by_all and points_for_all < self.one_die_below:
                    choices[offer.column] = single_dice[0]
                    holds_below[offer.column] = bank_at[left_by_all - 1] - points_for_all
        return choices, holds_below


def strategy_for(rules: FillOrBustRules) -> Strategy:
    """The best of a few strategies, each valued exactly."""
    return _best_strategy(points_problem(rules))


@lru_cache(maxsize=64)
def _best_strategy(rules: FillOrBustRules) -> Strategy:
    own = [card for card in rules.card_table if card.is_own and card.has_keep_choices]
    without_points = frozenset(card for card in own if not card.dice_score)
    gains = sorted({tosses.keeps[0].points for tosses in scoring(rules.chart).classes if tosses.keeps})
    limits = [0, *gains[1:_MOST_KEEP_RULES]]
    candidates = [Strategy(rules, limit, without_points) for limit in limits]
    best = max(candidates, key=lambda strategy: strategy.per_turn)
    for card in own:
        if card.count and card.dice_score:
            candidate = replace(best, for_the_fill=best.for_the_fill | {card})
            if candidate.per_turn > best.per_turn + _WORTH_A_LINE * abs(best.per_turn):
                best = candidate
    return best


def _solved_phases(rules: FillOrBustRules) -> list[Phase]:
    """The phases that best play for points has moves for."""
    starts = best_points_for(rules).moves.first_phases
    phases: list[Phase] = []
    for card, count in zip(rules.card_table, np.diff(starts), strict=True):
        for fills_made in range(count):
            phases.append(Phase(len(phases), card, fills_made))
    return phases


def dice_to_leave(rules: FillOrBustRules, card: Card) -> list[int]:
    """The numbers of dice that a keep could leave, with the best for a FILL first."""
    chances = tosses_under(rules.chart, card).fill_chances
    return sorted(range(card.dice), key=lambda dice: -round(chances[dice], 12))


@lru_cache(maxsize=64)
def thresholds_for(rules: FillOrBustRules, spite: float = 1) -> list[Thresholds]:
    """Where best play changes its mind. Only the choice of an optional card counts the `spite`.

    The second set, if any, is for when one more blank turn costs the streak's penalty.
    """
    moves = best_points_for(rules).moves
    found = []
    for layer in sorted({min(moves.streak, 1), moves.streak}):
        entries = moves.grid[layer]
        thresholds = Thresholds({}, _first_points(entries[0] & 1, moves.unit), {})
        for phase in _solved_phases(rules):
            number, card, fills_made = phase
            if card.may_stop and card.has_tosses:
                thresholds.bank_at[phase] = _bank_at(rules, card, entries[number], moves.unit)
            if card.optional and not fills_made:
                deciding = best_points_for(rules, spite if card.leader_loses else 0).moves.grid[layer, number]
                thresholds.take_within[phase] = _span(card, (deciding & DECLINES) != 0, moves.unit)
        found.append(thresholds)
    return found


def _first_points(holds: Array, unit: int) -> int:
    """The fewest turn points at which something holds. If that is only at the ceiling, it is NEVER."""
    return int(holds.argmax()) * unit if holds[:-1].any() else NEVER


def _bank_at(rules: FillOrBustRules, card: Card, entries: Array, unit: int) -> list[int]:
    """By dice left. A figure under what a player can hold, or may bank, would puzzle, so it is raised."""
    fewest = fewest_points(rules.chart, card)
    fewest[card.dice] = fewest.get(0, 0)
    thresholds = []
    for dice in range(1, 7):
        first_stop = _first_points((entries >> dice) & 1, unit)
        thresholds.append(max(first_stop, fewest.get(dice, 0), rules.bank_minimum))
    return thresholds


def _span(card: Card, declines: Array, unit: int) -> Span:
    """When to take an optional card. A designer's may be one to take only with much at risk."""
    least = _first_points(~declines, unit) if card.is_own else 0
    if least == NEVER:
        return Span(0, 0)
    declines[: least // unit] = False
    return Span(least, _first_points(declines, unit))
