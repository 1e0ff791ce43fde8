"""The keys of a position, as `--at` takes them."""

import re
from typing import Any

from .....base.kinds import ListOf, Switch, Text, Whole
from .....base.limits import MOST_PLAYERS
from .....base.rules import Key

_MOST_POINTS = 10**9
_SCORE = Whole(-_MOST_POINTS, _MOST_POINTS)


class _Faces(ListOf):
    """A list of faces, which may also be typed as they are read off the table: 1 1 5, or 115."""

    def convert(self, value: object) -> Any:
        if isinstance(value, str | int) and re.fullmatch(r"[1-6 ]+", str(value)):
            value = re.findall(r"\d", str(value))
        return super().convert(value)


class _Scores(ListOf):
    """One score or a list of them. 6,100 is read as one, since no score is as low as 6."""

    def convert(self, value: object) -> Any:
        score = self.item.convert(value)
        return super().convert(value) if score is None else score


KEYS = {
    "score": Key(_SCORE, "your score, without the turn points"),
    "rival": Key(_Scores(_SCORE, 1, MOST_PLAYERS - 1, or_single=True), "the leading rival's score, or each rival's"),
    "seat": Key(Whole(1, MOST_PLAYERS), "your seat"),
    "last_turn": Key(Switch(), "this turn is your last, if it ends with someone at the goal"),
    "card": Key(Text(60), "the card in play"),
    "turn_points": Key(Whole(0, _MOST_POINTS), "points at risk, with any bonus already won"),
    "dice_left": Key(Whole(0, 6), "dice to toss"),
    "toss": Key(_Faces(Whole(1, 6), 1, 6), "the faces just tossed"),
    "filled": Key(Switch(), "a FILL has just completed the card"),
    "fills_made": Key(Whole(0, 1000), "earlier FILLs under this card"),
    "held": Key(_Faces(Whole(1, 6), 0, 5), "the faces set aside for a straight"),
    "blank_turns": Key(Whole(0, 99), "your turns in a row that banked nothing, for bust_streak"),
    "has_banked": Key(Switch(), "a card has banked in this turn, which ends a bust_streak"),
}
