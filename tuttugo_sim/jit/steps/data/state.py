"""The state of the games in a pool. It is declared as for one game, and each field is kept as a row of lanes."""

import inspect
import operator
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple, get_type_hints

from llvmlite import ir

from ..machine.control import counted_loop, masked
from ..machine.lanes import current
from ..machine.numbers import Number, code_of, extreme, varies, where
from ..machine.storage import Change, Row, ScatteredRow, fastest_row
from ..machine.vectors import I32, I64, Code
from .sequences import Series, checked_index

_LONGEST_LOOPED = 12  # items. In a longer list each lane finds its own


class Rows(Series):
    """A list for each game. An index that differs between games costs a loop over the list, or over the lanes."""

    noun = "field"
    kind = "row"

    def __init__(self, capacity: int, length: Any, counters: int = 1) -> None:
        self._start = current.get().allocate_rows(capacity * counters)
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
                return ScatteredRow(int, self._start, index * lanes.size + lane)
            offset = index * lanes.size * self._counters + counter
        return Row(int, lanes.builder.gep(self._start, [code_of(offset, False)], inbounds=True), self._counters)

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
    """A list of entries with one or four counters each. Adding to one costs the same however long the list is."""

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
        # The amounts are stored so that each lane's lie side by side, as its counters do. One addition then does all.
        vectors = [code_of(Change(0, operator.add, amount).result(lanes.mask), True) for amount in amounts]
        stored = lanes.allocate_rows(size)
        for row, vector in enumerate(vectors if size == 1 else _interleaved(vectors)):
            builder.store(vector, lanes.address(builder.gep(stored, [I64(row * lanes.size)])))
        index = extreme("umin", index, self._capacity - 1)  # an idle lane holds any number
        entries = Number(code_of(index * (lanes.size * size), True))
        entry_pointer = ir.VectorType(I32, size).as_pointer()
        for offset, (lane, entry) in enumerate(lanes.lane_by_lane(entries.spilled())):
            row = offset % size
            source = builder.gep(stored, [builder.add(lane, I64(row * lanes.size - row))])
            target = builder.gep(self._start, [builder.add(entry, builder.mul(lane, I64(size)))])
            source = builder.bitcast(source, entry_pointer)
            target = builder.bitcast(target, entry_pointer)
            builder.store(builder.add(builder.load(target), builder.load(source)), target)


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


class _Declared(NamedTuple):
    """A field that is more than a plain row. `make` takes the game and the field's type."""

    make: Callable[[Any, type], Row | Rows]

    def __get__(self, *_: object) -> None:
        raise AttributeError  # which leaves the field to `State.__getattr__`


def rows(capacity: int, length: Callable[[Any], int]) -> Any:
    """Declares a list field. `length` takes the game, and is the same for all games."""
    return _Declared(lambda game, _: Rows(capacity, length(game)))


def counts(capacity: int, length: Callable[[Any], int], counters: int = 1) -> Any:
    """Declares a field of `Counts`, likewise."""
    return _Declared(lambda game, _: Counts(capacity, length(game), counters))


def only_if(is_kept: Callable[[Any], bool]) -> Any:
    """Declares a field that some kernels compile out. There it is always 0, whatever is assigned."""
    return _Declared(lambda game, holds: Row(holds) if is_kept(game) else _AbsentRow(holds))


class _AbsentRow(Row):
    def get(self, lane: Any = None) -> Any:
        return self.holds(0)

    def set(self, value: Any, masked: bool = True) -> None:
        pass


class State:
    """The games in play. A subclass annotates its fields as int, bool or a Packed, or declares them with `rows`."""

    def __init__(self, **shared: Any) -> None:
        """`shared` is what all the games have in common, such as the rules."""
        vars(self).update(shared, _fields={})
        for name, holds in get_type_hints(type(self)).items():
            if name in shared:
                continue
            declared = inspect.getattr_static(self, name, None)
            field = Row(holds) if declared is None else declared.make(self, holds)
            if isinstance(field, Rows):
                vars(self)[name] = field
            else:
                self._fields[name] = field

    def __getattr__(self, name: str) -> Any:
        return self._field(name).get()

    def __setattr__(self, name: str, value: Any) -> None:
        self._field(name).set(value)

    def _field(self, name: str) -> Row:
        if name not in self._fields:
            raise AttributeError(f"{type(self).__name__} has no field {name}")
        field: Row = self._fields[name]
        return field

    def _all_rows(self) -> Iterator[Row]:
        yield from self._fields.values()
        for member in vars(self).values():
            if isinstance(member, Rows):
                yield from member.all_rows()

    def clear(self, **values: Any) -> None:
        """Sets every field to 0 but those given."""
        given = {self._field(name): value for name, value in values.items()}
        for row in self._all_rows():
            row.set(given.get(row, row.holds(0)))

    def take_over(self, lane: Any) -> None:
        """Moves the game in that lane into this one."""
        for row in self._all_rows():
            row.set(row.get(lane))
