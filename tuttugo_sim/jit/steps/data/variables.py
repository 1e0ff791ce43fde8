"""A step's variables and lists, which hold any value as a few numbers.

A list lies in the host's room, and a variable holds only its place there, so two names can be for one list as in
Python. Each list has the same space: its length, and then its items' numbers. That space is free again when the round
of the loop that made it ends, unless the list has been put somewhere that lasts longer.
"""

from collections.abc import Iterator
from enum import Enum
from types import NoneType
from typing import Any

from ..machine.control import numbered_rounds
from ..machine.lanes import current
from ..machine.numbers import Number, check, code_of, extreme, in_words, is_real, not_whole, varies
from ..machine.storage import Cell, Change, LocalRow, Row, ScatteredRow, fastest_row
from ..machine.values import Maybe, Packed, Text, is_whole, type_of
from ..machine.vectors import I32
from .sequences import Series, as_series, checked_index, kind_of, tuple_like
from .shapes import ListShape, OrNone, Shape, Slot, TupleShape, slot_here, types_in

LONGEST_LIST = 1000  # numbers
_SPACE = LONGEST_LIST + 1
MOST_LISTS = 8000
ROOM = MOST_LISTS * _SPACE  # numbers of 64 bits. Only those that are used take memory


class Variable:
    """A local variable of the call that is starting."""

    def __init__(self, name: object = "") -> None:
        lanes = current.get()
        self._slot = slot_here(name)
        self._new_row = fastest_row()
        self._mask_of_call = lanes.mask
        self._open_loops = len(lanes.loops)
        self._rows: list[Row] | None = None

    def get(self) -> Any:
        """The value. Before there has been one it is 0."""
        shape = self._slot.use()
        return _rebuilt(shape, (row.get() for row in self._rows_for(shape)))

    def set(self, value: Any) -> None:
        """Assigns a value or a `Change`."""
        lanes = current.get()
        # Lanes that hold nothing yet, or did not make this call, have nothing to lose.
        is_first = self._rows is None and len(lanes.loops) == self._open_loops
        masked = not is_first and lanes.mask is not self._mask_of_call
        if isinstance(value, Change):
            if self._rows and not lanes.checked_at:
                self._rows[0].set(value, masked)
                return
            value = value.result()
        shape, numbers = _stored_in(self._slot, value, self._open_loops)
        for row, number in zip(self._rows_for(shape), numbers, strict=True):
            row.set(number, masked)

    def _rows_for(self, shape: Shape) -> list[Row]:
        if self._rows is None:
            self._rows = [self._new_row(_held_as(each)) for each in types_in(shape)]
        return self._rows


class List(Series):
    """A list, a set, or a tuple whose length is known only in play. A set keeps its items in order."""

    def __init__(self, shape: ListShape, start: Any) -> None:
        self.shape = shape
        self.kind = shape.kind
        self.start = start  # in the room

    @classmethod
    def new(cls, kind: str = "list", items: Slot | None = None) -> "List":
        """An empty one."""
        lanes = current.get()
        if not lanes.checked_at or lanes.host.room is None:
            raise TypeError("this step cannot make a list. Write a tuple")
        in_use = Cell(int, lanes.lists_in_use)
        number = in_use.get()
        reason = f"a turn can keep at most {MOST_LISTS:,} lists. Change one list, in place of making new ones in a loop"
        check(number >= _lists_that_fit(), MemoryError, reason)
        shape = ListShape(kind, items or slot_here("items"))
        with lanes.checking(""):
            in_use.set(number + 1, masked=False)
            made = cls(shape, number * _SPACE)
        made._row(int, 0).set(0, masked=False)
        return made

    def __len__(self) -> Any:
        return self._row(int, 0).get()

    @property
    def has_never_had_items(self) -> bool:
        """Whether nothing is put in it by the code that has been written so far."""
        return self.shape.items.use() is None

    def at(self, index: Any) -> Any:
        shape = self.shape.items.use()
        return _rebuilt(shape, (row.get() for row in self._rows(shape, index)))

    def __setitem__(self, index: Any, value: Any) -> None:
        self.check_can_change()
        self.put(checked_index(index, self.__len__()), value.result() if isinstance(value, Change) else value)

    def put(self, index: Any, value: Any) -> None:
        """Assigns the item at a place that is known to be in it."""
        shape, numbers = _stored_in(self.shape.items, value, open_loops=0)
        for row, number in zip(self._rows(shape, index), numbers, strict=True):
            row.set(number)

    def make_room_for(self, value: Any) -> None:
        """Widens the shape of its items. Doing that before they are read saves an attempt."""
        self.shape.items.widen(shape_of(value))

    def push(self, value: Any) -> None:
        """Adds an item at the end."""
        self.make_room_for(value)
        length = self.__len__()
        most = LONGEST_LIST // max(len(types_in(self.shape.items.use())), 1)
        check(length >= most, MemoryError, f"a list can hold at most {LONGEST_LIST:,} numbers")
        self.put(length, value)
        self.cut_to(length + 1)

    def cut_to(self, length: Any) -> None:
        """Sets its length."""
        self._row(int, 0).set(length)

    def check_can_change(self) -> None:
        """Refuses to change what Python could not, or what all games share."""
        if self.kind != "list":
            raise cannot_change(self)

    def _rows(self, shape: Shape, index: Any) -> Iterator[Row]:
        held = types_in(shape)
        for place, each in enumerate(held, 1):
            with current.get().checking(""):
                offset = index * len(held) + place
            yield self._row(_held_as(each), offset)

    def _row(self, holds: type, offset: Any) -> Row:
        """One of its numbers. In lanes, the room has a vector for each, since no list outlasts its pass."""
        lanes = current.get()
        builder, room = lanes.builder, lanes.host.room.start
        with lanes.checking(""):
            # A game that is not here may have any place.
            place: Any = extreme("umin", self.start + offset, _lists_that_fit() * _SPACE - 1)
            if lanes.scalar:
                return Cell(holds, builder.gep(room, [code_of(place, False)]))
            room = builder.bitcast(room, I32.as_pointer())
            if varies(place):
                return ScatteredRow(holds, room, place * lanes.width + Number(lanes.places_in_vector()))
            return LocalRow(holds, builder.gep(room, [code_of(place * lanes.width, False)]))


