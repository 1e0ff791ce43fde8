"""What a metric is, ways to estimate one, and the metrics that every game has."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from typing import Annotated, Any, NamedTuple, TypeAlias

import numpy as np

from ..base.rules import Rules
from . import statistics
from .columns import CORE_COLUMNS
from .statistics import Estimate
from .tally import Tally

SHARE = "share"  # the unit of a figure from 0 to 1
CORE = ("win_rate", "seat_gap", "unfinished", "length")  # all that `metrics = core` reports
ON_TIME = "on_time"
TIME_UNITS = ("minutes", "rounds", "turns")
PERCENTILES = (10, 50, 90, 99)
_ENOUGH_FOR_TAIL = 1000  # finished games. With fewer, intervals allow for long games that were not seen

# Takes the rules, a tally and the seat (from 1, or None).
Estimator: TypeAlias = Callable[[Any, Tally, int | None], Estimate]


@dataclass(frozen=True)
class Metric:
    """Something that is measured of a game: its names, and how it is estimated from a tally."""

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
    further_play: str = ""  # what it needs beyond a run's own tally. It is then worked out only on request
    yields_its_name: bool = False  # it is newer than designers' metrics and counts, so theirs may have that name

    def exists_for(self, rules: Rules) -> bool:
        """Whether games under these rules have this figure."""
        return not self.needs or bool(rules.value(self.needs))


def least_size(metric: Metric, before: float, after: float) -> float:
    """The least change in a figure that a player would notice."""
    if metric.unit == SHARE:
        return 0.01 if metric.name == "seat_gap" else 0.02
    if metric.unit in TIME_UNITS:
        return 0.1 * abs(before)
    return 0.05 * max(abs(before), abs(after))


class Figure(NamedTuple):
    """One row of results: a metric's estimate, for one seat or for the game."""

    metric: str
    seat: int | None
    value: float | None
    low: float | None
    high: float | None

    @property
    def estimate(self) -> Estimate:
        """The value and its interval."""
        return Estimate(self.value, self.low, self.high)


@cache
def _shared(keys: tuple[tuple[str, int | None], ...]) -> tuple[tuple[str, int | None], ...]:
    """One copy of these keys, for all the runs that have them."""
    return keys


class Figures:
    """A run's figures, packed so that 100,000 runs stay small."""

    def __init__(self, figures: Iterable[Figure] = ()) -> None:
        figures = list(figures)
        self._keys = _shared(tuple((each.metric, each.seat) for each in figures))
        self._numbers = np.array([each[2:] for each in figures], float)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: object, handler: Any) -> Any:
        """They are read from a list of figures."""
        from pydantic import AfterValidator

        return handler(Annotated[list[Figure], AfterValidator(cls)])

    def __len__(self) -> int:
        return len(self._keys)

    def __contains__(self, figure: object) -> bool:
        return figure in list(self)

    def __iter__(self) -> Iterator[Figure]:
        for key, numbers in zip(self._keys, self._numbers.tolist(), strict=True):
            yield Figure(*key, *_defined(numbers))

    def get(self, metric: str, seat: int | None = None) -> Estimate:
        """One figure. It is undefined if the run has no such figure."""
        if (metric, seat) not in self._keys:
            return Estimate()
        return Estimate(*_defined(self._numbers[self._keys.index((metric, seat))].tolist()))


def _defined(numbers: list[float]) -> list[float | None]:
    return [None if math.isnan(number) else number for number in numbers]


def measured(metrics: Iterable[Metric], rules: Rules, tally: Tally) -> tuple[list[Figure], list[str]]:
    """The figures of these metrics, and the names of those whose intervals rest on too few games."""
    figures, rough = [], []
    for metric in metrics:
        seats: Iterable[int | None] = range(1, rules.players + 1) if metric.per_seat else [None]
        for seat in seats:
            estimate = metric.estimate(rules, tally, seat)
            figures.append(Figure(metric.name, seat, *estimate))
            if isinstance(estimate, statistics.Rough) and metric.name not in rough:
                rough.append(metric.name)
    return figures, rough


