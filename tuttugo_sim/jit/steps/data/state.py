"""The state of a game, as its class declares it, wherever that is kept.

In a kernel it lies in one array, with a row of lanes for each number. A designer's compiled code reads and changes it
there, in place. In plain Python, as for a replay, it is a dict.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any, Self

import numpy as np

from ....base.arrays import Array, aligned
from ....base.fields import Field, fields_of
from ..machine.control import branches
from ..machine.lanes import current
from ..machine.numbers import code_of, extreme, where
from ..machine.storage import Cell, Change, Row
from ..machine.values import Packed, unpacked
from ..machine.vectors import I32, I64
from .rows import ROW_BYTES, Counts, Rows, row_length


class State:
    """The games in play. A subclass declares its fields as `base/fields.py` has it."""

    _places: Any  # by name: a `Row` or `Rows`, or what stands in for them

    def __init__(self, **shared: Any) -> None:
        """`shared` is what all the games have in common, such as the rules."""
        vars(self).update(shared, _places={})

    @classmethod
    def in_kernel(cls, array: Any, **shared: Any) -> Self:
        """The games of the kernel that is being written, in an array from `new_array`."""
        game = cls(**shared)
        lanes = current.get()
        start = lanes.builder.bitcast(array.start, (I64 if lanes.scalar else I32).as_pointer())
        for name, declared in fields_of(cls).items():
            offset = cls.first_rows()[name] * row_length()
            if declared.is_kept and not declared.is_kept(game):
                game._places[name] = _AbsentRow(declared.holds, start)
            elif declared.size is None:
                game._places[name] = Row(declared.holds, start, offset=offset)
            else:
                kind = Counts if declared.counters else Rows
                game._places[name] = kind(start, offset, declared.size, _length(declared, game), declared.counters or 1)
        return game

    @classmethod
    def from_outside(cls, address: Any, in_lanes: Any, **shared: Any) -> Self:
        """The games in hand, for code that is compiled apart. Code for one game serves every form of a kernel."""
        game = cls(**shared)
        vars(game)["_places"] = _PlacesFromOutside(game, address, in_lanes)
        return game

    @classmethod
    def plain(cls, **shared: Any) -> Self:
        """One game in plain Python."""
        game = cls(**shared)
        for name, declared in fields_of(cls).items():
            is_list = declared.size is not None
            game._places[name] = [0] * _length(declared, game) if is_list else _PlainRow(declared.holds)
        return game

    @classmethod
    @cache
    def first_rows(cls) -> dict[str, int]:
        """Where each field begins in the array. The number of rows is under ""."""
        first_rows, rows = {}, 0
        for name, declared in fields_of(cls).items():
            first_rows[name] = rows
            rows += (declared.size or 1) * (declared.counters or 1)
        return first_rows | {"": rows}

    @classmethod
    def new_array(cls) -> Array:
        """Room for the games of a kernel, as [row, 64-bit number]. Lanes take half a number each."""
        rows = cls.first_rows()[""]
        return aligned(rows * ROW_BYTES).view(np.int64).reshape(rows, -1)

    def __getattr__(self, name: str) -> Any:
        place = self._place(name)
        return place if isinstance(place, Rows | list) else place.get()

    def __setattr__(self, name: str, value: Any) -> None:
        self._place(name).set(value)

    def _place(self, name: str) -> Any:
        if name not in fields_of(type(self)):
            raise AttributeError(f"{type(self).__name__} has no field {name}")
        return self._places[name]

    def _all_rows(self) -> Iterator[Row]:
        for place in self._places.values():
            if isinstance(place, Rows):
                yield from place.all_rows()
            else:
                yield place

    def clear(self, **values: Any) -> None:
        """Sets every field to 0 but those given."""
        given = {self._place(name): value for name, value in values.items()}
        for row in self._all_rows():
            row.set(given.get(row, row.holds(0)))

    def take_over(self, lane: Any) -> None:
        """Moves the game in that lane into this one."""
        for row in self._all_rows():
            row.set(row.get(lane))


def _length(declared: Field, game: State) -> Any:
    return declared.length(game) if declared.length else declared.size


class _AbsentRow(Row):
    def get(self, lane: Any = None) -> Any:
        return self.holds(0)

    def set(self, value: Any, masked: bool = True) -> None:
        pass


class _PlainRow:
    def __init__(self, holds: type) -> None:
        self._holds = holds
        self._value = holds(0)

    def get(self) -> Any:
        return self._value

    def set(self, value: Any) -> None:
        self._value = self._holds(unpacked(value))


class _PlacesFromOutside:
    """Makes each place as it is needed, since the code that uses one may be anywhere in a function."""

    def __init__(self, game: State, address: Any, in_lanes: Any) -> None:
        self._game = game
        self._address = address
        self._in_lanes = in_lanes

    def __getitem__(self, name: str) -> Row | Rows:
        declared = fields_of(type(self._game))[name]
        address = self._address + self._game.first_rows()[name] * ROW_BYTES
        if not current.get().scalar:
            start = current.get().builder.inttoptr(address.code, I32.as_pointer())
            if declared.size is None:
                return Row(declared.holds, start)
            return _LanesFromOutside(start, 0, declared.size, _length(declared, self._game))
        if declared.size is None:
            return _RowFromOutside(declared.holds, address, self._in_lanes)
        return _RowsFromOutside(address, declared.size, _length(declared, self._game), self._in_lanes)


class _LanesFromOutside(Rows):
    def _row(self, index: Any, counter: int = 0) -> Row:
        """An index that the lanes share is checked only if some game is here, so it may be any number."""
        return super()._row(extreme("umin", index, self._capacity - 1))


class _RowFromOutside(Row):
    """A row of 32-bit lanes or a single 64-bit number, which is known only when the code runs."""

    def __init__(self, holds: type, address: Any, in_lanes: Any) -> None:
        builder = current.get().builder
        self.holds = holds
        self._in_lanes = in_lanes
        self._narrow = Row(holds, builder.inttoptr(code_of(address, False), I32.as_pointer()))
        self._wide = Cell(holds, builder.inttoptr(code_of(address, False), I64.as_pointer()))

    def get(self, lane: Any = None) -> Any:
        number = where(self._in_lanes, unpacked(self._narrow.get()), unpacked(self._wide.get()))
        return self.holds(number) if issubclass(self.holds, Packed) else number

    def set(self, value: Any, masked: bool = True) -> None:
        if isinstance(value, Change):
            value = value.result()
        for in_lanes in branches(self._in_lanes):
            (self._narrow if in_lanes else self._wide).set(value)


class _RowsFromOutside(Rows):
    def __init__(self, address: Any, capacity: int, length: Any, in_lanes: Any) -> None:
        super().__init__(address, 0, capacity, length)
        self._in_lanes = in_lanes

    def _row(self, index: Any, counter: int = 0) -> Row:
        return _RowFromOutside(int, self._start + index * ROW_BYTES, self._in_lanes)
