"""Built-in functions that numba lacks, or whose answer is not always Python's, written so that they can be compiled.

They go through the designer's pipeline themselves, so their own arithmetic is checked.
"""

import math
import sys
from typing import Any

import numba
import numpy as np
from numba import types
from numba.extending import intrinsic, overload

_NEGATIVE_POWER = "a negative power of a whole number is not whole. Write 2.0 ** n in place of 2 ** n"
_EXACT_DIGITS = 22  # a higher power of ten is not exactly a float
_TOO_MANY_DIGITS = f"round() can keep or drop at most {_EXACT_DIGITS} digits"


def whole_power(base: int, exponent: int) -> int:
    """`base ** exponent`, by squaring."""
    if exponent < 0:
        raise ValueError(_NEGATIVE_POWER)
    result = 1
    while exponent:
        if exponent & 1:
            result *= base
        exponent >>= 1
        if exponent:
            base *= base
    return result


def whole_sum(items: Any, start: int = 0) -> int:
    """`sum` of whole numbers."""
    total = start + 0
    for item in items:
        total += item
    return total


def round_whole(number: int, digits: int) -> int:
    """`round` of a whole number. A half goes to the even neighbour."""
    if digits >= 0:
        return number
    unit: int = 10**-digits
    units, rest = divmod(number, unit)
    if 2 * rest + units % 2 > unit:
        units += 1
    return units * unit


@intrinsic  # type: ignore[untyped-decorator]
def _multiply_add(typing_context: Any, *operands: Any) -> Any:
    """`a * b + c`, rounded once."""
    packed = types.StarArgUniTuple(types.float64, 3)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.fma(*(builder.extract_value(arguments[0], place) for place in range(3)))

    return types.float64(packed), emit


def round_decimal(number: float, digits: int) -> float:
    """`round(number, digits)`. Python rounds the exact value, where numba would round twice."""
    if abs(digits) > _EXACT_DIGITS:
        raise ValueError(_TOO_MANY_DIGITS)
    unit = 10.0 ** abs(digits)
    scaled = number * unit if digits >= 0 else number / unit
    if not abs(scaled) < 2.0**53:
        return number
    # What the scaling lost decides between two neighbours that now seem equally near.
    lost = _multiply_add(number, unit, -scaled) if digits >= 0 else _multiply_add(-scaled, unit, number)
    nearest = float(np.rint(scaled))
    if abs(scaled - nearest) == 0.5 and lost != 0:
        nearest = scaled + math.copysign(0.5, lost)
    return nearest / unit if digits >= 0 else nearest * unit


def check_shifts(numbers: Any, counts: Any) -> None:
    """Refuses the shifts of an array for which numba's answer is not numpy's."""
    for count in np.asarray(counts).flat:
        if not 0 <= count < 64:
            raise ValueError("an array can be shifted only by 0 to 63 places")


def check_powers(bases: Any, exponents: Any) -> None:
    """Refuses the powers of an array of whole numbers that numba, which works them out as decimals, would round."""
    for base, exponent in np.nditer((np.asarray(bases), np.asarray(exponents))):
        if exponent.item() < 0:
            raise ValueError(_NEGATIVE_POWER)
        if abs(float(base.item())) ** exponent.item() > 2.0**53:
            raise OverflowError("a power of an array of whole numbers is beyond 2^53")


@overload(any)  # type: ignore[untyped-decorator]
def _overload_any(items: Any) -> Any:
    def compiled(items: Any) -> bool:
        for item in items:  # noqa: SIM110
            if item:
                return True
        return False

    return compiled if isinstance(items, types.IterableType) else None


@overload(all)  # type: ignore[untyped-decorator]
def _overload_all(items: Any) -> Any:
    def compiled(items: Any) -> bool:
        for item in items:  # noqa: SIM110
            if not item:
                return False
        return True

    return compiled if isinstance(items, types.IterableType) else None


def print_aside(*values: object, **options: Any) -> None:
    """The designer's `print`. It writes to standard error, since standard output is for results."""
    options.setdefault("file", sys.stderr)
    print(*values, **options)


def _print_all(values: tuple[object, ...]) -> None:
    print_aside(*values)


@overload(print_aside)  # type: ignore[untyped-decorator]
def _overload_print(*values: Any) -> Any:
    def compiled(*values: Any) -> None:
        with numba.objmode():
            _print_all(values)

    return compiled
