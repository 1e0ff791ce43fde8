"""A few low-level functions for compiled code, which numba does not offer.

A Python function says what one does, and is followed by the emitter that numba uses in its place.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

whole: Callable[[Any], int] = np.int64  # type: ignore[assignment]  # numba's own int() keeps 32 bits
# The first member of a set that has a bit for each, which is the place of the lowest bit that is set.
first: Callable[[int], int] = trailing_zeros
