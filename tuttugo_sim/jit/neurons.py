"""Vectors of WIDTH 32-bit reals, for the learner's network. They exist only in compiled code.

Every operation is rounded as IEEE 754 says and sums run in a fixed order, so all processors get the same bits.
"""

from typing import Any, TypeAlias

from ..base.arrays import Array

WIDTH = 64
Layer: TypeAlias = Any  # a value for each of WIDTH neurons


def row_of(rows: Array, number: int) -> Layer:
    """One row of a flat array of them."""
    raise NotImplementedError


def put_row(rows: Array, number: int, layer: Layer) -> None:
    """Assigns that row."""
    raise NotImplementedError


def zeros() -> Layer:
    """0 for each neuron."""
    raise NotImplementedError


def plus_times(layer: Layer, number: float, other: Layer) -> Layer:
    """`layer + number * other`, rounded once."""
    raise NotImplementedError


def where_active(layer: Layer, values: Layer) -> Layer:
    """The values of the neurons that are above 0 in the layer, and 0 for the rest."""
    raise NotImplementedError


def active(layer: Layer) -> int:
    """A bit for each neuron that is above 0."""
    raise NotImplementedError


def dot(layer: Layer, other: Layer) -> float:
    """The sum of their products."""
    raise NotImplementedError


def prefetch(array: Array, place: int) -> None:
    """Starts to bring that item into the cache. It need not exist."""
    raise NotImplementedError
