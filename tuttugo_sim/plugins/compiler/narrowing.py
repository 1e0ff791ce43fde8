"""Refuses a number that numba would cut down to the type of a list's or a set's items, where Python keeps it whole."""

import operator
from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import ir

from .explain import CodeError, type_in_words
from .statements import operation_of

_WIDENING = (types.Boolean, types.Integer, types.Float)


def check_narrowing(statement: Any, type_of: Callable[[str], Any]) -> None:
    """Raises `CodeError` if the statement puts such a number into a list, or looks for it in a set."""
    operation = operation_of(statement)
    if isinstance(statement, ir.SetItem | ir.StaticSetItem):
        items, given, sort = type_of(statement.target.name), type_of(statement.value.name), types.List
    elif operation == "inplace_binop" and statement.value.fn is operator.iadd:
        items, given, sort = type_of(statement.value.lhs.name), type_of(statement.value.rhs.name), types.List
    elif operation == "binop" and statement.value.fn is operator.contains:
        items, given, sort = type_of(statement.value.lhs.name), type_of(statement.value.rhs.name), types.Set
    else:
        return
    if not isinstance(items, sort):
        return
    if isinstance(given, types.List | types.Array) and not isinstance(items.dtype, types.List | types.Array):
        given = given.dtype
    if _is_wider(given, items.dtype):
        reason = f"each item here is {type_in_words(items.dtype)}, and {type_in_words(given)} would be cut down to fit."
        raise CodeError(f"{reason} Start with 0 in place of False, or 0.0 in place of 0.", statement.loc)


def _is_wider(given: Any, held: Any) -> bool:
    if isinstance(given, types.BaseTuple) and isinstance(held, types.BaseTuple):
        return any(map(_is_wider, given, held))
    if not (isinstance(given, _WIDENING) and isinstance(held, _WIDENING)):
        return False
    return _rank(given) > _rank(held)


def _rank(kind: Any) -> int:
    return [isinstance(kind, each) for each in _WIDENING].index(True)
