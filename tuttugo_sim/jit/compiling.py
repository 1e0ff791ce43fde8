"""Decorators for ordinary numba code, such as the solvers'.

`@kernel` marks a function that Python calls, and `@inlined` one that only kernels call. Neither can allocate, so a
kernel is handed its arrays, often as the fields of one record. numba is imported when a kernel is first called.
"""

from functools import cache, wraps
from typing import Any, TypeVar, cast

from ..base.aliases import Function

F = TypeVar("F", bound=Function)

# The functions that kernels may call, each with whether it is written out in its callers.
helpers: dict[Function, bool] = {}


def inlined(function: F) -> F:
    """A helper for kernels. Called from Python it is plain Python."""
    helpers[function] = True
    return function


def numeric_helper(function: F) -> F:
    """Likewise for one with long plain loops, which stays a function of its own."""
    helpers[function] = False
    return function


def kernel(function: F) -> F:
    """An entry point with short loops. No index in it or its helpers may be negative."""
    return _compiled_on_first_call(function, has_long_loops=False)


def numeric_kernel(function: F) -> F:
    """An entry point with long plain loops, which LLVM may vectorise and unroll."""
    return _compiled_on_first_call(function, has_long_loops=True)


def _compiled_on_first_call(function: F, has_long_loops: bool) -> F:
    @cache
    def compiled() -> Any:
        from .for_numba.kernels import numba_kernel

        return numba_kernel(function, has_long_loops)

    @wraps(function)
    def call(*arguments: Any) -> Any:
        return compiled()(*arguments)

    return cast(F, call)


def first(members: int) -> int:
    """The first member of a set that has a bit for each, which is the place of the lowest bit that is set."""
    return (members & -members).bit_length() - 1
