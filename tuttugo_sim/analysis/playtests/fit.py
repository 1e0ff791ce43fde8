"""The factor between the minutes observed and those expected, with its 95% interval."""

import math

import numpy as np
from scipy.special import stdtrit

from ...jit.compiling import Array
from ...measure.statistics import ONE_SIDED_RISK, Estimate, Z

_WIDEST_MARGIN = 50  # as a logarithm. It only keeps the interval's ends finite
_STEPS = (1, 0.5, 0.1)  # minutes, to which people round a time


def fitted_factor(observed: Array, expected: Array, luck: Array, model_error: float = 0) -> Estimate:
    """The minutes observed over those expected, with an interval that is even in ratios.

    The arrays have a value for each game. `luck` is the variance that the dice alone give its minutes, and
    `model_error` is the simulation's margin as a share of the factor.
    """
    total = math.fsum(expected)
    factor = math.fsum(observed) / total
    if len(observed) < 2:
        return Estimate(factor)

    # A long game pulls the fit towards itself: that hides part of its miss, and leaves fewer games' worth of evidence.
    weights = expected / total
    misses = (observed / factor - expected) / total
    jackknife_variance = math.fsum((misses / (1 - weights)) ** 2)
    degrees_of_freedom = max(1 / math.fsum(weights**2) - 1, 1)
    seen_margin = stdtrit(degrees_of_freedom, 1 - ONE_SIDED_RISK) * math.sqrt(jackknife_variance)

    # A few games may agree by chance, so the interval is never narrower than luck and rounding make it.
    rounding_variance = len(observed) * (_rounding_step(observed) / factor) ** 2 / 12
    least_margin = Z * math.sqrt(np.sum(luck) + rounding_variance) / total

    margin = min(math.hypot(max(seen_margin, least_margin), model_error), _WIDEST_MARGIN)
    return Estimate(factor, factor * math.exp(-margin), factor * math.exp(margin))


def _rounding_step(minutes: Array) -> float:
    """The coarsest usual step of which all the times are multiples, or else a second."""
    for step in _STEPS:
        if np.abs(minutes / step - np.round(minutes / step)).max() < 1e-6:
            return step
    return 1 / 60
