"""numba's types for the lists of numbers that a window gives."""

import operator
from typing import Any

from numba import types
from numba.core.datamodel import models
from numba.extending import intrinsic, lower_builtin, overload, overload_method, register_model

_FEW = 6  # as many as a toss has dice
_INLINED = {"strict": False, "jit_options": {"forceinline": True}}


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


class ListedType(types.SimpleIterableType):  # type: ignore[misc]
    """numba's type for an own game's row or list key. It is held as `Numbers` are, but reads as a list does."""

    dtype = types.int64
    noun = "list of the game's"

    def __init__(self) -> None:
        super().__init__(self.noun, NUMBERS.iterator_type)


class BySeatType(ListedType):
    """Likewise for a number for each seat, which is indexed from 1."""

    noun = "list by seat"


@register_model(ListedType)
@register_model(BySeatType)
class _ListedModel(models.ArrayModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: ListedType) -> None:
        super().__init__(manager, NUMBERS)


@intrinsic  # type: ignore[untyped-decorator]
def _in_order(typing_context: Any, listed: Any) -> Any:
    return NUMBERS(listed), lambda context, builder, signature, codes: codes[0]


@lower_builtin("getiter", ListedType)  # type: ignore[untyped-decorator]
def _iterate(context: Any, builder: Any, signature: Any, codes: Any) -> Any:
    return context.get_function("getiter", signature.return_type(NUMBERS))(builder, codes)


@overload(operator.getitem, **_INLINED)  # type: ignore[untyped-decorator]
def _item(listed: Any, index: Any) -> Any:
    def of_seat(listed: Any, index: Any) -> Any:
        if not 1 <= index <= len(listed):
            raise IndexError("there is no such seat. Seats count from 1")
        return _in_order(listed)[index - 1]

    def at_place(listed: Any, index: Any) -> Any:
        if not -len(listed) <= index < len(listed):
            raise IndexError("there is no such place. Places count from 0")
        return _in_order(listed)[index + 0]

    if isinstance(listed, ListedType) and isinstance(index, types.Integer | types.Boolean):
        return of_seat if isinstance(listed, BySeatType) else at_place
    if type(listed) is ListedType and isinstance(index, types.SliceType):
        return lambda listed, index: list(listed)[index]
    return None


def _for_listed(function: Any, implementation: Any) -> None:
    """Teaches numba a function whose first argument is such a list."""

    def choose(listed: Any, *others: Any) -> Any:
        return implementation if isinstance(listed, ListedType) else None

    overload(function, **_INLINED)(choose)


_for_listed(len, lambda listed: len(_in_order(listed)))
_for_listed(bool, lambda listed: len(listed) > 0)
_for_listed(sum, lambda listed: sum(_in_order(listed)))
_for_listed(operator.contains, lambda listed, value: listed.count(value) > 0)
_for_listed(operator.add, lambda listed, other: list(listed) + list(other))


@overload_method(ListedType, "count", **_INLINED)  # type: ignore[untyped-decorator]
def _count_in_list(listed: Any, value: Any) -> Any:
    return lambda listed, value: _in_order(listed).count(value)


@overload_method(ListedType, "index", strict=False)  # type: ignore[untyped-decorator]
def _place_in_list(listed: Any, value: Any) -> Any:
    return None if isinstance(listed, BySeatType) else lambda listed, value: list(listed).index(value)
