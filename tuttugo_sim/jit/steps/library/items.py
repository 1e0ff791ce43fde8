"""Taking items from all that a step can hold: by index, by slice, and by unpacking."""

from typing import Any

import numpy as np

from ..data.sequences import Series, as_series, checked_index, is_constant, kind_of
from ..data.variables import List
from ..machine.lanes import current
from ..machine.numbers import check, in_words
from ..machine.values import is_whole
from ..python.choices import either
from .marks import library_step
from .operators import LISTS, is_a


@library_step
def item_of(owner: Any, index: Any) -> Any:
    """`owner[index]`"""
    if _is_direct(owner, index):
        return _direct_item(owner, index)
    if is_a(owner, dict):
        return _look_up(owner, index)
    if is_a(index, slice):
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
    made = List.new("list" if kind_of(items) in LISTS else kind_of(items))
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
    if is_a(items, tuple) and star is None:
        _check_count(len(items), count, len(items) != count)
        return items
    if not is_a(items, Series) or kind_of(items) == "set":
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
