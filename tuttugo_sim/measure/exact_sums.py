"""Sums of floats and of their squares with no rounding, so that they are the same in any order.

Such a sum is kept as `Digits`: a whole number for each power of two. Two of them add up digit by digit, with no carry.
"""

from fractions import Fraction

import numpy as np

from ..base.arrays import Array
from ..jit.compiling import numeric_kernel

Digits = dict[int, int]

_BIAS = 1075  # a float is its mantissa, a whole number of 53 bits, times 2 ** (its exponent - _BIAS)
_NAN_EXPONENT = 2047
_PART = 18  # bits. A mantissa is cut into three such parts, whose products can be added 2 ** 25 times without overflow


def exact_sums(values: Array) -> tuple[Digits, Digits]:
    """The sum of up to 2 ** 25 truths or finite numbers, and the sum of their squares. NaN is left out."""
    if values.dtype == bool:
        hits = {0: int(np.count_nonzero(values))}
        return hits, hits
    total, squares = np.zeros((2, 2 * _NAN_EXPONENT + 4 * _PART), np.int64)
    _add_floats(np.ascontiguousarray(values, float).view(np.int64), total, squares)
    return _digits(total, _BIAS), _digits(squares, 2 * _BIAS)


def from_digits(digits: Digits) -> Fraction:
    """The number that the digits stand for."""
    return sum((digit * Fraction(2) ** power for power, digit in digits.items()), Fraction())


def _digits(sums: Array, bias: int) -> Digits:
    places = np.flatnonzero(sums)
    return dict(zip((places - bias).tolist(), sums[places].tolist(), strict=True))


@numeric_kernel
def _add_floats(floats: Array, total: Array, squares: Array) -> None:
    """Adds floats, given as their bits, to arrays of digits."""
    for bits in floats:
        exponent = (bits >> 52) & _NAN_EXPONENT
        if exponent == _NAN_EXPONENT:
            continue
        mantissa = (bits & (2**52 - 1)) | ((exponent > 0) << 52)  # only a subnormal float has no leading 1
        exponent = max(exponent, 1)
        sign = 1 - 2 * (bits < 0)
        low = mantissa % 2**_PART
        middle = (mantissa >> _PART) % 2**_PART
        high = mantissa >> (2 * _PART)
        total[exponent] += sign * low
        total[exponent + _PART] += sign * (mantissa >> _PART)
        products = low * low, 2 * low * middle, middle * middle + 2 * low * high, 2 * middle * high, high * high
        for place in range(5):
            squares[2 * exponent + place * _PART] += products[place]
