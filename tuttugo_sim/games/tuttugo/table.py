"""What a Tuttugo house rule sees and does."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, get_args

from ...base.kinds import ListOf, Whole
from ...engine.kernel.seats import NOBODY, Seats
from ...plugins.house.rule import HouseInterface
from ...plugins.house.table import LARGEST, OWN_ACTIONS, BaseTable
from ...plugins.window.window import Seat
from .kernel.game import NOT_ROLLED, Game, InTurn, face_on, holder_of_face
from .rules import BLUE, FACES, GREEN, HOUSE_KEYS, RED, TUTTUGO
from .view import INTERFACE

Moment = Literal["before_round", "after_roll", "steal", "after_round"]
POT, BOX = -1001, -1002  # far from any number that could be mistaken for a seat
MOVE, SET_PRICE, SET_ROLLER, KNOCK_OUT, REROLL, SET_FACE = range(OWN_ACTIONS, OWN_ACTIONS + 6)

_AMOUNT = Whole(0, LARGEST)
_MOVE_INSTEAD = "Write table.move(source, target, dd), with seats, tuttugo.POT or tuttugo.BOX."


class Table(BaseTable):
    """A game of Tuttugo, at a house rule's moment. Seats count from 1."""

    _MOMENTS = get_args(Moment)
    _RARE_MOMENTS = ("after_roll",)
    _GAME = Game
    _INSTEAD = {  # noqa: RUF012
        "pot": _MOVE_INSTEAD,
        "dd": _MOVE_INSTEAD,
        "price": "Write table.set_price(dd), in before_round.",
        "roller": "Write table.set_roller(seat), in after_round.",
        "face": "Write table.set_face(face) or table.reroll(), in after_roll.",
        "is_out": "Write table.knock_out(seat), in after_round.",
    }
    _GUESSES = {  # noqa: RUF012
        "table.dd(seat)": "stack stacks score money",
        "table.roller": "seat player current_player",
        "table.price": "ante stake",
        "table.move(source, target, dd)": "give take pay steal add_dd set_dd",
        "tuttugo.POT": "POT",
        "tuttugo.BOX": "BOX box",
        "tuttugo.TUTTUGO": "TUTTUGO",
        "table.richest": "leader",
        "table.face": "roll",
        "table.round": "turn",
    }
    _HINTS = {  # noqa: RUF012
        r"in table\.move\(\) must be a seat": _MOVE_INSTEAD,
        r"compared with text|tuttugo\.\w+ does not": "The faces are tuttugo.RED, BLUE, GREEN, YELLOW and TUTTUGO.",
    }
    _NO_SEATS = {"pot": "table.pot is how many DD the pot has. To move DD to or from it, write tuttugo.POT."}  # noqa: RUF012

    _game: Game

    roller: Seat
    heads_up: bool
    pot: int
    face: int  # what the roller rolled: RED, BLUE, GREEN, YELLOW or TUTTUGO. It is -1 in before_round
    price: int  # this round's stake, or in heads-up the ante called

    def __init__(
        self,
        dd: Sequence[int],
        *,
        pot: int = 0,
        round: int = 1,
        roller: int = 1,
        direction: Literal[1, -1] = 1,
        heads_up: bool = False,
        face: int = NOT_ROLLED,
        price: int = 1,
        taker: int = 0,
        out: Iterable[int] = (),
        memory: Mapping[str, int | Sequence[int]] | None = None,
        chips: Sequence[int] = (),
        random: Iterable[float] = (),
        dice: Iterable[int] = (),
        answers: Iterable[int] = (),
    ) -> None:
        """A position for a rule's `try_on`. `chips` has the seats that hold blue, green and yellow, or 0.

        The last three list what `random()`, `reroll()` and the decisions give, in turn.
        """
        stacks, pot = self._listed("dd", _AMOUNT, dd), _AMOUNT.read("pot", pot)
        tables = {"total_dd": sum(stacks) + pot, "faces_up_to": range(1, len(FACES) + 1)}  # a side for each face
        super().__init__({"players": len(stacks)}, tables, memory or {}, random=random, dice=dice, answers=answers)
        game = self._game
        for seat, stack in enumerate(stacks):
            game.dd[seat] = stack
        game.pot, game.length, game.price, game.face = pot, round - 1, price, face
        game.roller, game.backwards, game.heads_up = self._index(roller), direction == -1, heads_up
        game.taker = self._index(taker) if taker else NOBODY
        game.out = Seats.of(*map(self._index, out))
        if chips:
            holders = ListOf(Whole(0, len(stacks)), 3, 3).read("chips", chips)
            game.pickers = InTurn.of(*(seat - 1 if seat else NOBODY for seat in holders))
            game.has_chips, game.first_chip, game.second_chip = True, BLUE, GREEN

    @property
    def round(self) -> int:
        """This round's number, from 1."""
        return self._game.length + 1

    @property
    def direction(self) -> int:
        """1 towards higher seats and -1 towards lower. In heads-up it is 1."""
        return 1 - 2 * self._game.backwards

    @property
    def taker(self) -> int:
        """In after_round: the last seat that a roll gave the pot to in this round, even an empty pot, or 0."""
        return (self._game.taker + 1) * (self._game.taker != NOBODY)

    def dd(self, seat: int) -> int:
        """The seat's DD."""
        return self._game.dd[self._index(seat)]

    def is_out(self, seat: int) -> bool:
        """In heads-up, everyone but the two finalists is out."""
        return self._index(seat) in self._game.out

    @property
    def richest(self) -> int:
        """Among the seats not out. In a tie, the first after the roller in the current direction, the roller last."""
        return self._first_with_most(1, self._game.dd, self.roller, self.direction, self._game.out.bits)

    @property
    def poorest(self) -> int:
        """As `richest`."""
        return self._first_with_most(-1, self._game.dd, self.roller, self.direction, self._game.out.bits)

    def holder_of(self, face: int) -> int:
        """The seat that has the chip of that colour in this round, or 0. Before the roll nobody has one."""
        holder = holder_of_face(self._game, self._face(face))
        return 0 if holder == NOBODY else holder + 1

    def reroll(self) -> None:
        """In after_roll: the die is rolled again, and the moment does not come again."""
        self._only_in("after_roll", "reroll")
        game = self._game
        game.face = face_on(game, self._rolled(0, game.tables.faces_up_to[TUTTUGO] - 1))
        self._note(REROLL, game.face)

    def set_face(self, face: int) -> None:
        """In after_roll: the die is turned to that face."""
        self._only_in("after_roll", "set_face")
        self._game.face = self._face(face)
        self._note(SET_FACE, face)

    def _face(self, face: int) -> int:
        if not RED <= self._whole(face) <= TUTTUGO:
            self._refuse("{} is no face. Write tuttugo.RED, BLUE, GREEN, YELLOW or TUTTUGO", face)
        return face

    def move(self, source: int, target: int, dd: int) -> int:
        """Moves what the source has, up to `dd`, and returns that. Nothing moves to a seat that is out.

        Each end is a seat, POT or BOX, which is outside the game and never runs out.
        """
        if self._whole(dd) < 0:
            self._refuse("move() cannot move a negative amount, {} DD. Swap its source and target", dd)
        held = dd if source == BOX else self.pot if source == POT else self.dd(source)
        moved = 0 if target != POT and target != BOX and self.is_out(target) else min(dd, held)
        if source == BOX and target != BOX:
            self._bring_in(moved)
        elif target == BOX and source != BOX:
            self._game.from_the_box -= moved
        self._add(source, -moved)
        self._add(target, moved)
        self._note(MOVE, source, target, moved)
        return moved

    def _bring_in(self, dd: int) -> None:
        if dd > LARGEST or self._game.total_dd + dd > LARGEST:
            self._refuse("{} DD from the box would put more than 10^15 in the game", dd)
        self._fit_in_a_lane(self._game.total_dd + dd)
        self._game.from_the_box += dd
        self._game.most_from_the_box = max(self._game.most_from_the_box, self._game.from_the_box)

    def _add(self, place: int, dd: int) -> None:
        game = self._game
        if place == POT:
            game.pot += dd
        elif place != BOX:
            stack = game.dd[place - 1] + dd
            game.dd[place - 1] = stack
            game.holders = (game.holders - Seats.of(place - 1)) | Seats((stack > 0) << place - 1)

    def set_price(self, dd: int) -> None:
        """In before_round: for this round only, and not capped. Later antes are as if it had not been set."""
        self._only_in("before_round", "set_price")
        if self._whole(dd) < 0 or dd > LARGEST:
            self._refuse("set_price() takes 0 to 10^15 DD, not {}", dd)
        self._fit_in_a_lane(dd)
        self._game.price = dd
        self._note(SET_PRICE, dd)

    def set_roller(self, seat: int) -> None:
        """In after_round: it rolls next, unless it is then out."""
        self._only_in("after_round", "set_roller")
        self._game.rolls_next = Seats.of(self._index(seat))
        self._note(SET_ROLLER, seat)

    def knock_out(self, seat: int) -> None:
        """In after_round: its DD go to the pot, and it never rolls again. The last seat in is never knocked out."""
        self._only_in("after_round", "knock_out")
        game, stack = self._game, self.dd(seat)
        out = game.out | Seats.of(seat - 1)
        if out != game.out and out != game.everyone:
            game.out = out
            self._add(seat, -stack)
            self._add(POT, stack)
            self._note(KNOCK_OUT, seat, stack)

    @classmethod
    def _words(cls, action: int, first: int, second: int, third: int) -> str:
        if action == MOVE:
            source, target = ({POT: "the pot", BOX: "the box"}.get(end, f"seat {end}") for end in (first, second))
            return f"moves {third} DD from {source} to {target}"
        if action in (REROLL, SET_FACE):
            return f"{'has the die rolled again:' if action == REROLL else 'turns the die to'} {FACES[first]}"
        if action == KNOCK_OUT:
            return f"knocks seat {first} out{f', and its {second} DD go to the pot' if second else ''}"
        return f"sets the price to {first}" if action == SET_PRICE else f"hands the die to seat {first}"


HOUSE = HouseInterface[Moment](
    INTERFACE.game, Table, {**INTERFACE.constants, "tuttugo": TUTTUGO}, keys=HOUSE_KEYS, histograms=("from_box",)
)
