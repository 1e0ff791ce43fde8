"""What a Tuttugo policy sees."""

from collections.abc import Iterator

from ...engine.definition.words import Facts, FactWords
from ...jit.steps import pick
from ...plugins.policy import PolicyInterface
from ...plugins.window.arrays import Numbers
from ...plugins.window.window import BaseView, Seat
from .kernel.game import NOT_ROLLED, Game, holder_of_face
from .rules import BLUE, COLOURS, FACES, GREEN


class View(BaseView):
    """A game of Tuttugo, as a player decides. At a pick, stacks and pot are as the round began, before anyone paid."""

    _GAME = Game
    _VARIETY = "tuttugo"
    _game: Game

    pot: int
    heads_up: bool
    roller: Seat
    streak: bool  # a T now would be a double

    @property
    def free(self) -> Numbers:
        """The colours that can still be picked. In a house rule's decision there are none."""
        count = 0 if self._game.option_count else self._printed_option_count()
        return self._each(lambda place: self._printed_option(place), count)

    def _printed_option_count(self) -> int:
        free = self._game.free
        return (free & 1) + (free >> 1 & 1) + (free >> 2)

    def _printed_option(self, place: int) -> int:
        free = self._game.free
        colour = BLUE + place + (free & 1 == 0)
        return colour + ((colour >= GREEN) & (free & 2 == 0))

    @property
    def face(self) -> int:
        """What the roller rolled in this round. It is -1 before the roll, and so as a chip is picked."""
        return self._game.face if self._game.option_count else NOT_ROLLED

    @property
    def die(self) -> Numbers:
        """The faces by colour: die[BLUE], die[TUTTUGO]."""
        return self._each(lambda face: pick(self._game.tables.faces, face), len(FACES))

    @property
    def stacks(self) -> Numbers:
        """Every seat's DD, seat 1 first."""
        return self._numbers(self._game.dd)

    @property
    def stack(self) -> int:
        """The DD of the seat that decides."""
        return self._game.dd[self._game.decider]

    @property
    def ante(self) -> int:
        """The ante called in heads-up, and 0 at the table."""
        return self._game.ante_called * self._game.heads_up

    @property
    def direction(self) -> int:
        """1 towards higher seats and -1 towards lower. In heads-up it is 1."""
        return 1 - 2 * self._game.backwards

    def _facts(self) -> Iterator[int]:
        game = self._game
        yield game.pot
        yield game.heads_up
        yield game.ante_called if game.heads_up else game.stake_called
        yield self._seats_on(game.roller)
        yield game.backwards
        yield game.streak
        yield self.face
        yield 0 if game.option_count else game.free

    def _facts_of_seat(self, seat: int) -> Iterator[int]:
        game = self._game
        yield game.dd[seat]
        yield seat in game.holders
        yield seat != game.roller and seat != game.rival if game.heads_up else seat in game.out
        yield game.option_count > 0 and seat == holder_of_face(game)

    def _facts_of_option(self, place: int) -> tuple[int, int]:
        game = self._game
        return 0 if game.option_count else game.tables.faces[self._printed_option(place)], 0


FACTS = Facts(
    of_position=(
        FactWords("the pot"),
        FactWords(clauses={0: "three or more are left", 1: "you are in the heads-up"}),
        FactWords("the price of a chip", adds_to_score=False),
        FactWords(clauses={0: "you are the roller"}),
        FactWords(),
        FactWords(clauses={0: "the last roll was no T", 1: "the last roll was a T"}),
        FactWords(clauses={face: f"the die shows {name}" for face, name in enumerate(FACES)}),
        FactWords(),
    ),
    of_seat=(
        FactWords("stack"),
        FactWords(),
        FactWords(),
        FactWords(clauses={0: "the roll is not your colour", 1: "the roll is your colour"}),
    ),
)


CHIP = "chip"  # the game's only decision
INTERFACE = PolicyInterface("tuttugo", {CHIP: "choose"}, View, {name: colour for colour, name in enumerate(COLOURS)})
