"""The record through which a kernel shows its games to a designer's policy, a lane for each."""

from typing import Any

import numpy as np

from ..jit.steps.lanes import POOL


def position_layout(small: str = "", large: str = "", /, **others: tuple[Any, ...]) -> np.dtype[Any]:
    """A game's record. `small` and `large` name numbers of 32 and 64 bits in each lane; `others` are (type, shape)."""
    small = f"key other_key third_key draws seeded number seat answer {small}"
    fields: list[Any] = [(name, np.int32, POOL) for name in small.split()]
    fields += [(name, np.int64, POOL) for name in large.split()]
    fields += [(name, *form) for name, form in others.items()]
    # Which lane was asked last, and its answer in full, say what went wrong. `calls` is odd during one.
    fields += [("lane", np.int64), ("answered", np.int64), ("calls", np.int64, 1)]
    return np.dtype(fields, align=True)
