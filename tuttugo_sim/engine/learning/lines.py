"""A rule of thumb as numbers: lines, of which the first whose conditions hold gives the answer."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...base.arrays import Array
from ...jit.compiling import inlined
from ...plugins.window.position import OPTION_COUNT
from .position import describe_option

FAR = 2**61  # beyond any fact
MOST_CONDITIONS = 2  # in a line


class Amount(NamedTuple):
    """A number of the position, by its place in that array, with any other added or taken away."""

    place: int
    other: int = 0
    sign: int = 0  # of the other


class Condition(NamedTuple):
    """It holds if an amount is within these ends."""

    amount: Amount
    low: int = -FAR
    high: int = FAR


class Aim(NamedTuple):
    """An answer: the first of the options whose fact is nearest to a value. Fact 0 is the option's own number."""

    fact: int
    value: int


class Line(NamedTuple):
    """One line. The last has no conditions."""

    conditions: tuple[Condition, ...]
    aim: Aim


_CONDITION_SIZE = 5
_AIM = _CONDITION_SIZE * MOST_CONDITIONS
_LINE_SIZE = _AIM + 2


def as_numbers(lines: Sequence[Line]) -> Array:
    """The lines as compiled code reads them."""
    numbers: list[int] = []
    for line in lines:
        padding = [Condition(Amount(0))] * (MOST_CONDITIONS - len(line.conditions))
        for amount, low, high in (*line.conditions, *padding):
            numbers += [*amount, low, high]
        numbers += line.aim
    return np.array(numbers, np.int64)


@inlined
def place_by_lines(numbers: Array, position: Array, is_of_seats: bool, option: Array) -> int:
    """The place of the option that the lines take."""
    line = 0
    for line in range(0, len(numbers), _LINE_SIZE):
        if _holds(numbers, line, position) and _holds(numbers, line + _CONDITION_SIZE, position):
            break
    nearest = least_distance = 0
    for place in range(position[OPTION_COUNT]):
        describe_option(position, place, is_of_seats, option)
        distance = abs(option[numbers[line + _AIM]] - numbers[line + _AIM + 1])
        if place == 0 or distance < least_distance:
            nearest, least_distance = place, distance
    return nearest


@inlined
def _holds(numbers: Array, start: int, position: Array) -> bool:
    amount = position[numbers[start]] + position[numbers[start + 1]] * numbers[start + 2]
    return bool(numbers[start + 3] <= amount <= numbers[start + 4])
