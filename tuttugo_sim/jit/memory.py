"""The few low-level steps that kernels need and numba does not offer."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from .compiling import Array, Record
from .native import Call, native

whole: Callable[[Any], int] = np.int64  # type: ignore[assignment]  # numba's own int() keeps 32 bits


def read_only(array: Array) -> Array:
    view = array.view()
    view.flags.writeable = False
    return view


native(read_only, lambda array: types.Array(array.dtype, array.ndim, array.layout, readonly=True))(
    lambda call: call.arguments[0]
)


def lane_of(rows: Array, lane: int, length: int) -> Array:
    """`rows[:length, lane]` as a read-only copy, which lasts until the caller returns and costs nothing if unused."""
    raise NotImplementedError("only compiled code has lanes")


@native(lane_of, lambda rows, lane, length: types.Array(rows.dtype, 1, "C", readonly=True))
def _lane_of(call: Call) -> Any:
    context, builder, (capacity, lanes), length = call.context, call.builder, call.types[0].shape, call.number(2)
    source = context.make_array(call.types[0])(context, builder, call.arguments[0])
    copy, size = context.make_array(call.result)(context, builder), source.itemsize
    space = cgutils.alloca_once(builder, source.data.type.pointee, capacity)
    with cgutils.for_range(builder, length) as loop:
        place = builder.add(builder.mul(loop.index, length.type(lanes)), call.number(1))
        builder.store(builder.load(builder.gep(source.data, [place])), builder.gep(space, [loop.index]))
    context.populate_array(copy, data=space, shape=[length], strides=[size], itemsize=size, meminfo=None)
    return copy._getvalue()


def first(members: int) -> int:
    """The lowest bit that is set."""
    return (members & -members).bit_length() - 1


native(first, lambda members: types.int64)(lambda call: call.builder.cttz(call.number(0), ir.IntType(1)(1)))


def record_at(address: int, dtype: np.dtype[Any]) -> Record:
    raise NotImplementedError("only compiled code has use for an address")


native(record_at, lambda address, dtype: dtype.dtype)(
    lambda call: call.builder.inttoptr(call.number(0), call.context.get_value_type(call.result))
)
