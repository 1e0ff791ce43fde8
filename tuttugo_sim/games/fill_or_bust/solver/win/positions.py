"""The positions of a two-player game, with scores followed for some margin past the goal."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .....base.arrays import Array
from .....jit.reals import WIDTH
from ...rules import FillOrBustRules
from ...tactics import LAST, OPEN
from ..turn.model import largest_combination, turn_model
from ..turn.tosses import gain_chances
from ..turn.workspace import Workspace, new_workspace
from .turn import ScoreRules, WinValues


@dataclass(frozen=True)
class Positions:
    """The state space of the win solver. Its arrays are by cell: [layer, score, rival's score]."""

    rules: FillOrBustRules
    unit: int
    margin: int  # how far past the goal scores are told apart, or 0 if the game ends there

    @cached_property
    def score_rules(self) -> ScoreRules:
        """The rules that concern the scores."""
        rules = self.rules
        goal = math.ceil(rules.goal / self.unit)
        far_score = 0
        if self.margin:
            # A single reward that no chase could match must not look as if it could be.
            combination = largest_combination(rules)
            rewards = [(card.bonus + combination) * card.multiplier for card in rules.rewarding_cards]
            far_score = goal + 2 * self.margin + 2 * max(rewards, default=0) // self.unit
        return ScoreRules(
            goal=goal,
            closes=self.margin > 0,
            equal_turns=rules.ending == "equal_turns",
            cap=goal - 1 + self.margin,
            far_score=far_score,
            hits_drawer=rules.vengeance_hits_drawer,
            subtracts=rules.subtracts,
            minimum=rules.bank_minimum / self.unit,
            opening_minimum=rules.minimum_to_open / self.unit,
        )

    @cached_property
    def own_loss(self) -> int:
        """The most that a card can take from a drawer who leads."""
        if not self.rules.vengeance_hits_drawer:
            return 0
        return min(self.rules.largest_penalty // self.unit, self.score_rules.cap + 1)

    @cached_property
    def scores_change_in_mid_turn(self) -> bool:
        """Whether a card can take from the leader and leave the turn points at risk."""
        return any(card.leader_loses and card.then in ("choose", "draw") for card in self.rules.rewarding_cards)

    @property
    def shape(self) -> tuple[int, int, int]:
        """The shape of the cells."""
        rules = self.score_rules
        if rules.closes:
            return 2, rules.far_score + 2, rules.cap + 2
        return 1, rules.goal, rules.goal

    def _coordinates(self) -> tuple[Array, Array, Array]:
        """The layer, score and rival's score that each cell stands for."""
        layer, score, column = np.indices(self.shape, sparse=True)
        return layer, score, np.where(column > self.score_rules.cap, self.score_rules.far_score, column)

    def cells(self, positions: Array) -> tuple[Array, Array, Array]:
        """What `cell` gives, for many positions."""
        cap, far_score = self.score_rules.cap, self.score_rules.far_score
        layer, score, rival = positions.T
        shifted = (score + far_score - rival).clip(0, far_score + 1)
        return layer, np.where(rival > cap, shifted, score.clip(max=cap + 1)), rival.clip(max=cap + 1)

    @cached_property
    def is_reachable(self) -> Array:
        """Whether a turn can stand in each cell.

        A turn goes on past the goal only after a card has banked, and a rival falls back under it only by a penalty.
        """
        rules = self.score_rules
        layer, score, rival = self._coordinates()
        penalty = self.rules.largest_penalty // self.unit
        passes_goal = "bank" in self.rules.after_success or penalty >= rules.far_score - rules.cap
        score_fits = (score < (rules.cap + 2 if passes_goal else rules.goal)) | (rival > rules.cap)
        fits_last_turn = (rival >= rules.goal) | rules.equal_turns | (penalty > 0)
        reachable: Array = score_fits & np.where(layer == OPEN, rival < rules.goal, fits_last_turn)
        return reachable

    @cached_property
    def reachable(self) -> Array:
        """A row (layer, score, rival's score) for each reachable cell, in their order."""
        columns = [np.broadcast_to(each, self.shape)[self.is_reachable] for each in self._coordinates()]
        return np.stack(columns, axis=1)

    @cached_property
    def ceilings(self) -> Array:
        """The turn points beyond which nothing changes, or in an open turn with a closing phase next to nothing."""
        rules = self.score_rules
        layer, score, rival = self._coordinates()
        winning_score = np.maximum(rules.goal, rival + np.where(layer == LAST, 1, self.margin + 1))
        subtracts_by_choice = any(card.on_bust == "subtract" and card.has_dice_choices for card in self.rules.deck)
        must_go_on = subtracts_by_choice or "draw" in self.rules.after_success
        may_lose_score = (rules.subtracts and must_go_on) or (self.own_loss and self.scores_change_in_mid_turn)
        needed = np.maximum(winning_score, score) if may_lose_score else winning_score - score
        minimum = np.ceil(np.where(score <= self.own_loss, rules.opening_minimum, rules.minimum))
        ceilings: Array = np.maximum(needed + self.own_loss, minimum).clip(1).astype(np.int64)
        return ceilings

    @cached_property
    def rows(self) -> Array:
        """How many rows of turn points each cell has."""
        return np.where(self.is_reachable, self.ceilings + 1, 0)

    @cached_property
    def last_row(self) -> int:
        """The most turn points that a workspace needs room for."""
        rules = self.score_rules
        return max(int(self.rows.max()) - 1, rules.goal + rules.far_score + rules.closes)

    def workspace(self) -> Workspace:
        """A new workspace that fits every position."""
        model = turn_model(self.rules, self.rules.card_table, self.rules.piles, self.unit, None)
        return new_workspace(model, self.last_row, (WIDTH,))

    def even_chances(self) -> WinValues:
        """New values, in which every chance is a half."""
        size = self.last_row + 1
        gains = np.zeros((len(self.rules.card_table), size))
        for kind, card in enumerate(self.rules.card_table):
            if card.count and card.runs_to_bust and card.scores:
                gains[kind] = gain_chances(self.rules.chart, card, card.dice, self.unit, size)
        return WinValues(
            self.score_rules,
            gains,
            gains_from=1 - np.pad(gains, ((0, 0), (1, 0))).cumsum(axis=1),
            wins=np.full(self.shape, 0.5),
            ceilings=self.ceilings,
            first_draw=self.rows.cumsum().reshape(self.shape) - self.rows,
            draws=np.full(self.rows.sum() if self.scores_change_in_mid_turn else 0, 0.5),
        )
