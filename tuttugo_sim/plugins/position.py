"""The records through which a kernel shows its games to a designer's code, a lane for each."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ..jit.steps.machine.lanes import POOL


def record_layout(small: str, large: str, others: dict[str, tuple[Any, ...]], single: Iterable[str]) -> np.dtype[Any]:
    """A record that a kernel shares with a designer's code.

    `small` and `large` name numbers of 32 and 64 bits in each lane, `others` are (type, shape), and `single` numbers
    are for all lanes. `calls` is odd during a call of that code.
    """
    fields: list[Any] = [(name, np.int32, POOL) for name in small.split()]
    fields += [(name, np.int64, POOL) for name in large.split()]
    fields += [(name, *form) for name, form in others.items()]
    fields += [(name, np.int64) for name in single]
    return np.dtype([*fields, ("calls", np.int64, 1)], align=True)


def position_layout(small: str = "", large: str = "", /, **others: tuple[Any, ...]) -> np.dtype[Any]:
    """The record for a game's policies. The lane that was asked last, and its answer in full, say what went wrong."""
    small = f"key other_key third_key draws seeded number seat answer {small}"
    return record_layout(small, large, others, ("lane", "answered"))
