"""How a step sees the arrays, records and tuples that a kernel is called with."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import config, types
from numba.core import cgutils

from ..compiling import Array
from .control import Row, counting, fail, rarely
from .lanes import POOL, current
from .numbers import Change, Number, code_of, unsigned_least, varies, where
from .vectors import I32, I64, Code
from .watching import step

_IN_A_REGISTER = 8


def seen(kind: Any, code: Code, fixed: bool) -> Any:
    """An argument of numba's type `kind`. What is `fixed` does not change while the kernel runs."""
    lanes = current.get()
    if isinstance(kind, types.BaseTuple):
        members = [seen(*each, fixed) for each in zip(kind, cgutils.unpack_tuple(lanes.builder, code), strict=True)]
        return kind.instance_class(*members) if isinstance(kind, types.BaseNamedTuple) else members
    if isinstance(kind, types.Array):
        assert kind.layout == "C"
        array = lanes.context.make_array(kind)(lanes.context, lanes.builder, code)
        return Table(
            kind.dtype, array.data, [Number(n) for n in cgutils.unpack_tuple(lanes.builder, array.shape)], fixed
        )
    if isinstance(kind, types.Record):
        return Fields(kind, code, fixed)
    return None if isinstance(kind, types.NoneType) else Number(code, isinstance(kind, types.Boolean))


@step
def safe_index(index: Any, length: Any) -> Any:
    """Lanes that are idle or masked hold any number, so theirs is brought into range."""
    assert isinstance(index, Number) or index >= 0, "an index cannot be negative"
    if config.BOUNDSCHECK and (varies(index) or not current.get().scope.is_vector):  # noqa: SIM102
        if rarely(index < 0 or index >= length):
            fail(IndexError("index is out of bounds"))
    return unsigned_least(index, length - 1) if varies(index) else index


class Table:
    """An array. Only a flat one of whole numbers can take an index that differs between games."""

    def __init__(self, item: Any, start: Code, shape: Sequence[Any], fixed: bool) -> None:
        self.item, self.start, self.shape, self.fixed = item, start, shape, fixed

    def __len__(self) -> Any:
        return self.shape[0]

    def _address(self, index: Any) -> Code:
        place = safe_index(index, self.shape[0])
        for size in self.shape[1:]:
            place = place * size
        return current.get().builder.gep(self.start, [code_of(place, False)])

    def _load(self, address: Code, whole: Any = I64) -> Code:
        builder = current.get().builder
        code = builder.load(address)
        if self.fixed:
            code.set_metadata("invariant.load", builder.module.add_metadata([]))
        if isinstance(self.item, types.Float) or code.type == whole:
            return code
        return (builder.trunc if code.type == I64 else builder.sext if self.item.signed else builder.zext)(code, whole)

    def __getitem__(self, index: Any) -> Any:
        if self.shape[1:]:
            return Table(self.item, self._address(index), self.shape[1:], self.fixed)
        return self._gathered(index) if varies(index) else Number(self._load(self._address(index)))

    def __setitem__(self, index: Any, value: Any) -> None:
        lanes, address = current.get(), self._address(index)
        assert not self.fixed and not lanes.scope.is_vector, "a table is written one game at a time"
        code = code_of(value.under(None) if isinstance(value, Change) else value, False)
        lanes.builder.store(lanes.builder.trunc(code, address.type.pointee), address)

    def fetch_ahead(self) -> None:
        """Starts bringing a row into the cache, to be written later."""
        lanes = current.get()
        for place in counting(0, (self.shape[0] >> 3) + 1):
            address = lanes.builder.bitcast(lanes.builder.gep(self.start, [(place * 8).code]), cgutils.voidptr_t)
            lanes.llvm("llvm.prefetch.p0", ir.VoidType(), address, I32(1), I32(3), I32(1))

    def _gathered(self, index: Any) -> Number:
        """Plain loads in a pass of their own are as fast as a gather instruction, on any processor."""
        lanes, index = current.get(), safe_index(index, self.shape[0])
        places, found = index if lanes.mask is None else where(lanes.mask, index, 0), lanes.rows()
        for lane, place in lanes.lane_by_lane(places.kept()):
            item = self._load(lanes.builder.gep(self.start, [place]), I32)
            lanes.builder.store(item, lanes.builder.gep(found, [lane]))
        return Number.loaded(lanes.address(found))

    def _permuted(self, index: Any, size: int) -> Number:
        """A look-up within registers. Only the low bits of the index count."""
        lanes = current.get()
        builder, code = lanes.builder, index.code
        items = builder.load(builder.bitcast(self.start, ir.VectorType(I32, size).as_pointer()), align=4)
        items.set_metadata("invariant.load", builder.module.add_metadata([]))
        if lanes.register_bits == 512:
            items = lanes.part(items, [place % size for place in range(16)])
            return Number(lanes.llvm("llvm.x86.avx512.permvar.si.512", lanes.vector, items, code))
        found = []
        for part in lanes.eights(items):
            halves = [lanes.llvm("llvm.x86.avx2.permd", part.type, part, half) for half in lanes.eights(code)]
            found.append(Number(lanes.part(halves[0], range(lanes.width), halves[-1])))
        return where(index << 28 < 0, found[1], found[0]) if found[1:] else found[0]


