"""Teaches numba the vectors of `jit/neurons.py`, and arrays and records at an address."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np
from llvmlite import ir
from numba import config, from_dtype, types
from numba.core import cgutils
from numba.core.datamodel import models
from numba.extending import register_model

from ...base.aliases import Function
from .. import neurons
from ..instructions import call_by_name, on_stack
from ..neurons import WIDTH
from .native import Call, Emitter, flat_array, native

_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
_ZEROS = _VECTOR([0.0] * WIDTH)
_I32 = ir.IntType(32)


class _LayerType(types.Type):  # type: ignore[misc]
    """numba's type for such a vector."""


@register_model(_LayerType)
class _LayerModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: _LayerType) -> None:
        super().__init__(manager, vector, _VECTOR)


_LAYER = _LayerType("Layer")


def _emits(function: Function, result: Any) -> Callable[[Emitter], Emitter]:
    """Decorates the emitter of a function whose result has one type, whatever its arguments."""
    return native(function, wraps(function)(lambda *kinds: result))


def _address(call: Call) -> Any:
    """That of a row. The call's first two arguments are a flat array of rows, and the row's number."""
    array, row = call.array(0), call.number(1)
    if config.BOUNDSCHECK:
        cgutils.do_boundscheck(call.context, call.builder, call.builder.mul(row, row.type(WIDTH)), array.nitems)
    return call.builder.gep(call.builder.bitcast(array.data, _VECTOR.as_pointer()), [row])


def _spread(call: Call, place: int) -> Any:
    first = call.builder.insert_element(_VECTOR(None), call.number(place, types.float32), _I32(0))
    return call.builder.shuffle_vector(first, first, ir.VectorType(_I32, WIDTH)(None))


@_emits(neurons.row_of, _LAYER)
def _row_of(call: Call) -> Any:
    return call.builder.load(_address(call), align=4)


@_emits(neurons.put_row, types.none)
def _put_row(call: Call) -> None:
    call.builder.store(call.arguments[2], _address(call), align=4)


@_emits(neurons.zeros, _LAYER)
def _zeros(call: Call) -> Any:
    return _ZEROS


@_emits(neurons.plus_times, _LAYER)
def _plus_times(call: Call) -> Any:
    layer, _, other = call.arguments
    return call_by_name(call.builder, f"llvm.fma.v{WIDTH}f32", _VECTOR, _spread(call, 1), other, layer)


@_emits(neurons.where_active, _LAYER)
def _where_active(call: Call) -> Any:
    layer, values = call.arguments
    return call.builder.select(call.builder.fcmp_ordered(">", layer, _ZEROS), values, _ZEROS)


@_emits(neurons.active, types.int64)
def _active(call: Call) -> Any:
    return call.builder.bitcast(call.builder.fcmp_ordered(">", call.arguments[0], _ZEROS), ir.IntType(WIDTH))


@_emits(neurons.dot, types.float32)
def _dot(call: Call) -> Any:
    builder = call.builder
    sums, size = builder.fmul(*call.arguments), WIDTH
    while size > 1:
        size //= 2
        halves = (ir.VectorType(_I32, size)(list(range(start, start + size))) for start in (0, size))
        sums = builder.fadd(*(builder.shuffle_vector(sums, sums, half) for half in halves))
    return builder.extract_element(sums, _I32(0))


@_emits(neurons.prefetch, types.none)
def _prefetch(call: Call) -> None:
    builder = call.builder
    address = builder.bitcast(builder.gep(call.array(0).data, [call.number(1)]), cgutils.voidptr_t)
    call_by_name(builder, "llvm.prefetch.p0", ir.VoidType(), address, _I32(0), _I32(3), _I32(1))


def array_reader(dtype: Any) -> Any:
    """The compiled function of (address, length) that gives the flat array which lies there."""

    def array_at(address: int, length: int) -> None: ...

    @_emits(array_at, from_dtype(np.dtype(dtype))[::1])
    def emit(call: Call) -> Any:
        return flat_array(call.context, call.builder, call.result, call.number(0), call.number(1))

    return array_at


def record_reader(dtype: np.dtype[Any]) -> Any:
    """The compiled function of an address that gives the record which lies there."""

    def record_at(address: int) -> None: ...

    @_emits(record_at, from_dtype(dtype))
    def emit(call: Call) -> Any:
        return call.builder.inttoptr(call.number(0), call.context.get_value_type(call.result))

    return record_at


def stack_room(size: int) -> Any:
    """The compiled function that gives the address of so many bytes, which last until its caller returns."""

    def address_of_room() -> None: ...

    @_emits(address_of_room, types.int64)
    def emit(call: Call) -> Any:
        room = on_stack(call.builder, _VECTOR, -(-size // (4 * WIDTH)))
        room.align = 64
        return call.builder.ptrtoint(room, ir.IntType(64))

    return address_of_room
