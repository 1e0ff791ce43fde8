"""What the columns of a sheet mean, and the game that one row holds."""

import re
from contextlib import AbstractContextManager, suppress
from functools import lru_cache
from typing import Any, NamedTuple

from openpyxl.utils import get_column_letter

from ...base import names
from ...base.errors import InputError, concerning
from ...base.kinds import ListOf, Whole
from ...base.limits import MOST_PLAYERS
from ...base.rules import families_of
from ...engine.descriptor import Descriptor
from .durations import Duration, decimal_mark, read_duration
from .sheet import Row

MINUTES, LENGTH, WINNER = OWN_COLUMNS = "minutes", "length", "winner"
PLAYERS = "players"

# These match a heading's words, as `words_of` gives them.
_TIME = re.compile(
    r"(total )?(game |play |playing )?(duration |time |length |playtime )?(in )?"
    r"(?P<unit>mins?|minut\w+|secs?|seconds|hrs|hours)( played| taken)?"
)
_COUNT = r"((number|num|no|nr|nb|n|total|how many) ?(of )?)?{0}s( count| played| n)?|{0} ?count"
_OF_ONE_PLAYER = re.compile(r"(?:name |score )?(?:player|seat|p) (\d+)(?: name| username| score)?")

_MINUTES_PER_UNIT = {"m": 1, "s": 1 / 60, "h": 60}
_SEAT = re.compile(r"(?:seat ?)?#?([-+]?[\d.]+)", re.I)


class Playtest(NamedTuple):
    """One timed game."""

    row: int
    duration: Duration
    rules: dict[str, Any]
    length: int | None
    winner: int | str | None  # a seat, or else a name


def words_of(text: str) -> str:
    """The words and numbers of a text, in lower case with a space between: "numPlayers" gives "num players"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text.replace("(s)", "s"))
    return " ".join(re.findall(r"[^\W\d_]+|\d+", spaced.casefold()))


def time_unit(heading: str) -> float:
    """The minutes in the unit that a heading such as "Time (seconds)" names, or 0 for any other heading."""
    match = _TIME.fullmatch(words_of(heading))
    return _MINUTES_PER_UNIT[match["unit"][0]] if match else 0


@lru_cache(maxsize=4096)
def _exact_meaning(game: Descriptor, heading: str) -> str:
    """One of OWN_COLUMNS or a rule's key, if the heading is its name."""
    own = names.find(heading, (*OWN_COLUMNS, game.length_unit))
    if own:
        return own if own in OWN_COLUMNS else LENGTH
    with suppress(InputError):
        key, _ = game.rules.find(heading)
        if key not in families_of(game.rules):
            return key
    return ""


def _usual_meaning(game: Descriptor, heading: str) -> str:
    """The same for the usual other ways to say it, such as "No. of players"."""
    if time_unit(heading):
        return MINUTES
    for key, noun in ((PLAYERS, "player"), (LENGTH, game.length_unit.removesuffix("s"))):
        if re.fullmatch(_COUNT.format(noun), words_of(heading)):
            return key
    return ""


def header_rating(game: Descriptor, row: Row) -> int:
    """How well a row would do as the header: 0 with no column of minutes, and more for each exact heading."""
    headings = [cell for cell in row.cells.values() if isinstance(cell, str)]
    if not any(time_unit(heading) or names.find(heading, [MINUTES]) for heading in headings):
        return 0
    meanings = [_exact_meaning(game, heading) for heading in headings]
    rating = len(meanings) - meanings.count("") + 1
    # "Total minutes" may be the label of a figure, so any row with the exact heading goes first.
    return rating + 1000 if MINUTES in meanings else rating


