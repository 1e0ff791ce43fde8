"""The lists of numbers that a window gives, in plain Python and as numba's types."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from numba import types
from numba.core.datamodel import models
from numba.extending import intrinsic, lower_builtin, overload, overload_method, register_model

_FEW = 6  # as many as a toss has dice
_INLINED = {"strict": False, "jit_options": {"forceinline": True}}


class Numbers(np.ndarray[Any, np.dtype[np.int64]]):
    """A read-only array that can also count a value, such as the faces of some dice."""

    @classmethod
    def of(cls, items: Sequence[int]) -> "Numbers":
        """An array of these."""
        numbers = np.array(items, np.int64).view(cls)
        numbers.flags.writeable = False
        return numbers

    def count(self, value: int) -> int:
        """How many of them equal the value."""
        return int(np.count_nonzero(self == value))

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """What is worked out from them is a plain number or array."""
        return np.asarray(array)[()]


class NumbersType(types.Array):  # type: ignore[misc]
    """numba's type for `Numbers`."""

    def __init__(self) -> None:
        super().__init__(types.int64, 1, "C", readonly=True, name="readonly array of numbers")


register_model(NumbersType)(models.ArrayModel)
NUMBERS = NumbersType()


@overload_method(NumbersType, "count", **_INLINED)  # type: ignore[untyped-decorator]
def _count(numbers: Any, value: Any) -> Any:
    def count(numbers: Any, value: Any) -> Any:
        """The loop is as long for any few numbers, since a branch on that would often miss."""
        found, last = 0, len(numbers) - 1
        for place in range(_FEW if len(numbers) else 0):
            found += (place <= last) & (numbers[min(place, last)] == value)
        for place in range(_FEW, len(numbers)):
            found += numbers[place] == value
        return found

    return count if isinstance(value, types.Integer | types.Boolean) else None


class BySeatType(types.SimpleIterableType):  # type: ignore[misc]
    """numba's type for a number for each seat. It is held as `Numbers` are, but is indexed from 1."""

    dtype = types.int64

    def __init__(self) -> None:
        super().__init__("BySeat", NUMBERS.iterator_type)


@register_model(BySeatType)
class _BySeatModel(models.ArrayModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: BySeatType) -> None:
        super().__init__(manager, NUMBERS)


@intrinsic  # type: ignore[untyped-decorator]
def _in_order(typing_context: Any, by_seat: Any) -> Any:
    return NUMBERS(by_seat), lambda context, builder, signature, codes: codes[0]


@lower_builtin("getiter", BySeatType)  # type: ignore[untyped-decorator]
def _iterate(context: Any, builder: Any, signature: Any, codes: Any) -> Any:
    return context.get_function("getiter", signature.return_type(NUMBERS))(builder, codes)


@overload(operator.getitem, **_INLINED)  # type: ignore[untyped-decorator]
def _of_seat(by_seat: Any, seat: Any) -> Any:
    def of_seat(by_seat: Any, seat: Any) -> Any:
        if not 1 <= seat <= len(_in_order(by_seat)):
            raise IndexError("there is no such seat. Seats count from 1")
        return _in_order(by_seat)[seat - 1]

    return of_seat if isinstance(by_seat, BySeatType) and isinstance(seat, types.Integer) else None


@overload(len, **_INLINED)  # type: ignore[untyped-decorator]
def _seats(by_seat: Any) -> Any:
    return (lambda by_seat: len(_in_order(by_seat))) if isinstance(by_seat, BySeatType) else None


@overload(sum, **_INLINED)  # type: ignore[untyped-decorator]
def _sum_of_seats(by_seat: Any) -> Any:
    return (lambda by_seat: sum(_in_order(by_seat))) if isinstance(by_seat, BySeatType) else None


@overload(operator.contains, **_INLINED)  # type: ignore[untyped-decorator]
def _any_seat_has(by_seat: Any, value: Any) -> Any:
    return (lambda by_seat, value: by_seat.count(value) > 0) if isinstance(by_seat, BySeatType) else None


@overload_method(BySeatType, "count", **_INLINED)  # type: ignore[untyped-decorator]
def _seats_with(by_seat: Any, value: Any) -> Any:
    return lambda by_seat, value: _in_order(by_seat).count(value)
