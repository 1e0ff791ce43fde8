"""From a sheet to its games. Whatever is left out is named."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ...base import names
from ...base.aliases import Keys
from ...base.containers import distinct
from ...base.errors import InputError, shown
from ...base.limits import MOST_PLAYTESTS
from ...base.rules import PLAYERS, Rules
from ...engine.definition.descriptor import Descriptor
from ...measure.wording import NUMBERS, counted, listed
from .columns import (
    LENGTH,
    MINUTES,
    OWN_COLUMNS,
    Header,
    Playtest,
    check_unread,
    likeliest_header,
    minutes_columns,
    players_in,
)
from .durations import looks_like_duration
from .formats import read_sheet
from .left_out import other_plays, summary_rows
from .sheet import TOO_LONG, Row, Sheet

_DITTO = re.compile(r"[\"“”„〃]|''|′′|-+ ?(\"|''|\|\||//) ?-+|ditto|same( as above)?", re.I)
# "Six-player games" and "Players: 6", but not the "2-6 players" of a box.
_SAYS_PLAYERS = re.compile(
    rf"(?<![-–])(?<!to )\b(\d+|{'|'.join(NUMBERS[1:])})[- ]?(players?|p)\b|players:? (?P<last>\d+)$", re.I
)
_WIDEST_GAP = 1000  # empty rows, within one table


class Playtests(NamedTuple):
    """The games of a sheet, and the notes on how it was read."""

    header: Header
    rules: Rules  # those that the user set. Only with a row's keys need they make sense
    games: list[Playtest]
    notes: list[str]


def read_playtests(game: Descriptor, source: object, given: Keys) -> Playtests:
    """Reads the games in a file or a DataFrame. `given` has the rules that the user set for all of them."""
    sheet = read_sheet(game, source)
    top = likeliest_header(game, sheet.rows)
    if not minutes_columns(top):
        raise _no_header(top)
    above = [row for row in sheet.rows if row.number < top.number]
    below = sheet.rows[len(above) + 1 :]
    if above and below:  # a header may take two rows
        top.cells = {column: cell for column, cell in above[-1].cells.items() if column in below[0].cells} | top.cells
    header = Header(game, top, below, sheet.separator)
    _check_one_table([*above, top])
    _check_cut_rightly(header, sheet)

    below = [row for row in below if not _is_header_again(header, row)]
    _fill_ditto_marks(header, below)
    remarks = [row for row in below if _is_remark(header, row)]
    rows = [row for row in below if not _is_remark(header, row)]
    left_out = dict.fromkeys([row.number for row in remarks] + summary_rows(header, rows), "a total or a remark")
    left_out |= other_plays(header, [row for row in rows if row.number not in left_out])
    rows = [row for row in rows if row.number not in left_out]
    _check_size(header, rows)

    if _length_is_time(header, rows):
        del header.columns[LENGTH]
    rules = game.rules.unchecked().build(given)
    check_unread(header, rows, rules)
    games = [header.playtest(row) for row in rows]
    for key in header.rule_keys:
        if key not in given:
            _check_empty_cells(header, games, key, rules)
    if PLAYERS not in (*header.rule_keys, *given):
        titles = [" ".join(map(str, row.cells.values())) for row in (*above, *remarks)]
        cells = [row.text(column) for row in rows for column in row.cells]
        _check_players([sheet.tab, *titles, *filter(_SAYS_PLAYERS.fullmatch, cells)], rules.players)
    return Playtests(header, rules, games, list(_notes(sheet, _ignored_columns(header, rows), left_out, games)))


def _no_header(likeliest: Row) -> InputError:
    found = "It is empty."
    if likeliest.cells:
        headings = listed(map(shown, likeliest.cells.values()))
        found = f"The headings seem to be {headings}. If one holds each game's minutes, rename it minutes."
    return InputError(f"no column is headed minutes. {found}")


def _check_one_table(rows: list[Row]) -> None:
    """What stands above the header is taken for a title, so it must not be a table of games."""
    for row, following in pairwise(rows):
        for column in row.cells:
            is_minutes = row.text(column).casefold() == MINUTES
            if is_minutes and looks_like_duration(following.text(column)) and len(row.cells) <= len(following.cells):
                raise InputError(
                    f"rows {row.number} and {rows[-1].number} each begin a table with minutes. "
                    "Put all the games under one header."
                )


def _check_cut_rightly(header: Header, sheet: Sheet) -> None:
    """In a CSV file, a stray quotation mark joins lines into one row, and a decimal comma cuts a cell in two."""
    column = header.minutes
    for row in sheet.rows:
        lines = [line.split(sheet.separator) for line in row.lines]
        times = sum(looks_like_duration(cells[column].strip(' "\n')) for cells in lines if len(cells) > column)
        if times > looks_like_duration(row.text(column)):
            raise InputError(
                f"row {row.number}: its quotation marks do not pair up, so that a game is lost inside one cell. "
                "Remove or close the stray mark. If the cell is a note of several lines, put it on one."
            )
        joined = f"{row.text(column)},{row.text(column + 1)}"
        is_too_wide = sheet.separator == "," and max(row.cells) > max(header.headings)
        if is_too_wide and re.fullmatch(r"\d+,\d+( ?min\w*)?", joined):
            with header.locating(row.number, MINUTES):
                raise InputError(f"is {joined} one number? The row has more cells than the header.")


def _is_header_again(header: Header, row: Row) -> bool:
    """As at the top of each printed page."""
    return all(row.text(column).casefold() == heading.casefold() for column, heading in header.headings.items())


def _fill_ditto_marks(header: Header, rows: list[Row]) -> None:
    for above, row in pairwise(rows):
        for column in header.headings:
            if column in above.cells and _DITTO.fullmatch(row.text(column)):
                row.cells[column] = above.cells[column]


def _is_remark(header: Header, row: Row) -> bool:
    """Whether a row has no minutes, and nothing else of a game: at most some words that run across the columns."""
    if header.minutes in row.cells:
        return False
    is_words = len(row.cells) == 1 and bool(re.search(r"[^\W\d]{3}", row.text(min(row.cells))))
    return is_words or row.cells.keys().isdisjoint(header.columns.values())


def _check_size(header: Header, rows: list[Row]) -> None:
    if not rows:
        raise InputError(f"it has a header, but no games of {header.game.title} under it.")
    if len(rows) > MOST_PLAYTESTS:
        raise InputError(TOO_LONG)
    for above, row in pairwise(rows):
        if row.number - above.number > _WIDEST_GAP:
            raise InputError(f"row {row.number} is far below the other games. Move it up, or delete it.")


def _length_is_time(header: Header, games: list[Row]) -> bool:
    """Whether a column headed "length" repeats the time in minutes or seconds, as in a log from BoardGameGeek."""
    column = header.columns.get(LENGTH)
    if column is None or header.headings[column].lower() != LENGTH:
        return False
    is_copy = []
    for row in games:
        if row.has_value(column):
            length, seconds = row.text(column), 60 * header.minutes_or_zero(row)
            is_seconds = length.isdecimal() and math.isclose(float(length), seconds, rel_tol=0.1)
            is_copy.append(is_seconds or row.cells[column] == row.cells.get(header.minutes))
    return sum(is_copy) > len(is_copy) / 2


def _check_empty_cells(header: Header, games: list[Playtest], key: str, rules: Rules) -> None:
    """Asks about a column that starts filled and is mostly empty, which is how merged cells are saved as CSV."""
    empty = sum(key not in game.rules for game in games)
    if key not in games[0].rules or empty < max(2, len(games) / 2):
        return
    for above, game in pairwise(games):
        if key in above.rules and key not in game.rules and above.rules[key] != rules.value(key):
            with header.locating(game.row, key):
                raise InputError(
                    f"does the empty cell mean {shown(above.rules[key])}, as above it? "
                    f"Fill in the column, or say what its empty cells mean, with --set {key}=VALUE."
                )


def _check_players(texts: list[str], players: int) -> None:
    """Asks about a text, such as a title, that gives other players than are assumed."""
    for text in texts:
        match = _SAYS_PLAYERS.search(text)
        if match and players_in(match["last"] or match[0]) != players:
            raise InputError(
                f"it says {shown(text)}, but has no column of players. "
                f"Add one, or give players with the rules, as in --set players={players}."
            )


def _ignored_columns(header: Header, games: list[Row]) -> list[str]:
    """The ignored columns, as a note names them."""
    known = {*OWN_COLUMNS, header.game.length_unit, *header.game.rules.all_keys}
    unused = known.difference(header.columns, header.headings.values())
    found = []
    for column in header.unread:
        heading = header.headings[column]
        guess = names.meant(heading, unused)
        found.append(f"{shown(heading)} (did you mean {guess}?)" if guess else shown(heading))
    unheaded = {column for row in games for column in row.cells} - header.headings.keys()
    return [*distinct(found), *map(header.label, sorted(unheaded))]


def _notes(sheet: Sheet, ignored: list[str], left_out: dict[int, str], games: list[Playtest]) -> Iterator[str]:
    if sheet.other_tabs:
        yield f"Only the tab {shown(sheet.tab)} is read, and not {listed(map(shown, sheet.other_tabs))}."
    if ignored:
        yield f"Ignored {'column' if len(ignored) == 1 else 'columns'}: {listed(ignored, 30)}."
    for reason in distinct(left_out.values()):
        numbers = sorted(number for number in left_out if left_out[number] == reason)
        yield f"Left out, as {reason}: {'row' if len(numbers) == 1 else 'rows'} {listed(numbers)}."
    *earlier, last = [game.duration.minutes for game in games]
    if len(earlier) == 2 and last == sum(earlier):
        yield f"Row {games[-1].row} counts as a game, though it is the sum of the other two."
    named = sum(isinstance(game.winner, str) for game in games)
    if named:
        yield f"The winner is a name in {counted(named, 'game')}. Names are ignored: give the seat. Seat 1 starts."
