"""The dice, the answers and the lines of an own game in a kernel."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..base.limits import MOST_LOCALS, MOST_PLAYERS
from ..engine.kernel.game import random_number
from ..engine.kernel.seats import NO_SEATS, Seats
from ..engine.kernel.spectating import note_part
from ..jit.steps import append_row, library_step, step
from ..jit.steps.data.sequences import Series, checked_index, kind_of
from ..jit.steps.machine.control import branches
from ..jit.steps.machine.lanes import current
from ..jit.steps.machine.numbers import Number, extreme, in_words, is_truth
from ..jit.steps.machine.storage import Change
from ..jit.steps.machine.values import Maybe, Sentence, Text, choose, present, whole_number
from ..jit.steps.python.iteration import Generator
from ..plugins.window.named import add_decision
from . import story
from .description import OwnField
from .game import Game
from .in_play import OwnGameInPlay
from .local_variables import local_numbers


@dataclass
class Outline:
    """What is learnt of a game by compiling it."""

    decisions: dict[str, str] = field(default_factory=dict)  # by name: the method that asks it
    local_variables: dict[str, list[str]] = field(default_factory=dict)  # by decision: one for each number in hand
    texts: list[str] = field(default_factory=lambda: [""])  # all that it can say


class _Filled(NamedTuple):
    """A text, and a value for each of its {}."""

    text: Any
    values: tuple[Any, ...]


class KernelDealer:
    """The `Dealer` whose methods write a kernel's code. It adds what it meets to the outline."""

    def __init__(self, game: OwnGameInPlay, outline: Outline, logs: bool) -> None:
        self._game = game
        self._outline = outline
        self._logs = logs

    def whole(self, value: Any) -> Any:
        return whole_number(value.result() if isinstance(value, Change) else value)

    def seat_in_turn(self) -> Any:
        return _SeatInTurn(self._game.seat)

    def known_index(self, seat: Any) -> Any:
        return seat.index if isinstance(seat, _SeatInTurn) else None

    def numbers_of(self, game: Game, field: OwnField) -> Series:
        return (_Row if field.form == "row" else _BySeat)(game, field)

    @library_step
    def in_order(self, items: Any, method: str) -> Any:
        _check_has_order(items, method)
        options = items if _is_indexed_from_0(items) else tuple(items)
        for option in options:
            self.whole(option)
        return options

    def label_of(self, row: Any) -> str:
        if kind_of(present(row)) not in ("row", "list"):
            raise TypeError("draw() needs a ts.row or a list, with how many there are of each kind")
        return row.field.text if isinstance(row, _Row) else "the list"

    # Luck and decisions. Their arithmetic is the package's own, and is not checked.

    @step
    def roll(self, sides: int) -> int:
        game = self._game
        game.position += 1
        game.rolls += 1
        note_part(game, Seats.of(game.seat) if game.turn else NO_SEATS)
        face: int = random_number(game, sides, game.position) + 1
        return face

    @step
    def draw(self, row: Any, total: int) -> int:
        left = self.roll(total)
        place = 0
        for number in row:
            left -= number
            place += left > 0
        return place

    def check_decision(self, decision: Any, form: str) -> None:
        if isinstance(decision, Text | Sentence):
            raise TypeError("the name of a decision cannot be chosen in play. Write a call for each name")
        add_decision(self._outline.decisions, decision, form)

    @step
    def decide(self, seat: Any, decision: str, form: str, options: Any) -> Any:
        self._game.decisions += 1
        if self._game.setup.shows_locals:
            self._show_locals(decision)
        return self._game.decide(seat, self._number_of(decision), options, form)

    def _show_locals(self, decision: str) -> None:
        """Where several lines ask one decision, those with fewer numbers in hand add zeros."""
        found = list(local_numbers())
        names = self._outline.local_variables.setdefault(decision, [])
        names += [name for name, _ in found[len(names) :]]
        for place in range(min(len(names), MOST_LOCALS)):
            self._game.local_numbers.put(place, found[place][1] if place < len(found) else 0)

    def _number_of(self, decision: str) -> int:
        return list(self._outline.decisions).index(decision)

    # Lines.

    def filled(self, text: Any, *values: Any) -> _Filled:
        if not isinstance(text, Text | Sentence):
            story.check_blanks(text, values)
        return _Filled(text, values)

    def say(self, text: str, *values: Any) -> None:
        if self._logs:
            self._add_piece(_Filled(text, values))
            self._log(story.LINE)

    def say_if(self, truth: Any, text: str, *values: Any) -> None:
        for holds in branches(self._logs and truth):
            if holds:
                self.say(text, *values)

    @step
    def note_scores(self, scores: Any) -> None:
        if self._logs:
            for seat in self._game.seats:
                self._log(story.SCORE, seat, scores[seat])

    def end(self, winners: Any, turns: Any) -> None:
        self._log(story.END, winners, turns)

    def _log(self, *event: Any) -> None:
        if self._logs:
            append_row(self._game.block.log, *event)

    def _add_piece(self, value: Any) -> None:
        """Logs what makes one piece of a line."""
        if isinstance(value, _Filled):
            for each in (value.text, *value.values):
                self._add_piece(each)
            self._log(story.FILL, 1 + len(value.values))
        elif isinstance(value, Sentence):
            for part in value.parts:
                self._add_piece(choose(part, Text.of("True"), Text.of("False")) if is_truth(part) else part)
            self._log(story.JOIN, len(value.parts))
        elif isinstance(value, Maybe):
            for is_none in branches(value.is_none):
                self._add_piece(None if is_none else value.value)
        elif value is None or isinstance(value, str | Text):
            self._log(story.TEXT, Text.of("None" if value is None else value))
        elif kind_of(value):
            self._add_list(value)
        else:
            self._log(story.NUMBER, whole_number(value))

    @step
    def _add_list(self, items: Any) -> None:
        self._add_piece("[")
        is_first = True
        for item in items:
            self._add_piece("" if is_first else ", ")
            self._add_piece(item)
            self._log(story.JOIN, 3)
            is_first = False
        self._add_piece("]")
        self._log(story.JOIN, 2)


