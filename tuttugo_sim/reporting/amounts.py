"""Metrics by their plain names, and their figures in few digits."""

import math
from collections.abc import Sequence

from ..analysis.scorecard.entries import target_on
from ..experiment.goals.targets import Quantity, Target
from ..measure.metrics import SHARE, TIME_UNITS
from ..measure.rounding import plainly
from ..measure.statistics import Estimate
from ..measure.wording import UNDEFINED, capital, display_scale, rounded, spaced
from ..store.records import RunRecord
from ..store.study import Study
from .words import say, words

_MINUTES_IN = {"seconds": 1 / 60, "minutes": 1, "hours": 60, "days": 1440}
_FINE, _ROUGH = 0.002, 0.015  # a share with a margin between these is right to about a whole number in 100
_MOST_MINUTES = {"seconds": 0.995, "minutes": 90, "hours": 48 * 60}


def label(study: Study, quantity: Quantity) -> str:
    """What a row or an axis calls a figure. That of a share says what it is 100 of."""
    metric = quantity.metric
    known = None if metric.own else (words("rows") | dict(study.game.words.metrics)).get(metric.name)
    if known:
        return str(known.replace("{seat}", str(quantity.seat)))
    text = capital(spaced(quantity.label))
    return say("amounts.share_row", label=text) if metric.unit == SHARE else text


def noun(quantity: Quantity) -> str:
    """What a sentence calls it."""
    if quantity.metric.own:
        return f"“{spaced(quantity.label)}”"
    if quantity.metric.name in words("nouns"):
        return say(f"nouns.{quantity.metric.name}", seat=quantity.seat)
    return quantity.label if quantity.seat else f"the {quantity.label}"


def _scale(unit: str, size: float) -> tuple[float, str]:
    """What a figure is multiplied by, and the text that it then stands in."""
    if unit == "minutes":
        unit = next((each for each, most in _MOST_MINUTES.items() if size <= most), "days")
        return 1 / _MINUTES_IN[unit], words("amounts")[unit]
    return display_scale(unit), "{number}" if unit == SHARE else f"{{number}} {unit}".strip()


def amount(estimate: Estimate, unit: str = SHARE, apart_from: Sequence[float | None] = (), spread: float = 0) -> str:
    """A figure for a table. Rounding never takes it onto a number that it is `apart_from`, or hides a `spread`."""
    if estimate.value is None:
        return UNDEFINED
    scale, text = _scale(unit, estimate.value)
    bounds = [scale * each for each in (*apart_from, 1 if unit == SHARE else None) if each is not None]
    digits, _, leeway = plainly(estimate.scaled(scale), scale * spread, bounds)
    if leeway and unit == SHARE and _FINE < estimate.margin < _ROUGH and not _is_near(estimate, apart_from):
        digits = _whole_share(estimate.value)
    elif leeway:
        digits = say("amounts.about" if leeway == "?" else "amounts.with_margin", number=digits, margin=leeway)
    return text.replace("{number}", digits)


def _is_near(estimate: Estimate, numbers: Sequence[float | None]) -> bool:
    return any(each is not None and abs((estimate.value or 0) - each) < 0.005 for each in numbers)


def _whole_share(share: float) -> str:
    """For a share next to none or all, whose decimals would be only noise."""
    if abs(share) < 0.005:
        return say("amounts.about", number=0)
    return say("amounts.nearly_all") if share >= 0.995 else f"{100 * share:.0f}"


def cell(
    study: Study, run: RunRecord, quantity: Quantity, apart_from: Sequence[float | None] = (), spread: float = 0
) -> str:
    """A run's figure for a table, on the right side of its target."""
    if study.is_ruled_out(run, quantity):
        return say("amounts.ruled_out")
    _, low, high, _ = target_on(study, run, quantity) or Target(quantity)
    text = amount(run.estimate(quantity), quantity.metric.unit, [*apart_from, low, high], spread)
    if quantity.metric.unit in TIME_UNITS and quantity.is_skewed(run.figures) and text != UNDEFINED:
        return say("amounts.understated", amount=text)
    return text


def figure_in_words(study: Study, run: RunRecord, quantity: Quantity) -> str:
    """The same for a sentence."""
    return spoken(cell(study, run, quantity), quantity.metric.unit)


def bounds_text(target: Target) -> str:
    """A target for a table, such as "10 to 20 min"."""
    scale, text = _scale(target.quantity.metric.unit, target.max or target.min or 0)
    ends = [scale * (end or 0) for end in (target.min, target.max)]
    low, high = (
        rounded(end, digits=5 if math.isclose(end, round(end, 3)) else 2) for end in ends
    )  # as typed, or eased
    form = "between"
    if target.min is None:
        form = "within" if target.quantity.key == "seat_gap" else "at_most"
    elif target.max is None:
        form = "at_least"
    return text.replace("{number}", low if target.min == target.max else say(f"amounts.{form}", low=low, high=high))


def spoken(text: str, unit: str) -> str:
    """An amount or a target for a sentence, where no heading says that a share is in 100."""
    return say("amounts.share", number=text) if unit == SHARE and text != UNDEFINED else text
