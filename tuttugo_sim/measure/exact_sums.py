"""Sums of floats and of their squares with no rounding, so that they are the same in any order."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ..jit.compiling import Array, inlined, numeric_kernel

_EXPONENTS, _BIAS = 2048, 1075  # a float is its 53 bits times 2 ** (its exponent - _BIAS)
_HALF = 27  # of those bits. Products of halves are under 2 ** 54
_TOGETHER = 256  # so many of them add up within 63 bits
_SMALL = 1 << _HALF
_DIGIT = 64  # bits in a stored digit


class Sums(NamedTuple):
    """Of the values that are not NaN."""

    counted: int
    above: int  # zero
    below: int
    total: Counter[int]  # digits, by their power of two. They add up digit by digit
    squares: Counter[int]


def exact_sums(values: Array) -> Sums:
    """`values` are truths, 64-bit whole numbers or floats, and never infinite."""
    if values.dtype == bool:
        hits = int(np.count_nonzero(values))
        return Sums(len(values), hits, 0, Counter({0: hits}), Counter({0: hits}))
    parts = np.zeros((_EXPONENTS, 4, 2), np.int64)  # by exponent: the bits and three products, each in two words
    counts, least, most = _add_small(values, parts[_BIAS]) if values.dtype == np.int64 else (-1, 0, 0), _BIAS, _BIAS
    if counts[0] < 0:
        bits = np.ascontiguousarray(values, float).view(np.int64)
        counts, least, most = _add_floats(bits, np.zeros((_EXPONENTS, 4), np.int64), parts)
    total = squares = 0
    for exponent, words in enumerate(parts[least : most + 1].tolist(), least):
        whole, highs, mixed, lows = ((high << 32) + low for high, low in words)
        total += whole << exponent
        squares += (highs << 2 * _HALF) + (mixed << _HALF + 1) + lows << 2 * exponent
    return Sums(*counts, _digits(total, -_BIAS), _digits(squares, -2 * _BIAS))


def _digits(number: int, power: int) -> Counter[int]:
    """Of `number` times 2 ** `power`."""
    shift, sign = power % _DIGIT, -1 if number < 0 else 1
    size, power = abs(number) << shift, power - shift
    digits = {power + place: size >> place & (1 << _DIGIT) - 1 for place in range(0, size.bit_length(), _DIGIT)}
    return Counter({place: sign * digit for place, digit in digits.items() if digit})


def from_digits(digits: Mapping[int, int]) -> Fraction:
    return sum((digit * Fraction(2) ** power for power, digit in digits.items()), Fraction())


@inlined
def _carry(part: Array, amount: int) -> None:
    part[0] += amount >> 32
    part[1] += amount & 0xFFFFFFFF


@numeric_kernel
def _add_small(values: Array, parts: Array) -> tuple[int, int, int]:
    """The counts. The first is -1, and nothing is added, if any value is too large to square."""
    above = below = 0
    for start in range(0, len(values), _TOGETHER):
        total = squares = large = 0
        for value in values[start : start + _TOGETHER]:
            total += value
            squares += value * value
            above += value > 0
            below += value < 0
            large |= (value >= _SMALL) | (value <= -_SMALL)
        if large:
            parts[:] = 0
            return -1, 0, 0
        _carry(parts[0], total)
        _carry(parts[3], squares)
    return len(values), above, below


@numeric_kernel
def _add_floats(floats: Array, recent: Array, parts: Array) -> tuple[tuple[int, int, int], int, int]:
    """The counts, and the range of the exponents."""
    counted = above = below = most = 0
    least = _EXPONENTS
    for start in range(0, len(floats), _TOGETHER):
        for bits in floats[start : start + _TOGETHER]:
            exponent, fraction = bits >> 52 & _EXPONENTS - 1, bits & (1 << 52) - 1
            if exponent == _EXPONENTS - 1:  # NaN
                continue
            counted += 1
            if not (exponent or fraction):
                continue
            size, exponent = fraction | (exponent > 0) << 52, max(exponent, 1)
            high, low, sums = size >> _HALF, size & _SMALL - 1, recent[np.uint64(exponent)]
            sums[0] += -size if bits < 0 else size
            sums[1] += high * high
            sums[2] += high * low
            sums[3] += low * low
            above += bits > 0
            below += bits < 0
            least, most = min(least, exponent), max(most, exponent)
        for exponent in range(least, most + 1):
            for place in range(4):
                _carry(parts[exponent, place], recent[exponent, place])
                recent[exponent, place] = 0
    return (counted, above, below), least, most
