"""How a step sees arrays and records, which all the games share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numpy.typing import DTypeLike

from ....base.arrays import Array
from ...instructions import ADDRESS
from ..machine.lanes import POOL, current
from ..machine.numbers import Number, code_of, extreme, narrowed, varies, where
from ..machine.storage import Change, Row
from ..machine.values import Opaque, unpacked, whole_number
from ..machine.vectors import I32, I64, Code
from ..watching import step
from .sequences import Series, checked_index

_IN_A_REGISTER = 8  # items of 32 bits, with AVX2


class StepArray(Series):
    """An array, which all the games share. An index may vary only for whole numbers, on up to two axes."""

    def __init__(self, item: DTypeLike, start: Code, shape: Sequence[Any], read_only: bool = False) -> None:
        self.item = np.dtype(item)
        self.start = start
        self.shape = shape
        self.read_only = read_only

    def __len__(self) -> Any:
        return self.shape[0]

    def at(self, index: Any) -> Any:
        if len(self.shape) == 2 and varies(index):
            return _RowOfEachGame(self, index)
        if len(self.shape) > 1:
            return StepArray(self.item, self._address(index), self.shape[1:], self.read_only)
        if varies(index):
            return self._gather(index)
        return Number(self._load(self._address(index), I64))

    def __setitem__(self, index: Any, value: Any) -> None:
        lanes = current.get()
        if self.read_only or len(self.shape) > 1 or self.item.kind != "i":
            raise TypeError("a step can write only single whole numbers, and only to the block")
        if lanes.cursor.is_vector:
            raise TypeError("an array is written one game at a time, so this must stand under `if rarely(...)`")
        value = value.result() if isinstance(value, Change) else unpacked(value)
        address = self._address(checked_index(index, self.shape[0]))
        lanes.builder.store(narrowed(code_of(whole_number(value), False), address.type.pointee), address)

    def _address(self, index: Any) -> Code:
        for size in self.shape[1:]:
            index = index * size
        return current.get().builder.gep(self.start, [code_of(index, False)])

    def _load(self, address: Code, kind: Any) -> Code:
        """The item at an address. A whole number gets the type `kind`."""
        builder = current.get().builder
        code = builder.load(address)
        if self.read_only:
            code.set_metadata("invariant.load", builder.module.add_metadata([]))  # LLVM may then read it only once
        if self.item == np.float64 and kind == I64:
            return code
        if not np.can_cast(self.item, np.int64):
            raise TypeError(f"a step cannot read an array of {self.item} here")
        if code.type == I64:
            return builder.trunc(code, kind)
        return builder.sext(code, kind) if self.item.kind == "i" else builder.zext(code, kind)

    def _gather(self, index: Any) -> Number:
        """Each lane's own item. Plain loads in a pass of their own are as fast as a gather instruction."""
        lanes = current.get()
        index = extreme("umin", index, self.shape[0] - 1)  # an idle lane holds any number
        if lanes.mask is not None:
            index = where(lanes.mask, index, 0)
        is_whole = self.item.kind in "iu"
        kind = I64 if lanes.checked_at and is_whole else I32  # a checked step must see an item that does not fit
        if lanes.cursor.depth:  # the pass cannot be cut, and a vector would have to wait for its items to be stored
            found = ir.VectorType(kind, lanes.width)(None)
            for lane, place in enumerate(lanes.items_of(index.code)):
                item = self._load(lanes.builder.gep(self.start, [place]), kind)
                found = lanes.builder.insert_element(found, item, I32(lane))
            return Number(narrowed(found, lanes.vector))
        items = lanes.allocate(kind, POOL)
        for lane, place in lanes.lane_by_lane(index.spilled()):
            item = self._load(lanes.builder.gep(self.start, [place]), kind)
            lanes.builder.store(item, lanes.builder.gep(items, [lane]))
        return Number.loaded(lanes.address(items))


class _RowOfEachGame(Series):
    """The row of an array that each lane has picked."""

    def __init__(self, array: StepArray, row: Any) -> None:
        height, self._width = array.shape
        with current.get().checking(""):
            self._items = StepArray(array.item, array.start, [height * self._width], array.read_only)
            self._first = row * self._width

    def __len__(self) -> Any:
        return self._width

    def at(self, index: Any) -> Any:
        with current.get().checking(""):
            place = self._first + index
        return self._items.at(place)


