"""Python's operators, for all that a step can hold."""

import ast
import operator
from types import NoneType
from typing import Any

import numpy as np

from ....base.aliases import Function
from ..data.sequences import is_constant, kind_of
from ..data.variables import List
from ..machine.lanes import current
from ..machine.numbers import Number, in_words, is_real, is_truth
from ..machine.values import Maybe, Packed, Text, is_whole, present, truth_of, whole_number
from ..python.iteration import Generator
from .built_ins import in_any_order, power
from .marks import library_step

# Python's own, which do the sum for constants and call a `Number`'s methods for the rest.
OF_NUMBERS: dict[type, Function] = {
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
}
_TESTS: dict[type, Function] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
}
LISTS = ("list", "constant list", "row", "seats")  # the kinds of sequence that Python treats as lists


def unary(symbol: ast.unaryop, value: Any) -> Any:
    """`-value`, `+value` or `~value`."""
    if isinstance(symbol, ast.Invert) and is_truth(value) and current.get().checked_at:
        raise TypeError("~ of a truth is -1 or -2 in Python, and the opposite in numpy. Write `not`")
    if not (isinstance(value, float) or is_real(value)):
        value = whole_number(value)
    if isinstance(symbol, ast.Invert):
        return ~value
    return -value if isinstance(symbol, ast.USub) else value


def function_for(symbol: ast.AST, left: Any, right: Any) -> tuple[Function, tuple[Any, ...]]:
    """The function that works out an operator between two values, and its arguments."""
    kind = type(symbol)
    if kind in (ast.Is, ast.IsNot):
        return _is, (left, right, kind is ast.IsNot)
    if is_constant([left, right]) and (kind in _TESTS or list not in (type(left), type(right))):
        if current.get().host.follows_numba:
            _check_numba_agrees(kind, left, right)
        return _apply, ((OF_NUMBERS | _TESTS)[kind], left, right)
    if kind in (ast.In, ast.NotIn):
        return _contains if kind is ast.In else _lacks, (present(right), left)
    if kind in (ast.Eq, ast.NotEq) and current.get().checked_at and not _are_numbers(left, right):
        return _equal if kind is ast.Eq else _differs, (left, right)
    left, right = present(left), present(right)
    if kind_of(left) or kind_of(right):
        functions = _OF_SETS if kind_of(left) == kind_of(right) == "set" else _OF_SEQUENCES
        if kind not in functions:
            raise TypeError(f"this operator cannot be used between {in_words(left)} and {in_words(right)}")
        return functions[kind], (left, right)
    if any(isinstance(each, str | Text) for each in (left, right)) and kind not in _TESTS:
        raise TypeError('text can be put together only by an f-string, or by say("Rolls {}", face)')
    if kind is ast.Pow:
        return power, (left, right)
    return _apply, (OF_NUMBERS[kind], left, right)


def _check_numba_agrees(kind: type, left: Any, right: Any) -> None:
    """Refuses an operator on constants for which numba could have another result than Python, or an error."""
    if isinstance(left, np.ndarray) or isinstance(right, np.ndarray):
        raise TypeError("numba works on whole arrays in its own way")
    if not (isinstance(left, int | float) and isinstance(right, int | float)) or kind in _TESTS:
        return
    if kind in (ast.Pow, ast.LShift) and not (is_whole(left) and is_whole(right) and 0 <= right < 64):
        raise TypeError("numba has its own powers")
    if not all(abs(number) <= 2**53 for number in (left, right, OF_NUMBERS[kind](left, right))):
        raise TypeError("numba would check a number of this size")


def _are_numbers(*values: Any) -> bool:
    return all(isinstance(value, Number | int) or is_real(value) for value in values)


def _apply(function: Function, left: Any, right: Any) -> Any:
    return function(left, right)


def _is(left: Any, right: Any, is_negated: bool) -> Any:
    if left is None or right is None:
        other = right if left is None else left
        holds = other.is_none if isinstance(other, Maybe) else other is None
    elif is_truth(left) and is_truth(right):
        holds = left == right
    else:
        raise TypeError("`is` can compare only with None in a game. Write `==`")
    return holds ^ is_negated


# Comparisons.


@library_step
def _equal(left: Any, right: Any) -> Any:
    if is_a(left, NoneType) or is_a(right, NoneType):
        return left is right
    if is_a(left, Maybe):
        return right is None if left is None else _equal(_unless_none(left), right)
    if is_a(right, Maybe):
        return _equal(right, left)
    if not (kind_of(left) and kind_of(right)):
        return _are_same(left, right)
    _check_comparable(left, right)
    if len(left) != len(right):
        return False
    for one, other in zip(in_any_order(left), in_any_order(right), strict=False):  # noqa: SIM110
        if one != other:
            return False
    return True


@library_step
def _differs(left: Any, right: Any) -> Any:
    return not _equal(left, right)


