"""The lists in a game's state. Each item is a row of lanes."""

import operator
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, cast

from llvmlite import ir

from ....base.fields import Field
from ..machine.control import counted_loop, masked
from ..machine.lanes import POOL, current
from ..machine.numbers import Number, code_of, extreme, varies, where
from ..machine.storage import Change, Row, ScatteredRow, fastest_row
from ..machine.vectors import I32, I64, Code
from .sequences import Series, checked_index

ROW_BYTES = 4 * POOL  # in a game's state, also where a scalar kernel uses only the first 8
_LONGEST_LOOPED = 12  # items. In a longer list each lane finds its own


def row_length() -> int:
    """How many of the kernel's numbers a row of the state has room for."""
    return ROW_BYTES // 8 if current.get().scalar else POOL


class Rows(Series):
    """A list for each game. An index that differs between games costs a loop over the list, or over the lanes."""

    noun = "field"
    kind = "row"

    def __init__(self, start: Code, offset: int, capacity: int, length: Any, counters: int = 1) -> None:
        self._start = start  # of the state
        self._offset = offset
        self._capacity = capacity
        self._length = length
        self._counters = counters

    def __len__(self) -> Any:
        return self._length

    def _row(self, index: Any, counter: int = 0) -> Row:
        lanes = current.get()
        with lanes.checking(""):
            if varies(index):
                lane = Number(lanes.places_in_vector()) + Number(lanes.cursor.lane)
                index = extreme("umin", index, self._capacity - 1)  # an idle lane holds any number
                return ScatteredRow(int, self._start, index * POOL + lane + self._offset)
            offset = index * row_length() * self._counters + counter
        start = lanes.builder.gep(self._start, [code_of(offset, False)], inbounds=True)
        return Row(int, start, self._counters, self._offset)

    def all_rows(self) -> Iterator[Row]:
        """A loop over the rows that hold the list."""
        for index in counted_loop(0, self._length):
            for counter in range(self._counters):
                yield self._row(index, counter)

    def at(self, index: Any) -> Any:
        if not self._needs_a_loop(index):
            return self._row(index).get()
        found = fastest_row()(int)
        found.set(0, masked=False)
        for place in counted_loop(0, self._length):
            found.set(found.get() | where(index == place, self._row(place).get(), 0), masked=False)
        return found.get()

    def _needs_a_loop(self, index: Any) -> bool:
        return varies(index) and self._capacity <= _LONGEST_LOOPED

    def __setitem__(self, index: Any, value: Any) -> None:
        self.put(checked_index(index, self._length), value)

    def put(self, index: Any, value: Any) -> None:
        """Assigns the item at a place that is known to be in the list."""
        if not self._needs_a_loop(index):
            self._row(index).set(value)
            return
        for place in counted_loop(0, self._length):
            row = self._row(place)
            with masked(index == place):
                row.set(replace(value, start=row.get()) if isinstance(value, Change) else value)


class Counts(Rows):
    """A list of entries with four counters each. Adding to one costs the same however long the list is."""

    kind = ""  # no sequence of Python's is like it

    def get(self, index: Any, counter: int = 0) -> Any:
        """One counter of an entry, for one game at a time."""
        return self._row(checked_index(index, self._length), counter).get()

    def add(self, index: Any, *amounts: Any) -> None:
        """Adds an amount to each counter of an entry. In lanes, nothing checks the sums for overflow."""
        lanes = current.get()
        builder = lanes.builder
        size = self._counters
        index = checked_index(index, self._length)
        if not lanes.cursor.is_vector:
            for counter, amount in enumerate(amounts):
                self._row(index, counter).set(self.get(index, counter) + amount)
            return
        index = extreme("umin", index, self._capacity - 1)  # an idle lane holds any number
        own_lane = Number(lanes.places_in_vector()) + Number(lanes.cursor.lane)
        entries = Number(code_of((index * lanes.size + own_lane) * size, True))
        # The amounts are stored so that each lane's lie side by side, as its counters do. One addition then does all.
        vectors = [code_of(Change(0, operator.add, amount).result(lanes.mask), True) for amount in amounts]
        stored = lanes.allocate_rows(size)
        for row, vector in enumerate(_interleaved(vectors)):
            builder.store(vector, lanes.address(builder.gep(stored, [I64(row * lanes.size)])))
        entry_pointer = ir.VectorType(I32, size).as_pointer()
        first = builder.gep(self._start, [I64(self._offset)])
        for offset, (lane, entry) in enumerate(lanes.lane_by_lane(entries.spilled())):
            row = offset % size
            source = builder.bitcast(
                builder.gep(stored, [builder.add(lane, I64(row * lanes.size - row))]), entry_pointer
            )
            target = builder.bitcast(builder.gep(first, [entry]), entry_pointer)
            builder.store(builder.add(builder.load(target, align=4), builder.load(source, align=4)), target, align=4)


def counts(size: int, text: str) -> Counts:
    """Declares a field of `Counts`."""
    declared: Any = Field(text, size=size, counters=4)
    return cast(Counts, declared)


def _interleaved(vectors: list[Code]) -> list[Code]:
    """Transposes every four lanes of four vectors, in the way that processors do fastest."""
    lanes = current.get()
    # Of every four lanes, the first two of one vector and of the other, in turn.
    low = [start + place for start in range(0, lanes.width, 4) for place in (0, lanes.width, 1, lanes.width + 1)]
    high = [place + 2 for place in low]

    def zipped(one: Code, other: Code) -> list[Code]:
        return [lanes.fenced(lanes.shuffle(one, places, other)) for places in (low, high)]

    even = zipped(vectors[0], vectors[2])
    odd = zipped(vectors[1], vectors[3])
    return zipped(even[0], odd[0]) + zipped(even[1], odd[1])
