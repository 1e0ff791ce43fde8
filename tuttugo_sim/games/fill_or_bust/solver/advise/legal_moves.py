"""The moves that the rules allow at some point in a turn, each with its value."""

from dataclasses import dataclass

from .....engine.definition.adviser import Move
from ...rules import FillOrBustRules
from ...scoring import keeps_of
from ..turn.move_writer import TIE
from .move_values import MoveValues
from .turn_state import Stage, TurnState, dice_text

Options = tuple[list[Move], str]  # the moves, and the reason to give should there be only one


@dataclass(frozen=True)
class Decision:
    """A point in a turn at which a move is due."""

    rules: FillOrBustRules
    state: TurnState
    values: MoveValues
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
                value = self.values.toss(state.kind, state.fills_made, state.dice)
                why_not = "" if card.may_stop else f"{card.title} allows no stop here."
                return self._bank_or(Move("toss", value, f"toss {dice_text(state.dice)}"), why_not)
            case Stage.TOSSED:
                return self._at_the_toss()
            case Stage.FILLED:
                why_not = "The rules allow no stop after this FILL." if card.forces_draw else ""
                return self._bank_or(self._draw("draw another card"), why_not)

    def _draw(self, words: str) -> Move:
        if not self.rules.has_cards:
            words = f"toss {dice_text(self.rules.dice)}"
        return Move("draw", self.values.draw(), words)

    def _bank_or(self, going_on: Move, why_not: str) -> Options:
        """Both moves, unless there is a reason why the player may not bank."""
        if why_not:
            return [going_on], why_not
        if 0 < self.points < self.minimum:
            return [going_on], f"It takes {self.minimum:,} turn points to bank."
        words = f"bank the {self.points:,} points" if self.points else "end the turn"
        return [Move("bank", self.values.bank(), words), going_on], ""

    def _facing_the_card(self) -> Options:
        card = self.state.card
        play = Move("play", self.values.play(self.state.kind), f"play {card.title}")
        decline = Move("decline", self.values.draw(), f"decline {card.title} and draw again")
        if card.barred_to_leader and self.leads_alone:
            return [decline], "You lead alone."
        if card.optional:
            return [play, decline], ""
        if not card.has_tosses:
            return [play], "This card leaves no choice."
        toss = Move("toss", play.value, f"toss {dice_text(card.dice)}")
        if self.points and not self.rules.has_cards:  # with no card to draw, fresh dice can only follow a FILL
            return self._bank_or(toss, "The rules allow no stop after a FILL." if card.forces_draw else "")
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
            return [Move("bust", self.values.bust(card, state.is_first_toss), "end the turn")], "That toss is a BUST."
        if card.keep_all:
            return moves[:1], f"{card.title} leaves no choice of keep."
        return moves, "No other dice count."

    def _keep(self, faces: tuple[int, ...], gain: int) -> Move:
        """Setting these dice aside, with the best move to follow."""
        state = self.state
        left = state.dice - len(faces)
        total = self.points + gain
        value = self.values.kept(state.kind, state.fills_made, gain, left)
        may_bank = state.card.may_stop and not 0 < total < self.minimum
        if not left:
            then, words = "fill", "for a FILL"
        elif may_bank and self.values.bank(gain) >= value - TIE * abs(value):
            then, words = "bank", f"and bank {total:,} points"
        else:
            then, words = "toss", f"and toss {dice_text(left)}"
        digits = list(map(str, faces))
        details = {"dice": list(faces), "points": gain, "dice_left": left, "then": then}
        return Move(f"keep {','.join(digits)}", value, f"keep the {'-'.join(digits)} {words}", details)