def _unless_none(maybe: Maybe) -> Any:
    return maybe.value


def is_a(value: Any, kind: Any) -> bool:
    """`isinstance`, which a step cannot call itself."""
    return isinstance(value, kind)


def _are_same(left: Any, right: Any) -> Any:
    if isinstance(left, str | Text) and isinstance(right, str | Text):
        return Text.of(left) == Text.of(right)
    if is_constant([left, right]) or (isinstance(left, Packed) and not isinstance(left, Text)):
        return left == right
    if not (is_whole(left) and is_whole(right)):
        raise TypeError(f"{in_words(left)} cannot be compared with {in_words(right)}")
    return left == right


def _check_comparable(left: Any, right: Any) -> None:
    kinds = {"list" if kind_of(each) in LISTS else kind_of(each) for each in (left, right)}
    if len(kinds) > 1 or not kinds <= {"list", "tuple", "set"}:
        raise TypeError("both sides must be lists, or both tuples. Write list(...) round each")


@library_step
def _less(left: Any, right: Any) -> Any:
    _check_comparable(left, right)
    for one, other in zip(left, right, strict=False):
        if one != other:
            return one < other
    return len(left) < len(right)


@library_step
def _greater(left: Any, right: Any) -> Any:
    return _less(right, left)


@library_step
def _at_most(left: Any, right: Any) -> Any:
    return not _less(right, left)


@library_step
def _at_least(left: Any, right: Any) -> Any:
    return not _less(left, right)


@library_step
def _contains(items: Any, wanted: Any) -> Any:
    if is_a(items, Packed) or (is_a(items, str) and is_a(wanted, str)):
        return _has(items, wanted)
    if is_a(items, Generator):
        return any(item == wanted for item in items)
    _check_can_search(items)
    found = False
    for item in in_any_order(items):
        found |= item == wanted
    return found


def _has(items: Any, wanted: Any) -> Any:
    return truth_of(items.__contains__(wanted))  # Python's own `in` would insist on a plain bool


def _check_can_search(items: Any) -> None:
    if isinstance(items, str):
        raise TypeError('`in` cannot search a text in play. Write a tuple of texts, as in ("C", "R")')
    if isinstance(items, np.ndarray) and items.ndim > 1:
        raise TypeError("`in` needs a list, a tuple, a range or one row of a table")


@library_step
def _lacks(items: Any, wanted: Any) -> Any:
    return not _contains(items, wanted)


# Making sequences.


def _new_like(*models: Any) -> List:
    """An empty list or tuple, to hold a part or a sum of these."""
    kinds = {"list" if kind_of(each) in LISTS else kind_of(each) for each in models}
    if len(kinds) > 1 or not kinds <= {"list", "tuple"}:
        raise TypeError("this works on lists, or on tuples, and on nothing else. Write list(...) round each")
    return List.new(kinds.pop())


@library_step
def _join(left: Any, right: Any) -> Any:
    if is_a(left, tuple) and is_a(right, tuple):
        return (*left, *right)
    made = _new_like(left, right)
    for item in left:
        made.push(item)
    for item in right:
        made.push(item)
    return made


@library_step
def _repeat(items: Any, times: Any) -> Any:
    if not kind_of(items):
        return _repeat(times, items)
    made = _new_like(items)
    for _ in range(times):
        for item in items:
            made.push(item)
    return made


_OF_SEQUENCES: dict[type, Function] = {
    ast.Add: _join,
    ast.Mult: _repeat,
    ast.Lt: _less,
    ast.LtE: _at_most,
    ast.Gt: _greater,
    ast.GtE: _at_least,
}


# Sets.


@library_step
def _is_subset(left: Any, right: Any) -> Any:
    return all(item in right for item in in_any_order(left))


@library_step
def _is_proper_subset(left: Any, right: Any) -> Any:
    return len(left) < len(right) and _is_subset(left, right)


@library_step
def _is_superset(left: Any, right: Any) -> Any:
    return _is_subset(right, left)


@library_step
def _is_proper_superset(left: Any, right: Any) -> Any:
    return _is_proper_subset(right, left)


@library_step
def _union(left: Any, right: Any) -> Any:
    return {*in_any_order(left), *in_any_order(right)}


@library_step
def _intersection(left: Any, right: Any) -> Any:
    return {item for item in in_any_order(left) if item in right}


@library_step
def _difference(left: Any, right: Any) -> Any:
    return {item for item in in_any_order(left) if item not in right}


_OF_SETS: dict[type, Function] = {
    ast.LtE: _is_subset,
    ast.Lt: _is_proper_subset,
    ast.GtE: _is_superset,
    ast.Gt: _is_proper_superset,
    ast.BitOr: _union,
    ast.BitAnd: _intersection,
    ast.Sub: _difference,
}
