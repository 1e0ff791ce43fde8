"""How the values of a designer's metric are tallied, and the figure that they give."""

from functools import partial

from ..jit.compiling import Array
from . import statistics
from .exact_sums import exact_sums, from_digits
from .metrics import SHARE, SHOWS_ITS_TAIL, Metric
from .statistics import Estimate
from .tally import Tally


def add_values(tally: Tally, name: str, values: Array) -> None:
    for part, amount in exact_sums(values)._asdict().items():
        if isinstance(amount, int):
            tally.sums[_key(name, part)] += amount
        else:
            tally.bins[_key(name, part)].update(amount)


def games_with_a_value(tally: Tally, name: str) -> int:
    return tally.sums[_key(name, "counted")]


def own_metric(name: str, unit: str, definition: str) -> Metric:
    estimate = partial(_share if unit == SHARE else _mean, name)
    return Metric(name, name, unit, definition, lambda _, tally, __: estimate(tally), own=True)


def _key(name: str, part: str) -> str:
    """No column has a space in its name."""
    return f"{name} {part}"


def _share(name: str, tally: Tally) -> Estimate:
    """Its values run from 0 to 1, so only truths equal their squares."""
    total, squares = (from_digits(tally.bins.get(_key(name, part), {})) for part in ("total", "squares"))
    if total == squares:
        return statistics.wilson(int(total), games_with_a_value(tally, name))
    return _mean(name, tally).within(0, 1)


def _mean(name: str, tally: Tally) -> Estimate:
    """Values of one sign are treated as the game's own counts are."""
    total, squares = (from_digits(tally.bins.get(_key(name, part), {})) for part in ("total", "squares"))
    games, above, below = (tally.sums[_key(name, part)] for part in ("counted", "above", "below"))
    if above and below:
        return statistics.signed_mean(total, squares, games, above + below)
    if not total:  # never seen is not the same as impossible
        return statistics.wilson(0, games)
    size = statistics.mean(abs(total), squares, games).within(0)
    size = statistics.with_long_tail(size, games) if tally.finished < SHOWS_ITS_TAIL else size
    return size.negated() if below else size
