"""The lists of numbers that a window gives."""

from collections.abc import Sequence
from typing import Any

import numpy as np


class Numbers(np.ndarray[Any, np.dtype[np.int64]]):
    """A read-only array that can also count a value, such as the faces of some dice."""

    @classmethod
    def of(cls, items: Sequence[int]) -> "Numbers":
        """An array of these."""
        numbers = np.array(items, np.int64).view(cls)
        numbers.flags.writeable = False
        return numbers

    def count(self, value: int) -> int:
        """How many of them equal the value."""
        return int(np.count_nonzero(self == value))

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """What is worked out from them is a plain number or array."""
        return np.asarray(array)[()]
