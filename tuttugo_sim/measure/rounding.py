"""Decides how many digits of a number are shown, and writes them. `wording` adds the units.

A place is a power of ten: 0 for units, -2 for hundredths.

| number | rounded by |
| --- | --- |
| an estimate beside its interval | `place_beside_interval` |
| an estimate that stands alone in a sentence | `plainly` |
| a number with no interval, such as a target | `significant` |
| an upper bound | `at_most`, or `significant` rounding up |
"""

import math
from collections.abc import Collection
from decimal import ROUND_HALF_EVEN, ROUND_UP, Context, Decimal
from typing import NamedTuple

from .statistics import Estimate

_EXACT_DIGITS = 7
_FINEST_PLACE = -18
_USUAL_FINEST_PLACE = -12  # beyond it lies only the noise of floating point


class Rounded(NamedTuple):
    """An estimate as a reader would repeat it."""

    digits: str
    is_loose: bool  # chance has cost it a digit, or could move its last
    leeway: str  # how far chance could have moved it, if that is past its last digit. "?" if nothing tells


def digits_at(value: float, place: int) -> str:
    """The number rounded to a place, with commas between its thousands."""
    return f"{round(value, -place):z,.{max(-place, 0)}f}"


def significant(value: float, digits: int, scale: int = 1, is_share: bool = False, up: bool = False) -> str:
    """`value` times `scale`, to so many significant digits and with no trailing zeros.

    Whole digits are never rounded away, and nor is a share's distance from 100%.
    """
    number = Decimal(f"{round(value * scale, -_finest_place(abs(value))):.15g}")
    if is_share and 99 < number < 100:
        digits = max(digits, 2 - (100 - number).adjusted())
    digits = max(digits, number.adjusted() + 1)
    return f"{Context(digits, ROUND_UP if up else ROUND_HALF_EVEN).plus(number).normalize():z,f}"


def at_most(bound: float) -> str:
    """An upper bound, rounded up so that it still holds: to two digits, or to one if it is a fraction."""
    if 0 < bound < 1:
        bound = _rounded_up(bound, _leading_place(bound)) * (1 - 1e-12)  # or noise could round it up once more
    return significant(bound, 2, up=True)


def place_beside_interval(estimate: Estimate) -> int:
    """The last place to show of an estimate and of its interval. An exact figure gets up to seven digits."""
    size = abs(estimate.value or 0)
    if all(each is None or each == round(each) for each in estimate):
        return 0
    if math.isinf(estimate.margin):
        return -1
    if estimate.margin:
        return max(min(_leading_place(estimate.margin / 2.5), 0), _finest_place(size))
    digits = digits_at(size, min(_leading_place(size) + 1 - _EXACT_DIGITS, 0))
    return -len(digits.partition(".")[2].rstrip("0"))


def plainly(estimate: Estimate, spread: float = 0, bounds: Collection[float] = ()) -> Rounded:
    """An estimate in few digits, and never finer than its interval supports.

    `spread` is a difference from other figures that should show if the interval allows. The estimate never seems to
    reach one of `bounds` that it does not reach.
    """
    value, margin = estimate.value or 0, estimate.margin
    if 0 < value <= margin and estimate.low is not None and estimate.low >= 0 and estimate.high:
        return Rounded(f"under {_upper_end(estimate.high, bounds)}", False, "")  # that is all that is known of it

    is_whole = abs(value) < 10**_FINEST_PLACE or (not margin and value == round(value))
    usual_place = place = 0
    if not is_whole:
        usual_place = _leading_place(abs(value)) - (2 if abs(value) >= 100 else 1)  # two digits, or three from 100 up
        place = _supported_place(abs(value), margin, spread, usual_place)
    while place > _FINEST_PLACE and 10**place > margin / 10 and _misleads(value, place, margin, spread, bounds):
        place -= 1

    leeway = ""
    if math.isinf(margin):
        leeway = "?"
    elif margin > 2 * 10**place:
        leeway = digits_at(_rounded_up(margin, place), place)
    has_lost_a_digit = place > usual_place and abs(value) < 10
    return Rounded(digits_at(value, place), has_lost_a_digit or margin > 10**place, leeway)


def _leading_place(size: float) -> int:
    return math.floor(math.log10(size))


def _finest_place(size: float) -> int:
    """An own metric may be tiny throughout, and then its digits are no noise."""
    return _FINEST_PLACE if 1e-15 < size < 1e-6 else _USUAL_FINEST_PLACE


def _rounded_up(size: float, place: int) -> float:
    step: float = 10**place
    return math.ceil(size / step) * step


def _upper_end(high: float, bounds: Collection[float]) -> str:
    """It keeps a second digit where one digit might take it past a bound."""
    if any(high <= bound < 2 * high for bound in bounds):
        return significant(high, 2, up=True)
    return at_most(high)


def _supported_place(size: float, margin: float, spread: float, place: int) -> int:
    """From the usual place: finer to show the spread, and then coarser while the margin leaves a digit unsure."""
    if spread:
        place = max(min(place, _leading_place(spread / 3)), place - 2)
    # A decimal goes as soon as it is unsure. A whole number keeps two digits, and says how unsure they are.
    while margin > 1.5 * 10**place and size >= 10 ** (place + (1 if place < 0 else 2)):
        place += 1
    return place


def _misleads(value: float, place: int, margin: float, spread: float, bounds: Collection[float]) -> bool:
    """Whether rounding would hide a spread that stands out from chance, or take the value onto or past a bound."""
    blur = _rounded_up(margin, place) if margin > 2 * 10**place else 10**place
    if margin < spread < blur:
        return True
    return any(value != bound and (round(value, -place) - bound) * (value - bound) <= 0 for bound in bounds)
