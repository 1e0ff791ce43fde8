"""Named words that each thread has for itself, and that compiled code can use without the GIL."""

import ctypes
from functools import cache
from typing import Any

from llvmlite import ir
from numba.core import cgutils

_WORD = cgutils.intp_t


@cache
def _key(name: str) -> int:
    key = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThread_tss_alloc", ctypes.pythonapi))()
    ctypes.pythonapi.PyThread_tss_create(ctypes.c_void_p(key))
    return int(key)


def _call(builder: Any, function: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [_WORD] * len(arguments))
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, function), arguments)


def load_word(builder: Any, name: str) -> Any:
    return _call(builder, "PyThread_tss_get", _WORD, _WORD(_key(name)))


def store_word(builder: Any, name: str, value: Any) -> None:
    _call(builder, "PyThread_tss_set", ir.IntType(32), _WORD(_key(name)), value)


def word_now(name: str) -> int:
    """From Python. It is 0 until it is stored."""
    return int(ctypes.PYFUNCTYPE(ctypes.c_size_t, ctypes.c_void_p)(("PyThread_tss_get", ctypes.pythonapi))(_key(name)))
