"""What the columns of a sheet mean.

A column is read if its heading is a key, or a usual way to say one. Any other is ignored, unless its heading hints at
the players, a rule or the time, and its cells would then change the fit. That is asked back.
"""

import difflib
import re
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import takewhile
from typing import Any

from openpyxl.utils import get_column_letter

from ...base import names
from ...base.aliases import Keys
from ...base.errors import InputError, concerning
from ...base.kinds import ListOf, Whole
from ...base.limits import MOST_PLAYERS
from ...base.rules import PLAYERS, Rules
from ...engine.definition.descriptor import Descriptor
from ...measure.wording import NUMBERS
from .durations import Duration, decimal_mark, read_duration
from .sheet import Row

MINUTES, LENGTH, WINNER = OWN_COLUMNS = "minutes", "length", "winner"
_LAST_HEADER_ROW = 100

# These match a heading's words, as `words_of` gives them.
_TIME = r"(total )?(game |play |playing )?(duration |time |length |playtime )?(in )?(mins?|minut\w+)( played| taken)?"
_COUNT = r"((number|num|no|nr|nb|n|total|how many) ?(of )?)?{0}s( count| played| n)?|{0} ?count"
_OF_ONE_PLAYER = re.compile(r"(?:name |score )?(?:player|seat|p|score|name) (\d+)(?: name| username| score| points)?")
_MAY_BE_PLAYERS = re.compile(
    r"(?<!new )(players|people|person(s|en|as)|participants|attend|gamers|testers|friends|guests|opponents|"
    r"seats|heads$|spieler|joueurs|jugadores|jogadores|giocatori|spelers)(?! (age|rating|score|out|left))|"
    r"^(\b(player|who|names?|group|table|party|team|size|(head)?count|how|many|of|at|us|playing|played|present|"
    r"number|num|no|pax|ppl|pl|pc|np|p|n)\b ?)+$"
)
_MAY_BE_GOAL = re.compile(r"\b(target|(play\w*|up|first|race) to|to win|limit)\b")
_FILLER = re.compile(r"\b(start\w*|initial|each|per|player|points?|score|number|num|of)\b")

_SEAT = re.compile(r"(?:seat ?)?#?([-+]?[\d.]+)", re.I)


@dataclass
class Playtest:
    """One timed game, and what the model says of its minutes at the assumed pace."""

    row: int
    duration: Duration
    rules: Keys
    length: int | None
    winner: int | str | None  # a seat, or else a name

    expected: float = 0
    variance: float = 0  # by the luck of the dice alone
    margin: float = 0  # the simulation's own error in `expected`

    @property
    def slowness(self) -> float:
        """How many times as long as expected it took."""
        return self.duration.minutes / self.expected


@lru_cache(maxsize=4096)
def words_of(text: str) -> str:
    """The words and numbers of a text, in lower case with a space between: "numPlayers" gives "num players"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text.replace("(s)", "s"))
    return " ".join(re.findall(r"[^\W\d_]+|\d+", spaced.casefold()))


@lru_cache(maxsize=4096)
def _exact_key(game: Descriptor, heading: str) -> str:
    """One of OWN_COLUMNS or a rule's key, if the heading is its name."""
    own = names.find(heading, (*OWN_COLUMNS, game.length_unit))
    if own:
        return own if own in OWN_COLUMNS else LENGTH
    with suppress(InputError):
        key, _ = game.rules.find(heading)
        if key not in game.rules.families:
            return key
    return ""


def _usual_key(game: Descriptor, heading: str) -> str:
    """The same for the usual other ways to say it, such as "No. of players"."""
    step = game.length_unit.removesuffix("s")
    for key, pattern in (MINUTES, _TIME), (PLAYERS, _COUNT.format("player")), (LENGTH, _COUNT.format(step)):
        if re.fullmatch(pattern, words_of(heading)):
            return key
    return ""


def minutes_columns(row: Row) -> list[int]:
    """The columns in which a row could be heading the minutes."""
    return [column for column in row.cells if re.fullmatch(_TIME, words_of(row.text(column)))]


