"""Tells a game in words, for `replay`.

A narrator names the steps that it speaks of. The kernel logs each of those with its arguments, after every change to
the game's fields. Plain Python then goes through the log, and the narrator's functions see the game as it stood.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, get_type_hints

from ...base.aliases import Function
from ...base.fields import fields_of
from ...jit.steps import Packed, Watcher, append_row, step
from ...plugins.house.rule import HouseRule
from ..definition.descriptor import Standing
from .game import GameInPlay

_CHANGE = 0  # the kind of event. Those of a narrator count up from 1, and those of house rules down from -1


@dataclass
class Story:
    """A game in words."""

    lines: list[str] = field(default_factory=list)  # an empty one closes a round or a turn
    standings: list[Standing] = field(default_factory=list)  # before the game, and after each of those
    before_action: str = "  "  # the start of a line about a house rule
    last_step: Function | None = None  # None after a house rule's action

    def say(self, line: str) -> None:
        """Adds a line."""
        self.lines.append(line)

    def close_turn(self, scores: Iterable[int], winners: int = 0) -> None:
        """Marks the start of the game, or the end of a round or a turn."""
        self.lines.append("")
        self.standings.append(Standing(list(scores), winners))


class Event(NamedTuple):
    """A step that a narrator speaks of, as it was logged."""

    step: Function
    tell: Function
    arguments: list[Any]


class Narrator(Watcher):
    """Its `before` and `after` decorate plain functions of a story, the game, and the step's first few arguments."""

    def __init__(self) -> None:
        super().__init__()
        self._events: list[Event] = []  # with the types of the arguments

    def before(self, rule: Function) -> Callable[[Function], None]:
        return partial(self._add, self.run_before, rule)

    def after(self, rule: Function) -> Callable[[Function], None]:
        return partial(self._add, self.run_after, rule)

    def _add(self, watches: dict[object, list[Function]], rule: Function, tell: Function) -> None:
        types = list(get_type_hints(tell).values())[2:-1]
        self._events.append(Event(rule, tell, types))
        kind = len(self._events)
        watches[rule].append(lambda game, *given: _log(game, kind, *_numbers_in(given[: len(types)])))

    def events(self, game: GameInPlay, log: Iterable[list[int]]) -> Iterator[Event | list[int]]:
        """The narrator's events and the house rules' actions. A plain `game` is brought up to date before each."""
        places = [
            (name, None if declared.size is None else index)
            for name, declared in fields_of(type(game)).items()
            for index in range(declared.size or 1)
        ]
        for row in log:
            kind, *numbers = row
            if kind == _CHANGE:
                _change(game, *places[numbers[0]], numbers[1])
            elif kind < 0:
                yield row
            else:
                event = self._events[kind - 1]
                yield event._replace(arguments=_rebuilt(event.arguments, iter(numbers)))

    def tell(self, game: GameInPlay, log: Iterable[list[int]], house_rules: Sequence[HouseRule]) -> Story:
        """The story of a log. `game` is a new one, in plain Python."""
        story = Story()
        for event in self.events(game, log):
            if isinstance(event, Event):
                event.tell(story, game, *event.arguments)
                story.last_step = event.step
            else:
                kind, *action = event
                story.say(story.before_action + house_rules[-1 - kind].action_in_words(action, game.rules.players))
                story.last_step = None
        return story


@step
def _log(game: GameInPlay, *event: Any) -> None:
    block = game.block
    for row in range(len(block.logged_state)):
        if block.state[row][0] != block.logged_state[row]:
            block.logged_state[row] = block.state[row][0]
            append_row(block.log, _CHANGE, row, block.logged_state[row])
    append_row(block.log, *event)


def _numbers_in(values: Iterable[Any]) -> list[Any]:
    return [number for value in values for number in (_numbers_in(value) if isinstance(value, tuple) else [value])]


def _rebuilt(types: Iterable[type], numbers: Iterator[int]) -> list[Any]:
    """Values of these types, from the numbers that they were logged as."""
    values: list[Any] = []
    for each in types:
        if issubclass(each, int | Packed):
            values.append(each(next(numbers)))
        else:
            values.append(each(*_rebuilt(get_type_hints(each).values(), numbers)))
    return values


def _change(game: GameInPlay, name: str, index: int | None, value: int) -> None:
    if index is None:
        setattr(game, name, value)
    elif index < len(getattr(game, name)):  # the options of a decision are no part of the position
        getattr(game, name)[index] = value
