"""Small jobs on lists and dicts, for which Python has only idioms."""

from collections.abc import Container, Iterable, Sequence
from typing import TypeVar

from .aliases import Keys, Typed

T = TypeVar("T")


def distinct(items: Iterable[T]) -> list[T]:
    """Each item once, in the order of first appearance."""
    return list(dict.fromkeys(items))


def part_of(table: Typed, keys: Container[object]) -> Keys:
    """A table's entries for these keys, in its own order."""
    return {key: value for key, value in table.items() if key in keys}


def without(table: Typed, keys: Container[object]) -> Keys:
    """A table's entries for all other keys."""
    return {key: value for key, value in table.items() if key not in keys}


def evenly_spread(items: Sequence[T], most: int) -> list[T]:
    """Up to `most` of the items, from the first to the last."""
    if len(items) <= most:
        return list(items)
    return [items[round(step * (len(items) - 1) / max(most - 1, 1))] for step in range(most)]
