"""What the columns of a sheet mean, and the game that one row holds."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any, NamedTuple

from openpyxl.utils import get_column_letter

from ...base import names
from ...base.errors import InputError, concerning, shown
from ...base.kinds import ListOf, Whole
from ...base.limits import MOST_PLAYERS
from ...base.rules import families_of, keys_of
from ...engine.descriptor import Descriptor
from .durations import minutes_in

MINUTES, LENGTH, WINNER = OWN_COLUMNS = "minutes", "length", "winner"
_NOT_KNOWN = re.compile(r"|[-–—?]+|#?n/?a|n\.a\.|nan|null|none|unknown", re.I)
_SEAT = re.compile(r"(?:seat ?)?#?([-+]?[\d.]+)", re.I)


class Playtest(NamedTuple):
    row: int  # as a spreadsheet numbers it
    minutes: float
    rules: dict[str, Any]
    length: int | None
    winner: int | str | None  # a seat, or else a name


@cache
def meaning(game: Descriptor, heading: str) -> str:
    """One of OWN_COLUMNS, a rule's key, or "" for a column that is ignored."""
    if own := names.find(heading, (*OWN_COLUMNS, game.length_unit)):
        return own if own in OWN_COLUMNS else LENGTH
    with suppress(InputError):
        if (key := game.rules.find(heading)[0]) not in families_of(game.rules):
            return key
    return ""


def header_rating(game: Descriptor, cells: list[Any]) -> int:
    headings = [cell for cell in cells if cell and isinstance(cell, str)]
    has_minutes = any(names.find(heading, [MINUTES]) for heading in headings)
    return sum(bool(meaning(game, heading)) for heading in headings) if has_minutes else 0


class Header:
    def __init__(self, game: Descriptor, cells: list[Any]) -> None:
        self.game, self.headings, self.places = game, list(map(str, cells)), dict[str, int]()
        for place, heading in enumerate(self.headings):
            if (key := meaning(game, heading)) in self.places:
                raise InputError(f"{self.label(self.places[key])} and {self.label(place)} both give {key}. Keep one.")
            if key:
                self.places[key] = place

    def label(self, place: int) -> str:
        return f"column {get_column_letter(place + 1)} ({self.headings[place]})".removesuffix(" ()")

    def ignored(self, rows: list[list[Any]]) -> Iterator[str]:
        known = [*OWN_COLUMNS, self.game.length_unit, *keys_of(self.game.rules)]
        for place, heading in enumerate(self.headings):
            if heading and place not in self.places.values():
                guess = names.meant(heading, [name for name in known if meaning(self.game, name) not in self.places])
                yield f"{shown(heading)} (did you mean {guess}?)" if guess else shown(heading)
            elif not heading and any(row[place] != "" for row in rows):
                yield f"{self.label(place)}, which has no heading"

    @contextmanager
    def locating(self, row: int, key: str) -> Iterator[None]:
        with concerning(f"row {row}, {self.label(self.places[key])}" if key in self.places else f"row {row}"):
            yield

    def playtest(self, row: int, cells: list[Any], mark: str) -> Playtest:
        found: dict[str, Any] = {}
        for key, place in self.places.items():
            with self.locating(row, key):
                if key == MINUTES:
                    found[key] = minutes_in(cells[place], mark)
                elif not _NOT_KNOWN.fullmatch(str(cells[place])):
                    found[key] = self._read(key, cells[place])
        minutes, length, winner = (found.pop(key, None) for key in OWN_COLUMNS)
        return Playtest(row, minutes, found, length, winner)

    def _read(self, key: str, cell: Any) -> Any:
        if key == WINNER:
            seat = _SEAT.fullmatch(str(_plain_number(cell)))
            return Whole(1, MOST_PLAYERS).read(key, seat[1]) if seat else str(cell)
        if key == LENGTH:
            count = re.sub(rf" ?{self.game.length_unit}?$", "", str(cell), flags=re.I)
            return Whole(1, 10**8).read(key, _plain_number(count))
        kind = self.game.rules.find(key)[1]
        return kind.read(key, cell if isinstance(kind, ListOf) else _plain_number(cell))


def _plain_number(cell: Any) -> Any:
    """From 12,5 and 10 000."""
    if isinstance(cell, str) and re.fullmatch(r"\d{1,3}([ '’]\d{3})+|\d+,\d\d?", cell):
        return re.sub(r"[ '’]", "", cell).replace(",", ".")
    return cell
