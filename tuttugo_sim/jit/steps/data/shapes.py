"""What a variable or a list holds, which decides how many numbers it needs.

A *shape* is one of the types bool, int, float and NoneType, a class of `Packed`, or one of the classes here. A place
gets its shape from the values that are put in it. If one needs a wider shape after code has been written for a
narrower one, that code is written again.
"""

from dataclasses import dataclass
from functools import reduce
from types import NoneType
from typing import Any, NamedTuple, TypeAlias

from ..machine.lanes import current
from ..machine.values import Text

Shape: TypeAlias = Any


class Widened(TypeError):
    """Code has been written for a shape that turns out too narrow."""


class Slot:
    """The shape of a variable, or of a list's items. Lists that can stand in for each other share theirs."""

    def __init__(self, shape: Shape = None) -> None:
        self._shape = shape  # None until there has been a value
        self._shared_with: Slot | None = None
        self._used_in = -1  # the last attempt that wrote code for it

    @property
    def root(self) -> "Slot":
        """The slot that speaks for all those that share a shape."""
        return self._shared_with.root if self._shared_with else self

    def use(self) -> Shape:
        """The shape, for which code is now written."""
        self.root._used_in = current.get().attempts
        return self.root._shape

    def widen(self, shape: Shape) -> None:
        """Makes room for values of that shape too."""
        root = self.root
        before = root._shape
        root._shape = joined(before, shape)
        if root._shape != before and root._used_in == current.get().attempts:
            raise Widened(f"this holds {shape_in_words(before)}, and cannot take {shape_in_words(shape)}")

    def share_with(self, other: "Slot") -> None:
        """Gives both slots one shape from now on."""
        one, other = self.root, other.root
        if one is not other:
            one.widen(other._shape)
            other.widen(one._shape)
            one._used_in = max(one._used_in, other._used_in)
            other._shared_with = one


def slot_here(name: object) -> Slot:
    """The slot of that name at this point of a checked step. It remembers what earlier attempts found."""
    lanes = current.get()
    if not lanes.checked_at:
        return Slot()
    slot: Slot = lanes.slots.setdefault((lanes.path, name), Slot())
    return slot


class TupleShape(NamedTuple):
    """A tuple of a fixed length, which takes the numbers of its items."""

    model: type  # `tuple`, or the class of a NamedTuple
    items: tuple[Shape, ...]


class OrNone(NamedTuple):
    """A value or None, which takes a truth and the value's numbers."""

    value: Shape


@dataclass(frozen=True)
class ListShape:
    """A sequence of any length, which takes one number: where it lies in the host's room."""

    kind: str
    items: Slot


def joined(one: Shape, other: Shape) -> Shape:
    """The narrowest shape that holds the values of both. None is the shape of no value at all."""
    if one is None or other is None or one == other:
        return other if one is None else one
    if {one, other} == {bool, int}:
        return int
    if float in (one, other) and {one, other} <= {bool, int, float} and current.get().host.follows_numba:
        return float
    if any(shape is NoneType or isinstance(shape, OrNone) for shape in (one, other)):
        return OrNone(joined(_without_none(one), _without_none(other)))
    if not all(isinstance(shape, TupleShape | ListShape) for shape in (one, other)):
        raise _mismatch(one, other)
    are_tuples = isinstance(one, TupleShape) and isinstance(other, TupleShape)
    if are_tuples and one.model is other.model and len(one.items) == len(other.items):
        return TupleShape(one.model, tuple(map(joined, one.items, other.items)))
    one, other = _as_list(one), _as_list(other)
    if one.kind != other.kind and "set" in (one.kind, other.kind):
        raise _mismatch(one, other)
    one.items.share_with(other.items)
    return ListShape(one.kind if one.kind == other.kind else "sequence", one.items)


def _without_none(shape: Shape) -> Shape:
    if isinstance(shape, OrNone):
        return shape.value
    return None if shape is NoneType else shape


def _as_list(shape: TupleShape | ListShape) -> ListShape:
    if isinstance(shape, ListShape):
        return shape
    return ListShape("tuple", Slot(reduce(joined, shape.items, None)))


def _mismatch(one: Shape, other: Shape) -> TypeError:
    return TypeError(
        f"a variable, a list or a result cannot hold both {shape_in_words(one)} and {shape_in_words(other)}. "
        "Use another name for one of them"
    )


def shape_in_words(shape: Shape) -> str:
    """A shape, for a message."""
    if isinstance(shape, OrNone):
        return shape_in_words(shape.value)
    if isinstance(shape, TupleShape):
        return f"a tuple of {len(shape.items)}"
    if isinstance(shape, ListShape):
        return f"a {shape.kind}"
    known = {None: "nothing", NoneType: "None", bool: "True or False", int: "a number", Text: "text"}
    return known.get(shape) or f"a {shape.__name__}"


def types_in(shape: Shape) -> list[Any]:
    """The shape of each number that it takes. A list's is its `ListShape`."""
    if isinstance(shape, TupleShape):
        return [each for item in shape.items for each in types_in(item)]
    if isinstance(shape, OrNone):
        return [bool, *types_in(shape.value)]
    return [] if shape in (None, NoneType) else [shape]
