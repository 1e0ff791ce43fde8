"""Shows the learner the variables that an own game has in hand at a decision, since they are part of the position."""

from collections.abc import Iterator
from typing import Any

from ..base.limits import LOCAL_LIST_ITEMS
from ..jit.steps.data.sequences import Stretch
from ..jit.steps.data.variables import List
from ..jit.steps.machine.lanes import current
from ..jit.steps.machine.numbers import Number, extreme, where
from ..jit.steps.machine.values import Maybe, Packed, Text, unpacked


def local_numbers() -> Iterator[tuple[str, Any]]:
    """The numbers in the variables of the designer's calls that are open, each with its variable's name."""
    for scope in current.get().open_scopes:
        for name in sorted(scope.assigned):
            for number in _numbers_in(scope.read(name)):
                yield name, number


def _numbers_in(value: Any, takes_lists: bool = True) -> Iterator[Any]:
    """A list's are its length and its first items. A field or a constant has none."""
    if isinstance(value, str):
        value = Text.of(value)
    if isinstance(value, Number | int | Packed):
        yield unpacked(value) + 0
    elif isinstance(value, Maybe):
        yield value.is_none + 0
        yield from (where(value.is_none, 0, number) for number in _numbers_in(value.value, takes_lists=False))
    elif isinstance(value, tuple):
        for item in value[:LOCAL_LIST_ITEMS]:
            yield from _numbers_in(item, takes_lists)
    elif takes_lists and isinstance(value, List | Stretch) and not getattr(value, "has_never_had_items", False):
        length = value.__len__()
        yield length
        for place in range(LOCAL_LIST_ITEMS):
            item = value.at(extreme("umin", place, length) if isinstance(value, Stretch) else place)
            yield from (where(place < length, number, 0) for number in _numbers_in(item, takes_lists=False))
