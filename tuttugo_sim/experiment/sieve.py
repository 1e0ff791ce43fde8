"""Drops the points of a grid that miss a target on something counted, such as the deck, without visiting them."""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from ..base.errors import InputError
from ..base.limits import MOST_POINTS
from .targets import Target


class _Slice:
    """The points that differ only along the axes that add to the count."""

    def __init__(self, start: int, first: int, steps: list[list[int]], target: Target) -> None:
        self.start, self.first, self.steps = start, first, steps
        self.ways = [Counter({0: 1})]  # to each sum, by the axes from there on
        for axis in reversed(steps):
            ways = Counter[int]()
            for (step, times), (rest, more) in itertools.product(Counter(axis).items(), self.ways[0].items()):
                ways[step + rest] += times * more
            self.ways.insert(0, ways)
        self.counts = {first + total: times for total, times in self.ways[0].items()}
        self._wanted = [count for count in self.counts if target.allows(count)]
        self.size = sum(self.counts[count] for count in self._wanted)

    def numbers(self, strides: Sequence[int]) -> Iterator[int]:
        found = [(self.start, count - self.first) for count in self._wanted]
        for axis, stride, rests in zip(self.steps, strides, self.ways[1:], strict=True):
            found = [
                (number + place * stride, left - step)
                for number, left in found
                for place, step in enumerate(axis)
                if left - step in rests
            ]
        return (number for number, _ in found)


def sifted(axes: Sequence[Sequence[object]], count_at: Callable[[int], int], target: Target) -> list[int]:
    """The numbers of the points that meet the target. The count must be linear along each axis of whole numbers."""
    strides = [math.prod(map(len, axes[place + 1 :])) for place in range(len(axes))]
    linear = [place for place, axis in enumerate(axes) if len(axis) > 1 and all(type(each) is int for each in axis)]
    others = [place for place in range(len(axes)) if place not in linear]
    _limited(math.prod(len(axes[place]) for place in others), "in the keys that are not whole numbers alone")
    slices, size = [], 0
    for places in itertools.product(*(range(len(axes[place])) for place in others)):
        first = count_at(start := sum(place * strides[axis] for axis, place in zip(others, places, strict=True)))
        steps = [_steps(axes[axis], count_at(start + strides[axis]) - first) for axis in linear]
        slices.append(_Slice(start, first, steps, target))
        size += slices[-1].size
    _limited(size, f"with {target.text}")
    if not size:
        counts = [count for each in slices for count in each.counts]
        raise InputError(
            f"no setting in the sweep has {target.text}: it runs from {min(counts):,} to {max(counts):,}.",
            f"targets.{target.focus.key}",
        )
    return sorted(number for each in slices for number in each.numbers([strides[axis] for axis in linear]))


def _steps(values: Sequence[object], first_step: int) -> list[int]:
    first, second, *_ = numbers = [each for each in values if isinstance(each, int)]
    return [(each - first) * first_step // (second - first) for each in numbers]


def _limited(size: int, which: str) -> None:
    if size > MOST_POINTS:
        raise InputError(f"sweep has {size:,} points {which}. The limit is {MOST_POINTS:,}.", "sweep")
