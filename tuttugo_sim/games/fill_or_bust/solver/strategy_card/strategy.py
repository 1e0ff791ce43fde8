"""Best play boiled down to what fits on a playing card."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from .....jit.compiling import Array
from ...cards import Card
from ...cards.own_cards import by_card
from ...rules import FillOrBustRules
from ...scoring import scoring
from ...tactics import DECLINES, NEVER, ROW_SHIFT, Moves, has_dice_choices
from ..points.best_play import best_points_for, points_problem
from ..points.given_play import points_per_turn
from ..turn.tosses import Style, fill_chances, offers_of

_MOST_KEEP_RULES = 8
_WORTH_A_LINE = 1e-4  # of the mean turn


class Phase(NamedTuple):
    number: int
    kind: int
    card: Card
    fills_made: int


class Span(NamedTuple):
    """Of turn points."""

    least: int
    below: int


@dataclass(frozen=True)
class Limits:
    """All in points."""

    bank_at: dict[int, tuple[int, ...]]  # by phase in which one may stop, and 1 to 6 dice left
    redraw_below: int
    take_within: dict[int, Span]  # by first phase of an optional card


@dataclass(frozen=True)
class Advice:
    rules: FillOrBustRules
    limits: tuple[Limits, ...]  # the second, if any, is for when one more blank turn costs the streak's penalty
    one_die_below: int = 0  # keep a single die if keeping all would add less than this and not end the tossing
    for_the_fill: frozenset[int] = frozenset()  # kinds of card under which a keep is chosen by the dice that it leaves

    def moves(self) -> Moves:
        best = best_points_for(self.rules).moves
        points, rows = np.arange(best.top_points + 1) * best.unit, {bytes(best.rows[0]): 0}
        grids = [self._grid(best, points, limits, rows) for limits in self.limits]
        table = np.array([list(row) for row in rows], np.uint8)
        return Moves.for_any_scores(
            best.unit, best.first_phases, np.array([grids[0]] * best.streak + grids[-1:]), table
        )

    def _grid(self, best: Moves, points: Array, limits: Limits, rows: dict[bytes, int]) -> Array:
        entries = np.tile(points >= limits.redraw_below, (best.pages.shape[-1], 1)).astype(int)
        for phase, span in limits.take_within.items():
            entries[phase, (points < span.least) | (points >= span.below)] |= DECLINES
        for phase, kind, card, _ in solved_phases(self.rules):
            bank_at = limits.bank_at.get(phase, ())
            entries[phase] |= sum((points >= at) << dice for dice, at in enumerate(bank_at, 1))
            # Keeps change only where some toss first lets the player bank.
            firsts, keeps = self._keeps(best, kind, card, bank_at)
            numbers = np.array([rows.setdefault(bytes(row), len(rows)) for row in keeps])
            entries[phase] |= numbers[np.searchsorted(firsts, points, "right") - 1] << ROW_SHIFT
        return entries

    def _keeps(self, best: Moves, kind: int, card: Card, bank_at: tuple[int, ...]) -> tuple[Array, Array]:
        """Rows of keeps, and the turn points from which each holds."""
        offers, choices, below = offers_of(self.rules.chart, 1, Style.of(card)), *np.zeros((2, best.rows.shape[1]), int)
        if kind in self.for_the_fill:
            liked = dice_to_leave(self.rules, card).index
            for each in (each for each in offers if each.dice <= card.dice):
                choices[each.column], below[each.column] = np.argmin([liked(keep & 7) for keep in each.keeps]), NEVER
        elif bank_at and card.dice_score:
            for each in offers:
                singles = [choice for choice, keep in enumerate(each.keeps) if keep & 7 == each.dice - 1]
                gain, left = divmod(each.keeps[0], 8)
                if singles and left and gain < self.one_die_below:
                    choices[each.column], below[each.column] = singles[0], bank_at[left - 1] - gain
        firsts = np.unique(np.append(below.clip(0), 0))
        return firsts, np.where(firsts[:, None] < below, choices, 0).astype(np.uint8)

    @cached_property
    def per_turn(self) -> float:
        """With the leader's losses left aside, as the figure for best play leaves them."""
        plain = zip(self.limits, _limits(self.rules, 0), strict=True)
        limits = tuple(replace(own, take_within=other.take_within) for own, other in plain)
        return points_per_turn(self.rules, replace(self, limits=limits).moves())


