"""Plays an own game as plain Python, on dice and answers that are given."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from numbers import Integral
from typing import Any, NoReturn

import numpy as np

from ..base.errors import InputError, shown
from ..base.text import one_line
from ..base.values import native
from .description import OwnField
from .descriptor import description_of
from .game import Game
from .in_play import OwnGameInPlay, classes_for
from .story import check_blanks, filled, last_line


class _RunOut(BaseException):
    """The script has no more dice, or no more answers. No `except` of the designer's catches this."""


def play_script(
    game_class: type[Game], dice: Iterable[int], answers: Iterable[int], rules: Mapping[str, Any]
) -> list[str]:
    """The lines of the game, as far as the script takes it."""
    description = description_of(game_class)
    classes = classes_for(description)
    in_force = classes.rules.from_typed(rules)
    state = classes.game.plain(rules=in_force, tables=classes.game.tables_for(in_force), has_house_rules=False)
    script = _Script(state, dice, answers)
    game = game_class._playing(description, state, script)
    with suppress(_RunOut):
        game._set_game_up()
        while not state.winners and state.length < in_force.max_length:
            game._play_one_turn()
    return script.lines


class _Script:
    """The `Dealer` in plain Python."""

    def __init__(self, game: OwnGameInPlay, dice: Iterable[int], answers: Iterable[int]) -> None:
        for name, given in (("dice", dice), ("answers", answers)):
            if not isinstance(given, Iterable) or isinstance(given, str):
                raise InputError(f"{name} must be a list, not {shown(given)}.")
        self._game = game
        self._dice = iter(dice)
        self._answers = iter(answers)
        self.lines: list[str] = []

    def whole(self, value: Any) -> int:
        if not isinstance(value, Integral | np.bool_):
            raise TypeError(f"a whole number is needed here, not {value!r}. To divide, write //")
        if not -(2**63) <= int(value) < 2**63:
            raise OverflowError("a whole number has outgrown 64 bits (about 9 × 10^18)")
        return int(value)

    def seat_in_turn(self) -> int:
        return self._game.seat + 1

    def known_index(self, seat: int) -> None:
        return None

    def numbers_of(self, game: Game, field: OwnField) -> Any:
        kept = vars(game).setdefault("_lists", {})
        if field.name not in kept:
            kept[field.name] = (_Row if field.form == "row" else _BySeat)(game, field)
        return kept[field.name]

    def in_order(self, items: Any, method: str) -> Sequence[int]:
        if not isinstance(items, Iterable) or isinstance(items, set | str):
            raise TypeError(f"{method}() needs its options as a range, a tuple or a list")
        return [self.whole(item) for item in items]

    def label_of(self, row: Any) -> str:
        if not isinstance(row, list) or isinstance(row, _BySeat):
            raise TypeError("draw() needs a ts.row or a list, with how many there are of each kind")
        return row.field.text if isinstance(row, _Row) else "the list"

    def roll(self, sides: int) -> int:
        return _next(self._dice, "dice", range(1, sides + 1), f"the die has {sides} sides")

    def draw(self, row: Sequence[int], total: int) -> int:
        places = [place for place, number in enumerate(row) if number]
        return _next(self._dice, "dice", places, f"the places that can be drawn are {shown(places)}")

    def check_decision(self, decision: str, form: str) -> None:
        if not isinstance(decision, str):
            raise TypeError(f"{form}() needs a seat, and then the name of the decision in quotes")

    def decide(self, seat: int, decision: str, form: str, options: Sequence[int]) -> int:
        allowed = "True or False" if form == "ask" else f"one of {shown(options)}"
        return _next(self._answers, "answers", options, f"seat {seat + 1} must answer {decision} with {allowed}")

    def filled(self, text: str, *values: Any) -> str:
        check_blanks(text, values)
        return filled(text, map(self._in_words, values))

    def _in_words(self, value: Any) -> str:
        if isinstance(value, str):
            return value
        if isinstance(value, Iterable):
            return f"[{', '.join(map(self._in_words, value))}]"
        return "None" if value is None else str(self.whole(value))

    def say(self, text: str, *values: Any) -> None:
        self.lines.append(one_line(self.filled(text, *values)))

    def say_if(self, truth: bool, text: str, *values: Any) -> None:
        if truth:
            self.say(text, *values)

    def note_scores(self, scores: Any) -> None:
        pass

    def end(self, winners: int, turns: int) -> None:
        self.lines.append(last_line(winners, turns))


def _next(script: Any, name: str, allowed: Sequence[int], why: str) -> int:
    for given in map(native, script):
        if not isinstance(given, int) or given not in allowed:
            raise InputError(f"{name} has {shown(given)} next, but {why}.")
        return int(given)
    raise _RunOut


class _Row(list[int]):
    """A field with several numbers. It reads as a list does, keeps its length, and passes each change on."""

    def __init__(self, game: Game, field: OwnField) -> None:
        super().__init__(game._stored(field))
        self.game = game
        self.field = field

    def __setitem__(self, index: Any, value: Any) -> None:
        if index == slice(None):
            values = list(value)
            if len(values) != len(self):
                raise ValueError(f"{len(self)} numbers are needed here, not {len(values)}")
            for place, each in enumerate(values):
                self._put(place, each)
        elif isinstance(index, slice):
            raise TypeError("only the slice [:] can be assigned. Assign the items one by one")
        else:
            self._put(self._place_of(index), value)

    def _place_of(self, index: int) -> int:
        self[index]  # which raises if there is none
        return index % len(self)

    def _put(self, place: int, value: int) -> None:
        stored = self.game._stored(self.field)
        before, stored[place] = stored[place], self.game._dealer.whole(value)
        super().__setitem__(place, stored[place])
        self.game._tell_change(self.field, place, before, stored[place])

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError(self.field.how_to_change)

    append = extend = insert = pop = remove = clear = sort = reverse = _refuse
    __delitem__ = __iadd__ = __imul__ = _refuse


class _BySeat(_Row):
    """Likewise, indexed by seat."""

    def __getitem__(self, seat: Any) -> Any:
        return super().__getitem__(self._place_of(seat))

    def _place_of(self, index: int) -> int:
        return self.game._index(index)

    def index(self, *_: Any) -> NoReturn:
        raise TypeError("a place could count from 0 or from 1 here. Write max(self.seats, key=...) or a loop")