def small_table(values: Sequence[int]) -> Array:
    """A table for `pick`. Its length is a power of 2, and one that repeats is cut after its first period."""
    length = max(1 << (len(values) - 1).bit_length(), _IN_A_REGISTER)
    table = np.resize(np.array(values, np.int32), length)
    while length > _IN_A_REGISTER and (table[: length // 2] == table[length // 2 : length]).all():
        length //= 2
    return table[:length]


@step
def pick(table: Any, index: Any) -> Any:
    """`values[index]` from `small_table(values)`. It is several times as fast as a plain look-up, and never checked."""
    if _can_permute(index):
        if len(table) == _IN_A_REGISTER:
            return _permute(table, index, _IN_A_REGISTER)
        if len(table) == 2 * _IN_A_REGISTER:
            return _permute(table, index, 2 * _IN_A_REGISTER)
    return table[index & (len(table) - 1)]


def _can_permute(index: Any) -> bool:
    return varies(index) and current.get().register_bits > 128


def _permute(table: StepArray, index: Any, size: int) -> Any:
    """A look-up within registers. Only the low bits of the index count."""
    lanes = current.get()
    builder = lanes.builder
    indexes = index.code
    items = builder.load(builder.bitcast(table.start, ir.VectorType(I32, size).as_pointer()), align=4)
    items.set_metadata("invariant.load", builder.module.add_metadata([]))
    if lanes.register_bits == 512:
        items = lanes.shuffle(items, [place % size for place in range(16)])
        return Number(lanes.intrinsic("llvm.x86.avx512.permvar.si.512", lanes.vector, items, indexes))
    found = []
    for eight in lanes.eights(items):
        pieces = [lanes.intrinsic("llvm.x86.avx2.permd", eight.type, eight, piece) for piece in lanes.eights(indexes)]
        found.append(Number(lanes.shuffle(pieces[0], range(lanes.width), pieces[-1])))
    return where((index << 28) < 0, found[-1], found[0])  # bit 3 of the index says which eight


class StepRecord(Opaque):
    """The record that lies at an address."""

    def __init__(self, address: Any, fields: np.dtype[Any], read_only: bool = False) -> None:
        vars(self).update(address=address, _fields=fields.fields, _read_only=read_only)

    def _as_array(self, name: str) -> StepArray:
        """A field as an array. A single number is an array of one."""
        builder = current.get().builder
        field, offset = self._fields[name]
        start = builder.gep(builder.inttoptr(self.address.code, ADDRESS), [I64(offset)], inbounds=True)
        start = builder.bitcast(start, _pointer_to(field.base))
        return StepArray(field.base, start, field.shape or (1,), self._read_only)

    def __getattr__(self, name: str) -> Any:
        field, _ = self._fields[name]
        array = self._as_array(name)
        return array if field.shape else array[0]

    def __setattr__(self, name: str, value: Any) -> None:
        self._as_array(name)[0] = value


def array_at(address: Any, *shape: Any, item: DTypeLike = np.int64, read_only: bool = False) -> StepArray:
    """The array that lies at an address."""
    start = current.get().builder.inttoptr(address.code, _pointer_to(np.dtype(item)))
    return StepArray(item, start, shape, read_only)


def _pointer_to(item: np.dtype[Any]) -> Any:
    """LLVM's type for the address of such an item."""
    if item == np.float64:
        return ir.DoubleType().as_pointer()
    return ir.IntType(8 * item.itemsize).as_pointer()


class LaneArray(Opaque):
    """An array of the shape (n, POOL), seen as n numbers for each lane. Writing one ignores the mask."""

    def __init__(self, array: StepArray) -> None:
        self._array = array

    def __getitem__(self, index: Any) -> Any:
        return Row(int, self._array[index].start).get()

    def __setitem__(self, index: Any, value: Any) -> None:
        Row(int, self._array[index].start).set(value, masked=False)


@step
def append_row(log: Any, *numbers: Any) -> None:
    """Adds a row to a log, whose row 0 counts them. Rows beyond its end are only counted."""
    log[0][0] += 1
    row = log[0][0]
    if row < len(log):
        for column, number in enumerate(numbers):
            log[row][column] = number


def read_flag(flag: Any) -> Any:
    """The first item of an array that another thread writes. LLVM could move an ordinary read out of its loop."""
    return Number(current.get().builder.load_atomic(flag.start, "monotonic", 8))
