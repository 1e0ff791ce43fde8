"""The moves that the rules allow in a situation, each with its worth."""

from dataclasses import dataclass

from .....engine.position import Move
from ...rules import FillOrBustRules
from ...scoring import keeps_of
from .move_values import SolvedTurn
from .turn_state import Situation, Stage, dice_text

Moves = tuple[list[Move], str]  # and why, should there be only one
_TIE = 1e-12


@dataclass(frozen=True)
class Decision:
    rules: FillOrBustRules
    now: Situation
    turn: SolvedTurn
    points: int  # at risk
    minimum: int  # to stop with
    leads: bool  # alone

    def moves(self) -> Moves:
        return {
            Stage.NO_CARD: self._at_the_start,
            Stage.DRAWN: self._facing_the_card,
            Stage.MID_DICE: self._in_mid_dice,
            Stage.TOSSED: self._at_the_toss,
            Stage.FILLED: self._after_success,
        }[self.now.stage]()

    def _draw(self, words: str) -> Move:
        return Move("draw", self.turn.draw(), words if self.rules.has_cards else f"toss {dice_text(self.rules.dice)}")

    def _bank_or(self, going_on: Move, why_not: str) -> Moves:
        if not why_not and 0 < self.points < self.minimum:
            why_not = f"It takes {self.minimum:,} turn points to bank."
        words = f"bank the {self.points:,} points" if self.points else "end the turn"
        return [going_on] if why_not else [Move("bank", self.turn.bank(), words), going_on], why_not

    def _at_the_start(self) -> Moves:
        return [self._draw("draw a card")], "The turn is about to begin."

    def _after_success(self) -> Moves:
        why_not = "The rules allow no stop after this FILL." if self.now.card.forces_draw else ""
        return self._bank_or(self._draw("draw another card"), why_not)

    def _facing_the_card(self) -> Moves:
        card, worth = self.now.card, self.turn.play(self.now.kind)
        play = Move("play", worth, f"play {card.title}")
        decline = Move("decline", self.turn.draw(), f"decline {card.title} and draw again")
        if card.barred_to_leader and self.leads:
            return [decline], "You lead alone."
        if card.optional:
            return [play, decline], ""
        if not card.has_tosses:
            return [play], "This card leaves no choice."
        toss = Move("toss", worth, f"toss {dice_text(card.dice)}")
        if self.points and not self.rules.has_cards:  # with no card to draw, fresh dice can only follow a FILL
            return self._bank_or(toss, "The rules allow no stop after a FILL." if card.forces_draw else "")
        return [toss], "Nobody may stop before the first toss."

    def _in_mid_dice(self) -> Moves:
        now = self.now
        toss = Move("toss", self.turn.toss(now.kind, now.fills_made, now.dice), f"toss {dice_text(now.dice)}")
        return self._bank_or(toss, "" if now.card.may_stop else f"{now.card.title} allows no stop here.")

    def _at_the_toss(self) -> Moves:
        now, card = self.now, self.now.card
        if card.task == "straight":
            new = tuple(sorted(set(now.toss) - set(now.held)))
            keeps = [(new[-kept:], 0) for kept in range(len(new), 0, -1)]
        else:
            keeps = [(faces, keep.points) for keep, faces in keeps_of(self.rules.chart, now.toss).items()]
        if not keeps:
            return [Move("bust", self.turn.bust(card, now.is_first_toss), "end the turn")], "That toss is a BUST."
        moves = [self._keep(faces, points * card.dice_score) for faces, points in keeps]
        return (
            (moves[:1], f"{card.title} leaves no choice of keep.") if card.keep_all else (moves, "No other dice count.")
        )

    def _keep(self, faces: tuple[int, ...], gain: int) -> Move:
        now, left = self.now, self.now.dice - len(faces)
        worth = self.turn.kept(now.kind, now.fills_made, gain, left)
        may_bank = now.card.may_stop and not 0 < self.points + gain < self.minimum
        if not left:
            then, words = "fill", "for a FILL"
        elif may_bank and self.turn.bank(gain) >= worth - _TIE * abs(worth):
            then, words = "bank", f"and bank {self.points + gain:,} points"
        else:
            then, words = "toss", f"and toss {dice_text(left)}"
        details = {"dice": list(faces), "points": gain, "dice_left": left, "then": then}
        return Move(
            f"keep {','.join(map(str, faces))}", worth, f"keep the {'-'.join(map(str, faces))} {words}", details
        )
