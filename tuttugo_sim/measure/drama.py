"""The metrics of drama and skill. Each reads a part of the tally that `engine/drama` plays on request."""

from collections.abc import Callable
from typing import NamedTuple

from ..base.rules import Rules
from . import statistics
from .metrics import SHARE, Clock, Metric, mean_of, rate, ratio
from .statistics import Estimate
from .tally import Tally

WAITS, CHANCES, SKILL = "waits", "chances", "skill"  # the parts
SURE = 0.9  # a chance that leaves no suspense
HOPELESS = 0.2  # of a fair chance
MISTAKES_OF_RIVALS = 0.25
BAND_ENDS = (0.1, 0.3, 0.5, 0.7, 0.9, 1.0)  # of the chances, for the check of the forecast
WHOLE = 27_720  # a chance or a share of 1, in a tally. Any number of winners divides it
_ERROR_OF_FIT = 0.01  # docs/internals/statistics.md measures it


class ForecastBand(NamedTuple):
    """The chances that were forecast within one band, and how often they came true."""

    forecast: float  # their mean
    won: Estimate


def forecast_check(tally: Tally) -> list[ForecastBand]:
    """How well the fitted chances forecast games that they were not fitted to. It is empty if none were fitted."""
    part = tally.part(CHANCES)
    bands = []
    for band in range(len(BAND_ENDS)):
        seen = part.sums[f"seen_{band}"]
        if seen:
            forecast = part.sums[f"forecast_{band}"] / WHOLE / seen
            bands.append(ForecastBand(forecast, rate(part, f"won_{band}", f"seen_{band}")))
    return bands


def _fitted(
    name: str, label: str, definition: str, share: Callable[[Rules, Tally], Estimate], error: float = _ERROR_OF_FIT
) -> Metric:
    """A share that rests on the fitted chances, and whose interval allows for their error."""

    def estimate(rules: Rules, tally: Tally, seat: int | None) -> Estimate:
        return share(rules, tally.part(CHANCES)).widened(error).within(0, 1)

    return Metric(name, label, SHARE, definition, estimate, smooth=False, further_play=CHANCES, yields_its_name=True)


def _skill(rules: Rules, tally: Tally, seat: int | None) -> Estimate:
    sums = tally.part(SKILL).sums
    if sums["no choice"]:
        return statistics.exact(0)
    return statistics.mean(sums["gain"], sums["gain*gain"], sums["games"]).scaled(1 / WHOLE)


def drama_metrics(clock: Clock) -> tuple[Metric, ...]:
    """The five, for a game with this clock."""

    def longest_wait(rules: Rules, tally: Tally, seat: int | None) -> Estimate:
        return mean_of("wait")(rules, tally.part(WAITS), None).scaled(clock.seconds(rules) / 60)

    return (
        _fitted(
            "suspense",
            "suspense",
            "The share of turns that begin with nobody's chance to win at 90% or more.",
            lambda rules, part: rate(part, "open", "length"),
        ),
        _fitted(
            "hopeless",
            "share of hopeless turns",
            "The share of seats' turns, their own or not, that they begin with under a fifth of a fair chance.",
            lambda rules, part: ratio(part, "hopeless", "length").scaled(1 / rules.players),
        ),
        _fitted(
            "late_upsets",
            "share of late upsets",
            "The share of games whose winner was not the favourite as the last quarter of its turns began.",
            lambda rules, part: statistics.wilson(part.sums["upset"], part.finished),
            error=_ERROR_OF_FIT / 2,  # it needs only the order of the chances
        ),
        Metric(
            "longest_wait",
            "longest wait",
            "minutes",
            "A game's longest time in which some one player neither rolls, holds a chip nor decides.",
            longest_wait,
            smooth=False,
            further_play=WAITS,
            yields_its_name=True,
        ),
        Metric(
            "skill",
            "gain from skill",
            SHARE,
            "What one learned player wins above a fair share, against rivals who decide one time in four at random.",
            _skill,
            smooth=False,
            further_play=SKILL,
            yields_its_name=True,
        ),
    )