def _check_has_order(items: Any, method: str) -> None:
    if kind_of(present(items)) in ("", "set") and not isinstance(items, Generator):
        raise TypeError(f"{method}() needs its options as a range, a tuple or a list, not {in_words(items)}")


def _is_indexed_from_0(items: Any) -> bool:
    return kind_of(items) not in ("", "seats")


class _SeatInTurn(Number):
    """The number of the seat whose turn it is, which needs no check. It remembers its index."""

    def __init__(self, index: Any) -> None:
        with current.get().checking(""):
            super().__init__((index + 1).code)
        self.index = index


class _Row(Series):
    """A field with several numbers, as the designer's code has it. It passes each change on."""

    noun = "field"
    kind = "row"

    def __init__(self, game: Game, field: OwnField) -> None:
        self.game = game
        self.field = field
        self._numbers = game._stored(field)
        self.how_to_change = field.how_to_change

    def __len__(self) -> Any:
        return self._numbers.__len__()

    def at(self, index: Any) -> Any:
        return self._numbers.at(index)

    def _place_of(self, index: Any) -> Any:
        return checked_index(index, self.__len__())

    def __getitem__(self, index: Any) -> Any:
        return self.at(self._place_of(index))

    def __setitem__(self, index: Any, value: Any) -> None:
        self.put(self._place_of(index), value)

    def put(self, place: Any, value: Any) -> None:
        """Assigns the number at a place that is known to be in it, counted from 0."""
        before, after = self.at(place), self.game._dealer.whole(value)
        self._numbers.put(place, after)
        self.game._tell_change(self.field, place, before, after)


class _BySeat(_Row):
    """Likewise, indexed by seat."""

    kind = "seats"

    def _place_of(self, index: Any) -> Any:
        if isinstance(index, int) and index < 1:
            raise TypeError(f"there is no seat {index}. Seats count from 1, and the last is self.players")
        place = step(Game._index)(self.game, index)
        with current.get().checking(""):
            return extreme("umin", place, MOST_PLAYERS - 1)  # a game that is not here may have any seat