def header_rank(game: Descriptor, row: Row) -> tuple[bool, bool, int]:
    """How well a row would do as the header. With no minutes, the most text ranks best, for the error to quote."""
    headings = [cell for cell in row.cells.values() if isinstance(cell, str)]
    if not minutes_columns(row):
        return False, False, len(headings)
    keys = [_exact_key(game, heading) for heading in headings]
    return True, MINUTES in keys, len(keys) - keys.count("")  # "Total minutes" may be the label of a figure


def likeliest_header(game: Descriptor, rows: Iterable[Row]) -> Row:
    """The first of the best ranked rows near the top."""
    top = takewhile(lambda row: row.number <= _LAST_HEADER_ROW, rows)
    return max(top, key=partial(header_rank, game), default=Row(0, {}))


class Header:
    """The headings of a sheet, and the column that gives each key."""

    def __init__(self, game: Descriptor, top: Row, rows: list[Row], separator: str) -> None:
        self.game = game
        self.headings = {column: top.text(column) for column in sorted(top.cells)}
        self.columns: dict[str, int] = {}
        self._add_columns(_exact_key)
        self._add_columns(_usual_key)
        self.minutes = self.columns[MINUTES]
        self._mark = decimal_mark([row.text(self.minutes) for row in rows], separator)

        # If nothing gives the players, they are counted from columns such as "player 2 name". This has each one's seat.
        self.seats = {}
        for column, heading in self.headings.items():
            match = _OF_ONE_PLAYER.fullmatch(words_of(heading))
            if match:
                self.seats[column] = match[1]
        if PLAYERS in self.columns or len(set(self.seats.values())) < 2:
            self.seats.clear()

    def _add_columns(self, key_of: Callable[[Descriptor, str], str]) -> None:
        """Finds the columns of the keys that have none yet."""
        settled = {"", *self.columns}
        for column, heading in self.headings.items():
            key = key_of(self.game, heading)
            if key not in settled and self.columns.setdefault(key, column) != column:
                raise InputError(f"{self.label(self.columns[key])} and {self.label(column)} both give {key}. Keep one.")

    @property
    def rule_keys(self) -> list[str]:
        """The rules that the sheet gives."""
        keys = [key for key in self.columns if key not in OWN_COLUMNS]
        return [PLAYERS, *keys] if self.seats else keys

    @property
    def unread(self) -> dict[int, str]:
        """The words of each heading that gives no key."""
        read = {*self.columns.values(), *self.seats}
        return {column: words_of(heading) for column, heading in self.headings.items() if column not in read}

    def label(self, column: int) -> str:
        """A column's name in a message, such as "column B (minutes)"."""
        return f"column {get_column_letter(column + 1)} ({self.headings.get(column, 'no heading')})"

    def locating(self, row: int, key: str) -> AbstractContextManager[None]:
        """Puts the place of a key's cell in front of any input error raised inside."""
        if key in self.columns:
            return concerning(f"row {row}, {self.label(self.columns[key])}")
        return concerning(f"row {row}")

    def minutes_or_zero(self, row: Row) -> float:
        """A row's minutes, or 0 if they cannot be read."""
        with suppress(InputError):
            return read_duration(row.cells.get(self.minutes, ""), self._mark).minutes
        return 0

    def playtest(self, row: Row) -> Playtest:
        """The game in a row."""
        with self.locating(row.number, MINUTES):
            if self.minutes in row.doubts:
                raise InputError(row.doubts[self.minutes])
            duration = read_duration(row.cells.get(self.minutes, ""), self._mark)
        values = {}
        for key, column in self.columns.items():
            if key != MINUTES and row.has_value(column):
                with self.locating(row.number, key):
                    values[key] = _read_cell(self.game, key, row.cells[column])
        seats = {seat for column, seat in self.seats.items() if row.has_value(column)}
        if seats:
            values[PLAYERS] = len(seats)
        length = values.pop(LENGTH, None)
        winner = values.pop(WINNER, None)
        return Playtest(row.number, duration, values, length, winner)


