"""Telling a sheet's games from its other rows: totals and the like, and the other plays of a log.

A row is left out if it says what it is. Short of that, no one sign is enough: a game may last just as long as the
average, and a note may say "total chaos". So a row is left out on two signs, and is asked back on one strong one.
"""

import re
from itertools import groupby
from statistics import mode
from typing import NamedTuple

from ...base import names
from ...base.errors import InputError, shown
from .columns import MINUTES, Header, words_of
from .sheet import Row

# These match words, as `words_of` gives them.
_SUMMARY = (
    r"(grand |sub ?)?totals?|sum|overall|averages?|avg|mean|median|minimum|maximum|longest|shortest|std|stdev|"
    r"per game|all games|summe|(ins)?gesamt|(durch)?schnitt|mittelwert|somme|moyenne|suma|promedio|m[eé]dia|totale|"
    r"totaal|gemiddelde|σ|ø"
)
_FILLER = r"\d+|of|for|over|all|in|the|per|games?|plays?|played|minutes|mins?|time|length|duration|so far|dev"
_SAYS_SUMMARY = re.compile(rf"(({_FILLER}) )*({_SUMMARY})( ({_FILLER}))*")
_OPENS_LIKE_SUMMARY = re.compile(rf"({_SUMMARY})\b")
_HINTS_AT_SUMMARY = re.compile(rf"\b({_SUMMARY}|all|both|(al)?together|combined|typical)\b")
_DAY = re.compile(r"(mon|tues?|wed(s|nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?|today|yesterday")
_GAME_HEADING = re.compile(r"(board ?)?game( name| title| played)?|object ?name|item( name)?|spiel|jeu|juego")

# These match "heading: cell", in such words.
_NOT_FINISHED = re.compile(
    r"(incomplete|unfinished|abandoned|aborted|ignored?|excluded?): (1( 0)?|true|y|yes|x)|"
    r"(finished|completed?|included?): (0( 0)?|false|n|no)|"
    r".*: (incomplete|unfinished|abandoned|aborted|dnf|not finished)"
)
_SEVERAL_GAMES = re.compile(r"(quantity|qty|plays|(number |no )(of )?(games|plays)|games( played)?): ([2-9]|\d\d)( 0)?")

# What a column of games holds when it only tells one playtest from the next.
_NUMBERING = re.compile(r".*(\d| vs?\.? ).*|.{0,2}|[IVX]+|([a-z]+|First|Second|Third|\w+th|Last|Rematch|\w+day)\b.*")
_ROUNDING = 0.051  # minutes, for a figure that is shown with one decimal
_TOP_ROWS = 5  # which show how the games are labelled


class _Label(NamedTuple):
    """What the cells beside a row's minutes say about it."""

    words: str  # of its first cell, unless that is a note or the winner
    says_summary: bool  # as "Total (3 games)" does
    has_hint: bool  # it has such a word among others
    has_note: bool  # another cell says so, which may just describe a game
    is_dated: bool  # it has a date or a number, as the games do
    is_undated: bool  # it lacks the date or number that they have
    is_out_of_place: bool  # it has words in place of that


def summary_rows(header: Header, rows: list[Row]) -> list[int]:
    """The numbers of the rows that are totals or the like."""
    usual_form = _usual_form(header, rows)
    labels = {row.number: _label(header, row, usual_form) for row in rows}
    minutes = {row.number: header.minutes_or_zero(row) for row in rows}
    plain = [number for number, label in labels.items() if not label.has_hint and not label.is_out_of_place]
    summaries: list[int] = []
    block: list[float] = []  # the games since the last summary
    for number, label in labels.items():
        is_at_edge = not plain or not plain[0] < number < plain[-1]
        others = [minutes[other] for other in plain if other != number] if is_at_edge else []
        is_at_foot = bool(plain) and number >= plain[-1]
        with header.locating(number, MINUTES):
            is_summary = _is_summary(label, minutes[number], block, others, is_at_foot)
        if is_summary:
            summaries.append(number)
            block = []
        else:
            block.append(minutes[number])
    return summaries


def _is_summary(label: _Label, minutes: float, block: list[float], others: list[float], is_at_foot: bool) -> bool:
    """Judges a row by the `block` of games above it and, if it is at the top or the foot, by all the `others`."""
    summed = max(len(games) if abs(minutes - sum(games)) < _ROUNDING else 0 for games in (block, others))
    is_mean = len(others) >= 3 and abs(minutes - sum(others) / len(others)) < _ROUNDING
    follows_summary = is_at_foot and bool(others) and not block
    # A game often lasts as long as the mean, so that is no sign beside a mere hint.
    adds_up = summed >= 2 or follows_summary or (is_mean and label.is_out_of_place)
    if label.says_summary or label.has_hint + label.is_out_of_place + adds_up >= 2:
        return True

    # Among few games one may well last as long as the rest, above all if it has a date.
    is_suspect = label.is_undated or label.has_hint or label.has_note
    if summed >= (3 if is_at_foot else 5) or (not label.is_dated and summed >= (2 if is_suspect else 3)):
        doubt = "this is the sum of other rows"
    elif is_mean and not label.is_dated and (is_suspect or minutes % 1):
        doubt = "this is the average of the other rows"
    elif (label.is_out_of_place and others) or (is_at_foot and _OPENS_LIKE_SUMMARY.match(label.words)):
        doubt = "the row is labelled unlike the games"
    elif follows_summary and not label.is_dated:
        doubt = "the row stands alone under a total"
    else:
        return False
    raise InputError(
        f"{doubt}. Delete it, or write Total at the start of the row. "
        "If it is a game, label it like the others, or move it up among them."
    )


