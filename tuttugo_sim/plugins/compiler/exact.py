"""Python's arithmetic on 64-bit numbers, where numba's differs. Each function gives Python's result or raises.

These functions are compiled into a designer's code. Inside them `+`, `-` and `*` are checked for overflow, and every
other operation is numba's own.
"""

import math
import operator
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import types
from numba.extending import register_jitable

from ...base.aliases import Function

TOO_LARGE = "a whole number has outgrown 64 bits (about 9 × 10^18). Put a ceiling on it with min()"
_NOT_WHOLE = "a decimal number is infinite, is NaN or has outgrown 64 bits, and cannot be made whole"
_NEGATIVE_POWER = "a negative power of a whole number is not whole. Write 2.0 ** n in place of 2 ** n"

_multiply_add = types.ExternalFunction("llvm.fma.f64", types.float64(types.float64, types.float64, types.float64))


def negate(number: int) -> int:
    """`-number`."""
    return 0 - number


def absolute(number: int) -> int:
    """`abs(number)`."""
    return max(number, 0 - number)


def floor_divide(dividend: int, divisor: int) -> int:
    """`dividend // divisor`. Only a division by -1 can overflow."""
    if divisor == -1:
        return 0 - dividend
    return dividend // divisor


def divide_with_rest(dividend: int, divisor: int) -> tuple[int, int]:
    """`divmod(dividend, divisor)`."""
    if divisor == -1:
        return 0 - dividend, 0
    return divmod(dividend, divisor)


def common_divisor(one: int, other: int) -> int:
    """`math.gcd(one, other)`."""
    return math.gcd(max(one, 0 - one), max(other, 0 - other))


def power(base: int, exponent: int) -> int:
    """`base ** exponent`, by squaring."""
    if exponent < 0:
        raise ArithmeticError(_NEGATIVE_POWER)
    result = 1
    while exponent:
        if exponent & 1:
            result *= base
        exponent >>= 1
        if exponent:
            base *= base
    return result


def shift_right(number: int, count: int) -> int:
    """`number >> count`. The processor would take the count modulo 64."""
    if count < 0:
        raise ValueError("negative shift count")
    return number >> min(count, 63)


def shift_left(number: int, count: int) -> int:
    """`number << count`."""
    if count < 0:
        raise ValueError("negative shift count")
    if number and (count > 63 or number << count >> count != number):
        raise OverflowError(TOO_LARGE)
    return number << min(count, 63)


def round_whole(number: int, digits: int) -> int:
    """`round(number, digits)`. A half goes to the even neighbour."""
    unit = 1
    for _ in range(0 - digits):
        unit *= 10
    units, rest = divmod(number, unit)
    if 2 * rest + units % 2 > unit:
        units += 1
    return units * unit


# By operation and number of operands.
OF_WHOLE_NUMBERS: dict[tuple[Any, int], Function] = {
    (operator.neg, 1): negate,
    (abs, 1): absolute,
    (operator.floordiv, 2): floor_divide,
    (divmod, 2): divide_with_rest,
    (math.gcd, 2): common_divisor,
    (operator.pow, 2): power,
    (operator.rshift, 2): shift_right,
    (operator.lshift, 2): shift_left,
    (round, 2): round_whole,
}


def whole_sum(items: Any, start: int) -> int:
    """`sum(items, start)`."""
    total = start + 0
    for item in items:
        total += item
    return total


def round_decimal(number: float, digits: int) -> float:
    """`round(number, digits)`. Python rounds the exact value, where numba would round twice."""
    if abs(digits) > 22:  # a higher power of ten is not exactly a float
        raise ArithmeticError("round() can keep or drop at most 22 digits")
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


@register_jitable(forceinline=True)  # type: ignore[untyped-decorator]
def decimal_power(base: float, exponent: float) -> float:
    """`base ** exponent` for a whole exponent. A small one is multiplied out, which is faster than the C library."""
    if 3 <= exponent <= 8:
        product, lost = base, 0.0
        for _ in range(int(exponent) - 1):
            lost = _multiply_add(product, base, -(product * base)) + lost * base
            product *= base
        rounded = product + lost
        lost -= rounded - product
        # Only where two floats are almost equally near could the library choose the other.
        if 1e-200 < abs(rounded) < 1e200 and rounded + 1.1 * lost == rounded:
            return rounded
    return math.pow(base, exponent)


@cache
def unchanged(function: Any) -> Function:
    """numba's own `function`, to be given numbers of another type."""
    return lambda *numbers: function(*numbers)


@cache
def finite(function: Any) -> Callable[..., float]:
    """A power or a function of `math`. Python raises where numbers give NaN, or where finite ones give infinity."""

    def checked(*numbers: float) -> float:
        result: float = function(*numbers)
        if math.isfinite(result):
            return result
        for number in numbers:
            if math.isnan(number) or (math.isinf(number) and math.isinf(result)):
                return result
        raise ValueError("a power or a math function has no finite result for these numbers")

    return checked


def truncate(number: float) -> int:
    """`int(number)`."""
    if not abs(number) < 2.0**63:
        raise OverflowError(_NOT_WHOLE)
    return int(number)


def check_exact(number: int, rounded: float) -> None:
    """Raises if a whole number would be `rounded` as it is made decimal."""
    # A number that a float holds exactly is at most 2^53 times its lowest bit.
    if not -(2**53) <= number <= 2**53 and number == rounded and abs(number // (number & -number)) > 2**53:
        raise OverflowError("a whole number beyond 2^53 has no exact decimal form. Use float() on it first")


def check_range(number: int, lowest: int, highest: int) -> None:
    """Raises if a type with these ends cannot hold the number."""
    if not lowest <= number <= highest:
        raise OverflowError("a whole number does not fit the numpy type that is to hold it. Use np.int64")


def check_shifts(numbers: Any, counts: Any) -> None:
    """Refuses the shifts of an array for which numba's answer is not numpy's."""
    for count in np.asarray(counts).flat:
        if not 0 <= count < 64:
            raise ArithmeticError("an array can be shifted only by 0 to 63 places")


def check_powers(bases: Any, exponents: Any) -> None:
    """Refuses the powers of an array of whole numbers that numba, which works them out as decimals, would round."""
    for base, exponent in np.nditer((np.asarray(bases), np.asarray(exponents))):
        if exponent.item() < 0:
            raise ValueError(_NEGATIVE_POWER)
        if abs(float(base.item())) ** exponent.item() > 2.0**53:
            raise OverflowError("a power of an array of whole numbers is beyond 2^53")


ARRAY_CHECKS = {operator.lshift: check_shifts, operator.rshift: check_shifts, operator.pow: check_powers}
