"""A game's minutes, as people write them. Whatever could be read two ways is asked back."""

import datetime
import re
from collections.abc import Iterable
from typing import NamedTuple

from ...base.errors import InputError, shown
from ...base.values import is_number

_NUMBER = r"(\d+(?:[.,]\d*)?|[.,]\d+)"
_PLAIN = re.compile(rf"\+?{_NUMBER}(e[+-]?\d\d?)?")
_WITH_UNITS = re.compile(
    rf"(?:{_NUMBER} ?h(?:ours?|rs?)?\.? ?)?"
    rf"(?:{_NUMBER} ?(?:m(?:in(?:ute)?s?)?\.?|') ?)?"
    rf"(?:{_NUMBER} ?s(?:ec(?:ond)?s?)?\.?)?"
)
_CLOCK = re.compile(r"(?:(\d+) days?,? )?(\d{1,3}):([0-5]?\d):([0-5]?\d(?:[.,]\d+)?)")
_TWO_PARTS = re.compile(r"(\d{1,3}):([0-5]\d)(?: ?min\w*)?")
_MAYBE_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}([.,])\d{3}(?![.,]?\d)")
_LONGEST = 100_000
_DOUBTFUL_HOURS = 4  # from here on, a typed 12:30 is always likelier than such a game


class Duration(NamedTuple):
    """The time that one cell gives."""

    minutes: float
    # A spreadsheet keeps a typed 2:30 as 2:30:00, so a clock time with no seconds may mean 60 times less than it says.
    may_be_seconds: bool = False


def decimal_mark(cells: Iterable[str], separator: str) -> str:
    """The decimal mark of a column, judged by the cells in which it cannot be marking thousands."""
    text = "".join(_MAYBE_THOUSANDS.sub("", cell).rstrip(".") for cell in cells)
    if "," in text or (separator == ";" and "." not in text):
        return ","
    return "."


def read_duration(cell: object, mark: str) -> Duration:
    """The time in a cell. A bare number is minutes, and has the decimal `mark`."""
    duration = _read(cell, mark)
    if not 0 < duration.minutes <= _LONGEST:
        fault = "the cell has no value" if cell == "" else f"{shown(cell)} is not a game's minutes"
        raise InputError(
            f"{fault}. Write them as 12, 12.5, 12 min or 0:12:30, above 0 and up to {_LONGEST:,}, "
            "or delete the row if the game was not timed."
        )
    if duration.may_be_seconds and duration.minutes >= 60 * _DOUBTFUL_HOURS:
        raise hours_or_minutes(duration)
    return duration


def looks_like_duration(text: str) -> bool:
    """Whether text has the form of a time, whatever its value."""
    return bool(text) and any(form.fullmatch(text.lower()) for form in (_PLAIN, _TWO_PARTS, _CLOCK, _WITH_UNITS))


def hours_or_minutes(duration: Duration) -> InputError:
    """The question to ask about a time that `may_be_seconds`."""
    hours, minutes = divmod(round(duration.minutes), 60)
    typed = f"{hours}:{minutes:02}"
    return _two_readings(f"{typed}:00, which is how a spreadsheet keeps {typed},", hours, minutes)


def _read(cell: object, mark: str) -> Duration:
    """It is 0 for a cell that is no time at all."""
    if isinstance(cell, datetime.date):
        raise InputError(
            f"the spreadsheet holds a date there ({cell:%Y-%m-%d}). Format it as a number, and type it again."
        )
    if is_number(cell):
        return Duration(cell)

    text = str(cell).lower()  # a spreadsheet's time or duration prints as on a clock
    doubt = _MAYBE_THOUSANDS.search(text)
    if doubt and doubt[1] != mark and ":" not in text:
        whole, fraction = doubt[0].split(doubt[1])
        raise InputError(f"is {doubt[0]} meant as {whole}{fraction} or as {whole}{mark}{fraction}? Write it that way.")
    if _PLAIN.fullmatch(text):
        return Duration(_number(text))
    parts = _TWO_PARTS.fullmatch(text)
    if parts:
        raise _two_readings(text, int(parts[1]), int(parts[2]))
    parts = _CLOCK.fullmatch(text)
    if parts:
        days, hours, minutes, seconds = map(_number, parts.groups("0"))
        return Duration(60 * (24 * days + hours) + minutes + seconds / 60, may_be_seconds=not seconds)
    parts = _WITH_UNITS.fullmatch(text)
    if parts:
        hours, minutes, seconds = map(_number, parts.groups("0"))
        return Duration(60 * hours + minutes + seconds / 60)
    return Duration(0)


def _number(text: str) -> float:
    return float(text.replace(",", "."))


def _two_readings(text: str, first: int, second: int) -> InputError:
    return InputError(
        f"{text} could be minutes and seconds, or hours and minutes. "
        f"Write the minutes as {round(first + second / 60, 2):g} or as {60 * first + second}."
    )