def small_table(values: Sequence[int]) -> Array:
    """For `pick`. It is as short as can be, since a table that repeats is cut after its first period."""
    table = np.resize(np.array(values, np.int32), max(1 << (len(values) - 1).bit_length(), _IN_A_REGISTER))
    while len(table) > _IN_A_REGISTER and not np.ptp(table.reshape(2, -1), axis=0).any():
        table = table[: len(table) // 2]
    return table


@step
def pick(table: Any, index: Any) -> Any:
    """`values[index]` from `small_table(values)`. It is several times as fast as a plain look-up."""
    if varies(index) and current.get().register_bits > 128:
        if len(table) == _IN_A_REGISTER:
            return table._permuted(index, _IN_A_REGISTER)
        if len(table) == 2 * _IN_A_REGISTER:
            return table._permuted(index, 2 * _IN_A_REGISTER)
    return table[index & len(table) - 1]


class Fields:
    """A record. A field whose last axis is POOL long has a place for each game, and a step sees its own."""

    def __init__(self, kind: Any, start: Code, fixed: bool) -> None:
        vars(self).update(_kind=kind, start=start, _fixed=fixed)

    def _table(self, name: str) -> Table:
        lanes, field = current.get(), self._kind.typeof(name)
        item, shape = (field.dtype, field.shape) if isinstance(field, types.NestedArray) else (field, ())
        holds = lanes.context.get_data_type(item)
        start = cgutils.get_record_member(lanes.builder, self.start, self._kind.offset(name), holds)
        return Table(item, start, shape or (1,), self._fixed)

    def __getattr__(self, name: str) -> Any:
        table = self._table(name)
        if table.shape[-1] == POOL:
            return ByLane(table) if table.shape[1:] else Row(int, table.start).get()
        return table if isinstance(self._kind.typeof(name), types.NestedArray) else table[0]

    def __setattr__(self, name: str, value: Any) -> None:
        """This is not masked."""
        if (table := self._table(name)).shape == (POOL,):
            Row(int, table.start).set(value, masked=False)
        else:
            table[0] = value


class ByLane:
    def __init__(self, table: Table) -> None:
        self.table = table

    def __getitem__(self, index: Any) -> Any:
        return Row(int, self.table[index].start).get()

    def __setitem__(self, index: Any, value: Any) -> None:
        Row(int, self.table[index].start).set(value, masked=False)


def is_raised(flag: Any) -> Any:
    """Reads a flag that another thread sets. An ordinary read could be hoisted out of the loop."""
    return Number(current.get().builder.load_atomic(flag.start, "monotonic", 8))
