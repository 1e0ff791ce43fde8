"""Sums of 64 bits, four at a time. Here a vector holds neighbouring numbers of one game, and not one of each game."""

from collections.abc import Iterator
from typing import Any

from llvmlite import ir

from ..machine.control import counted_loop
from ..machine.lanes import current
from ..machine.numbers import Number, code_of
from ..machine.vectors import I32, I64, Code
from .arrays import StepArray

SIDE_BY_SIDE = 4
_FOUR = ir.VectorType(I64, SIDE_BY_SIDE)


def add_with_squares(totals: StepArray, place: int, one: Any, other: Any) -> None:
    """Adds two numbers from 0 to 2^32 - 1, each followed by its square, to four totals from `place` on, in one sum."""
    lanes = current.get()
    builder = lanes.builder
    ones, others = (lanes.broadcast(builder.trunc(number.code, I32)) for number in (one, other))
    numbers = builder.bitcast(lanes.shuffle(ones, [0] * 4 + [lanes.width] * 4, others), _FOUR)
    numbers = builder.and_(numbers, _FOUR([2**32 - 1] * 4))  # so that LLVM multiplies 32 bits
    factors = lanes.shuffle(numbers, [4, 1, 4, 3], _FOUR([1] * 4))
    _add_to(_four_at(totals, place), builder.mul(numbers, factors))


def add_columns(rows: StepArray, first: Any, sums: StepArray, squares: StepArray) -> Number:
    """Adds up four columns from `first` on, and their squares. Returns a bound on the size of their numbers.

    The squares are right only for numbers below 2^31.
    """
    lanes = current.get()
    builder = lanes.builder
    total, total_of_squares, bits = (_new_total() for _ in range(3))
    for _, numbers in _four_columns(rows, first):
        _add_to(total, numbers)
        _add_to(total_of_squares, _product(numbers, numbers))
        sizes = builder.select(builder.icmp_signed("<", numbers, _FOUR(None)), builder.neg(numbers), numbers)
        builder.store(builder.or_(builder.load(bits), sizes), bits)
    _add_to(_four_at(sums, first), builder.load(total))
    _add_to(_four_at(squares, first), builder.load(total_of_squares))
    return Number(lanes.intrinsic("llvm.vector.reduce.or.v4i64", I64, builder.load(bits)))


def add_products(rows: StepArray, first: Any, other: Any, products: StepArray) -> None:
    """Likewise adds up the products of those columns with one other."""
    lanes = current.get()
    total = _new_total()
    for row, numbers in _four_columns(rows, first):
        _add_to(total, _product(numbers, _spread(row[other].code)))
    _add_to(_four_at(products, 0), lanes.builder.load(total))


def _four_columns(rows: StepArray, first: Any) -> Iterator[tuple[Any, Code]]:
    """A loop over the rows. It yields each with its four numbers, of which any beyond its end are 0."""
    lanes = current.get()
    height, width = rows.shape
    is_inside = lanes.builder.icmp_signed("<", _FOUR([0, 1, 2, 3]), _spread((width - first).code))
    for number in counted_loop(0, height):
        row = rows[number]
        operands = _four_at(row, first), I32(8), is_inside, _FOUR(None)
        yield row, lanes.intrinsic("llvm.masked.load.v4i64.p0", _FOUR, *operands)


def _new_total() -> Code:
    lanes = current.get()
    total = lanes.allocate(_FOUR)
    lanes.builder.store(_FOUR(None), total)
    return total


def _four_at(array: StepArray, place: Any) -> Code:
    builder = current.get().builder
    return builder.bitcast(builder.gep(array.start, [code_of(place, False)]), _FOUR.as_pointer())


def _add_to(address: Code, numbers: Code) -> None:
    builder = current.get().builder
    builder.store(builder.add(builder.load(address, align=8), numbers), address, align=8)


def _spread(number: Code) -> Code:
    lanes = current.get()
    return lanes.shuffle(lanes.builder.insert_element(_FOUR(None), number, I32(0)), [0] * SIDE_BY_SIDE)


def _product(one: Code, other: Code) -> Code:
    """Of their low 32 bits, which takes one instruction."""
    builder = current.get().builder
    halves = ir.VectorType(I32, SIDE_BY_SIDE)
    return builder.mul(*(builder.sext(builder.trunc(each, halves), _FOUR) for each in (one, other)))