def exact_figure(metric: str, value: float | None, seat: int | None = None) -> Figure:
    """A solver's figure, whose interval has no width."""
    return Figure(metric, seat, *statistics.exact(value))


def exact_by_seat(metric: str, values: Iterable[float]) -> list[Figure]:
    """A solver's figure for each seat."""
    return [exact_figure(metric, value, seat) for seat, value in enumerate(values, 1)]


def ratio(tally: Tally, top: str, bottom: str) -> Estimate:
    """One column's total over another's. The two must be among the `pairs` of the `Columns`."""
    sums = tally.sums
    squares = sums[f"{top}*{top}"], sums[f"{top}*{bottom}"], sums[f"{bottom}*{bottom}"]
    return statistics.ratio(sums[top], sums[bottom], *squares, tally.finished)


def rate(tally: Tally, column: str, among: str) -> Estimate:
    """A ratio that is a share of events, of which a game can have many."""
    estimate = ratio(tally, column, among)
    if estimate.value in (0, 1):  # the delta method would claim certainty
        games = min(tally.finished, tally.sums[among])
        return statistics.wilson(estimate.value * games, games)
    return estimate.within(0, 1)


def mean(tally: Tally, column: str, among: str = "finished") -> Estimate:
    """The mean of a column that is never negative, and is 0 outside the games that `among` marks."""
    return statistics.mean_size(tally.sums[column], tally.sums[f"{column}*{column}"], tally.sums[among])


def allowing_for_a_tail(mean: Estimate, tally: Tally, games: int) -> Estimate:
    """A mean over so many `games`, widened if the tally is too small to have seen the longest games."""
    if tally.finished < _ENOUGH_FOR_TAIL:
        return statistics.with_long_tail(mean, games)
    return mean


def mean_of(column: str, among: str = "finished") -> Estimator:
    """The estimator of a column's mean. A per-seat metric reads the column that ends in its seat's number."""

    def estimate(rules: Rules, tally: Tally, seat: int | None) -> Estimate:
        name = f"{column}_{seat}" if seat else column
        return allowing_for_a_tail(mean(tally, name, among), tally, tally.sums[among])

    return estimate


def rate_of(column: str, among: str) -> Estimator:
    """The estimator of a share of events."""
    return lambda rules, tally, seat: rate(tally, column, among)


def share_of(column: str, among: str = "finished") -> Estimator:
    """The estimator of a share of games."""
    return lambda rules, tally, seat: statistics.wilson(tally.sums[column], tally.sums[among])


def mean_metric(
    name: str, label: str, unit: str, definition: str, among: str = "finished", per_seat: bool = False
) -> Metric:
    """The metric that is the mean of the outcome column of its name, over the games that `among` flags."""
    return Metric(name, label, unit, definition, mean_of(name, among), per_seat)


def _length_percentile(percent: int, unit: str) -> Metric:
    return Metric(
        f"length_p{percent}",
        "median length" if percent == 50 else f"{percent}th percentile of length",
        unit,
        f"{percent}% of finished games take at most this many {unit}.",
        lambda rules, tally, seat: statistics.quantile(tally.bins["length"], percent),
        smooth=False,
    )


def _length_sd(rules: Rules, tally: Tally, seat: int | None) -> Estimate:
    return statistics.standard_deviation(tally.bins["length"], long_tail=tally.finished < _ENOUGH_FOR_TAIL)


def _win_rate(rules: Rules, tally: Tally, seat: int | None) -> Estimate:
    assert seat
    wins = statistics.win_shares(tally.bins["winners"], rules.players)
    return statistics.wilson(wins[seat - 1], tally.games)


