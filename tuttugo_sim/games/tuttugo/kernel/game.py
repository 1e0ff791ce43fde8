"""A game of Tuttugo in play, its die, and the order round its table."""

from typing import Any, NamedTuple

from ....base.fields import field, per_seat
from ....engine.kernel.game import GameInPlay, house_field, random_number, shown_field
from ....engine.kernel.seats import NO_SEATS, NOBODY, Seats
from ....jit.steps import Packed, part, step
from ..rules import RED, TUTTUGO, TuttugoRules
from .tables import Tables

NO_CHIP = RED  # as a pick, since red is never free
# Round n draws from index 16 n of the stream on, so that two settings share each round's roll whatever went before.
_DRAWS_PER_ROUND = 16

NOT_ROLLED = -1  # as a face


class InTurn(Packed):
    """Three seats in the order that they act. A missing one is NOBODY."""

    @classmethod
    def of(cls, first: int, second: int, third: int) -> "InTurn":
        """These three, in this order."""
        return cls(first | (second << 4) | (third << 8))

    first, second, third = part(0, 4), part(4, 4), part(8)


class Chips(NamedTuple):
    """The colours that the first two pickers took. The third has what is left."""

    pickers: InTurn
    first: int
    second: int


NO_CHIPS = Chips(InTurn.of(NOBODY, NOBODY, NOBODY), NO_CHIP, NO_CHIP)


class Game(GameInPlay):
    """The state of a game of Tuttugo."""

    rules: TuttugoRules
    tables: Tables

    dd = per_seat("each seat's DD")
    pot = field("the DD in the pot")
    holders = field("those who have DD", Seats)
    roller = field("the seat that rolls")
    backwards = field("whether play goes towards lower seats", bool)
    streak = field("whether a T now would be a double", bool)
    heads_up = field("whether only two are left", bool)
    rival = field("the roller's, in heads-up")
    ante = field("the ante, in heads-up")
    free: int = shown_field("the set of chips that can still be picked")

    out: Seats = house_field("those who are knocked out", Seats)
    from_the_box: int = house_field("the DD brought into the game, less those taken out")
    most_from_the_box: int = house_field("the highest that has been")
    price: int = house_field("this round's stake or ante")
    face: int = house_field("what the roller rolled")
    has_chips: bool = house_field("whether they have been picked in this round", bool)
    pickers: InTurn = house_field("those who picked", InTurn)
    first_chip: int = house_field("the colour that the first took")
    second_chip: int = house_field("likewise for the second")
    taker: int = house_field("of the pot, in this round")
    rolls_next: Seats = house_field("a seat that a house rule names", Seats)

    @property
    def seats_in(self) -> Seats:
        """The seats that are not knocked out."""
        return self.everyone - self.out

    @property
    def total_dd(self) -> int:
        """All the DD in the game, the pot included."""
        return self.tables.total_dd + self.from_the_box

    @property
    @step
    def stake_called(self) -> int:
        """This round's price of a chip at the table."""
        return self.price if self.has_house_rules else self.rules.stake

    @property
    @step
    def ante_called(self) -> int:
        """This round's ante in heads-up."""
        return self.price if self.has_house_rules else self.ante

    @property
    @step
    def highest_ante(self) -> int:
        """The ceiling on the ante: `ante_cap`, or all the DD in the game."""
        if not self.has_house_rules:
            return self.tables.highest_ante
        return min(self.rules.ante_cap, self.total_dd) if self.rules.ante_cap else self.total_dd


@step
def count_holders(game: Game) -> None:
    """Brings `holders` up to date with the stacks."""
    holders = NO_SEATS
    for seat in game.seats:
        if game.dd[seat] > 0:
            holders |= Seats.of(seat)
    game.holders = holders


@step
def roll_die(game: Game, attempt: int) -> int:
    """The face that comes up. The round's own roll is attempt 0, and its rescue rolls follow."""
    sides = game.tables.faces_up_to[TUTTUGO]
    return face_on(game, random_number(game, sides, game.length * _DRAWS_PER_ROUND + attempt))


@step
def face_on(game: Game, side: int) -> int:
    """The face that a side of the die shows. Sides count from 0."""
    face = RED
    for earlier in range(TUTTUGO):
        face += side >= game.tables.faces_up_to[earlier]
    return face


@step
def holder_of_chip(game: Game, chips: Chips, face: int) -> int:
    """The seat whose chip has the colour rolled, or NOBODY."""
    if face == TUTTUGO:
        return NOBODY
    if face == RED:
        return game.roller
    if face == chips.first:
        return chips.pickers.first
    return chips.pickers.second if face == chips.second else chips.pickers.third


@step
def holder_of_face(game: Game, face: int | None = None) -> int:
    """As `holder_of_chip`, from the chips as a house rule sees them. The face is by default the one that was rolled."""
    chips = Chips(game.pickers, game.first_chip, game.second_chip)
    return holder_of_chip(game, chips, game.face if face is None else face) if game.has_chips else NOBODY


def after_roller(game: Game, among: Seats) -> InTurn:
    """The first three of `among`, going round from the roller in the current direction. The roller comes last."""
    index: Any = ((among.bits << 5) | (game.roller << 1)) + game.backwards
    return InTurn(game.tables.following[index])
