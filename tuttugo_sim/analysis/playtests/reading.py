"""From a sheet to its games. Whatever is left out is named."""

import math
import re
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from ...base.errors import InputError, shown
from ...base.limits import MOST_PLAYTESTS
from ...engine.descriptor import Descriptor
from ...measure.wording import counted, listed
from .columns import MINUTES, Header, Playtest, header_rating
from .durations import decimal_mark
from .sheet import TOO_LONG, Sheet, read_sheets

_SUMMARY = re.compile(r"(grand |sub-?)?(totals?|sum|average|avg|mean|median)( minutes| time)? ?:?", re.I)
_ENOUGH_TO_SPOT_A_TOTAL = 6  # rows. Among fewer, one game may well last as long as the rest

Row = tuple[int, list[Any]]


class Playtests(NamedTuple):
    header: Header
    games: list[Playtest]
    notes: list[str]


def read_playtests(game: Descriptor, source: object) -> Playtests:
    rating = partial(header_rating, game)
    sheet, *other_tabs = read_sheets(source, rating)
    if not sheet.rated(rating):
        found = listed(map(shown, sheet.likely_headings))
        raise InputError(
            f"no column is headed {MINUTES}. {f'The headings seem to be {found}' if found else 'It is empty'}."
        )
    header = Header(game, sheet.rows[top := sheet.header(rating)])
    rows = [(row, cells) for row, cells in enumerate(sheet.rows, 1) if row > top + 1 and _is_filled(header, cells)]
    skipped = {row for row, cells in rows if not _is_game(header, cells)}
    games = _games(sheet, header, rows := [each for each in rows if each[0] not in skipped])
    return Playtests(header, games, list(_notes(header, rows, games, skipped, [sheet, *other_tabs])))


def _is_filled(header: Header, cells: list[Any]) -> bool:
    """The header may come again, as on a printed sheet."""
    return any(cell != "" for cell in cells) and list(map(str, cells)) != header.headings


def _is_game(header: Header, cells: list[Any]) -> bool:
    first = next(cell for cell in cells if cell != "")
    return any(cells[place] != "" for place in header.places.values()) and not _SUMMARY.fullmatch(str(first))


def _games(sheet: Sheet, header: Header, rows: list[Row]) -> list[Playtest]:
    if not rows or len(rows) > MOST_PLAYTESTS:
        raise InputError(TOO_LONG if rows else "it has a header, but no games under it.")
    place, width = header.places[MINUTES], max(n for n, heading in enumerate(header.headings, 1) if heading)
    for row, cells in rows if sheet.separator == "," else ():
        if any(cells[width:]) and cells[place].isdigit() and re.fullmatch(r"\d+( ?min\w*)?", cells[place + 1]):
            with header.locating(row, MINUTES):
                raise InputError(
                    f"is {cells[place]},{cells[place + 1]} one number? The row has more cells than the header."
                )
    mark = decimal_mark((cells[place] for _, cells in rows), sheet.separator)
    *others, last = games = [header.playtest(row, cells, mark) for row, cells in rows]
    if len(games) >= _ENOUGH_TO_SPOT_A_TOTAL and math.isclose(last.minutes, sum(each.minutes for each in others)):
        with header.locating(last.row, MINUTES):
            raise InputError("this is the sum of the rows above. Delete it, or write Total at the start of the row.")
    return games


def _notes(
    header: Header, rows: list[Row], games: list[Playtest], skipped: set[int], tabs: list[Sheet]
) -> Iterator[str]:
    if len(tabs) > 1:
        yield f"Only the tab {shown(tabs[0].name)} is read, and not {listed(shown(tab.name) for tab in tabs[1:])}."
    if ignored := list(dict.fromkeys(header.ignored([cells for _, cells in rows]))):
        yield f"Ignored {'column' if len(ignored) == 1 else 'columns'}: {listed(ignored, 30)}."
    if skipped:
        yield f"Left out, as a total or a remark: {'row' if len(skipped) == 1 else 'rows'} {listed(sorted(skipped))}."
    if named := sum(isinstance(each.winner, str) for each in games):
        yield f"The winner is a name in {counted(named, 'game')}. Names are ignored: give the seat. Seat 1 starts."
