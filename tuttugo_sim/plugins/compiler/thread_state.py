"""Numbers that each thread has for itself, which compiled code can use without the GIL.

Compiled code has no traceback, so it leaves the line of a failure here.
"""

import ctypes
from typing import Any

from llvmlite import ir

from ...jit.instructions import call_by_name
from ..libraries import nested_place

WORD = ir.IntType(64)


class ThreadLocal:
    """A number for each thread, which is 0 until it is stored."""

    def __init__(self) -> None:
        allocate = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThread_tss_alloc", ctypes.pythonapi))
        self._key = int(allocate())
        ctypes.pythonapi.PyThread_tss_create(ctypes.c_void_p(self._key))

    def value(self) -> int:
        """The number, read from Python."""
        get = ctypes.PYFUNCTYPE(ctypes.c_size_t, ctypes.c_void_p)(("PyThread_tss_get", ctypes.pythonapi))
        return int(get(self._key))

    def load(self, builder: Any) -> Any:
        """Writes the instructions that read the number."""
        return call_by_name(builder, "PyThread_tss_get", WORD, WORD(self._key))

    def store(self, builder: Any, value: Any) -> None:
        """Writes the instructions that set the number."""
        call_by_name(builder, "PyThread_tss_set", ir.IntType(32), WORD(self._key), value)


STACK_TOP = ThreadLocal()  # the highest address at which a recursive call has been made
STOPPED = ThreadLocal()  # 1 after a failure that the designer's code must not catch
OUTER_LINE = ThreadLocal()  # of a failure, in the function that was called first
INNER_LINE = ThreadLocal()  # of a failure, in the helper where it happened

_line_numbers = {"": 0}


def place_of(location: Any) -> str:
    """One of numba's locations, as "file, line N"."""
    return f"{location.filename}, line {location.line}"


def number_of(location: Any) -> Any:
    """The constant that stands for a file and line in `OUTER_LINE` and `INNER_LINE`."""
    return WORD(_line_numbers.setdefault(place_of(location), len(_line_numbers)))


def place_of_failure() -> str:
    """Where compiled code last failed on this thread, with the line of the helper that it led to. It may be empty."""
    places = list(_line_numbers)
    return nested_place(places[OUTER_LINE.value()], places[INNER_LINE.value()])
