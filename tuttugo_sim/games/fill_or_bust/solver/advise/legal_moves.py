"""The moves that the rules allow at some point in a turn, each with its value."""

from dataclasses import dataclass

import numpy as np

from .....base.arrays import Array
from .....engine.definition.adviser import Move
from ...rules import FillOrBustRules
from ...scoring import dice_text, keeps_of
from ...scoring.patterns import Dice
from ..turn.model import BUST_SIGNS
from ..turn.move_writer import TIE
from ..turn.tosses import gain_chances, mean_gain, tosses_under
from ..turn.workspace import Workspace, kept_value
from .turn_state import Stage, TurnState

Options = tuple[list[Move], str]  # the moves, and the reason to give should there be only one


@dataclass(frozen=True)
class Decision:
    """A point in a turn at which a move is due. Its values are the solver's: chances, or units of points."""

    rules: FillOrBustRules
    state: TurnState
    space: Workspace  # with no lanes, and solved down to the turn points at risk
    unit: int
    points: int  # at risk
    minimum: int  # to stop with
    leads_alone: bool

    def options(self) -> Options:
        """The legal moves."""
        state, card = self.state, self.state.card
        match state.stage:
            case Stage.NO_CARD:
                return [self._draw("draw a card")], "The turn is about to begin."
            case Stage.DRAWN:
                return self._facing_the_card()
            case Stage.MID_DICE:
                why_not = "" if card.may_stop else f"{card.title} allows no stop here."
                return self._bank_or(Move("toss", self._toss_value(), f"toss {dice_text(state.dice)}"), why_not)
            case Stage.TOSSED:
                return self._at_the_toss()
            case Stage.FILLED:
                return self._after_a_fill(self._draw("draw another card"))

    def _draw(self, words: str) -> Move:
        if not self.rules.has_cards:
            words = f"toss {dice_text(self.rules.dice)}"
        return Move("draw", self._draw_value, words)

    def _after_a_fill(self, going_on: Move) -> Options:
        why_not = "The rules allow no stop after this FILL." if self.state.card.forces_draw else ""
        return self._bank_or(going_on, why_not)

    def _bank_or(self, going_on: Move, why_not: str) -> Options:
        """Both moves, unless there is a reason why the player may not bank."""
        if why_not:
            return [going_on], why_not
        if 0 < self.points < self.minimum:
            return [going_on], f"It takes {self.minimum:,} turn points to bank."
        words = f"bank the {self.points:,} points" if self.points else "end the turn"
        return [Move("bank", self._ending(1), words), going_on], ""

    def _facing_the_card(self) -> Options:
        card = self.state.card
        play = Move("play", float(self.space.playing[self.state.kind]), f"play {card.title}")
        decline = Move("decline", self._draw_value, f"decline {card.title} and draw again")
        if card.barred_to_leader and self.leads_alone:
            return [decline], "You lead alone."
        if card.optional:
            return [play, decline], ""
        if not card.has_tosses:
            return [play], "This card leaves no choice."
        toss = Move("toss", play.value, f"toss {dice_text(card.dice)}")
        if self.points and not self.rules.has_cards:  # with no card to draw, fresh dice can only follow a FILL
            return self._after_a_fill(toss)
        return [toss], "Nobody may stop before the first toss."

    def _at_the_toss(self) -> Options:
        state, card = self.state, self.state.card
        if card.task == "straight":
            new_faces = tuple(sorted(set(state.toss) - set(state.held)))
            moves = [self._keep(new_faces[skipped:], 0) for skipped in range(len(new_faces))]
        else:
            keeps = keeps_of(self.rules.chart, state.toss)
            moves = [self._keep(faces, keep.points * card.dice_score) for keep, faces in keeps.items()]
        if not moves:
            forfeits = state.is_first_toss and card.task == "until_bust" and self.rules.must_bust_risks_carry
            value = self._ending(0 if forfeits else BUST_SIGNS[card.on_bust])
            return [Move("bust", value, "end the turn")], "That toss is a BUST."
        if card.keep_all:
            return moves[:1], f"{card.title} leaves no choice of keep."
        return moves, "No other dice count."

    def _keep(self, faces: Dice, gain: int) -> Move:
        """Setting these dice aside, with the best move to follow."""
        left = self.state.dice - len(faces)
        total = self.points + gain
        value = self._kept_value(gain, left)
        may_bank = self.state.card.may_stop and not 0 < total < self.minimum
        if not left:
            then, words = "fill", "for a FILL"
        elif may_bank and self._ending(1, gain) >= value - TIE * abs(value):
            then, words = "bank", f"and bank {total:,} points"
        else:
            then, words = "toss", f"and toss {dice_text(left)}"
        digits = list(map(str, faces))
        details = {"dice": list(faces), "points": gain, "dice_left": left, "then": then}
        return Move(f"keep {','.join(digits)}", value, f"keep the {'-'.join(digits)} {words}", details)

    @property
    def _draw_value(self) -> float:
        return float(self.space.draw[self._row()])

    def _toss_value(self) -> float:
        """The value of any toss but a card's first."""
        card, dice = self.state.card, self.state.dice
        tosses = tosses_under(self.rules.chart, card)
        total = tosses.bust_chances[dice] * self._ending(BUST_SIGNS[card.on_bust])
        for offer in tosses.offers:
            if offer.dice == dice:
                total += offer.chance * max(self._kept_value(*keep) for keep in offer.keeps)
        return float(total)

    def _kept_value(self, gain: int, dice_left: int) -> float:
        """The value of having set dice aside for so many points, with the best of what may follow."""
        state, card, cards = self.state, self.state.card, self.space.model.cards
        if card.has_dice_choices:
            (first_phase,) = cards["first_phase"][cards["kind"] == state.kind]
            phase = first_phase + min(state.fills_made, card.fills - 1)
            return float(kept_value(self.space, phase, self._row(gain), dice_left))

        # The solvers value a card that runs to its BUST only as a whole.
        sign, dice = BUST_SIGNS[card.on_bust], dice_left or card.dice
        if self.space.bank_slope or not card.scores:  # only the mean gain counts
            return self._ending(sign, gain) + sign * mean_gain(self.rules.chart, card, dice) / self.unit
        chances = gain_chances(self.rules.chart, card, dice, self.unit, len(self.space.bank))
        endings = self._endings(sign).take(abs(sign) * (self._row(gain) + np.arange(len(chances))), mode="clip")
        return float(chances @ endings + (1 - chances.sum()) * endings[-1])

    def _row(self, gain: int = 0) -> int:
        """The turn points after a gain, in units. Beyond the workspace, more of them change nothing."""
        return min(self.points // self.unit, len(self.space.bank) - 1) + gain // self.unit

    def _endings(self, sign: int) -> Array:
        return self.space.subtract if sign < 0 else self.space.bank

    def _ending(self, sign: int, gain: int = 0) -> float:
        """The value of ending the turn by adding `sign` times the turn points to the score."""
        endings = self._endings(sign)
        units = self._row(gain) * abs(sign)
        row = min(units, len(endings) - 1)
        return float(endings[row] + sign * self.space.bank_slope * (units - row))
