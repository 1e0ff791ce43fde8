"""Teaches numba the vectors of `jit/reals.py`."""

import operator
from typing import Any

from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.core.datamodel import models
from numba.extending import register_model

from ..reals import WIDTH, at, if_above, put
from .native import Call, native

_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)


class _RealsType(types.Type):  # type: ignore[misc]
    """numba's type for such a vector."""


@register_model(_RealsType)
class _RealsModel(models.PrimitiveModel):  # type: ignore[misc]
    """Tells numba how LLVM holds one."""

    def __init__(self, manager: Any, vector: _RealsType) -> None:
        super().__init__(manager, vector, _VECTOR)


_REALS = _RealsType("Reals")


def _operand(call: Call, place: int) -> Any:
    """An argument. A plain number is copied to every lane if the call has a vector or a matrix."""
    if call.types[place] == _REALS:
        return call.arguments[place]
    number = call.number(place, types.float64)
    has_matrix = getattr(call.types[0], "ndim", 1) == 2
    if _REALS not in call.types and not has_matrix:
        return number
    first = call.builder.insert_element(_VECTOR(None), number, ir.IntType(32)(0))
    return call.builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)(None))


def _address(call: Call) -> Any:
    """The address of `array[row]`, which are the call's first two arguments."""
    array = call.array(0)
    row = call.number(1)
    if config.BOUNDSCHECK:
        cgutils.do_boundscheck(call.context, call.builder, row, call.builder.extract_value(array.shape, 0))
    start = call.builder.bitcast(array.data, _VECTOR.as_pointer()) if call.types[0].ndim == 2 else array.data
    return call.builder.gep(start, [row])


@native(at, lambda array, row: _REALS if array.ndim == 2 else types.float64)
def _at(call: Call) -> Any:
    return call.builder.load(_address(call), align=8)


@native(put, lambda array, row, value: types.none)
def _put(call: Call) -> None:
    address = _address(call)
    call.builder.store(_operand(call, 2), address, align=8)


def _widest(left: Any, right: Any, chosen: Any, otherwise: Any) -> Any:
    return _REALS if _REALS in (left, right, chosen, otherwise) else types.float64


@native(if_above, _widest)
def _if_above(call: Call) -> Any:
    left, right, chosen, otherwise = (_operand(call, place) for place in range(4))
    return call.builder.select(call.builder.fcmp_ordered(">", left, right), chosen, otherwise)


def _arithmetic(symbol: Any, instruction: str) -> None:
    """Teaches numba an operator for two vectors, or a vector and a number."""
    forms = (_RealsType, _RealsType), (_RealsType, types.Float), (types.Float, _RealsType)

    @native(symbol, lambda left, right: _REALS if _REALS in (left, right) else None, *forms)
    def emit(call: Call) -> Any:
        return getattr(call.builder, instruction)(_operand(call, 0), _operand(call, 1))


_arithmetic(operator.add, "fadd")
_arithmetic(operator.sub, "fsub")
_arithmetic(operator.mul, "fmul")
_arithmetic(operator.truediv, "fdiv")
