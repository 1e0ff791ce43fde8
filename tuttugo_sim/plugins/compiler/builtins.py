"""Built-in functions that numba lacks, and the designer's `print`."""

import sys
from typing import Any

import numba
from numba import types
from numba.extending import overload


@overload(any)  # type: ignore[untyped-decorator]
def _overload_any(items: Any) -> Any:
    def compiled(items: Any) -> bool:
        for item in items:  # noqa: SIM110
            if item:
                return True
        return False

    return compiled if isinstance(items, types.IterableType) else None


@overload(all)  # type: ignore[untyped-decorator]
def _overload_all(items: Any) -> Any:
    def compiled(items: Any) -> bool:
        for item in items:  # noqa: SIM110
            if not item:
                return False
        return True

    return compiled if isinstance(items, types.IterableType) else None


@overload(reversed, strict=False)  # type: ignore[untyped-decorator]
def _overload_reversed(items: Any) -> Any:
    return (lambda items: list(items)[::-1]) if isinstance(items, types.IterableType) else None


def print_aside(*values: object, **options: Any) -> None:
    """The designer's `print`. It writes to standard error, since standard output is for results."""
    options.setdefault("file", sys.stderr)
    print(*values, **options)


def _print_all(values: tuple[object, ...]) -> None:
    print_aside(*values)


@overload(print_aside)  # type: ignore[untyped-decorator]
def _overload_print(*values: Any) -> Any:
    def compiled(*values: Any) -> None:
        with numba.objmode():
            _print_all(values)

    return compiled
