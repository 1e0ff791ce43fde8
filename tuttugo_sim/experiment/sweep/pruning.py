"""Finds the points of a grid that meet a target on a count, such as the size of the deck, without visiting the rest.

The count must be linear along each axis of whole numbers, so two points give it along the whole axis. Each combination
of the remaining axes is a subgrid, in which finding the points with a wanted count is a subset-sum problem.
"""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ...base.errors import InputError
from ...base.limits import MOST_POINTS
from ..goals.targets import Target


class _LinearAxis(NamedTuple):
    stride: int  # between the numbers of neighbouring points
    steps: list[int]  # what each value adds to the count, against the first value


class _Subgrid:
    """The points that differ from a first one only along the linear axes."""

    def __init__(self, first_point: int, first_count: int, axes: list[_LinearAxis]) -> None:
        self._first_point = first_point
        self._first_count = first_count
        self._axes = axes
        # For each axis: in how many ways it and those after it can add each sum.
        self._ways = [Counter({0: 1})]
        for axis in reversed(axes):
            ways = Counter[int]()
            for step, values in Counter(axis.steps).items():
                for rest, ways_to_rest in self._ways[0].items():
                    ways[step + rest] += values * ways_to_rest
            self._ways.insert(0, ways)
        self.points_by_count = {first_count + added: ways for added, ways in self._ways[0].items()}

    def points_with(self, count: int) -> list[int]:
        """The numbers of the points that have this count."""
        paths = [(self._first_point, count - self._first_count)]  # a point so far, and what it has yet to add
        for axis, reachable in zip(self._axes, self._ways[1:], strict=True):
            longer_paths = []
            for (point, left), (index, step) in itertools.product(paths, enumerate(axis.steps)):
                if left - step in reachable:
                    longer_paths.append((point + index * axis.stride, left - step))
            paths = longer_paths
        return [point for point, _ in paths]


def points_meeting(target: Target, axes: Sequence[Sequence[object]], count_at: Callable[[int], int]) -> list[int]:
    """The numbers of the points that meet the target, in order. `count_at` gives the count of a point by its number."""
    subgrids = _subgrids(axes, count_at)
    wanted = [(subgrid, count) for subgrid in subgrids for count in subgrid.points_by_count if target.allows(count)]
    if not wanted:
        counts = [count for subgrid in subgrids for count in subgrid.points_by_count]
        raise InputError(
            f"no setting in the sweep has {target.text}: it runs from {min(counts):,} to {max(counts):,}.",
            f"targets.{target.focus.key}",
        )
    _check_size(sum(subgrid.points_by_count[count] for subgrid, count in wanted), f"with {target.text}")
    return sorted(point for subgrid, count in wanted for point in subgrid.points_with(count))


def _subgrids(axes: Sequence[Sequence[Any]], count_at: Callable[[int], int]) -> list[_Subgrid]:
    linear = []
    offsets = []  # for each other axis, what its values add to a point's number
    for position, values in enumerate(axes):
        stride = math.prod(map(len, axes[position + 1 :]))
        if len(values) > 1 and all(type(value) is int for value in values):
            linear.append((stride, values))
        else:
            offsets.append(range(0, len(values) * stride, stride))
    _check_size(math.prod(map(len, offsets)), "in the keys that are not whole numbers alone")

    subgrids = []
    for first_point in map(sum, itertools.product(*offsets)):
        first_count = count_at(first_point)
        linear_axes = []
        for stride, values in linear:
            first_step = count_at(first_point + stride) - first_count
            steps = [(value - values[0]) * first_step // (values[1] - values[0]) for value in values]
            linear_axes.append(_LinearAxis(stride, steps))
        subgrids.append(_Subgrid(first_point, first_count, linear_axes))
    return subgrids


def _check_size(size: int, which: str) -> None:
    if size > MOST_POINTS:
        raise InputError(f"sweep has {size:,} points {which}. The limit is {MOST_POINTS:,}.", "sweep")
