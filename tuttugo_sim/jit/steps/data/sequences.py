"""Sequences whose length or items are known only in play: what they share, ranges, and constant tables."""

from itertools import accumulate, chain
from typing import Any

import numpy as np
from llvmlite import ir

from ...instructions import constant_bytes
from ...processor import checks_bounds
from ..machine.lanes import current
from ..machine.numbers import CULPRIT, Number, check, check_real, code_of, extreme, in_words, is_real, varies, where
from ..machine.values import Opaque, Text, is_whole, present, whole_number
from ..machine.vectors import REAL

_WIDEST_RECORD = 16  # items. Constant tuples of one length, up to this, stay tuples when one of them is picked


class Series(Opaque):
    """A sequence of a kernel's. Its `kind` is what Python would call it: a list, a tuple and so on."""

    noun = "list"
    kind = "array"
    how_to_change = ""  # advice for code that changes it in a way that it does not allow

    def __len__(self) -> Any:
        raise NotImplementedError

    def at(self, index: Any) -> Any:
        """The item at a place that is known to be in it, counted from 0."""
        raise NotImplementedError

    def __getitem__(self, index: Any) -> Any:
        return self.at(checked_index(index, self.__len__()))


def checked_index(index: Any, length: Any) -> Any:
    """The index to use for `items[index]`.

    In a checked step a negative one counts from the end, and one out of range raises. The package's own steps must
    stay in range by themselves, which NUMBA_BOUNDSCHECK=1 checks.
    """
    lanes = current.get()
    given = index = whole_number(index)
    if not lanes.checked_at:
        if not isinstance(index, Number) and index < 0:
            raise IndexError("an index cannot be negative")
        if not checks_bounds():
            return index
    elif varies(length) and not varies(index) and (isinstance(index, Number) or index >= 0):
        # An index that all the lanes share is much faster, and few games count from the end with one.
        check(index < 0, OverflowError, "this index needs one game at a time")
        check(index >= length, IndexError, "index out of range")
        return index
    else:
        index = index + where(index < 0, length, 0)
    is_outside = (index < 0) | (index >= length)
    check(
        is_outside, IndexError, f"there is no place {CULPRIT} among {CULPRIT} items, which count from 0", given, length
    )
    return where(is_outside, 0, index)  # for the lanes that are idle or masked


