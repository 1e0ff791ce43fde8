"""Sums of floats and of their squares with no rounding, so that they are the same in any order.

A float is a 53-bit mantissa times a power of two. Mantissas with the same exponent add up as whole numbers. To square
one it is split into a high and a low half, and the three products of those are added up apart.
"""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ..jit.compiling import Array, inlined, numeric_kernel

_EXPONENTS = 2048
_BIAS = 1075  # a float is its mantissa times 2 ** (its exponent - _BIAS)
_LOW_BITS = 27  # in the low half of a mantissa. Products of halves are under 2 ** 54
_LOW_LIMIT = 1 << _LOW_BITS
_TOGETHER = 256  # so many of those products add up within 63 bits
_DIGIT_BITS = 64

# The sums that are kept for each exponent.
_TERMS = 4
_MANTISSA, _HIGH_HIGH, _HIGH_LOW, _LOW_LOW = range(_TERMS)


class Sums(NamedTuple):
    """The counts and sums of the values that are not NaN."""

    counted: int
    above: int  # zero
    below: int
    total: Counter[int]  # digits, by their power of two. Two such numbers add up digit by digit
    squares: Counter[int]


def exact_sums(values: Array) -> Sums:
    """The sums of an array of truths, 64-bit whole numbers or floats. None may be infinite."""
    if values.dtype == bool:
        hits = int(np.count_nonzero(values))
        return Sums(len(values), hits, 0, Counter({0: hits}), Counter({0: hits}))
    terms = np.zeros((_EXPONENTS, _TERMS, 2), np.int64)  # each in two words, so that it cannot overflow
    if values.dtype == np.int64:
        are_small, above, below = _add_small_integers(values, terms[_BIAS])
        if are_small:
            return Sums(len(values), above, below, *_total_and_squares(terms, _BIAS, _BIAS))
        terms[_BIAS] = 0
    bits = np.ascontiguousarray(values, float).view(np.int64)
    counts, least, most = _add_floats(bits, np.zeros((_EXPONENTS, _TERMS), np.int64), terms)
    return Sums(*counts, *_total_and_squares(terms, least, most))


def from_digits(digits: Mapping[int, int]) -> Fraction:
    """The number that a total of `Sums` stands for."""
    return sum((digit * Fraction(2) ** power for power, digit in digits.items()), Fraction())


def _total_and_squares(terms: Array, least: int, most: int) -> tuple[Counter[int], Counter[int]]:
    """Put the terms of the exponents from `least` to `most` together, as digits."""
    total = squares = 0
    for exponent, words in enumerate(terms[least : most + 1].tolist(), least):
        mantissas, high_high, high_low, low_low = ((upper << 32) + lower for upper, lower in words)
        total += mantissas << exponent
        squared = (high_high << (2 * _LOW_BITS)) + (2 * high_low << _LOW_BITS) + low_low
        squares += squared << (2 * exponent)
    return _digits(total, -_BIAS), _digits(squares, -2 * _BIAS)


def _digits(number: int, power: int) -> Counter[int]:
    """The digits of `number` times 2 ** `power`. Each has the number's sign."""
    sign = -1 if number < 0 else 1
    shift = power % _DIGIT_BITS
    rest = abs(number) << shift
    power -= shift
    digits = Counter[int]()
    while rest:
        rest, digit = divmod(rest, 1 << _DIGIT_BITS)
        if digit:
            digits[power] = sign * digit
        power += _DIGIT_BITS
    return digits


@inlined
def _carry(words: Array, amount: int) -> None:
    words[0] += amount >> 32
    words[1] += amount & 0xFFFFFFFF


@numeric_kernel
def _add_small_integers(values: Array, terms: Array) -> tuple[bool, int, int]:
    """The fast way, for values with no high half. It returns whether all were such, and the counts of each sign."""
    above = below = 0
    for start in range(0, len(values), _TOGETHER):
        total = squares = large = 0
        for value in values[start : start + _TOGETHER]:
            total += value
            squares += value * value
            above += value > 0
            below += value < 0
            large |= (value >= _LOW_LIMIT) | (value <= -_LOW_LIMIT)
        if large:
            return False, 0, 0
        _carry(terms[_MANTISSA], total)
        _carry(terms[_LOW_LOW], squares)
    return True, above, below


@numeric_kernel
def _add_floats(floats: Array, scratch: Array, terms: Array) -> tuple[tuple[int, int, int], int, int]:
    """Add floats, given as their bits. It returns the counts of `Sums`, and the least and most of the exponents."""
    counted = above = below = most = 0
    least = _EXPONENTS
    for start in range(0, len(floats), _TOGETHER):
        for bits in floats[start : start + _TOGETHER]:
            exponent = (bits >> 52) & (_EXPONENTS - 1)
            fraction = bits & ((1 << 52) - 1)
            if exponent == _EXPONENTS - 1:  # NaN
                continue
            counted += 1
            if not (exponent or fraction):  # zero
                continue
            mantissa = fraction | ((exponent > 0) << 52)  # only a subnormal float has no leading 1
            exponent = max(exponent, 1)
            high = mantissa >> _LOW_BITS
            low = mantissa & (_LOW_LIMIT - 1)
            sums = scratch[np.uint64(exponent)]
            sums[_MANTISSA] += -mantissa if bits < 0 else mantissa
            sums[_HIGH_HIGH] += high * high
            sums[_HIGH_LOW] += high * low
            sums[_LOW_LOW] += low * low
            above += bits > 0
            below += bits < 0
            least = min(least, exponent)
            most = max(most, exponent)
        for exponent in range(least, most + 1):
            for term in range(_TERMS):
                _carry(terms[exponent, term], scratch[exponent, term])
                scratch[exponent, term] = 0
    return (counted, above, below), least, most
