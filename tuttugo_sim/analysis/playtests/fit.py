"""The factor between the minutes observed and those expected, with its 95% interval."""

import math

import numpy as np
from scipy.special import stdtrit

from ...jit.compiling import Array
from ...measure.statistics import ONE_SIDED_RISK, Estimate, Z


def fitted_factor(observed: Array, expected: Array, luck: Array, model_error: float = 0) -> Estimate:
    """By game. `luck` is the variance that the dice alone give its minutes, and `model_error` a share of the factor.

    A few games may agree by chance, so the interval is never narrower than luck makes it. It is even in ratios.
    """
    total = math.fsum(expected)
    factor, weights = math.fsum(observed) / total, expected / total
    if len(observed) < 2:
        return Estimate(factor)
    # A long game pulls the fit towards itself: that hides part of its miss, and leaves fewer games' worth of evidence.
    misses = (observed / factor - expected) / total
    scatter, freedom = math.fsum((misses / (1 - weights)) ** 2), max(1 / math.fsum(weights**2) - 1, 1)
    seen = stdtrit(freedom, 1 - ONE_SIDED_RISK) * math.sqrt(scatter)
    margin = math.hypot(max(seen, Z * math.sqrt(np.sum(luck)) / total), model_error)
    return Estimate(factor, factor * math.exp(-min(margin, 50)), factor * math.exp(min(margin, 50)))
