"""How the values of a designer's own metric are tallied, and the figure that they give."""

from fractions import Fraction

from ..jit.compiling import Array
from . import statistics
from .exact_sums import exact_sums, from_digits
from .metrics import SHARE, Metric, allowing_for_a_tail
from .statistics import Estimate
from .tally import Tally

# A tally has five entries for each own metric: "NAME counted", "NAME above", "NAME below", "NAME total" and
# "NAME squares". No column has a space in its name, so they clash with none.


def add_values(tally: Tally, name: str, values: Array) -> None:
    """Add a metric's values for some games to the tally. NaN is a game that has no value."""
    sums = exact_sums(values)
    tally.sums[f"{name} counted"] += sums.counted
    tally.sums[f"{name} above"] += sums.above
    tally.sums[f"{name} below"] += sums.below
    tally.bins[f"{name} total"].update(sums.total)
    tally.bins[f"{name} squares"].update(sums.squares)


def games_with_a_value(tally: Tally, name: str) -> int:
    """The number of games that the metric's figure is among."""
    return tally.sums[f"{name} counted"]


def own_metric(name: str, unit: str, definition: str) -> Metric:
    """The metric that reads what `add_values` tallied under this name."""
    estimate = _share if unit == SHARE else _mean
    return Metric(name, name, unit, definition, lambda rules, tally, seat: estimate(tally, name), own=True)


def _total(tally: Tally, entry: str) -> Fraction:
    return from_digits(tally.bins.get(entry, {}))


def _share(tally: Tally, name: str) -> Estimate:
    total = _total(tally, f"{name} total")
    if total == _total(tally, f"{name} squares"):  # of values from 0 to 1, only 0 and 1 equal their squares
        return statistics.wilson(int(total), games_with_a_value(tally, name))
    return _mean(tally, name).within(0, 1)


def _mean(tally: Tally, name: str) -> Estimate:
    """Values of one sign are treated as the game's own counts are."""
    total, squares = _total(tally, f"{name} total"), _total(tally, f"{name} squares")
    above, below = tally.sums[f"{name} above"], tally.sums[f"{name} below"]
    games = games_with_a_value(tally, name)
    if above and below:
        return statistics.signed_mean(total, squares, games, above + below)
    size = allowing_for_a_tail(statistics.mean_size(abs(total), squares, games), tally, games)
    return size.negated() if below else size
