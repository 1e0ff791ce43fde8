"""From a sheet to its games. Whatever is left out is named."""

import re
from collections.abc import Collection, Mapping
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from ...base.errors import InputError, shown
from ...base.limits import MOST_PLAYTESTS
from ...engine.descriptor import Descriptor
from ...measure.wording import counted, listed
from .columns import LENGTH, MINUTES, Header, Playtest, header_rating
from .durations import looks_like_duration
from .left_out import summary_rows
from .play_logs import left_out_plays, length_is_time
from .sheet import TOO_LONG, Row, Sheet, likeliest_header
from .sources import read_sheet
from .unread import check_unread, unread_names

_DITTO = re.compile(r"[\"“”„〃]|''|′′|-+ ?(\"|''|\|\||//) ?-+|ditto|same( as above)?", re.I)
_WIDEST_GAP = 1000  # empty rows, within one table


class Playtests(NamedTuple):
    """The games of a sheet, and the notes on how it was read."""

    header: Header
    games: list[Playtest]
    notes: list[str]


def read_playtests(game: Descriptor, source: object, given: Mapping[str, Any]) -> Playtests:
    """Reads the games in a file or a DataFrame. `given` has the rules that the user set for all of them."""
    rating = partial(header_rating, game)
    sheet = read_sheet(source, rating)
    top = likeliest_header(sheet.rows, rating)
    if not rating(top):
        raise _no_header(top)
    above = [row for row in sheet.rows if row.number < top.number]
    below = [row for row in sheet.rows if row.number > top.number]
    header = Header(game, top, below, sheet.separator)
    _check_one_table([*above, top])
    _check_cut_rightly(header, sheet)

    below = [row for row in below if not _is_header_again(header, row)]
    _fill_ditto_marks(header, below)
    remarks = [row for row in below if _is_remark(header, row)]
    rows = [row for row in below if not _is_remark(header, row)]
    summaries, odd_games = summary_rows(header, rows)
    left_out = dict.fromkeys([row.number for row in remarks] + summaries, "a total or a remark")
    left_out |= left_out_plays(header, [row for row in rows if row.number not in left_out])
    rows = [row for row in rows if row.number not in left_out]
    _check_size(header, rows)

    if length_is_time(header, rows):
        del header.columns[LENGTH]
    titles = [sheet.tab, *(" ".join(map(str, row.cells.values())) for row in (*above, *remarks))]
    check_unread(header, rows, titles, given)
    games = [header.playtest(row) for row in rows]

    notes = _notes(sheet, unread_names(header, rows), left_out, games)
    odd = set(odd_games) - left_out.keys()
    if odd:
        notes.append(f"Counted as a game, though it may be a total or the like: {_rows(odd)}.")
    return Playtests(header, games, notes)


def _no_header(likeliest: Row) -> InputError:
    headings = [shown(cell) for cell in likeliest.cells.values()]
    found = "It is empty."
    if likeliest.cells:
        found = f"The headings seem to be {listed(headings)}. If one holds each game's minutes, rename it {MINUTES}."
    return InputError(f"no column is headed {MINUTES}. {found}")


def _check_one_table(rows: list[Row]) -> None:
    """What stands above the header is taken for a title, so it must not be a table of games."""
    for row, following in pairwise(rows):
        for column in row.cells:
            is_minutes = row.text(column).casefold() == MINUTES
            if is_minutes and looks_like_duration(following.text(column)) and len(row.cells) <= len(following.cells):
                raise InputError(
                    f"rows {row.number} and {rows[-1].number} each begin a table with {MINUTES}. "
                    "Put all the games under one header."
                )


def _check_cut_rightly(header: Header, sheet: Sheet) -> None:
    """In a CSV file, a stray quotation mark joins lines into one row, and a decimal comma cuts a cell in two."""
    column = header.minutes
    for row in sheet.rows:
        lines = [line.strip("\n").split(sheet.separator) for line in row.lines]
        timed = [cells for cells in lines if len(cells) > column and looks_like_duration(cells[column].strip(' "'))]
        if len(timed) > looks_like_duration(row.text(column)):
            raise InputError(
                f"row {row.number}: its quotation marks do not pair up, so that a game is lost inside one cell. "
                "Remove or close the stray mark. If the cell is a note of several lines, put it on one."
            )
        is_too_wide = sheet.separator == "," and max(row.cells, default=0) > max(header.headings)
        if is_too_wide and row.text(column).isdigit() and re.fullmatch(r"\d+( ?min\w*)?", row.text(column + 1)):
            with header.locating(row.number, MINUTES):
                raise InputError(
                    f"is {row.text(column)},{row.text(column + 1)} one number? The row has more cells than the header."
                )


def _is_header_again(header: Header, row: Row) -> bool:
    """As at the top of each printed page."""
    return all(row.text(column).casefold() == heading.casefold() for column, heading in header.headings.items())


def _fill_ditto_marks(header: Header, rows: list[Row]) -> None:
    for above, row in pairwise(rows):
        for column in row.cells.keys() & above.cells.keys() & header.headings.keys():
            if _DITTO.fullmatch(row.text(column)):
                row.cells[column] = above.cells[column]


def _is_remark(header: Header, row: Row) -> bool:
    """Whether a row has no minutes, and nothing else of a game: at most some words that run across the columns."""
    if header.minutes in row.cells or header.minutes in row.formulas:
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


def _rows(numbers: Collection[int]) -> str:
    return f"{'row' if len(numbers) == 1 else 'rows'} {listed(sorted(numbers))}"


def _notes(sheet: Sheet, ignored: list[str], left_out: dict[int, str], games: list[Playtest]) -> list[str]:
    notes = []
    if sheet.other_tabs:
        notes.append(f"Only the tab {shown(sheet.tab)} is read, and not {listed(map(shown, sheet.other_tabs))}.")
    if ignored:
        notes.append(f"Ignored {'column' if len(ignored) == 1 else 'columns'}: {listed(ignored, 30)}.")
    for reason in dict.fromkeys(left_out.values()):
        numbers = [number for number in left_out if left_out[number] == reason]
        notes.append(f"Left out, as {reason}: {_rows(numbers)}.")
    named = sum(isinstance(game.winner, str) for game in games)
    if named:
        notes.append(
            f"The winner is a name in {counted(named, 'game')}. Names are ignored: give the seat. Seat 1 starts."
        )
    return notes
