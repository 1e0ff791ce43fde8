"""A turn whose payoffs are its points, and how many of those it is solved for."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .....base.arrays import Array
from .....jit.compiling import kernel
from ...cards import Card, first_phases
from ...rules import FillOrBustRules
from ..endless import never_busts
from ..turn.fixed_point import fixed_point
from ..turn.induction import Given, solve_row
from ..turn.model import BUST_SIGNS, carry_risk, largest_combination, turn_model, turn_unit
from ..turn.move_writer import MoveWriter, new_writer, write_row
from ..turn.tosses import mean_gain, tosses_under
from ..turn.workspace import Workspace, new_workspace

MOST_STATES = 8_000_000  # turn points, by phase and by layer
CHEAP_CEILING = 1000  # up to which the solver makes room for what only frozen players can meet
FAR = 16  # times the first ceiling. A player who still draws there, where no turn goes, is said to draw always
_NO_CARD_WORTH = np.zeros((0, 0))


def ceiling_for(rules: FillOrBustRules, combination: int, cards: Sequence[Card]) -> int:
    """A ceiling with room for a few such combinations, the bonuses of these cards and any minimum."""
    bonus = max(0, *(card.bonus for card in cards))
    return (4 * combination + 2 * bonus + rules.bank_minimum) // turn_unit(rules) + 8


def least_ceiling(rules: FillOrBustRules) -> int:
    """The lowest ceiling that is worth trying, from what can come up with this deck."""
    return ceiling_for(rules, largest_combination(rules), rules.deck)


def _solved_kinds(rules: FillOrBustRules) -> list[int]:
    """The kinds of card to solve. If there is room, those that the deck lacks are included, for frozen players."""
    kinds = [kind for kind, card in enumerate(rules.card_table) if not never_busts(rules, card)]
    states_in_a_row = first_phases(rules.card_table, kinds)[-1] * (rules.costly_streak + 1)
    if FAR * max(least_ceiling(rules), CHEAP_CEILING) * states_in_a_row <= MOST_STATES:
        return kinds
    return rules.piles


class PointsTurn:
    """The workspace of a turn for points. All is in units.

    Without `gains` nothing adds to the turn points, so that the value of holding one is a slope.
    """

    def __init__(self, rules: FillOrBustRules, ceiling: int, spite: float = 0, gains: bool = True) -> None:
        self.rules = rules
        self.unit = turn_unit(rules)
        self.kinds = _solved_kinds(rules)
        self._gains = gains
        self._table = [card if gains else replace(card, dice_score=False, bonus=0) for card in rules.card_table]
        model = turn_model(rules, self._table, self.kinds, self.unit, spite)
        self.space = new_workspace(model, ceiling)._replace(bank_slope=1.0)
        self.space.minimum[0] = rules.bank_minimum * gains / self.unit
        self._no_writer = new_writer(rules.chart, self.space, most_rows=0)  # None would compile the kernel again

    def find_slopes(self, given: Given = None) -> None:
        """Work out how the values of best play, or of `given` moves, go on beyond the ceiling.

        With very many turn points, gains do not count. So a slope is the value of one point in a turn with no gains.
        """
        bare = PointsTurn(self.rules, 1, gains=False)
        bare._set_payoffs(0, 0)
        if given:
            given = given._replace(entries=given.entries[:, -2:].copy())

        def draw_value(slope: float) -> float:
            _solve_turn(bare.space._replace(draw_slope=slope), 1, given, self._no_writer, _NO_CARD_WORTH)
            return float(bare.space.draw[1])

        draw_slope = fixed_point(draw_value)
        self.space = self.space._replace(draw_slope=draw_slope, kept_slopes=bare.space.kept)

    def solve(self, after_banking: float, blank: float, given: Given = None, lowest: int = 0) -> float:
        """Solve the deck's cards down to `lowest` turn points, and return the value of a draw with those."""
        self._set_payoffs(after_banking, blank)
        model = self.space.model
        only_deck = model._replace(cards=model.cards[model.cards["chance"] > 0])
        _solve_turn(self.space._replace(model=only_deck), lowest, given, self._no_writer, _NO_CARD_WORTH)
        return float(self.space.draw[lowest])

    def write_moves(self, after_banking: float, blank: float, writer: MoveWriter, card_worth: Array) -> Array:
        """Solve every kind of card, fill in a layer of `Tactics.card_worth`, and return that layer's entries."""
        self._set_payoffs(after_banking, blank)
        _solve_turn(self.space, 0, None, writer, card_worth)
        return np.array(writer.entries[0])

    def _set_payoffs(self, after_banking: float, blank: float) -> None:
        """Value each ending, given what a turn still adds once a card has banked, and the value of a blank turn."""
        space = self.space
        points = np.arange(len(space.bank))
        space.bank[:] = np.where(points, points, blank)
        space.subtract[:] = blank - points
        for kind in self.kinds:
            card = self._table[kind]
            if card.runs_to_bust:
                space.by_card[kind] = self._value_up_to_bust(card, points, blank)
            elif card.then == "win":
                space.by_card[kind] = self.rules.goal * self._gains / self.unit
            elif card.then in ("bank", "end"):
                banked = (points + max(card.bonus, 0) // self.unit) * card.multiplier
                rest = after_banking if card.then == "bank" else 0
                space.by_card[kind] = np.where(banked, banked + rest, blank)

    def _value_up_to_bust(self, card: Card, points: Array, blank: float) -> Array:
        """The value of a card that runs to its BUST, by the turn points carried into it."""
        gain, chance_of_no_gain = 0.0, 1.0
        if card.scores:
            gain = mean_gain(self.rules.chart, card, card.dice) / self.unit
            chance_of_no_gain = tosses_under(self.rules.chart, card).bust_chances[card.dice]
        carried = 1 - carry_risk(self.rules, card)
        chance_of_blank = np.where(points, 1 - carried, chance_of_no_gain) if card.on_bust == "bank" else 1
        return (points * carried + gain) * BUST_SIGNS[card.on_bust] + blank * chance_of_blank


@kernel
def _solve_turn(space: Workspace, lowest: int, given: Given, writer: MoveWriter, card_worth: Array) -> None:
    """Solve from the ceiling down to `lowest` turn points. It writes moves only if `card_worth` has rows to fill."""
    ceiling = len(space.bank) - 1
    for points in range(ceiling, lowest - 1, -1):
        solve_row(space, points, ceiling, given)
        if given is None and len(card_worth):
            write_row(space, writer, points)
            for card in space.model.cards:
                declining = space.draw[points] if card.optional else -np.inf
                card_worth[points, card.kind] = max(space.playing[card.kind], declining) - space.bank[points]
