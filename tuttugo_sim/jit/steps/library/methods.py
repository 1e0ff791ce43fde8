"""The methods of lists, tuples, sets, dicts and tables, as steps. Each does what Python's of its name does."""

import ast
from typing import Any

import numpy as np

from ....base import names
from ....base.aliases import Function
from ..data.sequences import kind_of
from ..data.variables import List, cannot_change
from ..machine.lanes import current
from ..machine.values import present
from .built_ins import add_to_set, sort
from .marks import library_step


@library_step
def count(self: Any, value: Any) -> Any:
    """How many items equal the value."""
    found = 0
    for item in self:
        found += item == value
    return found


@library_step
def index(self: Any, value: Any) -> Any:
    """The place of the first item that equals the value."""
    for place, item in enumerate(self):
        if item == value:
            return place
    raise ValueError("that is not in the list. Test for it first, with `in`")


@library_step
def copy(self: Any) -> Any:
    """A new list of the same items."""
    return list(self)


# Those that change a list.


def _check_is_list(items: Any) -> None:
    if not isinstance(items, List):
        raise cannot_change(items)
    items.check_can_change()


@library_step
def append(self: Any, item: Any) -> None:
    """Adds an item at the end."""
    self.push(item)


@library_step
def extend(self: Any, items: Any) -> None:
    """Adds items at the end."""
    for item in tuple(items) if kind_of(items) == "list" else items:  # they may be its own
        self.push(item)


@library_step
def insert(self: Any, place: Any, item: Any) -> None:
    """Puts an item before a place."""
    last = len(self)
    before = min(max(place + last if place < 0 else place, 0), last)
    self.push(item)
    for later in range(last, before, -1):
        self.put(later, self.at(later - 1))
    self.put(before, item)


@library_step
def pop(self: Any, place: Any = -1) -> Any:
    """Takes the item at a place out, and returns it."""
    _check_is_list(self)
    item = self[place]
    _close_gap(self, place + len(self) if place < 0 else place)
    return item


@library_step
def _close_gap(items: Any, place: Any) -> None:
    for later in range(place + 1, len(items)):
        items.put(later - 1, items.at(later))
    items.cut_to(len(items) - 1)


@library_step
def remove(self: Any, value: Any) -> None:
    """Takes out the first item that equals the value."""
    _close_gap(self, index(self, value))


@library_step
def reverse(self: Any) -> None:
    """Turns the list round."""
    self[:] = self[::-1]


@library_step
def clear(self: Any) -> None:
    """Empties the list."""
    self.cut_to(0)


@library_step
def change_in_place(items: Any, symbol: ast.operator, amount: Any) -> None:
    """`items += amount` or `items *= amount`."""
    _check_is_list(items)
    if _is_addition(symbol):
        extend(items, amount)
    else:
        items[:] = items * amount


def _is_addition(symbol: ast.operator) -> bool:
    if not isinstance(symbol, ast.Add | ast.Mult):
        raise TypeError("a list can be changed with += and *=, and with no other operator")
    return isinstance(symbol, ast.Add)


@library_step
def assign_slice(target: Any, bounds: slice, items: Any) -> None:
    """`target[:] = items`. A field keeps its length."""
    _check_is_whole(bounds)
    new = list(items)
    if kind_of(target) in ("row", "seats"):
        if len(new) != len(target):
            raise ValueError(f"{len(target)} numbers are needed here, not {len(new)}")
        for place, item in enumerate(new):
            target.put(place, item)
    else:
        _check_is_list(target)
        target.cut_to(0)
        for item in new:
            target.push(item)


def _check_is_whole(bounds: slice) -> None:
    if any(bound is not None for bound in (bounds.start, bounds.stop, bounds.step)):
        raise TypeError("only the slice [:] can be assigned. Assign the items one by one")


# Those of dicts and numpy tables.


@library_step
def get(self: Any, key: Any, default: Any = None) -> Any:
    """The value for a key, or else the default."""
    return self[key] if key in self else default  # noqa: SIM401


@library_step
def _total(self: Any) -> Any:
    return sum(self)


@library_step
def _least(self: Any) -> Any:
    return min(self)


@library_step
def _greatest(self: Any) -> Any:
    return max(self)


def _of_whole_table(name: str) -> Function:
    return lambda table: getattr(table, name)()


def _of_dict(name: str) -> Function:
    return lambda table: tuple(getattr(table, name)())


def _by_name(*functions: Function) -> dict[str, Function]:
    return {function.__name__: function for function in functions}


_READING = _by_name(count, index)
_CHANGING = _by_name(append, extend, insert, pop, remove, reverse, clear, sort)
_OF_TABLE_ROW: dict[str, Function] = {"sum": _total, "min": _least, "max": _greatest}
_METHODS: dict[str, dict[str, Function]] = {
    "list": _READING | _CHANGING | _by_name(copy),
    "constant list": _READING | _by_name(copy),
    "row": _READING | _by_name(copy),
    "seats": _by_name(count),
    "set": {"add": add_to_set},
    "array": _OF_TABLE_ROW,
}


def method_of(owner: Any, name: str) -> Function | None:
    """The step for a method of a sequence or a dict. It is None if the name is to be looked up as in Python."""
    kind = kind_of(present(owner))
    if isinstance(owner, dict):
        methods = _by_name(get) | {each: _of_dict(each) for each in ("keys", "values", "items")}
    elif isinstance(owner, np.ndarray):
        if current.get().host.follows_numba and owner.dtype != np.int64 and name in _OF_TABLE_ROW:
            raise TypeError("numba works on whole arrays in its own way")
        methods = {each: _of_whole_table(each) for each in _OF_TABLE_ROW}
    elif kind:
        methods = _METHODS.get(kind, _READING)
    else:
        return None
    if name in methods and (name != "add" or isinstance(owner, List)):
        return methods[name]
    if name in _CHANGING or name in ("add", "fill", "update"):
        raise cannot_change(owner)
    if (kind, name) == ("seats", "index"):
        raise TypeError("a place could count from 0 or from 1 here. Write max(self.seats, key=...) or a loop")
    is_data = isinstance(owner, tuple) or (isinstance(owner, np.ndarray) and name in ("shape", "size", "ndim", "T"))
    if is_data and hasattr(owner, name):
        return None
    raise TypeError(f"this has no '{name}' in a game. {names.suggestion(name, methods)}")
