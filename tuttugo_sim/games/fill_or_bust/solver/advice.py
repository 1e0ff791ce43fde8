"""Best play boiled down to what fits on a playing card."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from ....jit.compiling import Array
from ....measure.tables import StrategyCard
from ....measure.wording import rounded
from ..rules import BONUS, FillOrBustRules
from ..scoring import scoring
from ..tactics import BONUS_PHASE, DECLINES_VENGEANCE, NEVER, ROW_SHIFT, VENGEANCE_PHASE, Moves
from .points_solver import best_points_for
from .turn_model import turn_rules
from .turn_value import points_per_turn

_MOST_KEEP_RULES = 8


@dataclass(frozen=True)
class Advice:
    """All in points."""

    rules: FillOrBustRules
    bank_at: tuple[tuple[int, ...], ...]  # by kind of Bonus card, and 1 to 5 dice left
    redraw_below: int
    vengeance_below: int
    one_die_below: int  # keep a single die if keeping all would add less than this and not end the tossing

    def moves(self) -> Moves:
        best = best_points_for(self.rules).moves
        points = np.arange(best.top_points + 1) * best.unit
        flags = (points >= self.redraw_below) + DECLINES_VENGEANCE * (points >= self.vengeance_below)
        entries = np.tile(flags, (BONUS_PHASE + len(self.bank_at), 1))
        rows = {bytes(best.rows[0]): 0}
        for entry, limits in zip(entries[BONUS_PHASE:], self.bank_at, strict=True):
            entry |= sum((points >= limit) << dice for dice, limit in enumerate(limits, 1))
            entry |= (
                np.array([rows.setdefault(bytes(row), len(rows)) for row in self._keeps(points, limits)]) << ROW_SHIFT
            )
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

    @property
    def per_turn(self) -> float:
        """With Vengeance left aside, as the figure for best play leaves it."""
        return points_per_turn(self.rules, replace(self, vengeance_below=_vengeance_below(self.rules, 0)).moves())


def _first(flags: Array, unit: int) -> int:
    return int(flags.argmax()) * unit if flags[:-1].any() else NEVER


def _entries(rules: FillOrBustRules, spite: float) -> tuple[Array, int]:
    moves = best_points_for(rules, spite).moves
    return moves.grid, moves.unit


def _vengeance_below(rules: FillOrBustRules, spite: float) -> int:
    entries, unit = _entries(rules, spite)
    return _first(entries[VENGEANCE_PHASE] & DECLINES_VENGEANCE != 0, unit)


def _fewest_points(rules: FillOrBustRules) -> dict[int, int]:
    """The least that a player can hold with each number of dice left. A lower figure on the card would puzzle."""
    fewest = {6: 0}
    for toss in reversed(scoring(rules.chart).classes):
        for keep in toss.keeps if toss.dice in fewest else ():
            left = toss.dice - keep.dice
            fewest[left] = min(fewest.get(left, NEVER), fewest[toss.dice] + keep.points)
    return fewest


def advice_for(rules: FillOrBustRules) -> Advice:
    return _advice(turn_rules(rules))


@lru_cache(maxsize=64)
def _advice(rules: FillOrBustRules) -> Advice:
    (entries, unit), fewest = _entries(rules, 0), _fewest_points(rules)
    bank_at = tuple(
        tuple(max(_first(entry >> dice & 1, unit), fewest.get(dice, 0)) for dice in range(1, 6))
        for entry in entries[BONUS_PHASE:]
    )
    plain = Advice(rules, bank_at, _first(entries[0] & 1, unit), _vengeance_below(rules, 1), 0)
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
    names = rules.card_names[BONUS:] if rules.has_cards else ["Bank at"]
    rows = zip(names, advice.bank_at, rules.deck[BONUS:], strict=True)
    keep = (
        f"Keep all, unless that adds under {advice.one_die_below:,} and neither FILLs nor lets you bank: then keep "
        f"just your best single die.{' Under other cards, keep all.' * rules.has_cards}"
    )
    lines = [
        _while_below(f"{'draw' if rules.has_cards else 'toss'} again after a FILL", advice.redraw_below),
        *[_while_below("take Vengeance", advice.vengeance_below)] * bool(rules.vengeance_cards),
        keep if advice.one_die_below else "Keep all.",
        "Always bank a win.",
        f"This banks {advice.per_turn:,.1f} points a turn, {rounded(max(best - advice.per_turn, 0))} fewer than best "
        f"play{', with Vengeance taken only where it pays in points' * bool(rules.vengeance_cards)}.",
    ]
    header = ["dice left", *map(str, range(1, 6))]
    return StrategyCard(
        "Bank at this many turn points", header, [[n, *map(_figure, row)] for n, row, cards in rows if cards], lines
    )
