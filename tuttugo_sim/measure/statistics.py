"""Estimates with 95% intervals, from integer tallies."""

import bisect
import itertools
import math
from collections.abc import Mapping
from fractions import Fraction
from statistics import NormalDist
from typing import NamedTuple

ONE_SIDED_RISK = 0.025  # that the truth lies beyond a given end of an interval
Z = NormalDist().inv_cdf(1 - ONE_SIDED_RISK)

# Short of these, intervals hold the truth too seldom. benchmarks/interval_coverage.py measures it.
_ENOUGH_TRIALS, _ENOUGH_EVENTS = 30, 4  # for a share
_ENOUGH_FOR_MEAN, _WIDEST_FOR_MEAN = 200, 0.2  # games, and the margin over the mean: rare events make it large
_ENOUGH_FOR_SPREAD, _WIDEST_FOR_SPREAD = 2000, 0.1
# A game's length has about the tail of an exponential. Few games seldom show it, so it is assumed.
_SKEW, _KURTOSIS = 2, 9


Exact = int | Fraction


class Estimate(NamedTuple):
    """A figure and the ends of its 95% interval. None is undefined."""

    value: float | None = None
    low: float | None = None
    high: float | None = None

    def scaled(self, factor: float) -> "Estimate":
        return type(self)(*(None if each is None else each * factor for each in self))

    def negated(self) -> "Estimate":
        return type(self)(*(None if each is None else 0 - each for each in (self.value, self.high, self.low)))

    def within(self, floor: float, ceiling: float = math.inf) -> "Estimate":
        return type(self)(*(None if each is None else min(max(each, floor), ceiling) for each in self))

    @property
    def margin(self) -> float:
        """The distance to the farther end: infinite if that is unknown."""
        if self.value is None or self.low is None or self.high is None:
            return math.inf
        return max(self.value - self.low, self.high - self.value)

    @property
    def reach(self) -> float:
        """The largest size that the interval allows, of either sign."""
        return math.inf if self.low is None or self.high is None else max(-self.low, self.high)


class Rough(Estimate):
    """From so few games that its interval may hold the truth less often than 95%."""


def _rough_if(too_few: bool, estimate: Estimate) -> Estimate:
    return Rough(*estimate) if too_few else estimate


def stretch_for(risk: float) -> float:
    """How far to stretch an interval so that the truth lies beyond a given end with only this chance."""
    return NormalDist().inv_cdf(1 - risk) / Z


def exact(value: float | None) -> Estimate:
    return Estimate() if value is None else Estimate(float(value), float(value), float(value))


def around(value: float, margin: float) -> Estimate:
    return Estimate(value, value - margin, value + margin) if math.isfinite(margin) else Estimate(value)


def t_quantile(freedom: int) -> float:
    """Student's 97.5% point, so that a handful of games does not get too narrow an interval."""
    if freedom >= 100:  # Fisher's series is right to six decimals here, and spares loading scipy
        return Z + (Z**3 + Z) / (4 * freedom) + (5 * Z**5 + 16 * Z**3 + 3 * Z) / (96 * freedom**2)
    from scipy.special import stdtrit

    return round(float(stdtrit(freedom, 0.975)), 7)  # versions of scipy differ in the later digits


def wilson(successes: float, trials: int) -> Estimate:
    if not trials:
        return Estimate()
    share, extra = successes / trials, Z * Z / trials
    centre = (share + extra / 2) / (1 + extra)
    half = math.sqrt(max(share * (1 - share), 0) * extra + extra * extra / 4) / (1 + extra)
    found = Estimate(share, max(centre - half, 0.0) if share else 0.0, min(centre + half, 1.0) if share < 1 else 1.0)
    return _rough_if(trials < _ENOUGH_TRIALS or 0 < min(successes, trials - successes) < _ENOUGH_EVENTS, found)


