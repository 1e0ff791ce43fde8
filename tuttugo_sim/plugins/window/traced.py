"""Stands in for a window while one of its members is written into a designer's compiled function."""

import inspect
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import reduce
from itertools import count
from types import FunctionType, MethodType
from typing import Any

import numpy as np

from ...base.arrays import Array
from ...jit.steps import LaneArray, StepArray, StepRecord, append_row, array_at, raise_if, step
from ...jit.steps.data.sequences import Series
from ...jit.steps.data.variables import LONGEST_LIST
from ...jit.steps.machine.lanes import POOL, Lanes, current, writing
from ...jit.steps.machine.numbers import CULPRIT, Number, varies
from ...jit.steps.machine.vectors import REAL, Code
from ...jit.streams import house_below
from .memory import Memory, MemoryLayout, SharedMemory
from .named import ROW_SIZE, number_for
from .record import EVENT_SIZE, FIXED, WINDOW
from .window import BaseView, Shown, Window

# An array's room in the scratch has the game that it was filled for, its length, and then its numbers.
_FILLED_FOR, _LENGTH, _FIRST = range(3)
_ARRAY_SPACE = _FIRST + LONGEST_LIST


class ActionRefused(Exception):
    """A house rule's action cannot be done."""


@dataclass(eq=False)
class WindowUse:
    """How one compiled function uses a window. Its number tells its numba types from those of any other."""

    window: type[Window]
    occasion: str = ""
    memory: MemoryLayout = MemoryLayout()  # noqa: RUF009
    decisions: dict[str, str] = field(default_factory=dict)  # those that it asks, by name: the method that does
    local_places: dict[tuple[str, str, int], range] = field(default_factory=dict)  # by function, variable and size
    actions: set[int] = field(default_factory=set)  # those of a house rule
    number: int = field(default_factory=count().__next__)


def new_scratch(window: type[Window] | None) -> Array:
    """Room for the arrays that a window gives."""
    scratch = np.empty((len(window._arrays()) if window else 0, _ARRAY_SPACE), np.int64)
    scratch[:, :_FIRST] = 0
    return scratch


class _Record:
    """The window's record. What does not change is read once for all the lanes."""

    def __init__(self, address: Any) -> None:
        fixed, changing = (StepRecord(address, WINDOW, read_only) for read_only in (True, False))
        vars(self).update(_fixed=fixed, _changing=changing)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._fixed if name in FIXED else self._changing, name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self._changing, name, value)