def _lists_that_fit() -> int:
    lanes = current.get()
    return MOST_LISTS if lanes.scalar else MOST_LISTS * 2 // lanes.width


def cannot_change(items: Any) -> TypeError:
    """The error for changing a sequence that is not a list of the game's own."""
    if isinstance(items, Series) and items.how_to_change:
        return TypeError(items.how_to_change)
    kind = {"sequence": "list that may be a tuple or a constant"}.get(kind_of(items), kind_of(items))
    what = f"a {kind}" if kind else in_words(items)
    return TypeError(f"{what} cannot be changed in this way. Change a copy: list(...), or declare a ts.row")


def shape_of(value: Any) -> Shape:
    """The narrowest shape that holds a value."""
    if value is None:
        return NoneType
    if isinstance(value, Maybe):
        return OrNone(shape_of(value.value))
    if isinstance(value, str):
        return Text
    if isinstance(value, tuple):
        return TupleShape(type(value), tuple(map(shape_of, value)))
    if isinstance(value, List):
        return value.shape
    if kind_of(value) in ("row", "seats"):
        raise TypeError(
            "a field with several numbers can have a second name only if that name is used for nothing else"
        )
    if kind_of(value):
        with current.get().checking(""):  # the item is not used
            first = as_series(value).at(Number(code_of(0, False)))
        return ListShape(kind_of(value), Slot(shape_of(first)))
    if is_whole(value) or is_real(value) or isinstance(value, Packed):
        return type_of(value)
    if isinstance(value, float):
        raise not_whole(value)
    advice = ". Make it an IntEnum" if isinstance(value, Enum) else ""
    raise TypeError(f"{in_words(value)} cannot be chosen in play, or kept under a name that is assigned twice{advice}")


def _held_as(shape: Shape) -> Any:
    return int if isinstance(shape, ListShape) else shape


def _stored_in(slot: Slot, value: Any, open_loops: int) -> tuple[Shape, list[Any]]:
    """The shape and the numbers of a value that goes into a place, which was made inside so many loops."""
    lanes = current.get()
    slot.widen(shape_of(value))
    shape = slot.use()
    numbers = _flattened(shape, value)
    if any(isinstance(each, ListShape) for each in types_in(shape)):
        for loop in lanes.loops[open_loops:]:
            lanes.builder.store(lanes.builder.load(lanes.lists_in_use), loop.lists_kept)
    return shape, numbers


def _flattened(shape: Shape, value: Any) -> list[Any]:
    """The numbers that hold a value in a shape."""
    if isinstance(shape, OrNone):
        if value is None:
            return [True, *(_held_as(each)(0) for each in types_in(shape.value))]
        maybe = value if isinstance(value, Maybe) else Maybe(False, value)
        return [maybe.is_none, *_flattened(shape.value, maybe.value)]
    if isinstance(shape, TupleShape):
        return [number for each, item in zip(shape.items, value, strict=True) for number in _flattened(each, item)]
    if isinstance(shape, ListShape):
        return [(value if isinstance(value, List) else _copy_of(value, shape)).start]
    if shape is Text:
        return [Text.of(value)]
    return [] if shape is NoneType else [value]


def _copy_of(items: Any, shape: ListShape) -> List:
    """A sequence that cannot change, copied into the room."""
    copy = List.new(shape.kind, shape.items)
    if isinstance(items, tuple):
        for item in items:
            copy.push(item)
        return copy
    series = as_series(items)
    for index in numbered_rounds(lambda index: index < series.__len__()):
        copy.push(series.at(index))
    return copy


def _rebuilt(shape: Shape, numbers: Iterator[Any]) -> Any:
    """The value that the next numbers hold."""
    if isinstance(shape, OrNone):
        return Maybe(next(numbers), _rebuilt(shape.value, numbers))
    if isinstance(shape, TupleShape):
        return tuple_like(shape.model, [_rebuilt(item, numbers) for item in shape.items])
    if isinstance(shape, ListShape):
        return List(shape, next(numbers))
    if shape is None:
        return 0
    return None if shape is NoneType else next(numbers)
