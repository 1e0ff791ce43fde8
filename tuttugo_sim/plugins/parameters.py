"""The parameters of a designer's function: how they are read, and how they reach compiled code."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..base import names, values
from ..base.arrays import Array
from ..base.kinds import Kind

LARGEST_NUMBER = 10**18
LONGEST_LIST = 100


@dataclass(frozen=True)
class Parameter(Kind[Any]):
    """A parameter that takes values like its default: a switch, a number or a list of numbers."""

    default: Any
    constants: Mapping[str, int]

    @property
    def allowed(self) -> str:
        """What it takes, in words."""
        if isinstance(self.default, bool):
            return "true or false"
        if isinstance(self.default, list | tuple | np.ndarray):
            return f"a list of 1 to {LONGEST_LIST} numbers"
        return "a number" + (f", or one of {', '.join(self.constants)}" if self.constants else "")

    def convert(self, value: object) -> Any:
        """The value as the function gets it, or None if it is not allowed."""
        if isinstance(self.default, bool):
            return values.as_switch(value)
        if not isinstance(self.default, list | tuple | np.ndarray):
            return self._number(value, like=self.default)
        first_default = next(iter(self.default), 0)
        items = [self._number(item, like=first_default) for item in values.as_list(value) or [value]]
        if None in items or len(items) > LONGEST_LIST:
            return None
        if any(isinstance(item, float) for item in items):  # numba can index a tuple only if its items are of one type
            return tuple(map(float, items))
        return tuple(items)

    def _number(self, value: object, like: object) -> Any:
        constant = names.find(value.strip("'\""), self.constants) if isinstance(value, str) else None
        if constant:
            return self.constants[constant]
        number: float | None = None if isinstance(like, float) else values.as_whole(value)
        if number is None:
            number = values.as_number(value)
        if number is None or abs(number) > LARGEST_NUMBER:
            return None
        return float(number) if isinstance(like, float) else number


def packed(arguments: tuple[Any, ...]) -> Array:
    """The arguments as a C structure, which is how numba lays a tuple out in memory."""
    fields = [("", np.asarray(each).dtype, np.shape(each)) for each in arguments]
    return np.array(arguments, np.dtype(fields, align=True))
