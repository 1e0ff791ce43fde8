"""Python's operators, for all that a step can hold."""

import ast
import operator
from types import NoneType
from typing import Any

import numpy as np

from ....base.aliases import Function
from ..data.sequences import Series, as_series, checked_index, is_constant, kind_of
from ..data.variables import List
from ..machine.lanes import current
from ..machine.numbers import Number, check, in_words, is_truth
from ..machine.values import Maybe, Packed, Text, is_whole, present, truth_of, whole_number
from ..python.choices import either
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
_LISTS = ("list", "constant list", "row", "seats")  # the kinds of sequence that Python treats as lists


def unary(symbol: ast.unaryop, value: Any) -> Any:
    """`-value`, `+value` or `~value`."""
    if isinstance(symbol, ast.Invert) and is_truth(value) and current.get().checked_at:
        raise TypeError("~ of a truth is -1 or -2 in Python, and the opposite in numpy. Write `not`")
    if not isinstance(value, float):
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


def _are_numbers(*values: Any) -> bool:
    return all(isinstance(value, Number | int) for value in values)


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
    if _is_a(left, NoneType) or _is_a(right, NoneType):
        return left is right
    if _is_a(left, Maybe):
        return right is None if left is None else _equal(_unless_none(left), right)
    if _is_a(right, Maybe):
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


def _is_a(value: Any, kind: Any) -> bool:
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
    kinds = {"list" if kind_of(each) in _LISTS else kind_of(each) for each in (left, right)}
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
    if _is_a(items, Packed) or (_is_a(items, str) and _is_a(wanted, str)):
        return _has(items, wanted)
    if _is_a(items, Generator):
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
    kinds = {"list" if kind_of(each) in _LISTS else kind_of(each) for each in models}
    if len(kinds) > 1 or not kinds <= {"list", "tuple"}:
        raise TypeError("this works on lists, or on tuples, and on nothing else. Write list(...) round each")
    return List.new(kinds.pop())


@library_step
def _join(left: Any, right: Any) -> Any:
    if _is_a(left, tuple) and _is_a(right, tuple):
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


# Taking items.


@library_step
def item_of(owner: Any, index: Any) -> Any:
    """`owner[index]`"""
    if _is_direct(owner, index):
        return _direct_item(owner, index)
    if _is_a(owner, dict):
        return _look_up(owner, index)
    if _is_a(index, slice):
        return _slice(owner, index.start, index.stop, 1 if index.step is None else index.step)
    _check_has_rows(owner, index)
    if len(index) == 1:
        return owner[index[0]]
    return owner[index[0]][index[1:]]


def _is_direct(owner: Any, index: Any) -> bool:
    """Whether finding the item takes no step."""
    if isinstance(index, slice):
        bounds = [index.start, index.stop, index.step]
        return isinstance(owner, tuple | str | range | np.ndarray) and is_constant(bounds)
    if isinstance(owner, dict):
        return is_constant(index) and index in owner
    return not isinstance(index, tuple)


def _direct_item(owner: Any, index: Any) -> Any:
    if isinstance(owner, dict) or isinstance(index, slice):
        return owner[index]
    if is_whole(owner) or callable(owner) or kind_of(owner) == "set":
        raise TypeError(f"this is {in_words(owner)}, which has no places. Write it without square brackets")
    if isinstance(owner, Series) or not (kind_of(owner) or isinstance(owner, str)):
        return owner[index]
    index = checked_index(index, len(owner)) if current.get().checked_at else index
    if isinstance(index, int) and len(owner):
        return owner[index]
    if is_constant(owner):
        return as_series(tuple(owner) if isinstance(owner, str) else owner).at(index)
    found = owner[0]
    for place, item in enumerate(owner[1:], 1):
        found = either(index == place, item, found)
    return found


def _check_has_rows(owner: Any, index: Any) -> None:
    if any(isinstance(each, slice) for each in index):
        raise TypeError("a table cannot be sliced along two axes in play. Write [row[column] for row in table]")
    if kind_of(owner) != "array":
        raise TypeError("only a numpy table takes several numbers in its brackets. Write items[row][column]")


@library_step
def _look_up(table: Any, wanted: Any) -> Any:
    found = -1
    for place, key in enumerate(tuple(table)):
        if key == wanted:
            found = place
    if found < 0:
        raise KeyError(f"the dict has no key {wanted}")
    return tuple(table.values())[found]


@library_step
def _slice(items: Any, start: Any, stop: Any, step: Any) -> Any:
    _check_can_slice(items)
    length = len(items)
    before, after = (0, length) if step > 0 else (-1, length - 1)  # the lowest and the highest bound
    first = _bound(start, length, before, after, before if step > 0 else after)
    last = _bound(stop, length, before, after, after if step > 0 else before)
    made = List.new("list" if kind_of(items) in _LISTS else kind_of(items))
    for place in range(first, last, step):
        made.push(items[place])
    return made


def _check_can_slice(items: Any) -> None:
    if kind_of(items) == "seats":
        raise TypeError("seats count from 1, so a slice would mislead. Write a list first: list(...)[1:]")
    if kind_of(items) in ("", "set"):
        raise TypeError(f"{in_words(items)} cannot be sliced")


@library_step
def _bound(given: Any, length: Any, lowest: Any, highest: Any, default: Any) -> Any:
    if given is None:
        return default
    return min(max(given + length if given < 0 else given, lowest), highest)


@library_step
def unpack(items: Any, count: int, star: int | None = None) -> Any:
    """The values for an assignment to so many targets, of which the one at `star` takes all that are left over."""
    if _is_a(items, tuple) and star is None:
        _check_count(len(items), count, len(items) != count)
        return items
    if not _is_a(items, Series) or kind_of(items) == "set":
        return unpack(list(items), count, star)
    if star is None:
        _check_count(len(items), count, len(items) != count)
        return _items_at(items, 0, count)
    after = count - star - 1
    _check_count(len(items), count - 1, len(items) < count - 1)
    rest = list(items)[star : len(items) - after]
    return (*_items_at(items, 0, star), rest, *_items_at(items, len(items) - after, after))


def _check_count(length: Any, count: int, is_wrong: Any) -> None:
    if is_wrong is True:
        raise TypeError(f"{count} values are needed here, not {length}")
    check(is_wrong, ValueError, f"{count} values are needed here")


def _items_at(items: Series, start: Any, count: int) -> tuple[Any, ...]:
    return tuple(items.at(checked_index(start + place, items.__len__())) for place in range(count))
