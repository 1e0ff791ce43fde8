"""A few low-level functions for compiled code, which numba does not offer.

A Python function says what one does, and is followed by the emitter that numba uses in its place.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.cpython.unsafe.numbers import trailing_zeros

from ..base.arrays import Array
from .native import Call, flat_array, native

whole: Callable[[Any], int] = np.int64  # type: ignore[assignment]  # numba's own int() keeps 32 bits
# The first member of a set that has a bit for each, which is the place of the lowest bit that is set.
first: Callable[[int], int] = trailing_zeros


def numbers_at(address: int, length: int) -> Array:
    """The array of 64-bit numbers that lies at an address."""
    raise NotImplementedError("this is only for compiled code")


@native(numbers_at, lambda address, length: types.int64[::1])
def _numbers_at(call: Call) -> Any:
    return flat_array(call.context, call.builder, call.result, call.number(0), call.number(1))
