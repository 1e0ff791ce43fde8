"""Estimates with 95% intervals, from exact totals and histograms."""

import bisect
import itertools
import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from statistics import NormalDist
from typing import NamedTuple

ONE_SIDED_RISK = 0.025  # that the truth lies beyond a given end of an interval
Z = NormalDist().inv_cdf(1 - ONE_SIDED_RISK)

# Short of these, intervals hold the truth too seldom. benchmarks/interval_coverage.py measures it.
_ENOUGH_TRIALS = 30
_ENOUGH_EVENTS = 4  # on the rarer side of a share
_ENOUGH_FOR_MEAN = 200
_WIDEST_FOR_MEAN = 0.2  # the margin over the mean, which rare events make large
_ENOUGH_FOR_SPREAD = 2000
_WIDEST_FOR_SPREAD = 0.1

# A game's length has about the tail of an exponential. Few games seldom show it, so it is assumed.
_SKEW = 2
_KURTOSIS = 9

Exact = int | Fraction


class Estimate(NamedTuple):
    """A figure and the ends of its 95% interval. None is undefined."""

    value: float | None = None
    low: float | None = None
    high: float | None = None

    @property
    def margin(self) -> float:
        """The distance to the farther end, which is infinite if that is unknown."""
        if self.value is None:
            return math.inf
        return max(abs(end - self.value) for end in self.ends)

    @property
    def ends(self) -> tuple[float, float]:
        """Those of the interval. One that is unknown is infinite."""
        return -math.inf if self.low is None else self.low, math.inf if self.high is None else self.high

    @property
    def reach(self) -> float:
        """The largest size that the interval allows, of either sign."""
        return max(map(abs, self.ends))

    def scaled(self, factor: float) -> "Estimate":
        """The estimate times a positive factor."""
        return self._mapped(lambda number: number * factor)

    def widened(self, allowance: float) -> "Estimate":
        """The estimate with each end moved outwards, for an error other than luck."""
        if self.low is None or self.high is None:
            return self
        return self._replace(low=self.low - allowance, high=self.high + allowance)

    def negated(self) -> "Estimate":
        """The estimate of minus the figure."""
        return self._replace(low=self.high, high=self.low)._mapped(lambda number: 0 - number)  # never -0.0

    def within(self, floor: float, ceiling: float = math.inf) -> "Estimate":
        """The estimate, clipped to what the figure can be."""
        return self._mapped(lambda number: min(max(number, floor), ceiling))

    def _mapped(self, change: Callable[[float], float]) -> "Estimate":
        return type(self)(*(None if number is None else change(number) for number in self))


class Rough(Estimate):
    """An estimate from so few games that its interval may hold the truth less often than 95%."""


def _rough_if(too_few: bool, estimate: Estimate) -> Estimate:
    return Rough(*estimate) if too_few else estimate


def stretch_for(risk: float) -> float:
    """How far to stretch an interval so that the truth lies beyond a given end with only this chance."""
    return NormalDist().inv_cdf(1 - risk) / Z


def exact(value: float | None) -> Estimate:
    """A figure that is known, with an interval of no width."""
    if value is None:
        return Estimate()
    return Estimate(float(value), float(value), float(value))


def around(value: float, margin: float) -> Estimate:
    """A figure with a symmetric interval, or with none if the margin is infinite."""
    if not math.isfinite(margin):
        return Estimate(value)
    return Estimate(value, value - margin, value + margin)


def t_quantile(freedom: int) -> float:
    """Student's 97.5% point, which keeps a handful of games from getting too narrow an interval."""
    if freedom >= 100:  # Fisher's series is right to six decimals here, and spares loading scipy
        return Z + (Z**3 + Z) / (4 * freedom) + (5 * Z**5 + 16 * Z**3 + 3 * Z) / (96 * freedom**2)
    from scipy.special import stdtrit

    return round(float(stdtrit(freedom, 0.975)), 7)  # versions of scipy differ in the later digits


def wilson(successes: float, trials: int) -> Estimate:
    """A share of independent trials, with Wilson's score interval."""
    if not trials:
        return Estimate()
    share = successes / trials
    prior = Z * Z / trials
    centre = (share + prior / 2) / (1 + prior)
    margin = math.sqrt(max(share * (1 - share), 0) * prior + prior * prior / 4) / (1 + prior)
    low = max(centre - margin, 0.0) if share else 0.0
    high = min(centre + margin, 1.0) if share < 1 else 1.0
    rarer_side = min(successes, trials - successes)
    return _rough_if(trials < _ENOUGH_TRIALS or 0 < rarer_side < _ENOUGH_EVENTS, Estimate(share, low, high))


