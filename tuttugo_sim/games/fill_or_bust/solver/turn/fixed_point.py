"""Solves for a worth that depends on itself, by the secant method.

Such a worth is the best of some straight lines in itself, each with a slope below 1. So a few guesses hit it exactly.
"""

from collections.abc import Callable

from .....base.errors import InputError
from .....jit.compiling import inlined
from .....jit.reals import Reals, if_above, put
from .workspace import Worth, larger

MOST_GUESSES = 100
_ROUNDING = 1e-14
_TOLERANCE = 1e-12


@inlined
def _is_open(guess: Reals, gap: Reals) -> Reals:
    return if_above(gap * gap, (guess * guess + 1.0) * _ROUNDING**2, 1.0, 0.0)


@inlined
def is_settled(worth: Worth, guess: Reals, gap: Reals) -> bool:
    """`gap` is the worth that follows from `guess`, less the guess."""
    put(worth.gap, 0, _is_open(guess, gap))
    unsettled = 0.0
    for lane in range(len(worth.gap_by_lane)):
        unsettled += worth.gap_by_lane[lane]
    return unsettled == 0


@inlined
def next_guess(guess: Reals, gap: Reals, guess_before: Reals, gap_before: Reals) -> Reals:
    """The first time, give the same guess and gap twice."""
    slope = (gap_before - gap) / (guess - guess_before)
    stretch = larger(if_above(slope, 1e-9, 1.0 / slope, 1.0), gap * 0.0 + 1.0)
    return guess + gap * stretch * _is_open(guess, gap)


def fixed_point(follows: Callable[[float], float], guess: float = 0.0) -> float:
    """The same in Python. The last call of `follows` is with the answer, all but."""
    tried: list[tuple[float, float]] = []
    for _ in range(MOST_GUESSES):
        gap = (found := follows(guess)) - guess
        if abs(gap) <= _TOLERANCE * (1 + abs(guess)):
            return found
        slope = (tried[-1][1] - gap) / (guess - tried[-1][0]) if tried else 1.0
        tried.append((guess, gap))
        guess += gap / slope if slope > 0 else gap
    raise InputError("a turn is so close to endless under these rules that its mean cannot be worked out exactly.")