def _label(header: Header, row: Row, usual_form: str) -> _Label:
    first = min(header.headings)
    # A label may stand just outside the headings. What is further off is no part of the table.
    columns = [first - 1, *header.headings, max(header.headings) + 1]
    cells = {column: words_of(row.text(column)) for column in columns if row.has_value(column)}
    start = min(cells, default=first)
    words = cells.get(start, "")
    if start >= header.minutes or (_is_free_text(header, start) and words not in ("total", "average")):
        words = ""

    marked = [column for column in cells if _SAYS_SUMMARY.fullmatch(cells[column])]
    says_summary = header.minutes in marked or words == "min" or bool(_SAYS_SUMMARY.fullmatch(words))
    is_marked_in_front = any(column < header.minutes and not _is_free_text(header, column) for column in marked)
    has_hint = says_summary or is_marked_in_front or bool(_HINTS_AT_SUMMARY.search(words))
    form = _form(row.text(first))
    is_undated = usual_form not in ("", form)
    is_out_of_place = is_undated and first in cells and (has_hint or form == "w")
    # A total may have a number too: under a heading such as players, or if the rows were numbered in advance.
    may_be_total = first in header.columns.values() or is_marked_in_front
    is_dated = form == usual_form != "" and not may_be_total
    return _Label(words, says_summary, has_hint, bool(marked), is_dated, is_undated, is_out_of_place)


def _is_free_text(header: Header, column: int) -> bool:
    """Whether a column's words describe a game, and so are no label."""
    return bool(re.search("note|comment|remark|winner", header.headings.get(column, ""), re.I))


def _usual_form(header: Header, rows: list[Row]) -> str:
    """The form that the games at the top have in the first column, if it dates or numbers them."""
    first = min(header.headings)
    top = [row.text(first) for row in rows[:_TOP_ROWS]]
    forms = [_form(text) for text in top if not _HINTS_AT_SUMMARY.search(words_of(text))]
    if len(forms) < 2 or first == header.minutes or _is_free_text(header, first):
        return ""
    usual = mode(forms)
    return usual if usual != "w" and forms.count(usual) >= max(2, len(forms) / 2) else ""


def _form(text: str) -> str:
    """A letter for each kind of word in a text, of day, number and other word: "nw" for "Game 3" and for "3 May"."""
    kinds = set()
    for word in words_of(text).split():
        if word.isdecimal():
            kinds.add("n")
        else:
            kinds.add("d" if _DAY.fullmatch(word) else "w")
    return "".join(sorted(kinds))


def other_plays(header: Header, rows: list[Row]) -> dict[int, str]:
    """The rows that are no whole, timed game of this kind, as in a log of all one's plays. Each has its reason."""
    left_out = {}
    unread = header.unread
    game_column = _game_column(header, rows)
    is_log = game_column is not None or header.seats
    name = ""
    for row in rows:
        facts = [f"{unread[column]}: {words_of(row.text(column))}" for column in row.cells if column in unread]
        if game_column is not None:
            name = row.text(game_column) or name
        if name and not _is_this_game(header, name):
            left_out[row.number] = "another game"
        elif any(map(_NOT_FINISHED.fullmatch, facts)):
            left_out[row.number] = "not finished"
        elif is_log and row.text(header.minutes) in ("0", "0.0"):
            left_out[row.number] = "not timed"
        elif any(map(_SEVERAL_GAMES.fullmatch, facts)):
            raise InputError(
                f"row {row.number} has a quantity of several games. Are its minutes for one game, or for all? "
                "Give each game one row, or delete the column."
            )

    if {"player", "player name", "name", "participant"} & set(unread.values()):
        runs = [len(list(same_time)) for _, same_time in groupby(rows, header.minutes_or_zero)]
        if len(runs) > 1 and min(runs) > 1:
            raise InputError("each time is repeated, as if there were a row for each player. Give each game one row.")
    return left_out


def _is_this_game(header: Header, name: str) -> bool:
    """Allows for a misspelling, initials, and more words such as an edition."""
    title = words_of(header.game.title)
    initials = "".join(word[0] for word in title.split())
    plain = names.plain(words_of(name))
    return names.plain(title) in plain or plain == initials or bool(names.meant(plain, [title]))


def _game_column(header: Header, rows: list[Row]) -> int | None:
    """The column that names each row's game. Whatever its heading, it is one in which a cell is just this game."""
    title = header.game.title
    for column, heading in header.unread.items():
        cells = sorted({row.text(column) for row in rows})
        is_of_games = _GAME_HEADING.fullmatch(heading)
        if (is_of_games or heading in ("title", "name")) and any(_is_this_game(header, cell) for cell in cells):
            return column
        if is_of_games:
            for cell in cells:
                if not _NUMBERING.fullmatch(cell):
                    raise InputError(
                        f"{header.label(column)} has {shown(cell)}, and never {title}. "
                        f"Write {title} in its rows, or delete the column if they all are."
                    )
        elif words_of(title) in map(words_of, cells) and not re.search("note|comment|variant|version|rules", heading):
            return column
    return None
