"""How the values of a designer's own metric are tallied, and the figure that they give."""

from fractions import Fraction

import numpy as np

from ..base.arrays import Array
from . import statistics
from .exact_sums import exact_sums, from_digits
from .metrics import SHARE, Metric, allowing_for_a_tail
from .statistics import Estimate, Exact
from .tally import Tally

# A tally has five entries for each own metric: "NAME counted", "NAME above", "NAME below", "NAME total" and
# "NAME squares". No column has a space in its name, so they clash with none.


def add_values(tally: Tally, name: str, values: Array) -> None:
    """Add a metric's values for some games to the tally. NaN is a game that has no value."""
    tally.sums[f"{name} counted"] += len(values) - int(np.count_nonzero(np.isnan(values)))
    tally.sums[f"{name} above"] += int(np.count_nonzero(values > 0))
    tally.sums[f"{name} below"] += int(np.count_nonzero(values < 0))
    total, squares = exact_sums(values)
    tally.bins[f"{name} total"].update(total)
    tally.bins[f"{name} squares"].update(squares)


def games_with_a_value(tally: Tally, name: str) -> int:
    """The number of games that the metric's figure is among."""
    return tally.sums[f"{name} counted"]


def own_metric(name: str, unit: str, definition: str) -> Metric:
    """The metric that reads what `add_values` tallied under this name."""
    estimate = _share if unit == SHARE else _mean
    return Metric(name, name, unit, definition, lambda rules, tally, seat: estimate(tally, name), own=True)


def _totals(tally: Tally, name: str) -> tuple[Fraction, Fraction]:
    return from_digits(tally.bins[f"{name} total"]), from_digits(tally.bins[f"{name} squares"])


def _share(tally: Tally, name: str) -> Estimate:
    total, squares = _totals(tally, name)
    if total == squares:  # of values from 0 to 1, only 0 and 1 equal their squares
        return statistics.wilson(int(total), games_with_a_value(tally, name))
    return _mean(tally, name).within(0, 1)


def _mean(tally: Tally, name: str) -> Estimate:
    above, below = tally.sums[f"{name} above"], tally.sums[f"{name} below"]
    return mean_of_any_signs(tally, *_totals(tally, name), games_with_a_value(tally, name), above, below)


def mean_of_any_signs(tally: Tally, total: Exact, squares: Exact, games: int, above: int, below: int) -> Estimate:
    """The mean of values of which so many are `above` 0 and so many `below`. If all agree, they are like counts."""
    if above and below:
        return statistics.signed_mean(total, squares, games, above + below)
    size = allowing_for_a_tail(statistics.mean_size(max(total, -total), squares, games), tally, games)
    return size.negated() if below else size
