"""Passes a kernel's arguments as a series of whole numbers, and shows them to its steps as they were.

An argument is a whole number, a truth, None, an array, a record, or a tuple of these. Its *kind* is all that the
machine code depends on: an array's kind has its type of item and its number of axes, but not its size.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ....base.arrays import address_of
from ..machine.numbers import Number
from ..machine.vectors import Code
from .arrays import StepRecord, array_at


class ArrayKind(NamedTuple):
    """An array is passed as its address, and then its shape."""

    item: np.dtype[Any]
    axes: int


class RecordKind(NamedTuple):
    """A record is passed as its address."""

    fields: np.dtype[Any]


class TupleKind(NamedTuple):
    """A tuple is passed a member at a time."""

    tuple_class: Any
    members: tuple[object, ...]


def pass_argument(value: Any, numbers: list[int]) -> Any:
    """Adds the numbers that stand for an argument to a list, and returns its kind."""
    match value:
        case np.ndarray():
            assert value.flags.c_contiguous
            numbers += (value.ctypes.data, *value.shape)
            return ArrayKind(value.dtype, value.ndim)
        case tuple():
            return TupleKind(type(value), tuple(pass_argument(member, numbers) for member in value))
        case None:
            return None
        case bool() | np.bool_():
            numbers.append(int(value))
            return bool
        case int() | np.integer():
            numbers.append(int(value))
            return int
        case np.void():
            numbers.append(address_of(value))
            return RecordKind(value.dtype)
    raise TypeError(f"a kernel cannot be called with a {type(value).__name__}")


def step_value(kind: Any, numbers: Iterator[Code], read_only: bool) -> Any:
    """The argument that the next `numbers` stand for. What is `read_only` does not change while the kernel runs."""
    if kind is None:
        return None
    if isinstance(kind, TupleKind):
        members = [step_value(member, numbers, read_only) for member in kind.members]
        return tuple(members) if kind.tuple_class is tuple else kind.tuple_class(*members)
    first = Number(next(numbers))
    if isinstance(kind, ArrayKind):
        shape = [Number(next(numbers)) for _ in range(kind.axes)]
        return array_at(first, *shape, item=kind.item, read_only=read_only)
    if isinstance(kind, RecordKind):
        return StepRecord(first, kind.fields, read_only)
    return first != 0 if kind is bool else first
