"""What a Fill or Bust house rule sees and does."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, get_args

import numpy as np

from ...base.aliases import Fields
from ...base.kinds import ListOf, Whole
from ...base.limits import MOST_PLAYERS
from ...jit.steps.machine.lanes import POOL
from ...plugins.house.dice import Dice
from ...plugins.house.rule import HouseInterface, HouseRule
from ...plugins.house.table import LARGEST, OWN_ACTIONS, BaseTable, table_layout
from .card_names import NAMES_PER_CARD, name_code, name_codes, unknown_names
from .cards import MOST_KINDS
from .kernel.layout import most_points
from .rules import FillOrBustRules
from .scoring import FIRST_TOSS
from .scoring.patterns import MOST_DICE
from .view import INTERFACE

Moment = Literal["before_turn", "after_toss", "on_success", "on_bust", "after_turn"]
ADD_SCORE, ADD_TURN_POINTS, BUST, SKIP_TURN = range(OWN_ACTIONS, OWN_ACTIONS + 4)

_NO_CARD = [-1] * NAMES_PER_CARD  # no name has this code
_MOST_CHANGE = 10 * LARGEST  # takes any score past the limit, and leaves room in 64 bits for a card's multiplier
_SIXTH = 43_691  # in units of 2^-18, which is exact enough to divide any toss by 6
_POINTS, _SCORE, _FACE = Whole(0, LARGEST), Whole(-LARGEST, LARGEST), Whole(1, 6)


class Table(BaseTable):
    """A game of Fill or Bust, at a house rule's moment. Seats count from 1."""

    _MOMENTS = get_args(Moment)
    _LAYOUT = table_layout(
        "turn seat card toss dice calls_off",  # `card` is a pile from 1, and 0 before the first draw
        "turn_points banked",
        scores=(np.int64, (MOST_PLAYERS, POOL)),
        names=(np.int64, (MOST_KINDS + 1) * NAMES_PER_CARD),  # by `card`
        first_toss=(np.int64, len(FIRST_TOSS)),
        faces=(np.int64, MOST_DICE),
        goal=(np.int64,),
        negative_scores=(np.int64,),
    )
    _INSTEAD = {  # noqa: RUF012
        "score": "Write table.add_score(seat, points).",
        "banked": "Write table.add_score(table.seat, points).",
        "turn_points": "Write table.add_turn_points(points), with the change.",
        "toss": "The dice lie as they fell. Use sorted(table.toss), table.bust() or table.add_turn_points(points).",
        "seat": "To pass over a player, write table.skip_turn() in before_turn.",
        "goal": "It is a key of the rules. To end a game early, write table.finish() in after_turn.",
    }
    _GUESSES = {  # noqa: RUF012
        "table.toss": "dice faces roll",
        "table.seat": "player current_player roller",
        "table.add_score(seat, points)": "set_score move",
        "table.score(seat)": "scores",
        'table.card_is("bonus"), with the name of a card': "card",
        "len(table.toss), in after_toss": "dice_left",
        "table.score(table.leader) for the highest score": "best_rival",
        "table.turn_points": "points",
        "table.turn, which counts over all players": "round",
    }
    _HINTS = {  # noqa: RUF012
        r"an array is compared with a (list|tuple)|tuple\(\) cannot": "Write sorted(table.toss) == [1, 1, 5].",
        r"an array has no": "Make a list of it first: list(table.toss).",
        r"a name in quotes": 'Write table.card_is("bonus"), or "no_dice", "fill" and so on.',
    }

    def __init__(
        self,
        scores: Sequence[int],
        *,
        seat: int = 1,
        turn: int = 1,
        turn_points: int = 0,
        banked: int = 0,
        card: str = "",
        toss: Sequence[int] = (),
        goal: int = 10_000,
        negative_scores: bool = False,
        memory: Mapping[str, int | Sequence[int]] | None = None,
        random: Iterable[float] = (),
    ) -> None:
        """A position for a rule's `try_on`. `random` lists the first numbers that `random()` gives."""
        held, faces = self._listed("scores", _SCORE, scores), ListOf(_FACE, 0, MOST_DICE).read("toss", toss)
        super().__init__(len(held), memory or {}, random, scores=held, goal=goal, negative_scores=negative_scores)
        at, sort = self._at, re.sub(r"^bonus[ _-]*\d+$", "bonus", card.lower())
        at.seat, at.turn, at.card, at.names = self._index(seat), turn, 0, [*map(name_code, (card, sort, sort))]
        at.turn_points, at.banked = _POINTS.read("turn_points", turn_points), _POINTS.read("banked", banked)
        at.first_toss, at.dice, at.faces = FIRST_TOSS, len(faces), [0] * MOST_DICE
        at.toss = FIRST_TOSS[at.dice] + sum((face - 1) * 6**die for die, face in enumerate(faces))

    @property
    def turn(self) -> int:
        """From 1, counted over all players."""
        return self._whole(self._at.turn)

    @property
    def seat(self) -> int:
        """Whose turn it is."""
        return self._whole(self._at.seat + 1)

    @property
    def goal(self) -> int:
        return self._whole(self._at.goal)

    @property
    def turn_points(self) -> int:
        """Those at risk. They are 0 in after_turn."""
        return 0 if self._is_in("after_turn") else self._whole(self._at.turn_points)

    @property
    def banked(self) -> int:
        """The points that this turn has banked so far."""
        return self._whole(self._at.banked)

    @property
    def toss(self) -> Dice:
        """In after_toss, the faces. At other moments there are none."""
        at = self._at
        dice = at.dice if self._is_in("after_toss") else 0
        rest = at.toss - at.first_toss[dice]
        for die in range(MOST_DICE):
            higher = rest * _SIXTH >> 18
            at.faces[die] = rest - 6 * higher + 1
            rest = higher
        return self._dice(at.faces, dice)

    def card_is(self, name: str) -> bool:
        """Whether the last card drawn in this turn is that one: an own card's name, "bonus", "no_dice" and so on."""
        names, first, code = self._at.names, self._at.card * NAMES_PER_CARD, self._coded(name)
        return self._whole((names[first] == code) | (names[first + 1] == code) | (names[first + 2] == code)) != 0

    def score(self, seat: int) -> int:
        return self._whole(self._at.scores[self._index(seat)])

    @property
    def leader(self) -> int:
        """The seat with the highest score. In a tie, the first after `seat`, and `seat` itself last."""
        return self._first_with_most(1, self._at.scores, self.seat, 1, 0)

    @property
    def trailer(self) -> int:
        """As `leader`, with the lowest score."""
        return self._first_with_most(-1, self._at.scores, self.seat, 1, 0)

    def add_score(self, seat: int, points: int) -> int:
        """Returns the change: a score stops at 0, unless `negative_scores`. This is not banking."""
        before = self.score(seat)
        after = self._changed(before, points if self._at.negative_scores else max(self._whole(points), -before))
        self._at.scores[seat - 1] = after
        self._note(ADD_SCORE, seat, after - before, after)
        return after - before

    def add_turn_points(self, points: int) -> None:
        """They stop at 0. In after_turn they stay 0, because the turn is over."""
        before = self.turn_points
        after = self._changed(before, 0 if self._is_in("after_turn") else max(self._whole(points), -before))
        self._at.turn_points = after
        self._note(ADD_TURN_POINTS, after - before, after)

    def _changed(self, before: int, points: int) -> int:
        """What has passed the limit stays there, and the game is left unfinished."""
        change = 0 if abs(before) > LARGEST else min(max(self._whole(points), -_MOST_CHANGE), _MOST_CHANGE)
        self._fit_in_a_lane(abs(before + change))
        return before + change

    def bust(self) -> None:
        """In after_toss: the toss is a BUST, whatever it shows."""
        self._only_in("after_toss", "bust")
        self._at.calls_off = 1
        self._note(BUST)

    def skip_turn(self) -> None:
        """In before_turn: no card is drawn. It is still a turn, which banks nothing."""
        self._only_in("before_turn", "skip_turn")
        self._at.calls_off = 1
        self._note(SKIP_TURN, self.seat)

    _coded = staticmethod(name_code)

    @classmethod
    def _words(cls, action: int, first: int, second: int, third: int) -> str:
        if action == ADD_SCORE:
            change = f"adds {second} to" if second >= 0 else f"takes {-second} from"
            return f"{change} seat {first}'s score, which is now {third}"
        if action == ADD_TURN_POINTS:
            change = f"adds {first} to" if first >= 0 else f"takes {-first} from"
            return f"{change} the turn points, which are now {second}"
        return "calls the toss a BUST" if action == BUST else f"skips seat {first}'s turn"


def _fixed(rules: FillOrBustRules) -> Fields:
    return {
        "goal": rules.goal,
        "negative_scores": rules.negative_scores,
        "names": _NO_CARD + name_codes(rules),
        "first_toss": FIRST_TOSS,
        "most_in_a_lane": most_points(rules) - 1,
    }


_IDLE = (
    ("toss", ("after_toss",), "it is empty. Read it in after_toss, and keep what you need in table.memory"),
    ("add_turn_points", Table._MOMENTS[:-1], "the turn is over and it adds nothing. Write table.add_score"),
)


def _warnings(rules: FillOrBustRules, rule: HouseRule) -> list[str]:
    """Of what cannot be meant, and would otherwise pass in silence."""
    found = unknown_names(rules, rule.subject, rule.code.values())
    for name, works_in, instead in _IDLE:
        working = [code for moment, code in rule.code.items() if moment in works_in]
        idle = (moment for moment, code in rule.code.items() if name in code.first_uses and code not in working)
        found += [f"{rule.subject} uses table.{name} in {moment}, where {instead}." for moment in idle]
    return found


HOUSE = HouseInterface[Moment](INTERFACE.game, Table, _fixed, keys=("negative_scores",), warnings=_warnings)
