"""Turns what was read from a result folder into typed values, or says that it is damaged."""

from typing import Any


def validated(kind: Any, data: object) -> Any:
    """Plain data as a value of that type. It raises a ValueError if the data does not fit."""
    from pydantic import TypeAdapter  # a command that opens no folder need not wait for it

    return TypeAdapter(kind).validate_python(data)
