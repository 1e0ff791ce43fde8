"""Small vectors that live in registers: one lane per seat, or one per game.

Each function's Python body says what it does, with numpy arrays. The code under it is what numba emits.
"""

import operator
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types

from .compiling import Array
from .lane_types import I32, Call, LanesType, MaskType, lanes_or_number, native

Lanes: TypeAlias = Any
Mask: TypeAlias = Any

WIDTH = 16
_VECTOR = ir.VectorType(I32, WIDTH)
_HALVES = (range(8), range(8, 16))


def load(numbers: Array) -> Lanes:
    """The first WIDTH numbers of an int32 array."""
    return numbers[:WIDTH].astype(np.int64)


def _address(call: Call) -> Any:
    array = call.array(0)
    call.check_bounds(I32(WIDTH - 1), array.nitems)
    return call.builder.bitcast(array.data, _VECTOR.as_pointer())


def _holds_lanes(array: Any) -> bool:
    return isinstance(array, types.Array) and array.dtype == types.int32 and array.layout == "C"


native(load, lambda numbers: LanesType(WIDTH) if _holds_lanes(numbers) else None)(
    lambda call: call.builder.load(_address(call), align=4)
)


def store(numbers: Array, lanes: Lanes) -> None:
    numbers[:WIDTH] = lanes


@native(store, lambda numbers, lanes: types.none if _holds_lanes(numbers) else None)
def _store(call: Call) -> Any:
    call.width = WIDTH
    # Without the fence LLVM makes masked stores, which are very slow on AMD processors.
    call.builder.store(call.fenced(call.vector(1)), _address(call), align=4)
    return call.context.get_dummy_value()


def spread(number: int) -> Lanes:
    return np.full(WIDTH, number)


native(spread, lambda number: LanesType(WIDTH))(lambda call: call.vector(0))


def lane_numbers() -> Lanes:
    return np.arange(WIDTH)


native(lane_numbers, lambda: LanesType(WIDTH))(lambda call: call.constants(range(WIDTH)))


def where(mask: Mask, chosen: Lanes, otherwise: Lanes) -> Lanes:
    """`chosen` where the mask holds. On plain numbers it is a choice without a branch."""
    return np.asarray(np.where(mask, chosen, otherwise))[()]


def _operands(call: Call, *places: int) -> list[Any]:
    return [call.vector(place) if call.width else call.number(place) for place in places]


@native(where, lambda mask, chosen, otherwise: lanes_or_number(mask, chosen, otherwise))
def _where(call: Call) -> Any:
    builder, (chosen, otherwise) = call.builder, _operands(call, 1, 2)
    if isinstance(call.types[0], MaskType) and any(getattr(each, "constant", None) == 0 for each in call.arguments):
        # A choice of 0 comes down to one instruction in this form.
        return builder.xor(otherwise, builder.and_(builder.xor(chosen, otherwise), call.arguments[0]))
    mask = call.truths(0) if isinstance(call.types[0], MaskType) else call.number(0, types.boolean)
    choice = builder.select(mask, chosen, otherwise)
    choice.set_metadata("unpredictable", builder.module.add_metadata([]))
    return choice


def least(left: Lanes, right: Lanes) -> Lanes:
    return np.minimum(left, right)


def most(left: Lanes, right: Lanes) -> Lanes:
    return np.maximum(left, right)


def _extreme(call: Call, name: str) -> Any:
    left, right = _operands(call, 0, 1)
    return call.llvm(f"llvm.{name}.{f'v{call.width}i32' if call.width else 'i64'}", left.type, left, right)


native(least, lambda left, right: lanes_or_number(left, right))(lambda call: _extreme(call, "smin"))
native(most, lambda left, right: lanes_or_number(left, right))(lambda call: _extreme(call, "smax"))


def bits(mask: Mask) -> int:
    """The set of lanes where the mask holds, with lane 0 as the lowest bit."""
    return sum(1 << int(lane) for lane in np.flatnonzero(mask))


