"""Goes through the items of whatever a `for` can run over."""

from collections.abc import Callable
from enum import EnumType
from typing import Any

from ..data.sequences import Range, Series, as_series, is_constant, kind_of
from ..data.variables import List
from ..machine.control import branches, counted_loop, numbered_rounds
from ..machine.lanes import current
from ..machine.numbers import is_real, negated, varies
from ..machine.values import Opaque, is_whole, present

Body = Callable[[Any], None]  # writes the code for one item
HasLeft = Callable[[], Any]  # the truth of whether a game wants no more items


class Generator(Opaque):
    """Items that are worked out only as they are taken, which they can be once."""

    noun = "generator"

    def __init__(self, produce: Callable[[Body, HasLeft], None]) -> None:
        self._produce = produce
        self._open_loops = len(current.get().loops)
        self._is_spent = False

    def for_each(self, body: Body, has_left: HasLeft) -> None:
        """Writes its code, with the body's at each `yield`."""
        if self._is_spent or len(current.get().loops) != self._open_loops:
            raise TypeError("these items can be gone through only once. Make a list of them: list(...)")
        self._is_spent = True
        self._produce(body, has_left)


class Places(Series):
    """The places of a sequence, from 0. They follow its length if that changes."""

    def __init__(self, items: Any) -> None:
        self._items = as_series(items)

    def __len__(self) -> Any:
        return self._items.__len__()

    def at(self, index: Any) -> Any:
        return index


def for_each(items: Any, body: Body, has_left: HasLeft) -> None:
    """Writes a loop over the items."""
    items = present(items)
    if isinstance(items, dict | EnumType):
        items = tuple(items)
    if kind_of(items) == "set":
        raise TypeError("a set's items are in no fixed order. Write sorted(...) round it")
    if isinstance(items, Generator):
        items.for_each(body, has_left)
    elif is_written_out(items):
        for item in items:
            for goes_on in branches(negated(has_left())):
                if goes_on:
                    body(item)
    elif _is_plain_count(items) and has_left() is False:
        for number in counted_loop(items.start, items.stop):
            body(number)
    elif not (isinstance(items, List) and items.has_never_had_items):
        series = as_series(items)
        for index in numbered_rounds(lambda index: negated(has_left()) & (index < series.__len__())):
            body(series.at(index))


def is_written_out(items: Any) -> bool:
    """Whether a loop's body is written once for each item. They may then differ in kind, and constants stay so."""
    if not isinstance(items, tuple | list | str):
        return False
    return not (current.get().checked_at and len(items) > 2 and is_constant(items) and _are_numbers(items))


def _are_numbers(items: Any) -> bool:
    """Whether they are all whole numbers, all real ones, or all sequences of such items."""
    if all(map(is_whole, items)) or all(map(is_real, items)):
        return True
    if not all(isinstance(item, tuple | list) and type(item) is type(items[0]) for item in items):
        return False
    return _are_numbers([each for item in items for each in item])


def _is_plain_count(items: Any) -> bool:
    """Whether it is a range of the package's own, which all the lanes in hand go through together."""
    if current.get().checked_at or not isinstance(items, Range):
        return False
    return items.counts_up and not varies(items.start) and not varies(items.stop)
