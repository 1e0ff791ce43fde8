"""Figures, settings and lists as text. `rounding` decides the digits."""

import json
import re
from collections.abc import Iterable

from ..base.aliases import Setting
from .metrics import SHARE
from .rounding import digits_at, place_beside_interval, significant
from .statistics import Estimate

POINTS_OF_SHARE = "percentage points"  # the unit of a difference between shares
UNDEFINED = "undefined"
NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")


def display_scale(unit: str) -> int:
    """What a figure is multiplied by when it is shown: shares are shown in per cent."""
    return 100 if unit in (SHARE, POINTS_OF_SHARE) else 1


def unit_of_change(unit: str) -> str:
    """The unit of a difference between two figures of this unit."""
    return POINTS_OF_SHARE if unit == SHARE else unit


def with_unit(label: str, unit: str) -> str:
    """A heading with its unit in brackets. An own metric may have none."""
    return f"{label} ({unit})" if unit else label


def _digits(estimate: Estimate, unit: str) -> list[str]:
    """The value, the ends of the interval and the margin, all to one place. Those that are undefined are empty."""
    shown = estimate.scaled(display_scale(unit))
    place = place_beside_interval(shown)
    return ["" if number is None else digits_at(number, place) for number in (*shown, shown.margin)]


def value_text(estimate: Estimate, unit: str) -> str:
    """The figure alone, with a per cent sign if it is a share."""
    value, *_ = _digits(estimate, unit)
    return value + _sign(unit) if value else UNDEFINED


def interval_text(estimate: Estimate, unit: str) -> str:
    """The interval alone: "17.30 to 17.34", or the one end that is known."""
    value, low, high, _ = _digits(estimate, unit)
    if low and high:
        return f"{low} to {high}{_sign(unit)}"
    if low or high:
        return f"at {'least' if low else 'most'} {low or high}{_sign(unit)}"
    return value and "too few games for an interval"


def estimate_text(estimate: Estimate, unit: str) -> str:
    """The figure and its interval for a table: "17.32 ± 0.02", or both ends if they are lopsided."""
    if estimate.value is None or not estimate.margin:
        return value_text(estimate, unit)
    value, _, high, margin = _digits(estimate, unit)
    if estimate.value == estimate.low == 0 and high:
        return f"0{_sign(unit)} (under {high}{_sign(unit)})"
    if not estimate.low or estimate.high is None or estimate.high - estimate.low < 1.7 * estimate.margin:
        return f"{value_text(estimate, unit)} ({interval_text(estimate, unit)})"
    return f"{value} ± {margin}{_sign(unit)}"


def rounded(value: float, unit: str = "", digits: int = 3) -> str:
    """A number that has no interval, as in a title or a target."""
    return _amount(significant(value, digits, display_scale(unit), is_share=unit == SHARE), unit)


def bound_text(bound: float, unit: str) -> str:
    """A limit on a change in a figure of this unit. It is rounded up, so that it still holds."""
    return _amount(significant(bound, 2, display_scale(unit), up=True), unit_of_change(unit))


def _sign(unit: str) -> str:
    return "%" if unit == SHARE else ""


def _amount(number: str, unit: str) -> str:
    """The number with its unit, which is singular for 1."""
    if unit == SHARE:
        return f"{number}%"
    if number in ("1", "-1") and unit != "s":
        unit = unit.removesuffix("s")
    return f"{number} {unit}".strip()


def typed(value: object) -> str:
    """A value as the user would type it after `--set KEY=`."""
    return value if isinstance(value, str) else json.dumps(value)


def setting_text(setting: Setting) -> str:
    """Keys and their values, as in "players = 3, goal = 5000"."""
    return ", ".join(f"{key} = {typed(value)}" for key, value in setting.items())


def listed(items: Iterable[object], most: int = 8, joint: str = "and") -> str:
    """The items as in a sentence, "a, b and c", cut short after `most`."""
    texts = [str(item) for item in items]
    if len(texts) > most:
        texts[most:] = [f"{len(texts) - most:,} more"]
    if len(texts) < 2:
        return "".join(texts)
    return f"{', '.join(texts[:-1])} {joint} {texts[-1]}"


def under(house_rules: Iterable[str]) -> str:
    """The end of a line that says what was played: ", under jackpot". It is empty without house rules."""
    named = listed(house_rules)
    return named and f", under {named}"


def counted(number: int, thing: str) -> str:
    """A count with its noun: "1 game", "2,000 games"."""
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def spaced(name: str) -> str:
    """A name from code as words."""
    return " ".join(re.sub(r"(?<=[^\W_])_+(?=[^\W_])", " ", name).split())


def capital(text: str) -> str:
    """The text with a capital letter first, unless it begins with a name from code, such as longest_wait."""
    if "_" in text.partition(" ")[0]:
        return text
    return text[:1].upper() + text[1:]


def winners_text(winners: int) -> str:
    """The start of a game's last line, from its set of winning seats."""
    seats = [seat + 1 for seat in range(winners.bit_length()) if winners >> seat & 1]
    if not seats:
        return "The game is cut off unfinished, with no winner,"
    if len(seats) == 1:
        return f"Seat {seats[0]} wins"
    return f"Seats {listed(seats, 12)} share the win"
