"""Figures as a reader would repeat them, and never finer than their intervals support."""

import math
from collections.abc import Collection
from typing import NamedTuple

from ...measure.statistics import Estimate
from ...measure.wording import bound_text

_FINEST = -18


class Rounded(NamedTuple):
    digits: str
    is_loose: bool  # luck has cost it a digit, or could move its last
    leeway: str  # how far luck could have moved it, if that is past its last digit. "?" if nothing tells


def _at(value: float, place: int) -> str:
    return f"{round(value, -place):z,.{max(-place, 0)}f}"


def _place_of(size: float) -> int:
    return math.floor(math.log10(size))


def _usual_place(size: float) -> int:
    """Two digits, or three from 100 up."""
    return _place_of(size) - (2 if size >= 100 else 1)


def at_most(bound: float) -> str:
    """It is rounded up, and a fraction to one digit."""
    is_fraction = 0 < bound < 1
    return bound_text(
        math.ceil(bound / (step := 10 ** _place_of(bound))) * step * (1 - 1e-12) if is_fraction else bound, ""
    )


def _misleads(value: float, place: int, other: float) -> bool:
    """Whether rounding would take it onto or past the other."""
    return value != other and (round(value, -place) - other) * (value - other) <= 0


def _hides(place: int, margin: float, spread: float) -> bool:
    """Whether the last digit, or a leeway rounded up to it, would swallow a difference that stands out from luck."""
    step = 10**place
    return margin < spread and spread < (math.ceil(margin / step) * step if margin > 2 * step else step)


def plainly(estimate: Estimate, spread: float = 0, bounds: Collection[float] = ()) -> Rounded:
    """`spread` is a difference that should show if the interval allows. It never seems to reach one of `bounds`."""
    value, margin = estimate.value or 0, estimate.margin
    if 0 < value <= margin and estimate.low is not None and estimate.low >= 0 and (high := estimate.high):
        # That is all that is known of it. It keeps a second digit where one would take it past a bound.
        is_near = any(high <= each < 2 * high for each in bounds)
        return Rounded(f"under {bound_text(high, '') if is_near else at_most(high)}", False, "")
    if abs(value) < 10**_FINEST or (not margin and value == round(value)):
        place = usual = 0
    else:
        place = usual = _usual_place(abs(value))
        if spread:
            place = max(min(place, _place_of(spread / 3)), place - 2)
        # A decimal goes as soon as it is unsure. A whole number keeps two digits, and says how unsure they are.
        while margin > 1.5 * 10**place and abs(value) >= 10 ** (place + (1 if place < 0 else 2)):
            place += 1
    while place > _FINEST and 10**place > margin / 10:
        if not (_hides(place, margin, spread) or any(_misleads(value, place, each) for each in bounds)):
            break
        place -= 1
    leeway = "?" if math.isinf(margin) else _at(math.ceil(margin / 10**place) * 10**place, place)
    return Rounded(
        _at(value, place),
        (place > usual and abs(value) < 10) or margin > 10**place,
        leeway if margin > 2 * 10**place else "",
    )
