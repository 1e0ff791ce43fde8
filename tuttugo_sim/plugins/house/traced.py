"""Stands in for a table while one of its members is written into a designer's compiled function."""

import inspect
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import reduce
from itertools import count
from types import FunctionType, MethodType
from typing import Any

import numba
from llvmlite import ir
from numba import types

from ...jit.steps import LaneArray, StepArray, StepRecord, append_row, raise_if, step
from ...jit.steps.machine.lanes import POOL, Lanes, current, writing
from ...jit.steps.machine.numbers import Number
from ...jit.steps.machine.vectors import I64, Code
from ...jit.streams import house_below, keys_of_game
from .memory import MemoryLayout
from .table import CHANGES_SEATS, CHANGING, EVENT_SIZE, IGNORES_SEATS, READS_SEATS, BaseTable, Memory

_UNBOUNDED = 2**62


class ActionRefused(Exception):
    """An action cannot be done. The record's `culprit` belongs in the message's braces."""


@dataclass(eq=False)
class TableUse:
    """How one compiled function uses a table.

    Its number is part of the table's type, so every helper is compiled afresh and `of_seats` misses nothing.
    """

    table: type[BaseTable]
    memory: MemoryLayout
    moment: str
    of_seats: int = IGNORES_SEATS
    number: int = field(default_factory=count().__next__)


def _numbers_at(address: Any, *shape: Any) -> StepArray:
    return StepArray(types.int64, current.get().builder.inttoptr(address.code, I64.as_pointer()), shape)


class _BySeat:
    """Amounts by seat, which note whether the function reads or changes them."""

    def __init__(self, amounts: LaneArray, use: TableUse) -> None:
        self._amounts, self._use = amounts, use

    def __getitem__(self, index: Any) -> Any:
        self._use.of_seats = max(self._use.of_seats, READS_SEATS)
        return self._amounts[index]

    def __setitem__(self, index: Any, amount: Any) -> None:
        self._use.of_seats = CHANGES_SEATS
        self._amounts[index] = amount


class _Position(StepRecord):
    """A table's record. Single numbers that do not change are read once for all the lanes."""

    def __init__(self, use: TableUse, address: Code) -> None:
        lanes, kind = current.get(), numba.from_dtype(use.table._LAYOUT)
        start = lanes.builder.inttoptr(address, lanes.context.get_value_type(kind))
        super().__init__(kind, start)
        vars(self).update(_use=use, fixed=StepRecord(kind, start, read_only=True))

    def __getattr__(self, name: str) -> Any:
        if not self._use.table._LAYOUT[name].shape and name not in CHANGING:
            return getattr(self.fixed, name)
        found = super().__getattr__(name)
        return _BySeat(found, self._use) if isinstance(found, LaneArray) else found


class TracedTable:
    """Has the members of a game's `Table` as steps, and compiled forms of those that are only for plain Python.

    A game's memory is a count of its random draws, and then each rule's numbers.
    """

    def __init__(self, use: TableUse, address: Code, rule: Code) -> None:
        self._table, self._moment, self._at = use.table, use.moment, _Position(use, address)
        self._rule: Any = Number(rule)
        self.memory = Memory(self, use.memory)  # type: ignore[arg-type]

    def __getattr__(self, name: str) -> Any:
        member = inspect.getattr_static(self._table, name)
        if isinstance(member, property) and member.fget:
            return step(member.fget)(self)
        return MethodType(step(member), self) if isinstance(member, FunctionType) else member

    def _memory_from(self, place: Any) -> LaneArray:
        return LaneArray(_numbers_at(self._at.memory + 8 * POOL * place, _UNBOUNDED, POOL))

    @property
    def _memory(self) -> LaneArray:
        return self._memory_from(self._at.fixed.memory_starts[self._rule])

    def random(self) -> Number:
        """The next number of the house rules' stream."""
        builder, real = current.get().builder, ir.DoubleType()
        draws = self._memory_from(0)
        draws[0] += 1
        drawn = house_below(2**32, *keys_of_game(self._at.seed_key, self._at.first_game + self._at.number), draws[0])
        return Number(builder.fmul(builder.sitofp(drawn.code, real), real(2.0**-32)))

    def _whole(self, value: Any) -> Any:
        return value

    def _coded(self, name: Any) -> Any:
        return name

    def _dice(self, faces: Any, count: Any) -> Any:
        return faces, count

    def _refuse(self, reason: str, culprit: Any = 0) -> None:
        self._at.culprit = culprit
        raise_if(True, ActionRefused(reason))

    @step
    def _note(self, *action: Any) -> None:
        """Logs an action. Rules are numbered down from -1, to tell their events from the game's."""
        if self._at.log_size:
            append_row(_numbers_at(self._at.log, self._at.log_size, EVENT_SIZE), -1 - self._rule, *action)


@contextmanager
def tracing(context: Any, builder: Any, kind: Any, handle: Code) -> Iterator[Any]:
    """The table, or the part of it that a `HandleType` names, whose members write instructions with `builder`."""
    address, lane, rule = (builder.extract_value(handle, place) for place in range(3))
    with writing(Lanes(context, builder, scalar=True, lane=lane)):
        yield reduce(getattr, kind.path, TracedTable(kind.use, address, rule))
