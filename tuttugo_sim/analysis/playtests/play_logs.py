"""Sheets that log all of somebody's plays, as BoardGameGeek and BG Stats export them.

Such a log has other games, plays that were not timed or not finished, and its minutes under "length".
"""

import re

from ...base import names
from ...base.errors import InputError, shown
from .columns import LENGTH, Header, words_of
from .sheet import Row

# These match a heading's words, as `words_of` gives them.
_GAME_HEADING = re.compile(r"(board ?)?game( name| title| played)?|object ?name|item( name)?|spiel|jeu|juego")
_UNFINISHED = re.compile(r"incomplete|unfinished|abandoned|aborted|ignored?|excluded?")
_FINISHED = re.compile(r"finished|completed?|included?")
_QUANTITY = re.compile(r"quantity|qty|plays|(number |no )(of )?(games|plays)|games( played)?")

_YES = re.compile(r"1(\.0)?|true|y|yes|x", re.I)
_NO = re.compile(r"0(\.0)?|false|n|no", re.I)
_STOPPED = re.compile(r"incomplete|unfinished|abandoned|aborted|dnf|not finished", re.I)
# What a column of games holds when it only tells one playtest from the next.
_NUMBERING = re.compile(r".*(\d| vs?\.? ).*|.{0,2}|[IVX]+|([a-z]+|First|Second|Third|\w+th|Last|Rematch|\w+day)\b.*")


def left_out_plays(header: Header, rows: list[Row]) -> dict[int, str]:
    """The rows that are no whole, timed game of this kind, each with the reason."""
    left_out = {}
    game_column = _game_column(header, rows)
    is_log = game_column is not None or bool(header.seats)
    name = ""
    for row in rows:
        if game_column is not None:
            name = row.text(game_column) or name
        if name and not _is_this_game(header, name):
            left_out[row.number] = "another game"
        elif _is_unfinished(header, row):
            left_out[row.number] = "not finished"
        elif is_log and row.text(header.minutes) in ("0", "0.0"):
            left_out[row.number] = "not timed"
        else:
            _check_quantity(header, row)
    return left_out


def _is_this_game(header: Header, name: str) -> bool:
    """Allows for a misspelling, initials, and more words such as an edition."""
    title = words_of(header.game.title)
    initials = "".join(word[0] for word in title.split())
    plain = names.plain(words_of(name))
    return names.plain(title) in plain or plain == initials or bool(names.meant(plain, [title]))


def _game_column(header: Header, rows: list[Row]) -> int | None:
    """The column that names each row's game. Whatever its heading, it is one in which a cell is just this game."""
    for column in header.unread:
        cells = list(dict.fromkeys(row.text(column) for row in rows if row.has_value(column)))
        heading = words_of(header.headings[column])
        is_headed = _GAME_HEADING.fullmatch(heading)
        if any(names.find(cell, [header.game.title]) for cell in cells) and not re.search("note|comment", heading):
            return column
        if is_headed and any(_is_this_game(header, cell) for cell in cells):
            return column
        titles = [cell for cell in cells if not _NUMBERING.fullmatch(cell)]
        if is_headed and titles:
            raise InputError(
                f"{header.label(column)} has {shown(titles[0])}, and never {header.game.title}. "
                f"Write {header.game.title} in its rows, or delete the column if they all are."
            )
    return None


def _is_unfinished(header: Header, row: Row) -> bool:
    for column in header.unread:
        heading = words_of(header.headings[column])
        cell = row.text(column)
        if _STOPPED.fullmatch(cell):
            return True
        if _UNFINISHED.fullmatch(heading) and _YES.fullmatch(cell):
            return True
        if _FINISHED.fullmatch(heading) and _NO.fullmatch(cell):
            return True
    return False


def _check_quantity(header: Header, row: Row) -> None:
    for column in header.unread:
        cell = row.text(column).removesuffix(".0")
        if cell.isdecimal() and cell not in ("0", "1") and _QUANTITY.fullmatch(words_of(header.headings[column])):
            raise InputError(
                f"row {row.number}, {header.label(column)}: are its minutes for one game, or for all {cell}? "
                "Give each game one row, or delete the column."
            )


def length_is_time(header: Header, games: list[Row]) -> bool:
    """Whether a column headed "length" repeats the minutes, and so is no count of rounds or turns."""
    column = header.columns.get(LENGTH)
    if column is None or not names.find(header.headings[column], [LENGTH]):
        return False
    filled = [row for row in games if row.has_value(column)]
    copies = [row for row in filled if row.cells[column] == row.cells.get(header.minutes)]
    return len(copies) > len(filled) / 2