@native(bits, lambda mask: types.int64)
def _bits(call: Call) -> Any:
    builder = call.builder
    if call.has("avx512dq") or not call.has("avx2"):
        return builder.zext(builder.bitcast(call.truths(0), ir.IntType(WIDTH)), ir.IntType(64))
    reals = (builder.bitcast(half, ir.VectorType(ir.FloatType(), 8)) for half in _halves(call, call.arguments[0]))
    low, high = (call.llvm("llvm.x86.avx.movmsk.ps.256", I32, half) for half in reals)
    high = call.hidden(high)  # or LLVM would join the halves again by a slower route
    return builder.zext(builder.or_(low, builder.shl(high, I32(8))), ir.IntType(64))


def count(members: int) -> int:
    return int(members).bit_count()


def first(members: int) -> int:
    """The lowest member of a set that is not empty."""
    return int(members & -members).bit_length() - 1


native(count, lambda members: types.int64)(lambda call: call.builder.ctpop(call.number(0)))
native(first, lambda members: types.int64)(lambda call: call.builder.cttz(call.number(0), ir.IntType(1)(0)))


def _halves(call: Call, vector: Any) -> list[Any]:
    return [call.builder.shuffle_vector(vector, vector, call.constants(half)) for half in _HALVES]


def _joined(call: Call, halves: list[Any]) -> Any:
    return call.builder.shuffle_vector(*halves, call.constants(range(WIDTH)))


def _is_lookup(table: Any, index: Any) -> Any:
    return index if isinstance(table, types.Array) and isinstance(index, LanesType) else None


@native(operator.getitem, _is_lookup, (types.Array, LanesType))
def _gather(call: Call) -> Any:
    """`table[lanes]`, for a flat table of numbers that fit in 32 bits."""
    builder, table, found = call.builder, call.array(0), ir.Constant(_VECTOR, None)
    for lane in map(I32, range(WIDTH)):
        index = builder.extract_element(call.arguments[1], lane)
        call.check_bounds(index, table.nitems)
        item = builder.load(builder.gep(table.data, [builder.zext(index, ir.IntType(64))]))
        found = builder.insert_element(found, call.context.cast(builder, item, call.types[0].dtype, types.int32), lane)
    return found


def pick(table: Array, index: Lanes) -> Lanes:
    """`table[index]` for an int32 table of exactly WIDTH numbers, which is much faster than a larger one."""
    return table[index].astype(np.int64)


@native(pick, lambda table, index: lanes_or_number(index) if _holds_lanes(table) else None)
def _pick(call: Call) -> Any:
    builder = call.builder
    if not call.width:
        call.check_bounds(call.number(1), call.array(0).nitems)
        return builder.sext(builder.load(builder.gep(call.array(0).data, [call.number(1)])), ir.IntType(64))
    if not call.has("avx2"):
        return _gather(call)
    index = call.arguments[1]
    low, high = (
        _joined(call, [call.llvm("llvm.x86.avx2.permd", part.type, part, half) for half in _halves(call, index)])
        for part in _halves(call, builder.load(_address(call), align=4))
    )
    return builder.select(builder.icmp_signed(">", index, call.spread(I32(7))), high, low)


def inverse_of(unit: int) -> int:
    """The bits of 1 / unit as a float32, so that it can sit in an int32 table."""
    return int(np.float32(1 / unit).view(np.int32))


def steps(points: Lanes, inverse: Lanes) -> Lanes:
    """`points / unit` to the nearest whole number, given `inverse_of(unit)`: vectors cannot divide."""
    scale = np.asarray(inverse, np.int32).view(np.float32)
    return (np.float32(points) * scale + np.float32(0.5)).astype(np.int64)


@native(steps, lambda points, inverse: lanes_or_number(points))
def _steps(call: Call) -> Any:
    builder, (points,) = call.builder, _operands(call, 0)
    real = ir.VectorType(ir.FloatType(), call.width) if call.width else ir.FloatType()
    inverse = builder.bitcast(call.vector(1) if call.width else call.number(1, types.int32), real)
    scaled = builder.fmul(builder.sitofp(points, real), inverse)
    return builder.fptosi(builder.fadd(scaled, call.constant(ir.FloatType()(0.5))), points.type)