class TracedWindow:
    """Has the members of a window's class as steps, and compiled forms of those that are only for plain Python.

    A game's memory is a count of its house rules' random draws, and then each rule's numbers.
    """

    def __init__(self, use: WindowUse, address: Code, rule: Code) -> None:
        self._class, self._occasion, self._actions = use.window, use.occasion, use.actions
        self._window = _Record(Number(address))
        self._game = use.window._GAME.seen_through(self._window)
        self._rule: Any = Number(rule)
        self._member = ""  # the last that was asked for
        memory_class = SharedMemory if issubclass(use.window, BaseView) else Memory
        self._layout = use.memory
        self.memory = memory_class(self, use.memory)

    def __getattr__(self, name: str) -> Any:
        member = inspect.getattr_static(self._class, name)
        if name in self._class._arrays():
            self._member = name
        if isinstance(member, Shown):
            return member.__get__(self)
        if isinstance(member, property) and member.fget:
            return step(member.fget)(self)
        return MethodType(step(member), self) if isinstance(member, FunctionType) else member

    def _note_call(self) -> None:
        """Notes in the record whose call this is, for a message if it fails."""
        self._window.rule = self._rule
        if self._occasion:
            self._window.moment = self._MOMENTS.index(self._occasion)

    def _numbers(self, items: Any, count: Any = None) -> Series:
        """An array of the items. It is filled once for each game that is shown, unless it is there already."""
        if not (isinstance(items, StepArray) and items.item == np.int64):
            scratch = self._window.scratch[0 if issubclass(self._class, BaseView) else 1]
            address = scratch + 8 * _ARRAY_SPACE * self._class._arrays().index(self._member)
            space = array_at(address, _ARRAY_SPACE)
            _fill(space, items, self._window.games_shown)
            items = array_at(address + 8 * _FIRST, space[_LENGTH])
        return StepArray(np.int64, items.start, [items.shape[0] if count is None else count])

    def _share_of_2_to_the_32(self, number: Any) -> Number:
        lanes = current.get()
        real = lanes.reals if varies(number) else REAL
        unit = lanes.broadcast(REAL(2.0**-32)) if varies(number) else REAL(2.0**-32)
        return Number(lanes.builder.fmul(lanes.builder.uitofp(number.code, real), unit))

    def _whole(self, value: Any) -> Any:
        return value

    def _coded(self, name: Any) -> Any:
        return self._class._coded(name) if isinstance(name, str) else name

    @step
    def _shared(self, name: str, seat: Any = 1) -> Any:
        """For a policy: a number of the house rules' memory. It is 0 if no rule in force has it."""
        raise_if(not 1 <= seat <= self._game.rules.players, IndexError("there is no such seat. Seats count from 1"))
        place = array_at(self._window.named + 8 * ROW_SIZE * number_for(name), 1, read_only=True)[0]
        return self._memory_from(place, self._game.rules.players)[seat - 1] if place else 0

    # For house rules.

    def _memory_from(self, place: Any, length: Any) -> Any:
        return LaneArray(array_at(self._window.memory + 8 * POOL * place, length, POOL))

    @property
    def _memory(self) -> Any:
        length = len(self._layout.single) + len(self._layout.per_seat) * self._game.rules.players
        return self._memory_from(self._window.memory_starts[self._rule], length)

    def _house_below(self, ways: Any) -> Any:
        game, draws = self._game, self._memory_from(0, 1)
        draws[0] += 1
        return house_below(ways, game.key, game.other_key, game.third_key, draws[0])

    def _house_random(self) -> Number:
        return self._share_of_2_to_the_32(self._house_below(2**32))

    def _rolled(self, lowest: int, highest: Any) -> Any:
        return lowest + self._house_below(highest - lowest + 1)

    def _listed_options(self, options: Any) -> Any:
        return options

    @step
    def _answer_of(self, index: Any, decision: str, form: str, options: Any) -> Any:
        chosen = self._game.decide(index, number_for(decision), options, form)
        self._game.option_count = 0
        self._window.rule = self._rule  # a policy has put its own mark there
        return chosen

    def _refuse(self, reason: str, culprit: Any = 0) -> None:
        self._window.culprits[0] = culprit
        raise_if(True, ActionRefused(reason.format(CULPRIT)))

    def _count_in(self, action: int) -> None:
        self._actions.add(action)

    @step
    def _note(self, *action: Any) -> None:
        """Logs an action. Rules are numbered down from -1, to tell their events from the game's."""
        self._count_in(action[0])
        if self._window.log_size:
            append_row(array_at(self._window.log, self._window.log_size, EVENT_SIZE), -1 - self._rule, *action)


@step
def _fill(space: Any, items: Any, game_shown: Any) -> None:
    if space[_FILLED_FOR] != game_shown:
        space[_FILLED_FOR] = game_shown
        length = 0
        for item in items:
            space[_FIRST + length] = item
            length += 1
        space[_LENGTH] = length


@contextmanager
def tracing(builder: Any, kind: Any, handle: Code) -> Iterator[Any]:
    """The window, or the part of it that a `HandleType` names, whose members write instructions with `builder`."""
    address, lane, rule = (builder.extract_value(handle, place) for place in range(3))
    with writing(Lanes(builder, scalar=True, lane=lane)):
        yield reduce(getattr, kind.path, TracedWindow(kind.use, address, rule))
