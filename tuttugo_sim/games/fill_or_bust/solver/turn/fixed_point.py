"""Solves for a value that depends on itself, by the secant method.

Such a value is the best of some straight lines in itself, each with a slope below 1. So a few guesses hit it exactly.
A guess's residual is the value that follows from it, less the guess.
"""

from collections.abc import Callable

from .....base.errors import InputError
from .....jit.compiling import inlined
from .....jit.reals import Reals, if_above, put
from .workspace import Workspace, larger

MOST_GUESSES = 100
_ROUNDING = 1e-14
_TOLERANCE = 1e-12


@inlined
def _is_unsettled(guess: Reals, residual: Reals) -> Reals:
    return if_above(residual * residual, (guess * guess + 1.0) * _ROUNDING**2, 1.0, 0.0)


@inlined
def is_settled(space: Workspace, guess: Reals, residual: Reals) -> bool:
    """Whether the residual is only rounding error, in every lane."""
    put(space.unsettled, 0, _is_unsettled(guess, residual))
    unsettled = 0.0
    for lane in space.unsettled.flat:
        unsettled += lane
    return unsettled == 0


@inlined
def next_guess(guess: Reals, residual: Reals, last_guess: Reals, last_residual: Reals) -> Reals:
    """One step of the method, in the lanes that are unsettled. The first time, give `guess` as the last guess too."""
    slope = (last_residual - residual) / (guess - last_guess)
    one = residual * 0.0 + 1.0
    stretch = larger(if_above(slope, 1e-9, 1.0 / slope, 1.0), one)
    return guess + residual * stretch * _is_unsettled(guess, residual)


def fixed_point(function: Callable[[float], float], guess: float = 0.0) -> float:
    """The same method in Python. Its last call of `function` is with the answer, to within the tolerance."""
    last_guess, last_residual = guess, 0.0
    for step in range(MOST_GUESSES):
        found = function(guess)
        residual = found - guess
        if abs(residual) <= _TOLERANCE * (1 + abs(guess)):
            return found
        slope = (last_residual - residual) / (guess - last_guess) if step else 1.0
        last_guess, last_residual = guess, residual
        guess += residual / slope if slope > 0 else residual
    raise InputError("a turn is so close to endless under these rules that its mean cannot be worked out exactly.")
