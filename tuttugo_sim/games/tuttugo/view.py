"""What a Tuttugo policy sees."""

from ...plugins.policy import PolicyInterface
from ...plugins.window.arrays import Numbers
from ...plugins.window.window import BaseView, Seat
from .kernel.game import Game
from .rules import COLOURS


class View(BaseView):
    """A game of Tuttugo, as a chip is picked. Stacks and pot are as the round began, before anyone paid."""

    _GAME = Game
    _game: Game

    pot: int
    heads_up: bool
    roller: Seat
    streak: bool  # a T now would be a double

    @property
    def free(self) -> Numbers:
        """The colours that can still be picked."""
        free = self._game.free
        return self._numbers(self._game.tables.free_colours[free], (free & 1) + (free >> 1 & 1) + (free >> 2))

    @property
    def die(self) -> Numbers:
        """The faces by colour: die[BLUE], die[TUTTUGO]."""
        return self._numbers(self._game.tables.faces)

    @property
    def stacks(self) -> Numbers:
        """Every seat's DD, seat 1 first."""
        return self._numbers(self._game.dd)

    @property
    def stack(self) -> int:
        """The picker's DD."""
        return self._game.dd[self._game.decider]

    @property
    def ante(self) -> int:
        """The ante called in heads-up, and 0 at the table."""
        return self._game.ante_called * self._game.heads_up

    @property
    def direction(self) -> int:
        """1 towards higher seats and -1 towards lower. In heads-up it is 1."""
        return 1 - 2 * self._game.backwards


INTERFACE = PolicyInterface("tuttugo", ("pick",), View, {name: colour for colour, name in enumerate(COLOURS)})
