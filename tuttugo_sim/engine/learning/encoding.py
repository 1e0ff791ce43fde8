"""Turns facts, which are whole numbers, into a network's inputs.

Each fact is one input, scaled by its spread in a sample of games. It also has an input for each of some *knots* across
its range, and those on either side of its value share a 1 between them. A fact with few values, such as a card, has a
knot for each. Without knots, a network is slow to learn the slight curves on which close decisions turn.

Inputs that are 0 are left out, so an input is the number of a row of weights, and a value.
"""

from typing import NamedTuple

import numpy as np

from ...base.arrays import Array
from ...jit.compiling import inlined

INPUT = np.dtype(
    [
        ("place", np.int64),  # of the fact
        ("lowest", np.int64),  # its first knot
        ("row", np.int32),  # of the weights for its scaled value. Those for its knots follow
        ("knots", np.int32),
        ("is_skewed", np.int32),  # its knots are then even in the square root, and so closer together at the low end
        ("stretch", np.float32),  # turns the distance from the first into knots, or their square. 0: a knot each
        ("centre", np.float32),
        ("scale", np.float32),
    ]
)
_KNOTS = 16
_MOST_VALUES = 24  # that each get a knot
_MOST_VALUES_OF_AN_OPTION = 64
_SPREADS_IN_SPAN = 6  # at most, so that a rare value is not scaled up too far
_FARTHEST = np.float32(40)  # spreads from the centre


class Encoding(NamedTuple):
    """The inputs, in stretches: first the position's, and then for each decision its locals' and its options'."""

    inputs: Array  # of INPUT
    starts: Array  # of the stretches, and then the end of the last
    rows: int  # of weights. The first are a bias for each decision


class Encoder:
    """Makes an `Encoding`, a stretch at a time."""

    def __init__(self, decisions: int) -> None:
        self._inputs: list[tuple[float, ...]] = []
        self._starts = [0]
        self._rows = decisions
        self.silent_rows: list[int] = []  # those that start at 0, since they would only add noise

    def add_stretch(self, sample: Array, first_place: int = 0, is_of_options: bool = False) -> None:
        """Adds an input for each column of a sample of facts."""
        for place, column in enumerate(sample.T, first_place):
            lowest, highest = (int(column.min()), int(column.max())) if len(column) else (0, 0)
            span = highest - lowest
            knots, is_skewed, stretch = 0, False, 0.0
            if span > 1:
                knots = span + 1
                centre, spread = _centre_and_spread(column)
            else:
                centre, spread = lowest, span or max(abs(lowest), 1)
            if knots > (_MOST_VALUES_OF_AN_OPTION if is_of_options else _MOST_VALUES):
                knots, is_skewed = _KNOTS, centre - lowest < span / 4
                stretch = (knots - 1) ** (1 + is_skewed) / span
                self.silent_rows += range(self._rows + 1, self._rows + 1 + knots)
            if not span:
                self.silent_rows.append(self._rows)
            scale = 1 / max(spread, span / _SPREADS_IN_SPAN)
            self._inputs.append((place, lowest, self._rows, knots, is_skewed, stretch, centre, scale))
            self._rows += 1 + knots
        self._starts.append(len(self._inputs))

    def finish(self) -> Encoding:
        """The encoding of all the stretches."""
        return Encoding(np.array(self._inputs, INPUT), np.array(self._starts, np.int64), self._rows)


def _centre_and_spread(column: Array) -> tuple[float, float]:
    """They come from exact sums, so that every machine finds the same."""
    numbers, counts = (each.tolist() for each in np.unique(column, return_counts=True))
    total = sum(number * count for number, count in zip(numbers, counts, strict=True))
    squares = sum(number**2 * count for number, count in zip(numbers, counts, strict=True))
    spread = float(np.sqrt((squares * len(column) - total**2) / len(column) ** 2))
    return total / len(column), spread


@inlined
def encode(inputs: Array, start: int, end: int, facts: Array, rows: Array, values: Array, count: int) -> int:
    """Writes a stretch of inputs into `rows` and `values`, from `count` on, and returns the new count.

    The count follows branches and not values, or each fact would have to wait for the last.
    """
    for number in range(start, end):
        each = inputs[number]
        fact = facts[each.place]
        if not each.knots and fact == each.lowest:
            continue
        rows[count] = each.row
        values[count] = min(max((np.float32(fact) - each.centre) * each.scale, -_FARTHEST), _FARTHEST)
        count += 1
        if not each.knots:
            continue
        if each.stretch == 0:
            rows[count], values[count] = each.row + 1 + min(max(fact - each.lowest, 0), each.knots - 1), 1
            count += 1
            continue
        distance = np.float32(max(fact - each.lowest, 0)) * each.stretch
        distance = min(np.sqrt(distance) if each.is_skewed else distance, np.float32(each.knots - 1))
        knot = min(np.int64(distance), each.knots - 2)
        beyond = distance - np.float32(knot)
        rows[count], values[count] = each.row + 1 + knot, np.float32(1) - beyond
        rows[count + 1], values[count + 1] = each.row + 2 + knot, beyond
        count += 2
    return count
