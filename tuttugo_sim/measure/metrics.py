"""What a metric is, ways to estimate one, and the metrics that every game has."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from ..base.rules import Rules
from . import statistics
from .columns import CORE_COLUMNS
from .statistics import Estimate
from .tally import Tally

SHARE = "share"
CORE = ("win_rate", "seat_gap", "unfinished", "length")
ON_TIME = "on_time"
PERCENTILES = (10, 50, 90, 99)
SHOWS_ITS_TAIL = 1000  # finished games. With fewer, intervals allow for long games that were not seen

# Takes the rules, a tally and the seat (from 1, or None).
Estimator: TypeAlias = Callable[[Any, Tally, int | None], Estimate]


@dataclass(frozen=True)
class Metric:
    name: str
    label: str  # a noun phrase for sentences and axes
    unit: str
    definition: str
    estimate: Estimator = lambda rules, tally, seat: Estimate()  # a figure that only a solver gives has none
    per_seat: bool = False
    smooth: bool = True  # a total over a total, whose error can be read from batches of games
    own: bool = False  # a designer's
    from_core: bool = False  # it needs only the winners and the length
    needs: str = ""  # a key, without which there is no such figure
    count: Callable[[Any], int] | None = None  # if the rules alone give the figure

    def exists_for(self, rules: Rules) -> bool:
        return not self.needs or bool(rules.value(self.needs))


class Figure(NamedTuple):
    """One row of results."""

    metric: str
    seat: int | None
    value: float | None
    low: float | None
    high: float | None

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.value, self.low, self.high)


def estimates(metrics: Iterable[Metric], rules: Rules, tally: Tally) -> Iterator[tuple[str, int | None, Estimate]]:
    for metric in metrics:
        seats: Iterable[int | None] = range(1, rules.players + 1) if metric.per_seat else [None]
        for seat in seats:
            yield metric.name, seat, metric.estimate(rules, tally, seat)


def figures(metrics: Iterable[Metric], rules: Rules, tally: Tally) -> Iterator[Figure]:
    return (Figure(name, seat, *estimate) for name, seat, estimate in estimates(metrics, rules, tally))


def exact_figure(metric: str, value: float | None, seat: int | None = None) -> Figure:
    return Figure(metric, seat, *statistics.exact(value))


def exact_by_seat(metric: str, values: Iterable[float]) -> list[Figure]:
    return [exact_figure(metric, value, seat) for seat, value in enumerate(values, 1)]


def ratio(tally: Tally, top: str, bottom: str) -> Estimate:
    """The two columns must be among the simulator's `pairs`."""
    sums = tally.sums
    squares = sums[f"{top}*{top}"], sums[f"{top}*{bottom}"], sums[f"{bottom}*{bottom}"]
    return statistics.ratio(sums[top], sums[bottom], *squares, tally.finished)


def mean(tally: Tally, column: str, among: str = "finished") -> Estimate:
    """The mean of a column that is never negative, and is 0 outside the games that `among` marks."""
    total, games = tally.sums[column], tally.sums[among]
    if not total:  # never seen is not the same as impossible
        return statistics.wilson(0, games)
    return statistics.mean(total, tally.sums[f"{column}*{column}"], games).within(0)


def mean_of(column: str, among: str = "finished") -> Estimator:
    def estimate(_: Rules, tally: Tally, seat: int | None) -> Estimate:
        found = mean(tally, f"{column}_{seat}" if seat else column, among)
        return statistics.with_long_tail(found, tally.sums[among]) if tally.finished < SHOWS_ITS_TAIL else found

    return estimate


def rate_of(column: str, among: str) -> Estimator:
    """A share of events that can happen many times in a game."""
    return lambda _, tally, __: rate(tally, column, among)


def rate(tally: Tally, column: str, among: str) -> Estimate:
    found = ratio(tally, column, among)
    if found.value in (0, 1):  # the delta method would claim certainty
        games = min(tally.finished, tally.sums[among])
        return statistics.wilson(found.value * games, games)
    return found.within(0, 1)


def share_of(column: str, among: str = "finished") -> Estimator:
    """A share of games."""
    return lambda _, tally, __: statistics.wilson(tally.sums[column], tally.sums[among])


def _length_percentile(percent: int, unit: str) -> Metric:
    return Metric(
        f"length_p{percent}",
        "median length" if percent == 50 else f"{percent}th percentile of length",
        unit,
        f"{percent}% of finished games take at most this many {unit}.",
        lambda _, tally, __: statistics.quantile(tally.bins["length"], percent),
        smooth=False,
    )


