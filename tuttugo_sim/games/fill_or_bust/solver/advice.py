"""Best play boiled down to what fits on a playing card."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from ....jit.compiling import Array
from ....measure.tables import StrategyCard
from ....measure.wording import rounded
from ..cards import Card, first_phases
from ..rules import FillOrBustRules
from ..scoring import scoring
from ..tactics import DECLINES, NEVER, ROW_SHIFT, Moves
from .points_solver import best_points_for, points_problem
from .turn_value import points_per_turn

_MOST_KEEP_RULES = 8


@dataclass(frozen=True)
class Advice:
    """All in points."""

    rules: FillOrBustRules
    bank_at: dict[int, tuple[int, ...]]  # by phase in which one may stop, and 1 to 5 dice left
    redraw_below: int
    take_below: dict[int, int]  # by first phase of an optional card
    one_die_below: int  # keep a single die if keeping all would add less than this and not end the tossing

    def moves(self) -> Moves:
        best = best_points_for(self.rules).moves
        points = np.arange(best.top_points + 1) * best.unit
        entries = np.tile(points >= self.redraw_below, (best.pages.shape[-1], 1)).astype(int)
        for phase, limit in self.take_below.items():
            entries[phase, points >= limit] |= DECLINES
        rows = {bytes(best.rows[0]): 0}
        for phase, limits in self.bank_at.items():
            numbers = np.array([rows.setdefault(bytes(row), len(rows)) for row in self._keeps(points, limits)])
            entries[phase] |= numbers << ROW_SHIFT | sum((points >= at) << dice for dice, at in enumerate(limits, 1))
        table = np.array([list(row) for row in rows], np.uint8)
        return Moves.for_any_scores(best.unit, entries, table)

    def _keeps(self, points: Array, limits: tuple[int, ...]) -> Array:
        """[turn points, toss class]"""
        classes = scoring(self.rules.chart).classes
        keeps = np.zeros((len(points), len(classes)), np.uint8)
        for kind, toss in enumerate(classes):
            singles = [choice for choice, keep in enumerate(toss.keeps) if keep.dice == 1]
            if singles and (every := toss.keeps[0]).dice < toss.dice and every.points < self.one_die_below:
                keeps[points + every.points < limits[toss.dice - every.dice - 1], kind] = singles[0]
        return keeps

    @cached_property
    def per_turn(self) -> float:
        """With the leader's losses left aside, as the figure for best play leaves them."""
        return points_per_turn(self.rules, replace(self, take_below=_take_below(self.rules, 0)).moves())


def _first(flags: Array, unit: int) -> int:
    return int(flags.argmax()) * unit if flags[:-1].any() else NEVER


def _phases(rules: FillOrBustRules) -> list[tuple[int, Card, int]]:
    """Each phase with its card and the FILLs made."""
    cards = zip(first_phases(rules.card_table), rules.card_table, strict=False)
    return [(first + made, card, made) for first, card in cards for made in range(card.phases)]


def _take_below(rules: FillOrBustRules, spite: float) -> dict[int, int]:
    moves = best_points_for(rules, spite).moves
    optional = [phase for phase, card, made in _phases(rules) if card.optional and not made]
    return {phase: _first(moves.grid[phase] & DECLINES != 0, moves.unit) for phase in optional}


def _fewest_points(rules: FillOrBustRules) -> dict[int, int]:
    """The least that a player can hold with each number of dice left. A lower figure on the card would puzzle."""
    fewest = {6: 0}
    for toss in reversed(scoring(rules.chart).classes):
        for keep in toss.keeps if toss.dice in fewest else ():
            left = toss.dice - keep.dice
            fewest[left] = min(fewest.get(left, NEVER), fewest[toss.dice] + keep.points)
    return fewest


def advice_for(rules: FillOrBustRules) -> Advice:
    return _advice(points_problem(rules))


@lru_cache(maxsize=64)
def _advice(rules: FillOrBustRules) -> Advice:
    moves, fewest = best_points_for(rules).moves, _fewest_points(rules)
    entries, unit = moves.grid, moves.unit
    bank_at = {
        phase: tuple(max(_first(entries[phase] >> dice & 1, unit), fewest.get(dice, 0)) for dice in range(1, 6))
        for phase, card, _ in _phases(rules)
        if card.may_stop
    }
    plain = Advice(rules, bank_at, _first(entries[0] & 1, unit), _take_below(rules, 1), 0)
    sums = {toss.keeps[0].points for toss in scoring(rules.chart).classes if toss.keeps}
    ways = [replace(plain, one_die_below=limit) for limit in [0, *sorted(sums)[1:_MOST_KEEP_RULES]]]
    return max(ways, key=lambda way: way.per_turn)


def _figure(points: int) -> str:
    return "never" if points == NEVER else f"{points:,}"


def _while_below(action: str, limit: int) -> str:
    if limit in (0, NEVER):
        return f"{'Always' if limit else 'Never'} {action}."
    return f"With fewer than {limit:,} turn points, {action}."


def printed_card(rules: FillOrBustRules) -> StrategyCard:
    advice, best = advice_for(rules), best_points_for(rules).per_turn
    rows, optional = [], {}
    for phase, card, made in (each for each in _phases(rules) if each[1].count):
        if phase in advice.bank_at:
            title = f"{card.title}, FILL {made + 1}" if card.fills > 1 else card.title
            rows.append([title if rules.has_cards else "Bank at", *map(_figure, advice.bank_at[phase])])
        if phase in advice.take_below:
            optional[card.title] = advice.take_below[phase]
    keep = (
        f"Keep all, unless that adds under {advice.one_die_below:,} and neither FILLs nor lets you bank: then keep "
        f"just your best single die.{' Under other cards, keep all.' if rules.has_cards else ''}"
    )
    proviso = f", with {' or '.join(optional)} taken only where it pays in points" if optional else ""
    lines = [
        _while_below(f"{'draw' if rules.has_cards else 'toss'} again after a FILL", advice.redraw_below),
        *(_while_below(f"take {title}", limit) for title, limit in optional.items()),
        keep if advice.one_die_below else "Keep all.",
        "Always bank a win.",
        f"This banks {advice.per_turn:,.1f} points a turn, {rounded(max(best - advice.per_turn, 0))} fewer than best "
        f"play{proviso}.",
    ]
    return StrategyCard("Bank at this many turn points", ["dice left", *map(str, range(1, 6))], rows, lines)