def solved_phases(rules: FillOrBustRules) -> list[Phase]:
    firsts = best_points_for(rules).moves.first_phases
    return [
        Phase(number, kind, card, number - firsts[kind])
        for kind, card in enumerate(rules.card_table)
        for number in range(firsts[kind], firsts[kind + 1])
    ]


def is_own(rules: FillOrBustRules, card: Card) -> bool:
    return card.name in by_card(rules.cards)


def has_keep_choices(card: Card) -> bool:
    return card.has_tosses and not card.keep_all and card.dice > 1


def dice_to_leave(rules: FillOrBustRules, card: Card) -> list[int]:
    """The best for a FILL first."""
    chances = fill_chances(rules.chart, Style.of(card))
    return sorted(range(card.dice), key=lambda dice: -round(chances[dice], 12))


def fewest_points(rules: FillOrBustRules, card: Card) -> dict[int, int]:
    """The least that keeps add, by the dice that they can leave. 0 is a FILL."""
    fewest = {card.dice: 0}
    for offer in reversed(offers_of(rules.chart, 1, Style.of(card))):
        for gain, left in (divmod(keep, 8) for keep in offer.keeps if offer.dice in fewest):
            fewest[left] = min(fewest.get(left, NEVER), fewest[offer.dice] + gain)
    del fewest[card.dice]
    return fewest


def _first(flags: Array, unit: int) -> int:
    return int(flags.argmax()) * unit if flags[:-1].any() else NEVER


def _span(rules: FillOrBustRules, card: Card, declines: Array, unit: int) -> Span:
    """A designer's card may be one to take only with much at risk."""
    least = _first(~declines, unit) if is_own(rules, card) else 0
    return (
        Span(0, 0)
        if least == NEVER
        else Span(least, _first(declines & (np.arange(len(declines)) >= least // unit), unit))
    )


def _bank_at(rules: FillOrBustRules, card: Card, entries: Array, unit: int) -> tuple[int, ...]:
    """A figure under what a player can hold, or may bank, would puzzle."""
    fewest = fewest_points(rules, card)
    fewest[card.dice] = fewest.get(0, 0)
    return tuple(max(_first(entries >> n & 1, unit), fewest.get(n, 0), rules.bank_minimum) for n in range(1, 7))


@lru_cache(maxsize=64)
def _limits(rules: FillOrBustRules, spite: float) -> tuple[Limits, ...]:
    """Only the choice of optional cards counts the `spite`."""
    docks = any(card.optional and card.leader_loses for card in rules.card_table)
    moves, spiteful = best_points_for(rules).moves, best_points_for(rules, spite * docks).moves
    layers, unit, phases = sorted({min(moves.streak, 1), moves.streak}), moves.unit, solved_phases(rules)
    return tuple(
        Limits(
            {
                n: _bank_at(rules, card, grid[n], unit)
                for n, _, card, _ in phases
                if card.may_stop and has_dice_choices(card)
            },
            _first(grid[0] & 1, unit),
            {
                n: _span(rules, card, (taking if card.leader_loses else grid)[n] & DECLINES != 0, unit)
                for n, _, card, made in phases
                if card.optional and not made
            },
        )
        for grid, taking in zip(moves.grid[layers], spiteful.grid[layers], strict=True)
    )


def advice_for(rules: FillOrBustRules) -> Advice:
    return _advice(points_problem(rules))


@lru_cache(maxsize=64)
def _advice(rules: FillOrBustRules) -> Advice:
    own = [(kind, card) for kind, card in enumerate(rules.card_table) if is_own(rules, card) and has_keep_choices(card)]
    plain = Advice(rules, _limits(rules, 1), 0, frozenset(kind for kind, card in own if not card.dice_score))
    sums = {toss.keeps[0].points for toss in scoring(rules.chart).classes if toss.keeps}
    ways = [replace(plain, one_die_below=limit) for limit in [0, *sorted(sums)[1:_MOST_KEEP_RULES]]]
    best = max(ways, key=lambda way: way.per_turn)
    for kind in (kind for kind, card in own if card.count and card.dice_score):
        other = replace(best, for_the_fill=best.for_the_fill | {kind})
        best = other if other.per_turn > best.per_turn + _WORTH_A_LINE * abs(best.per_turn) else best
    return best
