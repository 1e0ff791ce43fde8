"""A few low-level functions for compiled code, which numba does not offer.

A Python function says what one does, and is followed by the emitter that numba uses in its place.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.cpython.unsafe.numbers import trailing_zeros

from .compiling import Array, Record
from .native import Call, flat_array, native

whole: Callable[[Any], int] = np.int64  # type: ignore[assignment]  # numba's own int() keeps 32 bits
# The first member of a set that has a bit for each, which is the place of the lowest bit that is set.
first: Callable[[int], int] = trailing_zeros


def read_only(array: Array) -> Array:
    """A view of an array that cannot be written."""
    raise NotImplementedError("only compiled code has use for this")


@native(read_only, lambda array: types.Array(array.dtype, array.ndim, array.layout, readonly=True))
def _read_only(call: Call) -> Any:
    return call.arguments[0]  # only its type changes


def lane_of(rows: Array, lane: int, length: int) -> Array:
    """`rows[:length, lane]` as a read-only copy, which lasts until the caller returns and costs nothing if unused."""
    raise NotImplementedError("only compiled code has lanes")


@native(lane_of, lambda rows, lane, length: types.Array(rows.dtype, 1, "C", readonly=True))
def _lane_of(call: Call) -> Any:
    builder = call.builder
    source = call.array(0)
    capacity, lanes = call.types[0].shape
    length = call.number(2)
    space = cgutils.alloca_once(builder, source.data.type.pointee, capacity)  # on the caller's stack
    with cgutils.for_range(builder, length) as loop:
        place = builder.add(builder.mul(loop.index, length.type(lanes)), call.number(1))
        item = builder.load(builder.gep(source.data, [place]))
        builder.store(item, builder.gep(space, [loop.index]))
    return flat_array(call.context, builder, call.result, space, length)


def record_at(address: int, dtype: np.dtype[Any]) -> Record:
    """The record of the type `dtype` that lies at an address."""
    raise NotImplementedError("only compiled code has use for an address")


@native(record_at, lambda address, dtype: dtype.dtype)
def _record_at(call: Call) -> Any:
    return call.builder.inttoptr(call.number(0), call.context.get_value_type(call.result))
