"""Estimates with 95% intervals, from integer tallies."""

import bisect
import itertools
import math
from collections.abc import Mapping
from statistics import NormalDist
from typing import NamedTuple

Z = NormalDist().inv_cdf(0.975)


class Estimate(NamedTuple):
    """A figure and the ends of its 95% interval. None is undefined."""

    value: float | None = None
    low: float | None = None
    high: float | None = None

    def scaled(self, factor: float) -> "Estimate":
        return Estimate(*(None if each is None else each * factor for each in self))

    def negated(self) -> "Estimate":
        return Estimate(*(None if each is None else 0 - each for each in (self.value, self.high, self.low)))

    def within(self, floor: float, ceiling: float = math.inf) -> "Estimate":
        return Estimate(*(None if each is None else min(max(each, floor), ceiling) for each in self))

    @property
    def margin(self) -> float:
        """The distance to the farther end: infinite if that is unknown."""
        if self.value is None or self.low is None or self.high is None:
            return math.inf
        return max(self.value - self.low, self.high - self.value)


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
    return Estimate(share, max(centre - half, 0.0) if share else 0.0, min(centre + half, 1.0) if share < 1 else 1.0)


def ratio(top: int, bottom: int, top_squares: int, products: int, bottom_squares: int, games: int) -> Estimate:
    """A total over a total, by the delta method with games as the unit. A mean is the case of a bottom of 1."""
    if not bottom:
        return Estimate()
    # Games with nothing in the bottom say nothing about the ratio. This is their count if the rest are alike.
    informative = min(games, bottom * bottom // bottom_squares)
    if informative < 2:
        return Estimate(top / bottom)
    scatter = top_squares * bottom**2 - 2 * products * top * bottom + bottom_squares * top**2
    variance = scatter / bottom**4 * informative / (informative - 1)
    return around(top / bottom, t_quantile(informative - 1) * math.sqrt(variance))


def mean(total: int, squares: int, count: int) -> Estimate:
    return ratio(total, count, squares, total, count, count)


def standard_deviation(histogram: Mapping[int, int]) -> Estimate:
    """The interval is on the log scale and uses the fourth moment, as lengths are far from normal."""
    count = sum(histogram.values())
    if count < 2:
        return Estimate()
    total = sum(value * times for value, times in histogram.items())
    gaps = [((value * count - total) ** 2, times) for value, times in histogram.items()]
    second, fourth = sum(gap * times for gap, times in gaps), sum(gap * gap * times for gap, times in gaps)
    if not second:
        return exact(0)
    kurtosis = count * fourth / second**2
    spread = t_quantile(count - 1) * math.sqrt((kurtosis - (count - 3) / (count - 1)) / count) / 2
    value = math.sqrt(second / count**2 / (count - 1))
    return Estimate(value, value * math.exp(-spread), value * math.exp(spread))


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
    return Estimate(at(-(-count * percent // 100)), at(low), at(high))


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
    z = NormalDist().inv_cdf(1 - 0.025 / len(pairs))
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