def ratio(top: Exact, bottom: int, top_squares: Exact, products: Exact, bottom_squares: int, games: int) -> Estimate:
    """A total over a total, by the delta method with games as the unit. Each argument is a sum over the games."""
    if not bottom:
        return Estimate()
    value = float(top / bottom)
    # Games with nothing in the bottom say nothing about the ratio. This is the count of the rest, if they are alike.
    informative = min(games, bottom * bottom // bottom_squares)
    if informative < 2:
        return Rough(value)
    scatter = top_squares * bottom**2 - 2 * products * top * bottom + bottom_squares * top**2
    variance = float(scatter / bottom**4) * informative / (informative - 1)
    margin = t_quantile(informative - 1) * math.sqrt(variance)
    return _rough_if(informative < _ENOUGH_FOR_MEAN or margin > _WIDEST_FOR_MEAN * abs(value), around(value, margin))


def mean(total: Exact, squares: Exact, count: int) -> Estimate:
    """A mean, with Student's interval. It is a ratio whose bottom is 1 in every game."""
    return ratio(total, count, squares, total, count, count)


def mean_size(total: Exact, squares: Exact, count: int) -> Estimate:
    """The mean of values that are never negative."""
    if not total:  # never seen is not the same as impossible
        return wilson(0, count)
    return mean(total, squares, count).within(0)


def signed_mean(total: Exact, squares: Exact, count: int, not_zero: int) -> Estimate:
    """The mean of values of both signs. They may cancel, so a relatively wide margin is no sign of few games."""
    return _rough_if(not_zero < _ENOUGH_FOR_MEAN, Estimate(*mean(total, squares, count)))


def with_long_tail(mean: Estimate, count: int) -> Estimate:
    """A positive mean with its upper end raised by the Cornish-Fisher term for skew.

    The skew is at least that of a gamma with the same scatter, which is large for a rare event.
    """
    if not mean.value or mean.high is None:
        return mean
    margin = mean.high - mean.value
    if not margin and count < _ENOUGH_TRIALS:  # a few games can agree by chance
        return Rough(mean.value)
    skew_of_mean = max(_SKEW / math.sqrt(count), 2 * margin / Z / mean.value)
    return mean._replace(high=mean.high + margin * skew_of_mean * (2 * Z * Z + 1) / (6 * Z))


def standard_deviation(histogram: Mapping[int, int], long_tail: bool = False) -> Estimate:
    """The standard deviation. Its interval is on the log scale and uses the fourth moment, as lengths are skewed."""
    count = sum(histogram.values())
    if count < 2:
        return Estimate()
    total = sum(value * times for value, times in histogram.items())
    second = fourth = 0  # moments about the mean, of the values times `count`, which keeps them whole
    for value, times in histogram.items():
        deviation = value * count - total
        second += deviation**2 * times
        fourth += deviation**4 * times
    if not second:
        if count < _ENOUGH_TRIALS:
            return Rough(0.0)
        return _rough_if(count < _ENOUGH_FOR_MEAN, exact(0))

    kurtosis = count * fourth / second**2
    if long_tail:
        kurtosis = max(kurtosis, _KURTOSIS)
    log_margin = t_quantile(count - 1) * math.sqrt((kurtosis - (count - 3) / (count - 1)) / count) / 2
    spread = math.sqrt(second / count**2 / (count - 1))
    estimate = Estimate(spread, spread * math.exp(-log_margin), spread * math.exp(log_margin))
    return _rough_if(count < _ENOUGH_FOR_SPREAD or log_margin > _WIDEST_FOR_SPREAD, estimate)


def quantile(histogram: Mapping[int, int], percent: Exact) -> Estimate:
    """The smallest value that `percent` of the games do not exceed. Its interval is two order statistics."""
    values = sorted(histogram)
    if not values:
        return Estimate()
    last_ranks = list(itertools.accumulate(histogram[value] for value in values))
    count = last_ranks[-1]

    def value_at(rank: int) -> float | None:
        if not 1 <= rank <= count:
            return None
        return float(values[bisect.bisect_left(last_ranks, rank)])

    share = float(percent) / 100
    margin = Z * math.sqrt(count * share * (1 - share))
    low = value_at(math.floor(count * share - margin + 0.5))
    high = value_at(math.ceil(count * share + margin + 0.5))
    value = value_at(math.ceil(Fraction(count * percent, 100)))
    return _rough_if(low is None or high is None, Estimate(value, low, high))


def win_shares(winners: Mapping[int, int], seats: int) -> list[float]:
    """Wins per seat, from a histogram of sets of winners, which have a bit for each seat. A tie is split."""
    return [
        math.fsum(times / group.bit_count() for group, times in winners.items() if group >> seat & 1)
        for seat in range(seats)
    ]


def seat_gap(winners: Mapping[int, int], seats: int, games: int) -> Estimate:
    """The best win rate minus the worst. All pairs of seats are bounded at once, so a fair game's interval holds 0."""
    rates = [wins / games for wins in win_shares(winners, seats)]
    pairs = list(itertools.combinations(range(seats), 2))
    z = NormalDist().inv_cdf(1 - ONE_SIDED_RISK / len(pairs))
    low = high = 0.0
    for one, other in pairs:
        gap = abs(rates[one] - rates[other])
        won_by_just_one = [group for group in winners if (group >> one ^ group >> other) & 1]
        squares = math.fsum(winners[group] / group.bit_count() ** 2 for group in won_by_just_one)
        variance = max(squares / games - gap * gap, 0)
        margin = z * math.sqrt((variance + z * z / games) / games)  # the extra term keeps it honest with few games
        low = max(low, gap - margin)
        high = max(high, gap + margin)
    return Estimate(max(rates) - min(rates), low, min(high, 1.0))
