"""One turn under best play, solved down to some turn points, so that each move there can be valued."""

from abc import ABC, abstractmethod
from functools import cache
from typing import Any

import numpy as np

from .....jit.compiling import Array
from ...cards import Card
from ...rules import FillOrBustRules
from ...tactics import LAST, OPEN, has_dice_choices
from ..points.best_play import turn_solved_to
from ..turn.model import BUST_SIGNS, TurnModel
from ..turn.tosses import Style, bust_chances, offers_of
from ..turn.until_bust import gain_chances, mean_gain
from ..turn.workspace import Workspace, kept_row
from ..win.best_play import BestWin
from ..win.turn import Rows, solve_turns
from .scores import Standing


class SolvedTurn(ABC):
    """Gains are in points. Worths are chances, or points if `scale` is the unit."""

    def __init__(
        self, rules: FillOrBustRules, model: TurnModel, space: Workspace, unit: int, row: int, scale: int
    ) -> None:
        self.rules, self.model, self.unit, self.row, self.scale = rules, model, unit, row, scale
        (payoffs, worth), self._first_phases = space, {card["kind"]: card["first_phase"] for card in model.cards}
        arrays = payoffs.bank, payoffs.subtract, worth.draw, worth.playing, worth.kept
        # Of WIDTH turns solved at once, this is the first.
        first = (each.reshape(len(each), -1)[:, 0] * scale for each in arrays)
        self._bank, self._subtract, self._draw, self._playing, self._kept = first

    def _ending(self, sign: int, rows: int | Array) -> Any:
        return (self._subtract if sign < 0 else self._bank).take(rows * abs(sign), mode="clip")

    def bank(self, gain: int = 0) -> float:
        return float(self._ending(1, self.row + gain // self.unit))

    def draw(self) -> float:
        return float(self._draw[self.row])

    def play(self, kind: int) -> float:
        return float(self._playing[kind])

    def bust(self, card: Card, is_first_toss: bool) -> float:
        forfeits = is_first_toss and card.task == "until_bust" and self.rules.must_bust_risks_carry
        return float(self._ending(0 if forfeits else BUST_SIGNS[card.on_bust], self.row))

    def kept(self, kind: int, fills_made: int, gain: int, dice_left: int) -> float:
        """Having set dice aside, with the best of what may follow."""
        card, row = self.rules.card_table[kind], self.row + gain // self.unit
        if not has_dice_choices(card):
            if not card.dice_score or card.on_bust == "lose":
                return self.bust(card, False)
            return self._until_bust(card, row, dice_left)
        phase = self._first_phases[kind] + min(fills_made, card.fills - 1)
        return float(self._kept[kept_row(self.model.ring, phase, row * 8 + dice_left)])

    def toss(self, kind: int, fills_made: int, dice: int) -> float:
        """Any but the card's first."""
        card, chart, kept = self.rules.card_table[kind], self.rules.chart, cache(self.kept)
        offers = (each for each in offers_of(chart, 1, Style.of(card)) if each.dice == dice)
        scoring = sum(
            each.chance * max(kept(kind, fills_made, *divmod(keep, 8)) for keep in each.keeps) for each in offers
        )
        return float(scoring + bust_chances(chart, Style.of(card))[dice] * self.bust(card, False))

    @abstractmethod
    def _until_bust(self, card: Card, row: int, dice_left: int) -> float:
        """The solvers value a card that leaves no choice only as a whole."""


class TurnForPoints(SolvedTurn):
    def __init__(self, rules: FillOrBustRules, points: int, layer: int) -> None:
        turn = turn_solved_to(rules, points, layer)
        space = Workspace(turn.payoffs, turn.worth)
        super().__init__(rules, turn.model, space, turn.unit, points // turn.unit, turn.unit)

    def _ending(self, sign: int, rows: int | Array) -> Any:
        """It goes on in a straight line past the top."""
        return super()._ending(sign, rows) + sign * self.unit * np.maximum(rows - (len(self._bank) - 1), 0)

    def _until_bust(self, card: Card, row: int, dice_left: int) -> float:
        sign = BUST_SIGNS[card.on_bust]
        return float(self._ending(sign, row) + sign * mean_gain(self.rules.chart, card, dice_left))


class TurnToWin(SolvedTurn):
    def __init__(self, best: BestWin, standing: Standing, points: int) -> None:
        board, chances, space = best.board, best.chances, best.board.workspace()
        layer, row = LAST if standing.is_last else OPEN, min(points // board.unit, board.last_row)
        position = np.array([[layer, standing.score // board.unit, standing.rival // board.unit]])
        unused = chances._replace(wins=np.zeros(board.shape), draws=np.zeros(0))
        rows = Rows(row, board.last_row)
        solve_turns(board.model, chances, space, position, np.zeros(1, np.int64), np.zeros(0), unused, rows)
        super().__init__(board.rules, board.model.turn, space, board.unit, row, 1)
        self._gain_chances = cache(gain_chances)

    def _until_bust(self, card: Card, row: int, dice_left: int) -> float:
        gains = self._gain_chances(self.rules.chart, self.unit, card, len(self._bank), dice_left)
        endings = self._ending(BUST_SIGNS[card.on_bust], row + np.arange(len(gains)))
        return float(gains @ endings + (1 - gains.sum()) * endings[-1])
