"""A turn whose payoffs are its points, and a long run of such turns. Best play and given play both use them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from .....jit.compiling import Array
from ...cards import Card, first_phases
from ...rules import FillOrBustRules
from ..endless import never_busts
from ..turn.fixed_point import fixed_point
from ..turn.model import BUST_SIGNS, carry_risk, largest_combination, turn_model, turn_unit
from ..turn.tosses import tosses_under
from ..turn.until_bust import mean_gain
from ..turn.workspace import kept_row, new_workspace

MOST_STATES = 8_000_000  # turn points, by phase and by layer
CHEAP_CEILING = 1000  # up to which the solver makes room for what only frozen players can meet
FAR = 16  # times the first ceiling. A player who still draws there, where no turn goes, is said to draw always


def ceiling_for(rules: FillOrBustRules, combination: int, cards: Sequence[Card]) -> int:
    """A ceiling with room for a few such combinations, the bonuses of these cards and any minimum."""
    bonus = max(0, *(card.bonus for card in cards))
    return (4 * combination + 2 * bonus + rules.bank_minimum) // turn_unit(rules) + 8


def least_ceiling(rules: FillOrBustRules) -> int:
    """The lowest ceiling that is worth trying, from what can come up with this deck."""
    return ceiling_for(rules, largest_combination(rules), rules.deck)


def states_in_a_row(rules: FillOrBustRules, kinds: Sequence[int]) -> int:
    """The phases of these kinds of card, times the layers."""
    phases = first_phases(rules.card_table, kinds)[-1]
    return max(phases, 1) * (rules.costly_streak + 1)


def solved_kinds(rules: FillOrBustRules) -> list[int]:
    """The kinds of card to solve. If there is room, those that the deck lacks are included, for frozen players."""
    kinds = [kind for kind, card in enumerate(rules.card_table) if not never_busts(rules, card)]
    if FAR * max(least_ceiling(rules), CHEAP_CEILING) * states_in_a_row(rules, kinds) <= MOST_STATES:
        return kinds
    return rules.piles


class Slopes(NamedTuple):
    """What each further turn point adds beyond the ceiling, as in `Payoffs`."""

    draw: float
    kept: Array


class PointsTurn:
    """The model and the workspace of a turn for points. All is in units.

    Without `gains` nothing adds to the turn points, so that the value of holding one is a slope.
    """

    def __init__(self, rules: FillOrBustRules, ceiling: int, spite: float = 0, gains: bool = True) -> None:
        self.rules = rules
        self.ceiling = ceiling
        self.unit = turn_unit(rules)
        self.kinds = solved_kinds(rules)
        self._gains = gains
        self._table = [card if gains else replace(card, dice_score=False, bonus=0) for card in rules.card_table]
        self.full_model = turn_model(rules, self._table, self.kinds, self.unit, float(spite))
        records = self.full_model.cards
        self.model = self.full_model._replace(cards=records[records["chance"] > 0])  # only the deck's cards
        payoffs, self.values = new_workspace(self.model, ceiling, in_lanes=False)
        payoffs.minimum[0] = rules.bank_minimum * gains / self.unit
        self.payoffs = payoffs._replace(bank_slope=1.0)

    def set_slopes(self, slopes: Slopes) -> None:
        """Say how values go on beyond the ceiling."""
        self.payoffs = self.payoffs._replace(draw_slope=slopes.draw, kept_slopes=slopes.kept)

    def set_payoffs(self, after_banking: float, blank: float) -> None:
        """Value each ending, given what a turn still adds once a card has banked, and the value of a blank turn."""
        points = np.arange(self.ceiling + 1)
        self.payoffs.bank[:] = points
        self.payoffs.bank[0] = blank
        self.payoffs.subtract[:] = blank - points
        by_card = self.payoffs.by_card.reshape(-1, len(points))
        for kind in self.kinds:
            card = self._table[kind]
            if card.runs_to_bust:
                by_card[kind] = self._value_without_choices(card, points, blank)
            elif card.then == "win":
                by_card[kind] = self.rules.goal * self._gains / self.unit
            elif card.then in ("bank", "end"):
                banked = (points + max(card.bonus, 0) // self.unit) * card.multiplier
                rest = after_banking if card.then == "bank" else 0
                by_card[kind] = np.where(banked, banked + rest, blank)

    def _value_without_choices(self, card: Card, points: Array, blank: float) -> Array:
        """The value of a card that just runs to its BUST, by the turn points carried into it."""
        gain, chance_of_no_gain = 0.0, 1.0
        if card.scores:
            gain = mean_gain(self.rules.chart, card) / self.unit
            chance_of_no_gain = tosses_under(self.rules.chart, card).bust_chances[card.dice]
        carried = 1 - carry_risk(self.rules, card)
        chance_of_blank = np.where(points, 1 - carried, chance_of_no_gain) if card.on_bust == "bank" else 1
        return (points * carried + gain) * BUST_SIGNS[card.on_bust] + blank * chance_of_blank


def slopes_of(rules: FillOrBustRules, play_ceiling_row: Callable[[PointsTurn], object]) -> Slopes:
    """The slopes of some way of playing.

    With very many turn points, gains no longer count. So a slope is the value of one point in a turn with no gains.
    """
    turn = PointsTurn(rules, 1, gains=False)
    turn.set_payoffs(0, 0)

    def draw_value(slope: float) -> float:
        turn.set_slopes(Slopes(slope, turn.payoffs.kept_slopes))
        play_ceiling_row(turn)
        return float(turn.values.draw[1])

    draw = fixed_point(draw_value)
    rows = [kept_row(turn.model.ring, phase, 1, dice) for phase in range(turn.model.phases) for dice in range(8)]
    return Slopes(draw, turn.values.kept[rows])


class LongRun(NamedTuple):
    """The mean of a long run of turns, and the payoffs that go with it. All is in units."""

    mean: float
    after_banking: float
    blanks: Sequence[float]  # by layer, as in `Moves`: the value of banking nothing, beside that of ending the streak


def long_run(
    rules: FillOrBustRules, turn_value: Callable[[int, float, float], float], after_banking: Callable[[float], float]
) -> LongRun:
    """Find the payoffs that depend on the value of a turn itself.

    `turn_value(layer, after_banking, blank)` values a turn. `after_banking(value of a fresh draw)` is what the player
    makes of the chance to draw again once a card has banked.
    """
    if "bank" in rules.after_success:
        fresh = fixed_point(lambda draw: turn_value(0, after_banking(draw), 0))
        rest = after_banking(fresh)
    else:
        fresh = turn_value(0, 0, 0)
        rest = 0
    streak = rules.costly_streak
    blanks = [0.0] * (streak + 1)

    def better_mean(mean: float) -> float:
        """Each step of a streak is worth its turn less the mean, and the first must come out at 0."""
        next_step = -rules.bust_streak_penalty / turn_unit(rules)
        for layer in range(streak, 0, -1):
            blanks[layer] = next_step
            next_step = turn_value(layer, rest, next_step) - mean
        return mean + next_step / streak

    return LongRun(fixed_point(better_mean, fresh) if streak else fresh, rest, blanks)