def ratio(top: Exact, bottom: int, top_squares: Exact, products: Exact, bottom_squares: int, games: int) -> Estimate:
    """A total over a total, by the delta method with games as the unit. A mean is the case of a bottom of 1."""
    if not bottom:
        return Estimate()
    # Games with nothing in the bottom say nothing about the ratio. This is their count if the rest are alike.
    informative = min(games, bottom * bottom // bottom_squares)
    if informative < 2:
        return Rough(float(top / bottom))
    scatter = top_squares * bottom**2 - 2 * products * top * bottom + bottom_squares * top**2
    variance = float(scatter / bottom**4) * informative / (informative - 1)
    value, margin = float(top / bottom), t_quantile(informative - 1) * math.sqrt(variance)
    return _rough_if(informative < _ENOUGH_FOR_MEAN or margin > _WIDEST_FOR_MEAN * abs(value), around(value, margin))


def mean(total: Exact, squares: Exact, count: int) -> Estimate:
    return ratio(total, count, squares, total, count, count)


def signed_mean(total: Exact, squares: Exact, count: int, not_zero: int) -> Estimate:
    """Values of both signs may cancel, so a margin that is large beside the mean is no sign of too few games."""
    return _rough_if(not_zero < _ENOUGH_FOR_MEAN, Estimate(*mean(total, squares, count)))


def with_long_tail(mean: Estimate, count: int) -> Estimate:
    """Raises the upper end of a positive mean by the Cornish-Fisher term for skew.

    The skew is at least that of a gamma with the same scatter, which is large for a rare event.
    """
    if not mean.value or mean.high is None:
        return mean
    if not (margin := mean.high - mean.value):  # a few games can agree by luck
        return Rough(mean.value) if count < _ENOUGH_TRIALS else mean
    lean = max(_SKEW / math.sqrt(count), 2 * margin / Z / mean.value)
    return mean._replace(high=mean.high + margin * lean * (2 * Z * Z + 1) / (6 * Z))


def standard_deviation(histogram: Mapping[int, int], long_tail: bool = False) -> Estimate:
    """The interval is on the log scale and uses the fourth moment, as lengths are far from normal."""
    count = sum(histogram.values())
    if count < 2:
        return Estimate()
    total = sum(value * times for value, times in histogram.items())
    gaps = [((value * count - total) ** 2, times) for value, times in histogram.items()]
    second, fourth = sum(gap * times for gap, times in gaps), sum(gap * gap * times for gap, times in gaps)
    if not second:
        return Rough(0.0) if count < _ENOUGH_TRIALS else _rough_if(count < _ENOUGH_FOR_MEAN, exact(0))
    kurtosis = max(count * fourth / second**2, _KURTOSIS if long_tail else 0)
    spread = t_quantile(count - 1) * math.sqrt((kurtosis - (count - 3) / (count - 1)) / count) / 2
    value = math.sqrt(second / count**2 / (count - 1))
    found = Estimate(value, value * math.exp(-spread), value * math.exp(spread))
    return _rough_if(count < _ENOUGH_FOR_SPREAD or spread > _WIDEST_FOR_SPREAD, found)


def quantile(histogram: Mapping[int, int], percent: int) -> Estimate:
    """The smallest value that `percent` of the games do not exceed, between two order statistics."""
    values = sorted(histogram)
    ranks = list(itertools.accumulate(histogram[value] for value in values))
    if not ranks:
        return Estimate()
    count, share = ranks[-1], percent / 100

    def at(rank: int) -> float | None:
        return float(values[bisect.bisect_left(ranks, rank)]) if 1 <= rank <= count else None

    spread = Z * math.sqrt(count * share * (1 - share))
    low, high = math.floor(count * share - spread + 0.5), math.ceil(count * share + spread + 0.5)
    return _rough_if(low < 1 or high > count, Estimate(at(-(-count * percent // 100)), at(low), at(high)))


def win_shares(winners: Mapping[int, int], seats: int) -> list[float]:
    """Wins per seat, from a histogram of winner sets. A tie is split."""
    return [
        math.fsum(times / group.bit_count() for group, times in winners.items() if group >> seat & 1)
        for seat in range(seats)
    ]


def seat_gap(winners: Mapping[int, int], seats: int, games: int) -> Estimate:
    """Best win rate minus worst. All pairs of seats are bounded at once, so a fair game's interval holds 0."""
    rates = [wins / games for wins in win_shares(winners, seats)]
    pairs = list(itertools.combinations(range(seats), 2))
    z = NormalDist().inv_cdf(1 - ONE_SIDED_RISK / len(pairs))
    low = high = 0.0
    for one, other in pairs:
        gap = abs(rates[one] - rates[other])
        apart = [
            times / group.bit_count() ** 2 for group, times in winners.items() if (group >> one ^ group >> other) & 1
        ]
        # The z^2 / games term keeps the interval honest when there are few games.
        margin = z * math.sqrt((max(math.fsum(apart) / games - gap * gap, 0) + z * z / games) / games)
        low, high = max(low, gap - margin), max(high, gap + margin)
    return Estimate(max(rates) - min(rates), low, min(high, 1.0))
