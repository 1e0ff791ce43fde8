"""numpy's arrays and records, laid out for compiled code."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Record: TypeAlias = Any  # one element of a structured array, with its fields as attributes
Array: TypeAlias = NDArray[Any]

_CACHE_LINE = 64  # bytes


def aligned(size: int) -> Array:
    """So many zeroed bytes on cache lines of their own: vector loads stay whole, and threads do not collide."""
    space = np.zeros(size + 2 * _CACHE_LINE, np.uint8)
    start = -space.ctypes.data % _CACHE_LINE
    return space[start : start + size]


def record(dtype: np.dtype[Any], **fields: object) -> Record:
    """A zeroed record with some fields filled in. A short sequence fills the start of an array field."""
    made = aligned(dtype.itemsize).view(dtype).view(np.recarray)[0]
    for name, value in fields.items():
        if isinstance(value, list | tuple | np.ndarray):
            made[name][: len(value)] = value
        else:
            made[name] = value
    return made


def address_of(values: Record) -> int:
    """Where a record lies."""
    return np.frombuffer(values, np.uint8).ctypes.data
