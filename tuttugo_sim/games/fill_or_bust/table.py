"""What a Fill or Bust house rule sees and does."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Literal, get_args

import numpy as np

from ...base.fields import BySeat
from ...base.kinds import ListOf, Whole
from ...plugins.house.rule import HouseInterface, HouseRule
from ...plugins.house.table import LARGEST, OWN_ACTIONS, BaseTable
from ...plugins.window.arrays import Numbers
from ...plugins.window.window import Seat
from .card_names import NO_NAMES, code_in_play, name_code, unknown_names
from .kernel.game import FORBIDDEN, FORCED, Game, is_called, look_at_scores, score_of
from .kernel.tables import Tables
from .rules import FillOrBustRules
from .scoring import FIRST_TOSS, dice_text, faces_of
from .scoring.patterns import MOST_DICE
from .view import INTERFACE

Moment = Literal["before_turn", "after_draw", "after_toss", "before_stop", "on_success", "on_bust", "after_turn"]
ADD_SCORE, ADD_TURN_POINTS, BUST, SKIP_TURN, REDRAW, SET_DICE, REROLL, SET_DIE, RULE_ON_STOP = range(
    OWN_ACTIONS, OWN_ACTIONS + 9
)

_MOST_CHANGE = 10 * LARGEST  # takes any score past the limit, and leaves room in 64 bits for a card's multiplier
_PLACE_VALUES = tuple(6**place for place in range(MOST_DICE))  # in the number of a toss
_POINTS, _SCORE, _FACE = Whole(0, LARGEST), Whole(-LARGEST, LARGEST), Whole(1, 6)


class Table(BaseTable):
    """A game of Fill or Bust, at a house rule's moment. Seats count from 1."""

    _MOMENTS = get_args(Moment)
    _RARE_MOMENTS = ("after_draw", "before_stop")
    _GAME = Game
    _INSTEAD = {  # noqa: RUF012
        "score": "Write table.add_score(seat, points).",
        "banked": "Write table.add_score(table.seat, points).",
        "turn_points": "Write table.add_turn_points(points), with the change.",
        "toss": "Write table.set_die(place, face) or table.reroll(), or sorted(table.toss) for a copy.",
        "dice_left": "Write table.set_dice(dice), in after_draw.",
        "seat": "To pass over a player, write table.skip_turn() in before_turn.",
        "goal": "It is a key of the rules. To end a game early, write table.finish() in after_turn.",
    }
    _GUESSES = {  # noqa: RUF012
        "table.toss": "dice faces roll",
        "table.seat": "player current_player roller",
        "table.add_score(seat, points)": "set_score move",
        "table.score(seat)": "scores",
        'table.card_is("bonus"), with the name of a card': "card",
        "table.score(table.leader) for the highest score": "best_rival",
        "table.turn_points": "points",
        "table.turn, which counts over all players": "round",
    }
    _HINTS = {  # noqa: RUF012
        r"an array is compared with a (list|tuple)|tuple\(\) cannot": "Write sorted(table.toss) == [1, 1, 5].",
        r"an array has no": "Make a list of it first: list(table.toss).",
        r"a name in quotes": 'Write table.card_is("bonus"), or "no_dice", "fill" and so on.',
    }

    _game: Game

    seat: Seat  # whose turn it is
    goal: int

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
        dice_left: int = 0,
        goal: int = 10_000,
        negative_scores: bool = False,
        memory: Mapping[str, int | Sequence[int]] | None = None,
        random: Iterable[float] = (),
        dice: Iterable[int] = (),
        answers: Iterable[int] = (),
    ) -> None:
        """A position for a rule's `try_on`, under the printed chart.

        The last three list what `random()`, each die of a `reroll()` and the decisions give, in turn.
        """
        held, faces = self._listed("scores", _SCORE, scores), ListOf(_FACE, 0, MOST_DICE).read("toss", toss)
        sort = re.sub(r"^bonus[ _-]*\d+$", "bonus", card.lower())
        rules = {"players": len(held), "goal": goal, "negative_scores": negative_scores}
        names = [NO_NAMES, [name_code(each) for each in (card, sort, sort)]]
        tables = _printed_tables()._asdict() | {"deck": np.ones(1), "names": names}
        super().__init__(rules, tables, memory or {}, random=random, dice=dice, answers=answers)
        game = self._game
        for index, score in enumerate(held):
            game.scores[index] = score
        game.seat, game.length, game.tosses_and_draws = self._index(seat), turn - 1, 1
        game.turn_points, game.banked_in_turn = _POINTS.read("turn_points", turn_points), _POINTS.read("banked", banked)
        game.dice = len(faces) or Whole(0, MOST_DICE).read("dice_left", dice_left)
        game.toss = FIRST_TOSS[game.dice] + sum((face - 1) * 6**die for die, face in enumerate(faces))
        look_at_scores(game)

    @property
    def turn(self) -> int:
        """From 1, counted over all players."""
        return self._game.length + 1

    @property
    def turn_points(self) -> int:
        """Those at risk. They are 0 in after_turn."""
        return 0 if self._is_in("after_turn") else self._game.turn_points

    @property
    def banked(self) -> int:
        """The points that this turn has banked so far."""
        return self._game.banked_in_turn

    @property
    def toss(self) -> Numbers:
        """In after_toss, the faces. At other moments there are none."""
        game = self._game
        return self._numbers(game.tables.faces[game.toss], game.dice if self._is_in("after_toss") else 0)

    @property
    def is_bust(self) -> bool:
        """In after_toss: whether the dice as they lie are a BUST, or a rule has called them one."""
        game = self._game
        if not self._is_in("after_toss"):
            return False
        if game.tables.has_straights and game.card.task == "straight":
            return game.is_called_bust or game.tables.faces_in[game.toss] & ~game.straight.bits == 0
        return game.is_called_bust or bool(game.tables.keep_all[game.toss] == 0)

    @property
    def dice_left(self) -> int:
        """Those not yet set aside. It is 0 after a FILL, and stays as it was from a turn's end to the next draw."""
        return self._game.dice

    def card_is(self, name: str) -> bool:
        """Whether the last card drawn in this turn is that one: an own card's name, "bonus", "no_dice" and so on."""
        game = self._game
        return is_called(game, game.pile if game.tosses_and_draws else -1, self._coded(name))

    def score(self, seat: int) -> int:
        """The seat's score."""
        return score_of(self._game, self._index(seat))

    def _scores(self) -> BySeat:
        self._game.scores[self._game.seat] = self._game.score
        return self._game.scores

    @property
    def leader(self) -> int:
        """The seat with the highest score. In a tie, the first after `seat`, and `seat` itself last."""
        return self._first_with_most(1, self._scores(), self.seat, 1, 0)

    @property
    def trailer(self) -> int:
        """As `leader`, with the lowest score."""
        return self._first_with_most(-1, self._scores(), self.seat, 1, 0)

    def add_score(self, seat: int, points: int) -> int:
        """Returns the change: a score stops at 0, unless `negative_scores`. This is not banking."""
        before = self.score(seat)
        after = self._changed(before, points if self._game.rules.negative_scores else max(self._whole(points), -before))
        self._scores()[seat - 1] = after
        look_at_scores(self._game)
        self._note(ADD_SCORE, seat, after - before, after)
        return after - before

    def add_turn_points(self, points: int) -> None:
        """They stop at 0. In after_turn they stay 0, because the turn is over."""
        before = self.turn_points
        after = self._changed(before, 0 if self._is_in("after_turn") else max(self._whole(points), -before))
        if not self._is_in("after_turn"):
            self._game.turn_points = after
        self._note(ADD_TURN_POINTS, after - before, after)

    def _changed(self, before: int, points: int) -> int:
        """What has passed the limit stays there, and the game is left unfinished."""
        change = 0 if abs(before) > LARGEST else min(max(self._whole(points), -_MOST_CHANGE), _MOST_CHANGE)
        self._fit_in_a_lane(abs(before + change) + 1)
        if abs(before + change) > LARGEST:
            self._game.is_past_the_limit = True
        return before + change

    def bust(self) -> None:
        """In after_toss: the toss is a BUST, whatever it shows."""
        self._only_in("after_toss", "bust")
        self._game.is_called_bust = True
        self._note(BUST)

    def skip_turn(self) -> None:
        """In before_turn: no card is drawn. It is still a turn, which banks nothing."""
        self._only_in("before_turn", "skip_turn")
        self._game.is_skipped = True
        self._note(SKIP_TURN, self.seat)

    def redraw(self) -> None:
        """In after_draw: the card is discarded. Later rules skip it, and the moment comes again for the next card."""
        self._only_in("after_draw", "redraw")
        self._game.is_redrawn = True
        self._note(REDRAW)

    def _is_called_off(self) -> bool:
        return self._is_in("after_draw") and self._game.is_redrawn

    def set_dice(self, dice: int) -> None:
        """In after_draw: the first toss under this card has 1 to 6 dice."""
        self._only_in("after_draw", "set_dice")
        if not 1 <= self._whole(dice) <= MOST_DICE:
            self._refuse("set_dice() takes 1 to 6 dice, not {}", dice)
        self._game.first_dice = dice
        self._note(SET_DICE, dice)

    def reroll(self) -> None:
        """In after_toss: those dice are tossed again, and the moment does not come again."""
        self._only_in("after_toss", "reroll")
        game = self._game
        for place in range(game.dice):
            self._turn(place, self._rolled(1, 6))
        game.rerolls += 1
        self._note(REROLL, game.toss, game.dice)

    def set_die(self, place: int, face: int) -> None:
        """In after_toss: the die at that place in `toss`, from 0, is turned to the face."""
        self._only_in("after_toss", "set_die")
        game = self._game
        if not -game.dice <= self._whole(place) < game.dice:
            self._refuse("table.toss has no place {}. Places count from 0", place)
        if not 1 <= self._whole(face) <= 6:
            self._refuse("a die has no face {}", face)
        self._turn(place + game.dice if place < 0 else place, face)
        self._note(SET_DIE, game.toss, game.dice)

    def _turn(self, place: int, face: int) -> None:
        game = self._game
        game.toss += (face - game.tables.faces[game.toss][place]) * _PLACE_VALUES[place]

    def forbid_stop(self) -> None:
        """In before_stop: the player must go on, and is not asked."""
        self._rule_on_stop("forbid_stop", FORBIDDEN)

    def force_stop(self) -> None:
        """In before_stop: the player must stop, and is not asked."""
        self._rule_on_stop("force_stop", FORCED)

    def _rule_on_stop(self, action: str, ruling: int) -> None:
        self._only_in("before_stop", action)
        self._game.stop_ruling = ruling
        self._note(RULE_ON_STOP, ruling)

    _coded = staticmethod(name_code)
    _coded_in_play = staticmethod(code_in_play)

    @classmethod
    def _words(cls, action: int, first: int, second: int, third: int) -> str:
        if action == ADD_SCORE:
            change = f"adds {second} to" if second >= 0 else f"takes {-second} from"
            return f"{change} seat {first}'s score, which is now {third}"
        if action == ADD_TURN_POINTS:
            change = f"adds {first} to" if first >= 0 else f"takes {-first} from"
            return f"{change} the turn points, which are now {second}"
        if action in (REROLL, SET_DIE):
            what = "has the dice tossed again" if action == REROLL else "turns a die"
            return f"{what}: {' '.join(map(str, faces_of(first, second)))}"
        return {
            BUST: "calls the toss a BUST",
            SKIP_TURN: f"skips seat {first}'s turn",
            REDRAW: "discards the card",
            SET_DICE: f"gives the first toss {dice_text(first)}",
            RULE_ON_STOP: "forces a stop" if first == FORCED else "forbids a stop",
        }[action]


@cache
def _printed_tables() -> Tables:
    return Tables.of(FillOrBustRules())


_IDLE = (
    ("toss", ("after_toss",), "it is empty. Read it in after_toss, and keep what you need in table.memory"),
    ("is_bust", ("after_toss",), "it is always false. Read it in after_toss"),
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


HOUSE = HouseInterface[Moment](INTERFACE.game, Table, keys=("negative_scores",), warnings=_warnings)
