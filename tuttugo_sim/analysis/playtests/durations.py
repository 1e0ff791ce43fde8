"""A game's minutes, as people write them. Whatever could be read two ways is asked back."""

import datetime
import re
from collections.abc import Iterable

from ...base.errors import InputError, shown

_NUMBER = r"(\d+(?:[.,]\d*)?|[.,]\d+)"
_PLAIN = re.compile(rf"\+?{_NUMBER}(e[+-]?\d\d?)?")
_WITH_UNITS = re.compile(
    rf"(?:{_NUMBER} ?h(?:ours?|rs?)?\.? ?)?"
    rf"(?:{_NUMBER} ?(?:m(?:in(?:ute)?s?)?\.?|') ?)?"
    rf"(?:{_NUMBER} ?s(?:ec(?:ond)?s?)?\.?)?"
)
_CLOCK = re.compile(r"(?:0 days )?(\d{1,3}):([0-5]?\d):([0-5]?\d(?:[.,]\d+)?)")
_TWO_PARTS = re.compile(r"(\d{1,3}):([0-5]\d)(?: ?min\w*)?")
_MAYBE_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}([.,])\d{3}(?![.,]?\d)")
_LONGEST = 100_000
# A spreadsheet stores a typed 12:30 as 12:30:00. From so many hours on, that is likelier than such a game.
_DOUBTFUL_HOURS = 4


def decimal_mark(cells: Iterable[object], separator: str) -> str:
    """That of a column, judged by the cells in which it cannot be marking thousands."""
    marks = set("".join(_MAYBE_THOUSANDS.sub("", cell).rstrip(".") for cell in cells if isinstance(cell, str)))
    return "," if "," in marks or (separator == ";" and "." not in marks) else "."


def minutes_in(cell: object, mark: str) -> float:
    minutes = _read(cell, mark)
    if minutes is None or not 0 < minutes <= _LONGEST:
        what = "the cell has no value" if cell == "" else f"{shown(cell)} is not a game's minutes"
        raise InputError(f"{what}. Write them as 12, 12.5, 12 min or 0:12:30, above 0 and up to {_LONGEST:,}.")
    return minutes


def _read(cell: object, mark: str) -> float | None:
    if isinstance(cell, datetime.time):
        return _on_the_clock(cell.hour, cell.minute, cell.second + cell.microsecond / 1e6)
    if isinstance(cell, datetime.timedelta):
        minutes, seconds = divmod(cell.total_seconds(), 60)
        return _on_the_clock(*divmod(int(minutes), 60), seconds)
    if isinstance(cell, datetime.date):
        raise InputError(
            f"the spreadsheet holds a date there ({cell:%Y-%m-%d}). Format it as a number, and type it again."
        )
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        return cell
    return _in_text(cell.lower(), mark) if isinstance(cell, str) else None


def _in_text(text: str, mark: str) -> float | None:
    if (doubt := _MAYBE_THOUSANDS.search(text)) and doubt[1] != mark and ":" not in text:
        whole, fraction = doubt[0].split(doubt[1])
        raise InputError(f"is {doubt[0]} meant as {whole}{fraction} or as {whole}{mark}{fraction}? Write it that way.")
    if _PLAIN.fullmatch(text):
        return _number(text)
    if parts := _TWO_PARTS.fullmatch(text):
        raise _two_readings(text, int(parts[1]), int(parts[2]))
    if parts := _CLOCK.fullmatch(text):
        return _on_the_clock(int(parts[1]), int(parts[2]), _number(parts[3]))
    if parts := _WITH_UNITS.fullmatch(text):
        hours, minutes, seconds = map(_number, parts.groups("0"))
        return 60 * hours + minutes + seconds / 60
    return None


def _number(text: str) -> float:
    return float(text.replace(",", "."))


def _on_the_clock(hours: int, minutes: int, seconds: float) -> float:
    if hours >= _DOUBTFUL_HOURS and not seconds:
        raise _two_readings(
            f"{hours}:{minutes:02}:00, which is how a spreadsheet keeps {hours}:{minutes:02},", hours, minutes
        )
    return 60 * hours + minutes + seconds / 60


def _two_readings(text: str, first: int, second: int) -> InputError:
    return InputError(
        f"{text} could be minutes and seconds, or hours and minutes. "
        f"Write the minutes as {round(first + second / 60, 2):g} or as {60 * first + second}."
    )
