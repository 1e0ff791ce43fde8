"""Python's operators and built-in functions, as far as a step has them."""

import ast
import operator
from collections.abc import Callable
from typing import Any

from .control import Range
from .numbers import Number, extreme, negated
from .values import truth_of, type_of


def _contains(item: Any, items: Any) -> Any:
    if not isinstance(items, tuple | list):
        return truth_of(items.__contains__(item))  # Python's own `in` would insist on a plain bool
    found = False
    for candidate in items:
        found = found | truth_of(item == candidate)
    return found


def _is(left: Any, right: Any) -> bool:
    if left is not None and right is not None:
        raise TypeError("in a step, `is` can only compare with None. Write `==`")
    return left is right


def _int(value: Any) -> Any:
    if type_of(value) not in (int, bool):
        raise TypeError("in a step, int() takes only a whole number or a truth")
    return value + 0


def _min_or_max(plain: Callable[..., Any], instruction: str) -> Callable[..., Any]:
    def built_in(*values: Any, **options: Any) -> Any:
        if options:
            raise TypeError(f"in a step, {plain.__name__}() takes no keyword")
        best, *others = values[0] if len(values) == 1 else values
        for value in others:
            if isinstance(best, Number) or isinstance(value, Number):
                best = extreme(instruction, best, value)
            else:
                best = plain(best, value)
        return best

    return built_in


_max = _min_or_max(max, "smax")

BUILT_INS: dict[Any, Callable[..., Any]] = {
    min: _min_or_max(min, "smin"),
    max: _max,
    abs: lambda number: _max(number, -number),
    len: lambda items: items.__len__(),  # Python's own `len` would insist on a plain int
    int: _int,
    bool: truth_of,
    range: Range,
    enumerate: enumerate,
}

# Most are Python's own, which do the sum for constants and call a `Number`'s methods for the rest.
OPERATORS: dict[type, Callable[..., Any]] = {
    ast.UAdd: lambda number: number + 0,
    ast.USub: operator.neg,
    ast.Invert: operator.invert,
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.MatMult: operator.matmul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Is: _is,
    ast.IsNot: lambda left, right: not _is(left, right),
    ast.In: _contains,
    ast.NotIn: lambda item, items: negated(_contains(item, items)),
}
