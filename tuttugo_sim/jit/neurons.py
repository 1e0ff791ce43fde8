"""Vectors of WIDTH 32-bit reals, for the learner's network, and arrays at an address. They exist only in compiled code.

Every operation is rounded as IEEE 754 says and sums run in a fixed order, so all processors get the same bits.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import config, from_dtype, types
from numba.core import cgutils
from numba.core.datamodel import models
from numba.extending import intrinsic, register_model

from .instructions import call_by_name
from .native import Call, flat_array

WIDTH = 64
Layer: TypeAlias = Any  # a value for each of WIDTH neurons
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


def _compiled(result: Any) -> Callable[[Callable[[Call], Any]], Any]:
    """Makes a function of compiled code from its emitter, whose docstring gives its parameters."""

    def decorate(emit: Callable[[Call], Any]) -> Any:
        def lower(context: Any, builder: Any, signature: Any, packed: Any) -> Any:
            kinds = signature.args[0]
            made = emit(Call(context, builder, result(*kinds), cgutils.unpack_tuple(builder, packed[0], len(kinds))))
            return context.get_dummy_value() if made is None else made

        return intrinsic(lambda context, *kinds: (result(types.StarArgTuple.from_types(kinds)), lower))

    return decorate


def _address(call: Call) -> Any:
    """That of a row. The call's first two arguments are a flat array of rows, and the row's number."""
    array, row = call.array(0), call.number(1)
    if config.BOUNDSCHECK:
        cgutils.do_boundscheck(call.context, call.builder, call.builder.mul(row, row.type(WIDTH)), array.nitems)
    return call.builder.gep(call.builder.bitcast(array.data, _VECTOR.as_pointer()), [row])


def _spread(call: Call, place: int) -> Any:
    first = call.builder.insert_element(_VECTOR(None), call.number(place, types.float32), _I32(0))
    return call.builder.shuffle_vector(first, first, ir.VectorType(_I32, WIDTH)(None))


@_compiled(_LAYER)
def row_of(call: Call) -> Any:
    """(rows, number): that row."""
    return call.builder.load(_address(call), align=4)


@_compiled(types.none)
def put_row(call: Call) -> None:
    """(rows, number, layer): assigns that row."""
    call.builder.store(call.arguments[2], _address(call), align=4)


@_compiled(_LAYER)
def zeros(call: Call) -> Any:
    """(): 0 for each neuron."""
    return _ZEROS


@_compiled(_LAYER)
def plus_times(call: Call) -> Any:
    """(layer, number, other): `layer + number * other`, rounded once."""
    layer, _, other = call.arguments
    return call_by_name(call.builder, f"llvm.fma.v{WIDTH}f32", _VECTOR, _spread(call, 1), other, layer)


@_compiled(_LAYER)
def where_active(call: Call) -> Any:
    """(layer, values): the values of the neurons that are above 0 in the layer, and 0 for the rest."""
    layer, values = call.arguments
    return call.builder.select(call.builder.fcmp_ordered(">", layer, _ZEROS), values, _ZEROS)


@_compiled(types.int64)
def active(call: Call) -> Any:
    """(layer): a bit for each neuron that is above 0."""
    return call.builder.bitcast(call.builder.fcmp_ordered(">", call.arguments[0], _ZEROS), ir.IntType(WIDTH))


@_compiled(types.float32)
def dot(call: Call) -> Any:
    """(layer, other): the sum of their products."""
    builder = call.builder
    sums, size = builder.fmul(*call.arguments), WIDTH
    while size > 1:
        size //= 2
        halves = (ir.VectorType(_I32, size)(list(range(start, start + size))) for start in (0, size))
        sums = builder.fadd(*(builder.shuffle_vector(sums, sums, half) for half in halves))
    return builder.extract_element(sums, _I32(0))


@_compiled(types.none)
def prefetch(call: Call) -> None:
    """(array, place): starts to bring that item into the cache. It need not exist."""
    builder = call.builder
    address = builder.bitcast(builder.gep(call.array(0).data, [call.number(1)]), cgutils.voidptr_t)
    call_by_name(builder, "llvm.prefetch.p0", ir.VoidType(), address, _I32(0), _I32(3), _I32(1))


def array_reader(dtype: Any) -> Any:
    """The compiled function of (address, length) that gives the flat array which lies there."""
    return _compiled(from_dtype(np.dtype(dtype))[::1])(
        lambda call: flat_array(call.context, call.builder, call.result, call.number(0), call.number(1))
    )


def record_reader(dtype: np.dtype[Any]) -> Any:
    """The compiled function of an address that gives the record which lies there."""
    kind = from_dtype(dtype)
    return _compiled(kind)(lambda call: call.builder.inttoptr(call.number(0), call.context.get_value_type(kind)))


def stack_room(size: int) -> Any:
    """The compiled function that gives the address of so many bytes, which last until its caller returns."""

    def emit(call: Call) -> Any:
        room = cgutils.alloca_once(call.builder, _VECTOR, -(-size // (4 * WIDTH)))
        room.align = 64
        return call.builder.ptrtoint(room, ir.IntType(64))

    return _compiled(types.int64)(emit)
