"""Python's built-in functions, as steps. Each does what the function of its name does in Python."""

import math
from functools import partial, reduce
from typing import Any

import numpy as np

from ....base.aliases import Function
from ..data.sequences import Range, Series, as_series, is_constant, kind_of
from ..data.shapes import ListShape
from ..data.variables import List, Variable
from ..machine.lanes import current
from ..machine.numbers import extreme, in_words
from ..machine.values import is_whole, present, truth_of, whole_number
from ..python.iteration import Generator, Places, is_written_out
from .marks import library_step
from .reals import absolute, truncated

_MISSING = ...  # a default that was not given, where None could be


def _len(items: Any) -> Any:
    items = present(items)
    if not hasattr(type(items), "__len__"):
        raise TypeError(f"len() needs a list, not {in_words(items)}")
    return items.__len__()  # Python's own `len` would insist on a plain int


def _divmod(left: Any, right: Any) -> tuple[Any, Any]:
    left, right = whole_number(left), whole_number(right)
    return left // right, left % right


@library_step
def power(base: Any, exponent: Any) -> Any:
    """`base ** exponent`, by squaring."""
    base = whole_number(base)
    if exponent < 0:
        raise ArithmeticError("a negative power is not a whole number")
    result = 1
    while exponent:
        if exponent & 1:
            result *= base
        exponent >>= 1
        if exponent:
            base *= base
    return result


def _print(*values: Any, **options: Any) -> None:
    """Does nothing. It prints when a game is tried as plain Python."""


# Those that go through items.


def in_any_order(items: Any) -> Any:
    """The items, for code that does not depend on their order. A set's can then be gone through."""
    items = present(items)
    if kind_of(items) != "set":
        return items
    if isinstance(items, List):
        return List(ListShape("tuple", items.shape.items), items.start)
    return tuple(sorted(items))


@library_step
def _sum(items: Any, start: Any = 0) -> Any:
    total = start
    for item in in_any_order(items):
        total = total + item
    return total


@library_step
def _any(items: Any) -> Any:
    for item in in_any_order(items):  # noqa: SIM110
        if item:
            return True
    return False


@library_step
def _all(items: Any) -> Any:
    for item in in_any_order(items):  # noqa: SIM110
        if not item:
            return False
    return True


@library_step
def _min(*values: Any, key: Any = None, default: Any = _MISSING) -> Any:
    return _best(values[0] if len(values) == 1 else values, key, default, True)


@library_step
def _max(*values: Any, key: Any = None, default: Any = _MISSING) -> Any:
    return _best(values[0] if len(values) == 1 else values, key, default, False)


@library_step
def _best(items: Any, key: Any, default: Any, is_least: bool) -> Any:
    """The first of the least items, or of the greatest."""
    if key is None and _are_numbers(items):
        return _extreme(items, is_least)
    best = Variable()
    best_rank = Variable()
    is_empty = True
    for item in in_any_order(items) if key is None else items:
        rank = item if key is None else key(item)
        if is_empty:
            best_rank.set(rank)
        if is_empty or (rank < best_rank.get() if is_least else rank > best_rank.get()):
            best.set(item)
            best_rank.set(rank)
        is_empty = False
    if is_empty:
        if _is_missing(default):
            raise ValueError("there are no items to find the least or the greatest of. Give default=0, or test first")
        best.set(default)
    return best.get()


def _are_numbers(items: Any) -> bool:
    return isinstance(items, tuple) and len(items) > 0 and all(map(is_whole, items))


def _extreme(numbers: tuple[Any, ...], is_least: bool) -> Any:
    return reduce(partial(extreme, "smin" if is_least else "smax"), numbers)


def _is_missing(default: Any) -> bool:
    return default is _MISSING


@library_step
def _next(items: Any, default: Any = _MISSING) -> Any:
    _check_is_generator(items)
    for item in items:
        return item
    if _is_missing(default):
        raise LookupError("there is no next item. Give next() a default")
    return default


def _check_is_generator(items: Any) -> None:
    if not isinstance(items, Generator):
        raise TypeError("next() needs a generator, as in next(seat for seat in self.seats if ...)")


# Those that make a sequence.


@library_step
def _list(items: Any = ()) -> Any:
    made = List.new()
    for item in items:
        made.push(item)
    return made


@library_step
def _tuple(items: Any = ()) -> Any:
    if kind_of(items) == "tuple":
        return items
    if _has_fixed_items(items):
        return (*_fixed_items(items),)
    made = List.new("tuple")
    for item in items:
        made.push(item)
    return made


def _has_fixed_items(items: Any) -> bool:
    return isinstance(items, dict | list | str)


def _fixed_items(items: Any) -> list[Any]:
    return list(items)


@library_step
def _set(items: Any = ()) -> Any:
    made = List.new("set")
    for item in in_any_order(items):
        add_to_set(made, item)
    return made


@library_step
def add_to_set(items: Any, item: Any) -> None:
    """Adds an item in its place, unless the set has it."""
    items.make_room_for(item)
    if item not in items:
        items.push(item)
        place = len(items) - 1
        while place > 0 and item < items.at(place - 1):
            items.put(place, items.at(place - 1))
            place -= 1
        items.put(place, item)