class Header:
    """The headings of a sheet, and the column that gives each key."""

    def __init__(self, game: Descriptor, top: Row, rows: list[Row], separator: str) -> None:
        self.game = game
        self.headings = {column: top.text(column) for column in sorted(top.cells)}
        self.columns: dict[str, int] = {}
        for column, heading in self.headings.items():
            self._assign(_exact_meaning(game, heading), column)
        self._assign_usual_headings(rows)
        self.seats = self._seat_columns()
        self.minutes = self.columns[MINUTES]
        self._unit = time_unit(self.headings[self.minutes]) or 1
        times = [row.cells.get(self.minutes) for row in rows]
        self._mark = decimal_mark([time for time in times if isinstance(time, str)], separator)

    def _seat_columns(self) -> dict[int, str]:
        """The seat of each column such as "player 2 name", from which the players are counted if nothing gives them."""
        seats = {}
        for column, heading in self.headings.items():
            match = _OF_ONE_PLAYER.fullmatch(words_of(heading))
            if match:
                seats[column] = match[1]
        if PLAYERS in self.columns or len(set(seats.values())) < 2:
            return {}
        return seats

    def _assign(self, key: str, column: int) -> None:
        if key in self.columns:
            raise InputError(f"{self.label(self.columns[key])} and {self.label(column)} both give {key}. Keep one.")
        if key:
            self.columns[key] = column

    def _assign_usual_headings(self, rows: list[Row]) -> None:
        """Other ways to say a key count only where no heading is its name."""
        usual = {column: _usual_meaning(self.game, heading) for column, heading in self.headings.items()}
        if PLAYERS in self.columns and list(usual.values()).count(PLAYERS) > 1:
            column = self.columns[PLAYERS]
            if not any(row.text(column)[:1].isdigit() for row in rows):
                # "Players" has their names, and "Player count" their number.
                del self.columns[PLAYERS]
                del usual[column]
        taken = set(self.columns)
        has_minutes = any(time_unit(heading) == 1 for heading in self.headings.values())
        for column, key in usual.items():
            is_other_unit = key == MINUTES and has_minutes and time_unit(self.headings[column]) != 1
            if key not in taken and not is_other_unit:
                self._assign(key, column)

    @property
    def rule_keys(self) -> list[str]:
        """The rules that the sheet gives."""
        keys = [key for key in self.columns if key not in OWN_COLUMNS]
        return [PLAYERS, *keys] if self.seats else keys

    @property
    def unread(self) -> list[int]:
        """The columns that have a heading, but give no key."""
        read = {*self.columns.values(), *self.seats}
        return [column for column in self.headings if column not in read]

    def label(self, column: int) -> str:
        """A column's name in a message, such as "column B (minutes)"."""
        letter = f"column {get_column_letter(column + 1)}"
        return f"{letter} ({self.headings[column]})" if column in self.headings else letter

    def locating(self, row: int, key: str) -> AbstractContextManager[None]:
        """Puts the place of a key's cell in front of any input error raised inside."""
        if key in self.columns:
            return concerning(f"row {row}, {self.label(self.columns[key])}")
        return concerning(f"row {row}")

    def duration(self, row: Row) -> Duration:
        """The time that a row gives."""
        return read_duration(row.cells.get(self.minutes, ""), self._mark, self._unit)

    def minutes_or_zero(self, row: Row) -> float:
        """A row's minutes, or 0 if they cannot be read."""
        with suppress(InputError):
            return self.duration(row).minutes
        return 0

    def playtest(self, row: Row) -> Playtest:
        """The game in a row."""
        with self.locating(row.number, MINUTES):
            if self.minutes in row.doubts:
                raise InputError(row.doubts[self.minutes])
            duration = self.duration(row)
        values = {}
        for key, column in self.columns.items():
            if key != MINUTES and row.has_value(column):
                with self.locating(row.number, key):
                    values[key] = self.read(key, row.cells[column])
        seats = {seat for column, seat in self.seats.items() if row.has_value(column)}
        if seats:
            values[PLAYERS] = len(seats)
        length = values.pop(LENGTH, None)
        winner = values.pop(WINNER, None)
        return Playtest(row.number, duration, values, length, winner)

    def read(self, key: str, cell: Any) -> Any:
        """The value of a cell, for any key but the minutes."""
        if key == WINNER:
            seat = _SEAT.fullmatch(str(_plain_number(cell)))
            return Whole(1, MOST_PLAYERS).read(key, seat[1]) if seat else str(cell)
        if key == LENGTH:
            count = re.sub(rf" ?{self.game.length_unit}?$", "", str(cell), flags=re.I)
            return Whole(1, 10**8).read(key, _plain_number(count))
        if key == PLAYERS and isinstance(cell, str):
            cell = re.sub(r"(?<=\d) ?p(layers)?$", "", cell, flags=re.I)
        _, kind = self.game.rules.find(key)
        return kind.read(key, cell if isinstance(kind, ListOf) else _plain_number(cell))


def _plain_number(cell: Any) -> Any:
    """Rewrites 12,5 as 12.5 and 10 000 as 10000."""
    if isinstance(cell, str) and re.fullmatch(r"\d{1,3}([ '’]\d{3})+|\d+,\d\d?", cell):
        return re.sub(r"[ '’]", "", cell).replace(",", ".")
    return cell
