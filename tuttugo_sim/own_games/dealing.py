"""What an own game needs from outside itself. `script` provides it in plain Python, and `dealer` in a kernel."""

from collections.abc import Sequence
from typing import Any, Protocol

from .description import OwnField


class Dealer(Protocol):
    """Gives a game its dice and its answers, and tells what happens. Seats count from 0 here."""

    def whole(self, value: Any) -> int:
        """The value as a whole number. Anything else is refused."""

    def seat_in_turn(self) -> int:
        """Whose turn it is, from 1."""

    def known_index(self, seat: int) -> int | None:
        """The seat less 1, if it is known without a check that there is such a seat."""

    def numbers_of(self, game: Any, field: OwnField) -> Any:
        """What the designer's code gets for a field that has several numbers."""

    def in_order(self, items: Any, method: str) -> Sequence[int]:
        """The items as something that is indexed from 0."""

    def label_of(self, row: Any) -> str:
        """The label of what is drawn from. Anything but a row or a list is refused."""

    def roll(self, sides: int) -> int:
        """From 1 to `sides`."""

    def draw(self, row: Sequence[int], total: int) -> int:
        """A place in the row, with a chance in proportion to its number."""

    def decide(self, seat: int, decision: str, form: str, options: Sequence[int]) -> int:
        """One of two or more options. `form` is the method that asks."""

    def check_decision(self, decision: str, form: str) -> None:
        """Takes note that the game has this decision."""

    def say(self, text: str, *values: Any) -> None:
        """A line, with a value in the place of each {}."""

    def say_if(self, truth: bool, text: str, *values: Any) -> None:
        """Likewise, if the truth holds."""

    def filled(self, text: str, *values: Any) -> Any:
        """A designer's text with its values, to be one value of a line."""

    def note_scores(self, scores: Any) -> None:
        """Takes every seat's score as a turn ends."""

    def end(self, winners: int, turns: int) -> None:
        """The game's last line."""