def _read_cell(game: Descriptor, key: str, cell: Any) -> Any:
    """The value of a cell, for any key but the minutes."""
    if key == WINNER:
        seat = _SEAT.fullmatch(str(_plain_number(cell)))
        return Whole(1, MOST_PLAYERS).read(key, seat[1]) if seat else str(cell)
    if key in (LENGTH, PLAYERS) and isinstance(cell, str):
        cell = re.sub(rf"(?<=\d) ?(p|players|{game.length_unit}?)$", "", cell, flags=re.I)
    kind = Whole(1, 10**8) if key == LENGTH else game.rules.find(key)[1]
    return kind.read(key, cell if isinstance(kind, ListOf) else _plain_number(cell))


def _plain_number(cell: Any) -> Any:
    """Rewrites 12,5 as 12.5 and 10 000 as 10000."""
    if isinstance(cell, str) and re.fullmatch(r"\d{1,3}([ '’]\d{3})+|\d+,\d\d?", cell):
        return re.sub(r"[ '’]", "", cell).replace(",", ".")
    return cell


def check_unread(header: Header, games: list[Row], rules: Rules) -> None:
    """Asks about any unread column that might change the fit. `rules` hold wherever the sheet gives none."""
    for column, words in header.unread.items():
        rows = [row for row in games if row.has_value(column)]
        label = header.label(column)
        key = _hinted_key(header.game, words)
        if key and key not in header.rule_keys and _would_change(header.game, key, column, rows, rules):
            raise InputError(
                f"does {label} give {key} ({rules.key(key).meaning})? "
                f"If so, head it {key}, with a value in each row. If not, delete or rename it."
            )
        if any(_adds_time(words, row.text(column), header.minutes_or_zero(row)) for row in rows):
            raise InputError(f"is {label} part of the time? Put the whole time under minutes, and delete it.")


def _hinted_key(game: Descriptor, words: str) -> str:
    """The rule that a heading misspells, or says in other words, if any."""
    if _MAY_BE_PLAYERS.search(words):
        return PLAYERS
    # "steals" counts what happened, and "round" numbers the games. Neither misspells a rule.
    if words == "round" or names.find(words, [metric.name for metric in game.metrics]):
        return ""
    keys = {_gist(words_of(key)): key for key in game.rules.all_keys if key not in game.rules.families}
    close = difflib.get_close_matches(_gist(words), keys, cutoff=0.85)
    return keys[close[0]] if close else ""


def _gist(words: str) -> str:
    """What tells one rule from another: "dd" for both "starting dd" and "dd each"."""
    return _FILLER.sub("", _MAY_BE_GOAL.sub("goal", words)).replace(" ", "")


def _would_change(game: Descriptor, key: str, column: int, rows: list[Row], rules: Rules) -> bool:
    """Whether each cell could be a value of the key, and some cell is not the value in force."""
    with suppress(InputError):
        values = []
        for row in rows:
            cell = players_in(row.text(column)) if key == PLAYERS else row.cells[column]
            values.append(_read_cell(game, key, cell))
        return any(value != rules.value(key) for value in values)
    return False


def players_in(text: str) -> int:
    """How many players a text would stand for: the number that it opens with, or else the names that it lists."""
    word, _, _ = words_of(text).partition(" ")
    if word.isdecimal():
        return int(word[:3])
    if word in NUMBERS[1:]:
        return NUMBERS.index(word)
    return len(re.split(r"[,;/&+|]| and ", text))


def _adds_time(heading: str, cell: str, minutes: float) -> bool:
    """Whether a cell gives the minutes another unit, or has hours or seconds that do not just repeat them."""
    if re.fullmatch(r"(time )?units?", heading):
        return cell.lower().startswith(("h", "s"))
    if re.fullmatch(r"s|secs?|seconds", heading) or (re.fullmatch(r"h|hrs?|hours", heading) and minutes < 60):
        return bool(re.fullmatch(r"0*[1-9]\d?(\.0)?", cell))
    return False
