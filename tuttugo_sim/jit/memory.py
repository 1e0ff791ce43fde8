"""The few low-level steps that kernels need and numba does not offer."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from .compiling import Array, Record, record
from .lane_types import I32, Call, native


def local(dtype: np.dtype[Any]) -> Record:
    """A zeroed record that lives until the calling function returns, in registers if it can."""
    return record(dtype)


@native(local, lambda dtype: dtype.dtype)
def _local(call: Call) -> Any:
    space = cgutils.alloca_once(call.builder, call.context.get_data_type(call.result))
    space.align = 32
    cgutils.memset(call.builder, space, ir.IntType(64)(call.result.size), 0)
    return space


def is_raised(flag: Array) -> bool:
    """Read a flag that another thread sets. An ordinary read could be hoisted out of the loop."""
    return bool(flag[0])


@native(is_raised, lambda flag: types.boolean)
def _is_raised(call: Call) -> Any:
    value = call.builder.load_atomic(call.array(0).data, "monotonic", 8)
    return call.builder.icmp_signed("!=", value, value.type(0))


def rarely(condition: object) -> bool:
    """`bool(condition)`, with a hint to keep the registers and the straight path for the other case."""
    return bool(condition)


native(rarely, lambda condition: types.boolean)(
    lambda call: call.llvm("llvm.expect.i1", ir.IntType(1), call.number(0, types.boolean), ir.IntType(1)(0))
)


def unvectorised(number: int) -> int:
    """The same number at no cost, but a loop that uses it stays a plain loop."""
    return number


native(unvectorised, lambda number: types.int64)(lambda call: call.hidden(call.number(0)))


def prefetch(numbers: Array, place: int) -> None:
    """Start fetching `numbers[place]` into the processor's cache."""


@native(prefetch, lambda numbers, place: types.none)
def _prefetch(call: Call) -> Any:
    address = call.builder.bitcast(call.builder.gep(call.array(0).data, [call.number(1)]), cgutils.voidptr_t)
    call.llvm("llvm.prefetch.p0", ir.VoidType(), address, I32(0), I32(3), I32(1))
    return call.context.get_dummy_value()


def read_only(array: Array) -> Array:
    view = array.view()
    view.flags.writeable = False
    return view


native(read_only, lambda array: types.Array(array.dtype, array.ndim, array.layout, readonly=True))(
    lambda call: call.arguments[0]
)


def address_of(item: Record) -> int:
    raise NotImplementedError("only compiled code has use for an address")


native(address_of, lambda item: types.int64)(lambda call: call.builder.ptrtoint(call.arguments[0], ir.IntType(64)))


def record_at(address: int, dtype: np.dtype[Any]) -> Record:
    raise NotImplementedError("only compiled code has use for an address")


native(record_at, lambda address, dtype: dtype.dtype)(
    lambda call: call.builder.inttoptr(call.number(0), call.context.get_value_type(call.result))
)


def fields_of(row: Array, dtype: np.dtype[Any]) -> Record:
    """The start of a row of an int64 matrix, with its columns as attributes."""
    return row[: dtype.itemsize // 8].view(dtype).view(np.recarray)[0]


@native(fields_of, lambda row, dtype: dtype.dtype)
def _fields_of(call: Call) -> Any:
    call.check_bounds(ir.IntType(32)(call.result.size // 8 - 1), call.array(0).nitems)
    return call.builder.bitcast(call.array(0).data, call.context.get_value_type(call.result))


def aligned(count: int, dtype: np.dtype[Any]) -> Array:
    """Zeroed records on cache lines of their own: vector loads stay whole, and threads do not collide."""
    size = count * dtype.itemsize
    space = np.zeros(size + 128, np.uint8)
    start = -space.ctypes.data % 64
    return space[start : start + size].view(dtype).view(np.recarray)