def _win_rate(rules: Rules, tally: Tally, seat: int | None) -> Estimate:
    return statistics.wilson(statistics.win_shares(tally.bins["winners"], rules.players)[(seat or 1) - 1], tally.games)


def common_metrics(unit: str) -> tuple[Metric, ...]:
    """The metrics that need only the winners and the length, which is counted in `unit`."""
    metrics = (
        Metric("win_rate", "win rate", SHARE, "Wins over all games played. A tie is split.", _win_rate, per_seat=True),
        Metric(
            "seat_gap",
            "seat gap",
            SHARE,
            "The best seat's win rate minus the worst's. Noise inflates it; the interval allows for that.",
            lambda rules, tally, _: statistics.seat_gap(tally.bins["winners"], rules.players, tally.games),
            smooth=False,
        ),
        Metric(
            "unfinished",
            "share of games cut off",
            SHARE,
            "Games that were cut off with no winner, over all games played.",
            lambda _, tally, __: statistics.wilson(tally.games - tally.finished, tally.games),
        ),
        Metric("length", "mean length", unit, f"Mean {unit} per finished game.", mean_of("length")),
        Metric(
            "length_sd",
            "spread of length",
            unit,
            "The standard deviation of the length of finished games.",
            lambda _, tally, __: statistics.standard_deviation(tally.bins["length"], tally.finished < SHOWS_ITS_TAIL),
            smooth=False,
        ),
        *(_length_percentile(percent, unit) for percent in PERCENTILES),
    )
    return tuple(replace(metric, from_core=True) for metric in metrics)


def counted_metric(name: str, label: str, unit: str, definition: str, count: Callable[[Any], int]) -> Metric:
    def estimate(rules: Rules, *_: object) -> Estimate:
        return statistics.exact(count(rules))

    return Metric(name, label, unit, definition, estimate, smooth=False, from_core=True, count=count)


def lead_metrics(lead: str, comeback: str, among: str = "finished") -> tuple[Metric, ...]:
    """From the columns `lead_changes` and `comeback`. `lead` and `comeback` say what they mean in the game."""
    changes = f"Times per game that the sole leader ({lead}) differs from the previous sole leader."
    return (
        Metric("lead_changes", "number of lead changes", "per game", changes, mean_of("lead_changes")),
        Metric("comeback_rate", "comeback rate", SHARE, comeback, share_of("comeback", among)),
    )


class Clock(NamedTuple):
    """Table time: a column with a histogram, which counts in steps of `seconds(rules)`."""

    column: str
    seconds: Callable[[Any], float]
    least_step: Callable[[Any], float]  # the seconds that a round or turn takes at least

    def on_time(self, rules: Any) -> range:
        """The counts within `box_minutes`. Decimals are taken as written, so that a game on an end is inside."""
        low, high = (60 * Fraction(str(end)) for end in rules.box_minutes)
        if not (step := Fraction(str(self.seconds(rules)))):
            return range(0 if low else 2**62)
        return range(math.ceil(low / step), math.floor(high / step) + 1)


def time_metrics(clock: Clock) -> tuple[Metric, ...]:
    column, seconds, _ = clock

    def on_time(rules: Rules, tally: Tally, seat: int | None) -> Estimate:
        within = clock.on_time(rules)
        return statistics.wilson(sum(games for at, games in tally.bins[column].items() if at in within), tally.games)

    metrics = (
        Metric(
            "minutes",
            "table time",
            "minutes",
            "Mean time at a real table, from the assumed `pace`.",
            lambda rules, tally, _: mean_of(column)(rules, tally, None).scaled(seconds(rules) / 60),
        ),
        Metric(
            "minutes_p90",
            "90th percentile of table time",
            "minutes",
            "90% of finished games take at most this long, from the assumed `pace`.",
            lambda rules, tally, _: statistics.quantile(tally.bins[column], 90).scaled(seconds(rules) / 60),
            smooth=False,
        ),
        Metric(
            ON_TIME,
            "share of games on time",
            SHARE,
            "Games that finish within `box_minutes`, ends included, over all games played.",
            on_time,
            needs="box_minutes",
        ),
    )
    return tuple(replace(metric, from_core=column in CORE_COLUMNS) for metric in metrics)
