"""A turn valued in points, and a long run of such turns. Best play and the worth of given moves both use it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from .....jit.compiling import Array
from ...cards import Card
from ...rules import FillOrBustRules
from ...tactics import has_dice_choices
from ..endless import never_busts
from ..turn.fixed_point import fixed_point
from ..turn.model import BUST_SIGNS, carry_risk, turn_model, turn_unit
from ..turn.tosses import Style, bust_chances
from ..turn.until_bust import mean_gain
from ..turn.workspace import kept_row, space_for


def known_kinds(rules: FillOrBustRules) -> list[int]:
    """Kinds that the deck lacks are solved too, for players who meet them later and do not adapt."""
    return [kind for kind, card in enumerate(rules.card_table) if not never_busts(rules, card)]


def streak_of(rules: FillOrBustRules) -> int:
    return rules.bust_streak if rules.bust_streak_penalty else 0


class PointsTurn:
    """All in units. Without `gains` nothing adds to the turn points, so that every worth is a slope."""

    def __init__(self, rules: FillOrBustRules, top: int, spite: float = 0, gains: bool = True) -> None:
        self.rules, self.top, self.unit, self.gains = rules, top, turn_unit(rules), gains
        self.cards = [card if gains else replace(card, dice_score=False, bonus=0) for card in rules.card_table]
        self.every_card, self.offers = turn_model(rules, self.cards, known_kinds(rules), self.unit, float(spite))
        self.model = self.every_card._replace(cards=self.every_card.cards[self.every_card.cards["chance"] > 0])
        payoffs, self.worth = space_for(self.model, top, wide=False)
        payoffs.minimum[0] = rules.bank_minimum * gains / self.unit
        self.payoffs = payoffs._replace(bank_slope=1.0)
        self._whole = {
            kind: self._without_choices(self.cards[kind])
            for kind in known_kinds(rules)
            if not (self.cards[kind].can_succeed or has_dice_choices(self.cards[kind]))
        }

    def _without_choices(self, card: Card) -> tuple[float, float, float]:
        """The chance that carried points meet `on_bust`, the mean gain, and the chance of no gain."""
        gains = card.has_tosses and card.dice_score
        gain = mean_gain(self.rules.chart, card) / self.unit if gains else 0.0
        first_toss = bust_chances(self.rules.chart, Style.of(card))[card.dice] if gains else 1.0
        return 1 - carry_risk(self.rules, card), gain, first_toss

    def set_payoffs(self, after_banking: float, blank: float) -> None:
        """What the rest of a turn adds once a card has banked, and the worth of a turn that banks nothing."""
        payoffs, points = self.payoffs, np.arange(self.top + 1)
        payoffs.bank[:], payoffs.bank[0], payoffs.subtract[:] = points, blank, blank - points
        for kind, row in enumerate(payoffs.by_card.reshape(-1, len(points))):
            card = self.cards[kind]
            if kind in self._whole:
                safe, gain, no_gain = self._whole[kind]
                blanks = np.where(points, 1 - safe, no_gain) if card.on_bust == "bank" else 1
                row[:] = (points * safe + gain) * BUST_SIGNS[card.on_bust] + blank * blanks
            elif card.then == "win":
                row[:] = self.rules.goal * self.gains / self.unit
            elif card.then in ("bank", "end"):
                banked = (points + max(card.bonus, 0) // self.unit) * card.multiplier
                row[:] = np.where(banked, banked + after_banking * (card.then == "bank"), blank)

    def set_slopes(self, slopes: "Slopes") -> None:
        self.payoffs = self.payoffs._replace(draw_slope=slopes.draw, kept_slopes=slopes.kept)


class Slopes(NamedTuple):
    draw: float
    kept: Array


def slopes_of(rules: FillOrBustRules, play_top_row: Callable[[PointsTurn], None]) -> Slopes:
    """With very many turn points, gains no longer count. So a slope is the worth of one point in a turn with none."""
    turn = PointsTurn(rules, 1, gains=False)
    turn.set_payoffs(0, 0)

    def draw(slope: float) -> float:
        turn.set_slopes(Slopes(slope, turn.payoffs.kept_slopes))
        play_top_row(turn)
        return float(turn.worth.draw[1])

    slope, states = fixed_point(draw), range(turn.model.phases * 8)
    return Slopes(slope, turn.worth.kept[[kept_row(turn.model.ring, n >> 3, 8 + (n & 7)) for n in states]])


class LongRun(NamedTuple):
    """In units."""

    mean: float
    after_banking: float
    blanks: Sequence[float]  # by layer, as in `Moves`: the worth of banking nothing, beside that of ending the streak


def long_run(
    rules: FillOrBustRules, turn: Callable[[int, float, float], float], after_banking: Callable[[float], float]
) -> LongRun:
    """`turn(layer, after banking, blank)` is a turn's worth, and `after_banking` gives that from a fresh draw's."""
    banks = any(card.can_succeed and card.then == "bank" for card in rules.deck)
    fresh = fixed_point(lambda draw: turn(0, after_banking(draw), 0)) if banks else turn(0, 0, 0)
    rest, blanks = after_banking(fresh) * banks, [0.0] * (streak_of(rules) + 1)

    def mean_after(mean: float) -> float:
        """Each step of a streak is worth its turn less the mean, and the first must come out at 0."""
        ahead = -rules.bust_streak_penalty / turn_unit(rules)
        for layer in range(len(blanks) - 1, 0, -1):
            blanks[layer] = ahead
            ahead = turn(layer, rest, ahead) - mean
        return mean + ahead / (len(blanks) - 1)

    return LongRun(fixed_point(mean_after, fresh) if streak_of(rules) else fresh, rest, blanks)