class Range(Series):
    """A step's `range`."""

    noun = kind = "range"

    def __init__(self, *bounds: Any) -> None:
        if len(bounds) not in (1, 2, 3):
            raise TypeError("range() takes a stop, a start and a stop, or those and a step")
        numbers = list(map(whole_number, bounds))
        if len(numbers) == 1:
            numbers.insert(0, 0)
        self.start, self.stop, self.step, *_ = *numbers, 1
        check(self.step == 0, ValueError, "the step of a range cannot be 0")

    @property
    def counts_up(self) -> bool:
        """Whether its step is known to be 1."""
        return isinstance(self.step, int) and self.step == 1

    def __len__(self) -> Any:
        length = self.stop - self.start
        if not self.counts_up:
            length = -(-length // where(self.step == 0, 1, self.step))
        return where(length > 0, length, 0)

    def at(self, index: Any) -> Any:
        return self.start + (index if self.counts_up else index * self.step)


class Stretch(Series):
    """A constant sequence, or the stretch of one that a game has picked, such as a row of a table."""

    def __init__(self, items: Any, start: Any, length: Any, kind: str) -> None:
        self._items = items
        self._start = start
        self._length = length
        self.kind = kind

    def __len__(self) -> Any:
        return self._length

    def at(self, index: Any) -> Any:
        with current.get().checking(""):
            index = self._start + index
        return constant_at(self._items, index)


def kind_of(value: Any) -> str:
    """What Python would call a sequence. It is empty for any other value."""
    if isinstance(value, Series):
        return value.kind
    if isinstance(value, tuple):
        return "tuple"
    kinds = {list: "constant list", np.ndarray: "array", range: "range", set: "set", frozenset: "set"}
    return kinds.get(type(value), "")


def is_constant(value: Any) -> bool:
    """Whether a value is plain data that is known, all through, while compiling."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, tuple | list):
        return all(map(is_constant, value))
    return value is None or isinstance(value, int | float | str | range | set | frozenset | np.ndarray | np.generic)


def as_series(value: Any) -> Series:
    """A sequence that is a kernel's or is constant, as a `Series`."""
    value = present(value)
    if isinstance(value, Series):
        return value
    if isinstance(value, range):
        return Range(value.start, value.stop, value.step)
    if not kind_of(value) or not is_constant(value):
        raise TypeError(f"a list, a tuple or a range is needed here, not {in_words(value)}")
    return Stretch(sorted(value) if kind_of(value) == "set" else value, 0, len(value), kind_of(value))


def constant_at(items: Any, index: Any) -> Any:
    """`items[index]` for a constant sequence, and an index that is in range for the games that get here."""
    if not len(items):
        return 0
    if not isinstance(index, Number):
        return items[min(max(index, 0), len(items) - 1)]
    if isinstance(items, np.ndarray) and items.ndim > 1:
        width = items.shape[1]
        return Stretch(items.reshape(len(items) * width, *items.shape[2:]), index * width, width, "array")
    first = items[0]
    if isinstance(items, np.ndarray) or all(map(_is_a_number, items)):
        return _number_at(np.asarray(items), index)
    if all(isinstance(item, str) for item in items):
        return Text(constant_at([Text.of(item).bits for item in items], index))
    if not all(type(item) is type(first) and kind_of(item) not in ("", "set") for item in items):
        raise TypeError("to pick one in play, all must be whole numbers, texts, tuples, NamedTuples or lists")
    lengths = list(map(len, items))
    if isinstance(first, tuple) and len(set(lengths)) == 1 and len(first) <= _WIDEST_RECORD:
        return tuple_like(first, [constant_at(column, index) for column in zip(*items, strict=True)])
    starts = list(accumulate(lengths, initial=0))
    return Stretch(list(chain(*items)), constant_at(starts, index), constant_at(lengths, index), kind_of(first))


def _is_a_number(item: Any) -> bool:
    return is_whole(item) or is_real(item) or isinstance(item, np.bool_)


def tuple_like(model: Any, items: Any) -> Any:
    """A tuple of the items. It is a NamedTuple if `model` is one, or is its class."""
    return getattr(model, "_make", tuple)(items)


def _number_at(numbers: Any, index: Number) -> Any:
    lanes = current.get()
    index = extreme("umin", index, len(numbers) - 1)  # a game that is not here may have any index
    if numbers.dtype == np.float64 and lanes.host.follows_numba:
        return check_real(_stored_item(numbers, REAL, index))
    if numbers.dtype.kind not in "iub":
        raise TypeError("a table that is read in play must hold whole numbers of up to 64 bits. Write dtype=int")
    bits = 32 if varies(index) else 64
    is_too_large = (numbers >= 2 ** (bits - 1)) | (numbers < -(2 ** (bits - 1))) if numbers.dtype != bool else None
    if is_too_large is not None and is_too_large.any():
        check(_number_at(is_too_large, index), OverflowError, "a number of this table has outgrown 64 bits")
    number = _stored_item(numbers.astype(f"i{bits // 8}"), ir.IntType(bits), index)
    return number != 0 if numbers.dtype == bool else number


def _stored_item(numbers: Any, kind: Any, index: Number) -> Number:
    """One item of an array that is stored with the code. `kind` is LLVM's type for it."""
    lanes = current.get()
    builder = lanes.builder
    start = builder.bitcast(constant_bytes(builder, numbers.tobytes()), kind.as_pointer())
    if varies(index):
        return Number(lanes.gather(start, index.code))
    return Number.loaded(builder.gep(start, [code_of(index, False)]))
