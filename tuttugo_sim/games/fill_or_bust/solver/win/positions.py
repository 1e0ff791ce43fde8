"""The positions of a two-player game, with scores followed for some margin past the goal."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .....jit.compiling import Array
from ...cards import piles_in
from ...rules import FillOrBustRules
from ...tactics import LAST, OPEN, first_phases, has_dice_choices
from ..turn.model import turn_model
from ..turn.until_bust import gain_chances
from ..turn.workspace import Workspace, space_for
from .turn import Chances, Race, WinModel


@dataclass(frozen=True)
class Board:
    """Scores are counted in `unit`s. The `margin` is 0 if the game ends at the goal."""

    rules: FillOrBustRules
    unit: int
    margin: int

    @cached_property
    def race(self) -> Race:
        rules, goal = self.rules, -(-self.rules.goal // self.unit)
        # A single reward that no chase could match must not look as if it could be.
        rewards = ((card.bonus + max(rules.chart.values)) * card.multiplier for card in rules.deck if card.can_succeed)
        return Race(
            goal,
            self.margin > 0,
            rules.ending == "equal_turns",
            goal - 1 + self.margin,
            goal + 2 * self.margin + 2 * max(rewards, default=0) // self.unit if self.margin else 0,
            rules.vengeance_hits_drawer,
            any(card.on_bust == "subtract" for card in rules.deck),
            rules.bank_minimum / self.unit,
            max(rules.bank_minimum, rules.opening_minimum) / self.unit,
        )

    @cached_property
    def _dock(self) -> int:
        return max((card.leader_loses for card in self.rules.deck if card.can_succeed), default=0) // self.unit

    @cached_property
    def own_loss(self) -> int:
        """The most that a card can take from a drawer who leads."""
        return min(self._dock, self.race.cap + 1) if self.race.hits_drawer else 0

    @cached_property
    def docks_at_risk(self) -> bool:
        return any(
            card.can_succeed and card.leader_loses and card.then in ("choose", "draw") for card in self.rules.deck
        )

    @property
    def phases(self) -> int:
        return max(first_phases(self.rules.card_table, piles_in(self.rules.card_table))[-1], 1)

    @property
    def shape(self) -> tuple[int, int, int]:
        race = self.race
        return (2, race.far + 2, race.cap + 2) if race.closes else (1, race.goal, race.goal)

    def _grid(self) -> tuple[Array, Array, Array]:
        """Each cell's position."""
        layer, score, column = np.indices(self.shape, sparse=True)
        return layer, score, np.where(column > self.race.cap, self.race.far, column)

    @cached_property
    def is_met(self) -> Array:
        """By cell. A turn goes on past the goal only after a card has banked, and falls under it only by a dock."""
        race, (layer, score, rival) = self.race, self._grid()
        banks = any(card.can_succeed and card.then == "bank" for card in self.rules.deck)
        scores = score < (race.cap + 2 if banks or self._dock >= race.far - race.cap else race.goal)
        rivals = np.where(layer == OPEN, rival < race.goal, (rival >= race.goal) | race.equal_turns | bool(self._dock))
        met: Array = rivals & (scores | (rival > race.cap))
        return met

    @cached_property
    def positions(self) -> Array:
        """[position, (layer, score, rival's score)], in the order of the cells."""
        return np.stack([np.broadcast_to(each, self.shape)[self.is_met] for each in self._grid()], axis=1)

    @cached_property
    def tops(self) -> Array:
        """By cell. More turn points change nothing, or in an open turn with a closing phase, next to nothing."""
        race, deck, (layer, score, rival) = self.race, self.rules.deck, self._grid()
        enough = np.maximum(race.goal, rival + np.where(layer == LAST, 1, self.margin + 1))
        must_go_on = any(
            (card.can_succeed and card.then == "draw") or (card.on_bust == "subtract" and has_dice_choices(card))
            for card in deck
        )
        may_lose_all = (race.subtracts and must_go_on) or (self.own_loss and self.docks_at_risk)
        needed = (np.maximum(enough, score) if may_lose_all else enough - score) + self.own_loss
        minimum = np.ceil(np.where(score <= self.own_loss, race.opening_minimum, race.minimum))
        tops: Array = np.maximum(needed, minimum).clip(1).astype(np.int64)
        return tops

    @cached_property
    def rows(self) -> int:
        """Of turn points, over all positions."""
        return int(self.tops[self.is_met].sum()) + len(self.positions)

    @cached_property
    def last_row(self) -> int:
        """Of turn points in a workspace."""
        return max(int(self.tops[self.is_met].max()), self.race.goal + self.race.far + self.race.closes)

    @cached_property
    def model(self) -> WinModel:
        cards = self.rules.card_table
        gains = np.zeros((len(cards), self.last_row + 1))
        for kind in (
            kind for kind in piles_in(cards) if not (cards[kind].can_succeed or has_dice_choices(cards[kind]))
        ):
            gains[kind] = gain_chances(self.rules.chart, self.unit, cards[kind], self.last_row + 1)
        turn, _ = turn_model(self.rules, cards, piles_in(cards), self.unit, None)
        return WinModel(turn, self.race, gains, 1 - np.cumsum(np.pad(gains, ((0, 0), (1, 0))), axis=1))

    def workspace(self) -> Workspace:
        return space_for(self.model.turn, self.last_row, wide=True)

    def even_chances(self) -> Chances:
        sizes = (self.tops + 1) * self.is_met
        starts = (np.cumsum(sizes) - sizes.ravel()).reshape(self.shape)
        return Chances(np.full(self.shape, 0.5), self.tops, starts, np.full(self.rows * self.docks_at_risk, 0.5))

    def cells(self, positions: Array) -> tuple[Array, Array, Array]:
        """As `cell`, for many."""
        race, (layer, score, rival) = self.race, positions.T
        shifted = (score + race.far - rival).clip(0, race.far + 1)
        return layer, np.where(rival > race.cap, shifted, score.clip(max=race.cap + 1)), rival.clip(max=race.cap + 1)
