"""Figures as text, with no more digits than their intervals can carry."""

import json
import math
from collections.abc import Iterable, Mapping
from decimal import ROUND_HALF_EVEN, ROUND_UP, Context, Decimal

from .metrics import SHARE
from .statistics import Estimate

POINTS_OF_SHARE = "percentage points"  # the unit of a difference between shares
UNDEFINED = "undefined"
_TABLE_DIGITS, _SENTENCE_DIGITS = 7, 5  # of an exact figure
_MOST_DECIMALS = 12  # beyond them lies only the noise of floating point
_NOISE = 1e-15


def display_scale(unit: str) -> int:
    return 100 if unit in (SHARE, POINTS_OF_SHARE) else 1


def _decimals(estimate: Estimate, digits: int = _TABLE_DIGITS) -> int:
    size, margin = abs(estimate.value or 0), estimate.margin
    if all(each is None or each == round(each) for each in estimate):
        return 0
    if not margin:
        most = max(digits - 1 - math.floor(math.log10(size)), 0)
        return len(f"{size:.{most}f}".partition(".")[2].rstrip("0"))
    return 1 if math.isinf(margin) else min(max(-math.floor(math.log10(margin / 2.5)), 0), _most_decimals(size))


def _most_decimals(size: float) -> int:
    """An own metric may be tiny throughout."""
    return _MOST_DECIMALS + 6 if _NOISE < size < 1e-6 else _MOST_DECIMALS


def _with_unit(number: str, unit: str) -> str:
    if unit == SHARE:
        return f"{number}%"
    return f"{number} {unit.removesuffix('s') or unit if number in ('1', '-1') else unit}".strip()


def with_unit(label: str, unit: str) -> str:
    """For a heading. An own metric may have no unit."""
    return f"{label} ({unit})" if unit else label


def value_text(estimate: Estimate, unit: str) -> str:
    """The figure alone, with a per cent sign if it is a share."""
    scaled = estimate.scaled(display_scale(unit))
    if scaled.value is None:
        return UNDEFINED
    return f"{scaled.value:z,.{_decimals(scaled)}f}{'%' if unit == SHARE else ''}"


def interval_text(estimate: Estimate, unit: str) -> str:
    scaled = estimate.scaled(display_scale(unit))
    if scaled.value is None:
        return ""
    ends = [f"{end:z,.{_decimals(scaled)}f}" for end in (scaled.low, scaled.high) if end is not None]
    if not ends:
        return "too few games for an interval"
    side = "at most " if scaled.low is None else "at least " if scaled.high is None else ""
    return side + " to ".join(ends) + ("%" if unit == SHARE else "")


def estimate_text(estimate: Estimate, unit: str) -> str:
    """For a sentence: "17.32 ± 0.02 rounds", or both ends where the interval is lopsided."""
    scaled = estimate.scaled(display_scale(unit))
    if scaled.value is None:
        return UNDEFINED
    decimals = _decimals(scaled, _SENTENCE_DIGITS)
    number = f"{scaled.value:z,.{decimals}f}"
    if not scaled.margin:
        return _with_unit(number, unit)
    if scaled.value == scaled.low == 0 and scaled.high:
        return f"{_with_unit('0', unit)} (under {scaled.high:,.{_decimals(scaled)}f}{'%' if unit == SHARE else ''})"
    low, high = (-math.inf if scaled.low is None else scaled.low), scaled.high or 0
    if math.isinf(scaled.margin) or high - low < 1.7 * scaled.margin or low == 0:
        return f"{_with_unit(number, unit)} ({interval_text(estimate, unit)})"
    return _with_unit(f"{number} ± {scaled.margin:,.{decimals}f}", unit)


def _significant(value: float, unit: str, digits: int, rounding: str = ROUND_HALF_EVEN) -> Decimal:
    """At the scale shown. Whole digits are never rounded away, and nor is a share's distance from 100%."""
    scaled = Decimal(f"{round(value * display_scale(unit), _most_decimals(abs(value))):.15g}")
    if unit == SHARE and 99 < scaled < 100:
        digits = max(digits, 2 - (100 - scaled).adjusted())
    return Context(max(digits, scaled.adjusted() + 1), rounding).plus(scaled)


def rounded(value: float, unit: str = "", digits: int = 3) -> str:
    """For a title or a target."""
    return _with_unit(f"{_significant(value, unit, digits).normalize():z,f}", unit)


def two_digits(value: float, unit: str) -> str:
    """An estimate in passing. It keeps the last zero of "1.0 points", which an exact 1 would not have."""
    number = _significant(value, unit, 2)
    return _with_unit(f"{number:z,.{max(1 - number.adjusted(), 0)}f}", unit)


def bound_text(bound: float, unit: str) -> str:
    """A limit on a change in a figure of this unit. It is rounded up, so that it still holds."""
    unit = unit_of_change(unit)
    return _with_unit(f"{_significant(bound, unit, 2, ROUND_UP).normalize():z,f}", unit)


def unit_of_change(unit: str) -> str:
    return POINTS_OF_SHARE if unit == SHARE else unit


def typed(value: object) -> str:
    """A setting as the user would type it after `--set KEY=`."""
    return value if isinstance(value, str) else json.dumps(value)


def setting_text(setting: Mapping[str, object]) -> str:
    return ", ".join(f"{key} = {typed(value)}" for key, value in setting.items())


def listed(items: Iterable[object], most: int = 8, joint: str = "and") -> str:
    """As in a sentence, cut short after `most`."""
    texts = [str(item) for item in items]
    if len(texts) > most:
        texts = [*texts[:most], f"{len(texts) - most:,} more"]
    return f" {joint} ".join([", ".join(texts[:-1]), texts[-1]] if len(texts) > 1 else texts)


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def capital(text: str) -> str:
    """A name from code, such as longest_wait, stays as it is."""
    return text if "_" in text.partition(" ")[0] else text[:1].upper() + text[1:]


def winners_text(winners: int) -> str:
    """A game's last line, from its set of winning seats."""
    seats = [seat + 1 for seat in range(winners.bit_length()) if winners >> seat & 1]
    if not seats:
        return "The game is cut off unfinished, with no winner,"
    return f"Seat {seats[0]} wins" if len(seats) == 1 else f"Seats {listed(seats, 12)} share the win"