@library_step
def _sorted(items: Any, *, key: Any = None, reverse: Any = False) -> Any:
    made = list(in_any_order(items) if key is None else items)
    sort(made, key=key, reverse=reverse)
    return made


@library_step
def sort(items: Any, *, key: Any = None, reverse: Any = False) -> None:
    """Sorts a list by insertion, which keeps equal items in order and suits short lists."""
    items.check_can_change()
    ranks: Any = items if key is None else [key(item) for item in items]
    for last in range(1, len(items)):
        item = items.at(last)
        rank = ranks.at(last)
        place = last
        while place > 0 and (ranks.at(place - 1) < rank if reverse else rank < ranks.at(place - 1)):
            items.put(place, items.at(place - 1))
            if key is not None:
                ranks.put(place, ranks.at(place - 1))
            place -= 1
        items.put(place, item)
        if key is not None:
            ranks.put(place, rank)


# Generators.


@library_step
def _enumerate(items: Any, start: Any = 0) -> Any:
    if is_written_out(items):
        for pair in _numbered(items, start):  # noqa: UP028
            yield pair
    elif _has_places(items):
        places: Any = Places(items)
        for place in places:
            yield start + place, as_series(items).at(place)
    else:
        count = start
        for item in items:
            yield count, item
            count += 1


def _numbered(items: Any, start: Any) -> tuple[Any, ...]:
    return tuple((start + place, item) for place, item in enumerate(items))


def _has_places(items: Any) -> bool:
    return kind_of(items) not in ("", "set") and (isinstance(items, Series) or is_constant(items))


@library_step
def _zip(*parts: Any, strict: bool = False) -> Any:
    zipped = _zipped(parts)
    if strict and any(len(part) != len(parts[0]) for part in parts):
        raise ValueError("zip() was given lists of different lengths")
    for items in zipped:  # noqa: UP028
        yield items


def _zipped(parts: tuple[Any, ...]) -> Any:
    if all(isinstance(part, tuple) for part in parts):
        return tuple(zip(*parts, strict=False))
    return _Zipped([_with_places(part) for part in parts])


def _with_places(items: Any) -> Series:
    items = present(items)
    if _has_places(items):
        return as_series(items)
    if not isinstance(items, tuple):
        raise TypeError(f"this needs a list, a tuple or a range, not {in_words(items)}. Write list(...) round it")
    copy = List.new("tuple")
    for item in items:
        copy.push(item)
    return copy


class _Zipped(Series):
    def __init__(self, parts: list[Series]) -> None:
        self._parts = parts

    def __len__(self) -> Any:
        return _extreme(tuple(part.__len__() for part in self._parts), is_least=True)

    def at(self, index: Any) -> Any:
        return tuple(part.at(index) for part in self._parts)


@library_step
def _reversed(items: Any) -> Any:
    series = _with_places(items)
    return _backwards(series, len(series))


@library_step
def _backwards(items: Any, length: Any) -> Any:
    for place in range(length - 1, -1, -1):
        if place >= len(items):  # the list has been cut short meanwhile
            return
        yield items.at(place)


@library_step
def _map(function: Any, items: Any) -> Any:
    for item in items:
        yield function(item)


@library_step
def _filter(function: Any, items: Any) -> Any:
    for item in items:
        if item if function is None else function(item):
            yield item


BUILT_INS: dict[Any, Function] = {
    abs: absolute,
    all: _all,
    any: _any,
    bool: truth_of,
    divmod: _divmod,
    enumerate: _enumerate,
    filter: _filter,
    int: truncated,
    len: _len,
    list: _list,
    map: _map,
    max: _max,
    min: _min,
    next: _next,
    pow: power,
    print: _print,
    range: Range,
    reversed: _reversed,
    set: _set,
    sorted: _sorted,
    sum: _sum,
    tuple: _tuple,
    zip: _zip,
}
_OF_CONSTANTS = (abs, all, any, bool, divmod, float, int, len, max, min, pow, round, str, sum, tuple)


def can_be_worked_out(function: Any) -> bool:
    """Whether Python itself can make a call while compiling, if its arguments are constants."""
    owner = getattr(function, "__self__", None)
    if current.get().host.follows_numba:  # whose sums, powers and `math` can differ in the last digit
        return function in (abs, bool, float, int, len) or isinstance(owner, str)
    return function in _OF_CONSTANTS or owner is math or isinstance(owner, str)


def refusal_of(function: Any) -> TypeError:
    """The error for a function that a step cannot call."""
    name = getattr(function, "__name__", None) or in_words(function)
    origin = f"{getattr(function, '__module__', '')} {type(getattr(function, '__self__', None)).__module__}"
    if "random" in origin:
        advice = "Its numbers would not repeat with the seed. Use self.roll(sides) and self.draw(row)"
    elif "numpy" in origin or isinstance(function, np.ufunc):
        advice = "Make a constant table at the top of the file, or use a list, as in [0] * 7"
    elif function is str:
        advice = 'Put a number into text with say("Rolls {}", face)'
    elif can_be_worked_out(function):
        advice = "A game has only whole numbers: a // b rounds down, and -(-a // b) rounds up"
    else:
        advice = f"Of Python's functions it has {', '.join(each.__name__ for each in BUILT_INS)}"
    return TypeError(f"a game cannot call {name}(). {advice}")
