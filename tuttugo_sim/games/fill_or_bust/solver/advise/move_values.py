"""One turn under best play, solved down to the turn points in hand, so that each move there can be valued."""

from abc import ABC, abstractmethod
from functools import cache
from typing import Any

import numpy as np

from .....jit.compiling import Array
from ...cards import Card
from ...rules import FillOrBustRules
from ...tactics import LAST, OPEN
from ..points.best_play import turn_solved_to
from ..turn.model import BUST_SIGNS, TurnModel
from ..turn.tosses import tosses_under
from ..turn.until_bust import gain_chances, mean_gain
from ..turn.workspace import Workspace, kept_row
from ..win.best_play import BestWin
from ..win.turn import solve_turns
from .scores import Scores


class MoveValues(ABC):
    """The value of each move, as a chance or in points. A `gain` is in points, on top of the turn points in hand."""

    def __init__(
        self, rules: FillOrBustRules, model: TurnModel, space: Workspace, unit: int, row: int, scale: int
    ) -> None:
        """`row` is the turn points in units, and `scale` multiplies the workspace's values."""
        self._rules = rules
        self._unit = unit
        self._row = row
        self._ring = model.ring
        self._first_phases = {card["kind"]: card["first_phase"] for card in model.cards}

        def first_lane(array: Array) -> Array:
            return array.reshape(len(array), -1)[:, 0] * scale

        self._bank = first_lane(space.payoffs.bank)
        self._subtract = first_lane(space.payoffs.subtract)
        self._draw = first_lane(space.values.draw)
        self._playing = first_lane(space.values.playing)
        self._kept = first_lane(space.values.kept)

    def bank(self, gain: int = 0) -> float:
        """Banking the turn points."""
        return float(self._ending(1, self._row + gain // self._unit))

    def draw(self) -> float:
        """Drawing a card."""
        return float(self._draw[self._row])

    def play(self, kind: int) -> float:
        """Playing a card that has just been drawn."""
        return float(self._playing[kind])

    def bust(self, card: Card, is_first_toss: bool = False) -> float:
        """A BUST under a card."""
        forfeits = is_first_toss and card.task == "until_bust" and self._rules.must_bust_risks_carry
        return float(self._ending(0 if forfeits else BUST_SIGNS[card.on_bust], self._row))

    def kept(self, kind: int, fills_made: int, gain: int, dice_left: int) -> float:
        """Having set dice aside, with the best of what may follow."""
        card = self._rules.card_table[kind]
        row = self._row + gain // self._unit
        if card.has_dice_choices:
            phase = self._first_phases[kind] + min(fills_made, card.fills - 1)
            return float(self._kept[kept_row(self._ring, phase, row, dice_left)])
        if card.dice_score and card.on_bust != "lose":
            return self._until_bust(card, row, dice_left)
        return self.bust(card)

    def toss(self, kind: int, fills_made: int, dice: int) -> float:
        """Any toss but a card's first."""
        card = self._rules.card_table[kind]
        tosses = tosses_under(self._rules.chart, card)
        kept = cache(self.kept)
        total = 0.0
        for offer in tosses.offers:
            if offer.dice == dice:
                total += offer.chance * max(kept(kind, fills_made, gain, left) for gain, left in offer.keeps)
        return total + tosses.bust_chances[dice] * self.bust(card)

    def _ending(self, sign: int, rows: int | Array) -> Any:
        """Ending the turn by adding `sign` times so many units to the score."""
        payoffs = self._subtract if sign < 0 else self._bank
        return payoffs.take(rows * abs(sign), mode="clip")

    @abstractmethod
    def _until_bust(self, card: Card, row: int, dice_left: int) -> float:
        """The rest of a card that leaves no choice, which the solvers value only as a whole."""


class ValuesInPoints(MoveValues):
    """The points that the turn will bank in all."""

    def __init__(self, rules: FillOrBustRules, points: int, layer: int) -> None:
        turn = turn_solved_to(rules, points, layer)
        space = Workspace(turn.payoffs, turn.values)
        super().__init__(rules, turn.model, space, turn.unit, points // turn.unit, scale=turn.unit)

    def _ending(self, sign: int, rows: int | Array) -> Any:
        beyond_ceiling = np.maximum(rows - (len(self._bank) - 1), 0)
        return super()._ending(sign, rows) + sign * self._unit * beyond_ceiling

    def _until_bust(self, card: Card, row: int, dice_left: int) -> float:
        sign = BUST_SIGNS[card.on_bust]
        return float(self._ending(sign, row) + sign * mean_gain(self._rules.chart, card, dice_left))


class WinChances(MoveValues):
    """The chance of winning the game."""

    def __init__(self, best: BestWin, scores: Scores, points: int) -> None:
        positions, unit = best.positions, best.positions.unit
        row = min(points // unit, positions.last_row)
        layer = LAST if scores.is_last_turn else OPEN
        batch = np.array([[layer, scores.own // unit, scores.rival // unit]])
        space = positions.workspace()
        starts, no_offsets = np.zeros(1, np.int64), np.zeros(0)
        unused = best.values._replace(wins=np.zeros(positions.shape), draws=np.zeros(0))
        solve_turns(positions.model, best.values, space, batch, starts, no_offsets, unused, row, positions.last_row)
        super().__init__(positions.rules, positions.model.turn, space, unit, row, scale=1)
        self._gain_chances = cache(gain_chances)

    def _until_bust(self, card: Card, row: int, dice_left: int) -> float:
        gains = self._gain_chances(self._rules.chart, self._unit, card, len(self._bank), dice_left)
        endings = self._ending(BUST_SIGNS[card.on_bust], row + np.arange(len(gains)))
        return float(gains @ endings + (1 - gains.sum()) * endings[-1])
