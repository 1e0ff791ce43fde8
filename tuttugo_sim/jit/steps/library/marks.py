"""The mark of a library step."""

from typing import TypeVar

from ....base.aliases import Function

F = TypeVar("F", bound=Function)


def library_step(function: F) -> F:
    """Makes a function a step that counts as part of its caller's line: it is checked if that is, and has its errors.

    Only a step can call it in a kernel. Anywhere else it is plain Python.
    """
    vars(function)["is_library_step"] = True
    return function


def is_library_step(function: object) -> bool:
    """Whether a function has that mark."""
    return "is_library_step" in getattr(function, "__dict__", ())