def common_metrics(unit: str) -> tuple[Metric, ...]:
    """The metrics that need only the winners and the length, which is counted in `unit`."""
    metrics = (
        Metric("win_rate", "win rate", SHARE, "Wins over all games played. A tie is split.", _win_rate, per_seat=True),
        Metric(
            "seat_gap",
            "seat gap",
            SHARE,
            "The best seat's win rate minus the worst's. Noise inflates it; the interval allows for that.",
            lambda rules, tally, seat: statistics.seat_gap(tally.bins["winners"], rules.players, tally.games),
            smooth=False,
        ),
        Metric(
            "unfinished",
            "share of games cut off",
            SHARE,
            "Games that were cut off with no winner, over all games played.",
            lambda rules, tally, seat: statistics.wilson(tally.games - tally.finished, tally.games),
        ),
        mean_metric("length", "mean length", unit, f"Mean {unit} per finished game."),
        Metric(
            "length_sd",
            "spread of length",
            unit,
            "The standard deviation of the length of finished games.",
            _length_sd,
            smooth=False,
        ),
        *(_length_percentile(percent, unit) for percent in PERCENTILES),
    )
    return tuple(replace(metric, from_core=True) for metric in metrics)


def counted_metric(name: str, label: str, unit: str, definition: str, count: Callable[[Any], int]) -> Metric:
    """A metric that is counted from the rules, and not simulated."""
    return Metric(
        name,
        label,
        unit,
        definition,
        lambda rules, tally, seat: statistics.exact(count(rules)),
        smooth=False,
        from_core=True,
        count=count,
    )


def lead_change_metric(lead: str) -> Metric:
    """The metric of the column `lead_changes`. The text says what leads in the game."""
    changes = f"Times per game that the sole leader ({lead}) differs from the previous sole leader."
    return mean_metric("lead_changes", "number of lead changes", "per game", changes)


def lead_metrics(lead: str, comeback: str, among: str = "finished") -> tuple[Metric, ...]:
    """That one, and the metric of the column `comeback`, which the second text defines."""
    return lead_change_metric(lead), Metric(
        "comeback_rate", "comeback rate", SHARE, comeback, share_of("comeback", among)
    )


def in_ticks(*paces: float) -> tuple[float, list[int]]:
    """The longest step that measures each of these seconds, which have at most two decimals, and the steps in each."""
    hundredths = [round(100 * pace) for pace in paces]
    tick = math.gcd(*hundredths) or 1
    return tick / 100, [pace // tick for pace in hundredths]


class Clock(NamedTuple):
    """How a game measures table time: by a column with a histogram, which counts in steps of `seconds(rules)`."""

    column: str
    seconds: Callable[[Any], float]
    least_step: Callable[[Any], float]  # the seconds that a round or turn takes at least

    def on_time(self, rules: Any) -> range:
        """The counts within `box_minutes`. Decimals are taken as written, so that a game on an end is inside."""
        low, high = (60 * Fraction(str(end)) for end in rules.box_minutes)
        step = Fraction(str(self.seconds(rules)))
        if not step:  # every game takes no time
            return range(0 if low else 2**62)
        return range(math.ceil(low / step), math.floor(high / step) + 1)


def time_metrics(clock: Clock) -> tuple[Metric, ...]:
    """The metrics of table time."""
    column, seconds, _ = clock

    def on_time(rules: Rules, tally: Tally, seat: int | None) -> Estimate:
        within = clock.on_time(rules)
        games_within = sum(games for steps, games in tally.bins[column].items() if steps in within)
        return statistics.wilson(games_within, tally.games)

    metrics = (
        Metric(
            "minutes",
            "table time",
            "minutes",
            "Mean time at a real table, from the assumed `pace`.",
            lambda rules, tally, seat: mean_of(column)(rules, tally, None).scaled(seconds(rules) / 60),
        ),
        Metric(
            "minutes_p90",
            "90th percentile of table time",
            "minutes",
            "90% of finished games take at most this long, from the assumed `pace`.",
            lambda rules, tally, seat: statistics.quantile(tally.bins[column], 90).scaled(seconds(rules) / 60),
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
