"""Figures as text, with no more digits than their intervals can carry."""

import json
import math
from collections.abc import Iterable, Mapping

from .metrics import SHARE
from .statistics import Estimate

POINTS_OF_SHARE = "percentage points"  # the unit of a difference between shares
_TABLE_DIGITS, _SENTENCE_DIGITS = 7, 5  # of an exact figure


def display_scale(unit: str) -> int:
    return 100 if unit in (SHARE, POINTS_OF_SHARE) else 1


def _decimals(estimate: Estimate, digits: int = _TABLE_DIGITS) -> int:
    size, margin = abs(estimate.value or 0), estimate.margin
    if all(each is None or each == round(each) for each in estimate):
        return 0
    if not margin:
        return max(digits - 1 - math.floor(math.log10(size or 1)), 0)
    return 1 if math.isinf(margin) else min(max(-math.floor(math.log10(margin / 2.5)), 0), 6)


def _with_unit(number: str, unit: str) -> str:
    return f"{number}%" if unit == SHARE else f"{number} {unit.removesuffix('s') if number == '1' else unit}".strip()


def value_text(estimate: Estimate, unit: str) -> str:
    """The figure alone, with a per cent sign if it is a share."""
    scaled = estimate.scaled(display_scale(unit))
    if scaled.value is None:
        return "undefined"
    return f"{scaled.value:z,.{_decimals(scaled)}f}{'%' if unit == SHARE else ''}"


def interval_text(estimate: Estimate, unit: str) -> str:
    scaled = estimate.scaled(display_scale(unit))
    if scaled.value is None:
        return ""
    ends = ["?" if end is None else f"{end:z,.{_decimals(scaled)}f}" for end in (scaled.low, scaled.high)]
    return " to ".join(ends) + ("%" if unit == SHARE else "")


def estimate_text(estimate: Estimate, unit: str) -> str:
    """For a sentence: "17.32 ± 0.02 rounds", or both ends where the interval is lopsided."""
    scaled = estimate.scaled(display_scale(unit))
    if scaled.value is None:
        return "undefined"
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


def rounded(value: float, unit: str = "", digits: int = 3) -> str:
    """For a title or a target."""
    scaled = round(value * display_scale(unit), digits + 1)
    number = f"{scaled:z,.0f}" if abs(scaled) >= 10 ** (digits - 1) else f"{scaled:z,.{digits}g}"
    return _with_unit(number, unit)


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
    return text[:1].upper() + text[1:]


def winners_text(winners: int) -> str:
    """A game's last line, from its set of winning seats."""
    seats = [seat + 1 for seat in range(winners.bit_length()) if winners >> seat & 1]
    if not seats:
        return "The game is cut off unfinished, with no winner,"
    return f"Seat {seats[0]} wins" if len(seats) == 1 else f"Seats {listed(seats, 12)} share the win"
