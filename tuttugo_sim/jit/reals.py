"""Vectors of WIDTH real numbers, for solvers. The same code also runs on plain numbers.

`at` and `put` take a row of a matrix as a vector, and an element of a flat array as a number.
"""

from typing import Any, TypeAlias

import numpy as np

from ..base.arrays import Array

WIDTH = 16
Reals: TypeAlias = Any


def at(array: Array, row: int) -> Reals:
    """`array[row]`"""
    return array[row].copy()


def put(array: Array, row: int, value: Reals) -> None:
    """`array[row] = value`"""
    array[row] = value


def if_above(left: Reals, right: Reals, chosen: Reals, otherwise: Reals) -> Reals:
    """`chosen if left > right else otherwise`, lane by lane."""
    return np.asarray(np.where(left > right, chosen, otherwise))[()]
