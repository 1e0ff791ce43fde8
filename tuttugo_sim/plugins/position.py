"""The record through which a kernel shows its games to a designer's code, a lane for each."""

from typing import Any

import numpy as np

from ..jit.steps.lanes import POOL


def position_layout(small: str = "", large: str = "", /, **others: tuple[Any, ...]) -> np.dtype[Any]:
    """`small` and `large` name numbers of 32 and 64 bits in each lane. `others` are given as (type, shape)."""
    by_lane = [
        (name, np.int32, POOL) for name in f"key other_key third_key draws seeded number seat answer {small}".split()
    ]
    by_lane += [(name, np.int64, POOL) for name in large.split()]  # type: ignore[misc]
    # Which lane was asked last, and its answer in full, say what went wrong. `calls` is odd during one.
    last = [("lane", np.int64), ("answered", np.int64), ("calls", np.int64, 1)]
    return np.dtype([*by_lane, *((name, *form) for name, form in others.items()), *last], align=True)
