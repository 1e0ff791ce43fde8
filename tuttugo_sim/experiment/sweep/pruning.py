"""Finds the points of a grid that meet a target on a count, such as the size of the deck, without visiting the rest.

The count must be linear along each axis of whole numbers, so two points give it along the whole axis. Each combination
of the remaining axes is a subgrid, in which finding the points with a wanted count is a subset-sum problem.
"""

import itertools
import math
import operator
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ...base.errors import InputError
from ...base.limits import check_points
from ..goals.targets import Target

_Axes = Sequence[Sequence[Any]]  # the values of each
_Counting = Callable[[Sequence[Any]], int]  # the count of a combination of values


class _Subgrid:
    """The combinations that take one part of each axis: all of a linear one, and one value of any other."""

    def __init__(self, axes: _Axes, parts: Sequence[Sequence[int]], count_of: _Counting) -> None:
        first = [values[part[0]] for values, part in zip(axes, parts, strict=True)]
        first_count = count_of(first)
        self._steps = []  # for each axis, what each value adds to the count, by its index
        # In how many ways each count can be reached: along none of the axes, along the first, and so on.
        self.ways = [Counter([first_count])]
        for position, part in enumerate(parts):
            steps = {part[0]: 0}
            if len(part) > 1:
                values = axes[position]
                rise = count_of([*first[:position], values[1], *first[position + 1 :]]) - first_count
                steps = {index: (values[index] - values[0]) * rise // (values[1] - values[0]) for index in part}
            ways = Counter[int]()
            for step, repeats in Counter(steps.values()).items():
                for count, ways_before in self.ways[-1].items():
                    ways[count + step] += repeats * ways_before
            self._steps.append(steps)
            self.ways.append(ways)

    def reaching(self, count: int, axis: int) -> Iterator[list[int]]:
        """The indexes, along the axes up to this one, of each combination that reaches a count."""
        if axis < 0:
            yield []
            return
        for index, step in self._steps[axis].items():
            if count - step in self.ways[axis]:
                for start in self.reaching(count - step, axis - 1):
                    yield [*start, index]


def combinations_meeting(target: Target, axes: _Axes, count_of: _Counting) -> list[list[Any]]:
    """The combinations of the axes' values that meet the target, in the order of the grid."""
    parts = []
    for values in axes:
        indexes = list(range(len(values)))
        is_linear = all(type(value) is int for value in values)
        parts.append([indexes] if is_linear else [[index] for index in indexes])
    check_points(math.prod(map(len, parts)), "in the keys that are not whole numbers alone")
    subgrids = [_Subgrid(axes, each, count_of) for each in itertools.product(*parts)]

    wanted = [(subgrid, count) for subgrid in subgrids for count in subgrid.ways[-1] if target.allows(count)]
    if not wanted:
        counts = [count for subgrid in subgrids for count in subgrid.ways[-1]]
        raise InputError(
            f"no setting in the sweep has {target.text}: it runs from {min(counts):,} to {max(counts):,}.",
            f"targets.{target.quantity.key}",
        )
    check_points(sum(subgrid.ways[-1][count] for subgrid, count in wanted), f"with {target.text}")
    found = sorted(each for subgrid, count in wanted for each in subgrid.reaching(count, len(axes) - 1))
    return [list(map(operator.getitem, axes, each)) for each in found]
