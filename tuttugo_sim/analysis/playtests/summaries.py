"""Telling the rows that sum a sheet up from its games.

No one sign is enough: a game may last just as long as the average, and a note may say "total chaos". So a row is left
out when two signs agree, of its words, its place and its arithmetic. With less, it is asked back or is a game.
"""

import calendar
import re
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass
from statistics import median

from openpyxl.utils import get_column_letter

from ...base.errors import InputError
from .header import MINUTES, WINNER, Header, words_of
from .rows import Row

_WORD = (
    r"(grand |sub ?)?totals?|sum|overall|averages?|avg|mean|median|minimum|maximum|longest|shortest|count|std|stdev|"
    r"summe|gesamt|durchschnitt|mittelwert|somme|moyenne|suma|promedio|m[eé]dia|totale|totaal|gemiddelde|σ|ø"
)
_SUMMARY_WORD = re.compile(rf"\b({_WORD})\b")
_SUMMARY_LABEL = re.compile(rf"({_WORD})( minutes| time)?")
_CALENDAR = [*calendar.day_name, *calendar.day_abbr, *calendar.month_name[1:], *calendar.month_abbr[1:]]
_DATE_OR_NUMBER = re.compile(rf"\b(\d+|tues|thurs?|sept|{'|'.join(_CALENDAR)})\b", re.I)
_NOTES = re.compile(r"note|comment|remark", re.I)
_LONGEST_FOOTER = 6  # rows
_ROUNDING = 0.051  # minutes, for a figure that is shown with one decimal


@dataclass
class _Label:
    """What the cells beside a row's minutes suggest."""

    is_plain_summary: bool = False  # it says "Total" and no more
    has_word: bool = False  # it has such a word, where a label would stand
    is_out_of_place: bool = False  # it is words, in a column of dates or numbers
    is_unusual: bool = False  # it differs from the games in some lesser way

    @property
    def signs(self) -> int:
        return self.has_word + self.is_out_of_place


@dataclass
class _Games:
    """Some games, which a row might sum up."""

    count: int = 0
    minutes: float = 0

    def sum_to(self, minutes: float, fewest: int = 2) -> bool:
        return self.count >= fewest and abs(minutes - self.minutes) < _ROUNDING

    def average(self, minutes: float, fewest: int = 3, within: float = _ROUNDING) -> bool:
        return self.count >= fewest and abs(minutes - self.minutes / self.count) < within


class _Labeller:
    """Compares each row's first cell, apart from its minutes, with the rest of that cell's column."""

    def __init__(self, header: Header, rows: list[Row]) -> None:
        self.header = header
        # A label may stand just outside the headings. What is further off is no part of the table.
        beside = {min(header.headings) - 1, max(header.headings) + 1}
        self.columns = sorted({*header.headings, *beside} - {header.minutes})
        self.word_counts = Counter[tuple[int, str]]()
        cells: defaultdict[int, list[str]] = defaultdict(list)
        for row in rows:
            for column, words in self._cells(row):
                self.word_counts.update((column, word) for word in set(words.split()))
                if not _SUMMARY_WORD.search(words):
                    cells[column].append(words)
        # The columns that put the games in order, with a date, a number or "Game 3" in most rows.
        self.ordered = {column for column in cells if self._is_ordered(column, cells[column])}
        self.leftmost = min([header.minutes, *self.ordered])

    def _cells(self, row: Row) -> list[tuple[int, str]]:
        return [(column, words_of(row.text(column))) for column in self.columns if row.has_value(column)]

    def _is_ordered(self, column: int, cells: list[str]) -> bool:
        fitting = sum(self._is_date_or_number(column, words) for words in cells)
        return fitting >= max(len(cells) / 2, 2) or fitting >= max(len(cells) - _LONGEST_FOOTER, 3)

    def _is_date_or_number(self, column: int, words: str) -> bool:
        """Any other words must be ones that the column has again."""
        others = _DATE_OR_NUMBER.sub("", words).split()
        has_rare_word = any(len(word) > 2 and self.word_counts[column, word] < 2 for word in others)
        return bool(_DATE_OR_NUMBER.search(words)) and not has_rare_word

    def label(self, row: Row) -> _Label:
        if _SUMMARY_LABEL.fullmatch(words_of(row.text(self.header.minutes))):
            return _Label(is_plain_summary=True)
        cells = self._cells(row)
        if not cells:
            return _Label(is_unusual=self.leftmost < self.header.minutes)
        column, words = cells[0]
        in_front = [text for place, text in cells if place < self.header.minutes]
        has_word = bool(_SUMMARY_WORD.search(words))
        label = _Label(is_plain_summary=bool(in_front and _SUMMARY_LABEL.fullmatch(words)))
        if in_front and not _NOTES.search(self.header.headings.get(column, "")):
            label.has_word = has_word
        else:
            label.has_word = words in ("total", "sum")  # "average" may be a note on how the game went

        if column in self.ordered and words and (in_front or column not in self.header.columns.values()):
            label.is_out_of_place = bool(_SUMMARY_WORD.match(words)) or not _DATE_OR_NUMBER.search(words)
            label.is_unusual = not self._is_date_or_number(column, words)
        lacks_first_cell = self.leftmost < min(column, self.header.minutes)
        label.is_unusual |= has_word or lacks_first_cell or any(map(_SUMMARY_LABEL.fullmatch, in_front))
        return label

    def marks_of_a_game(self, row: Row) -> list[int]:
        """The columns in which a row has what games have, such as a date or the players."""
        marks = []
        for column, words in self._cells(row):
            is_in_order = column in self.ordered and self._is_date_or_number(column, words)
            if is_in_order or column == self.header.columns.get(WINNER):
                marks.append(column)
        return marks


def _has_formula(header: Header, row: Row) -> bool:
    """Whether the minutes are worked out from several others, as in =SUM(B2:B9), =B2+B3 or =SUM(Plays[minutes])."""
    formula = row.formulas.get(header.minutes, "").replace("$", "")
    formula = re.sub(r"![A-Z\d:]+", "", formula)  # cells of other tabs
    letter = get_column_letter(header.minutes + 1)
    references = re.findall(rf"\b{letter}(?:\d+\b|(?=:)|(?<=:{letter})\b)", formula)
    return len(references) > 1 or f"[{header.headings[header.minutes]}]" in formula


def _also_adds_up(column: int, row: Row, others: list[Row]) -> bool:
    with suppress(ValueError):
        return float(row.text(column)) == sum(float(other.text(column) or 0) for other in others)
    return False


class _Sorter:
    """Goes down a sheet, and sorts its rows into games and summaries."""

    def __init__(self, header: Header, rows: list[Row]) -> None:
        self.header = header
        self.labeller = _Labeller(header, rows)
        self.labels = {row.number: self.labeller.label(row) for row in rows}
        self.minutes = {row.number: header.minutes_or_zero(row) for row in rows}
        # The plain rows show no sign of being a summary, and are what a summary would be of.
        self.plain = [row for row in rows if not self.labels[row.number].signs and not _has_formula(header, row)]
        self.total = sum(self.minutes[row.number] for row in self.plain)
        self.block: list[Row] = []  # the games since the last summary
        self.block_minutes = 0.0
        self.summaries: list[Row] = []
        self.odd_games: list[Row] = []

    def take(self, row: Row) -> None:
        if self._is_summary(row):
            self.summaries.append(row)
            self.block = []
            self.block_minutes = 0
            return
        doubt = self._doubt(row)
        if doubt:
            with self.header.locating(row.number, MINUTES):
                raise InputError(
                    f"{doubt}. Delete it, or write Total at the start of the row. "
                    "If it is a game, label it like the others, or move it up among them."
                )
        if self.labels[row.number].signs:
            self.odd_games.append(row)
        self.block.append(row)
        self.block_minutes += self.minutes[row.number]

    def _is_at_edge(self, row: Row) -> bool:
        return not self.plain or not self.plain[0].number < row.number < self.plain[-1].number

    def _follows_summary(self) -> bool:
        return bool(self.summaries) and not self.block

    def _others(self, row: Row) -> list[_Games]:
        """The sets of games that a row in this place might sum up."""
        sets = [_Games(len(self.block), self.block_minutes)]
        if self._is_at_edge(row) and self.labels[row.number].signs:
            sets.append(_Games(len(self.plain), self.total))
        elif self._is_at_edge(row):
            sets.append(_Games(len(self.plain) - 1, self.total - self.minutes[row.number]))
        return sets

    def _is_summary(self, row: Row) -> bool:
        label = self.labels[row.number]
        if label.is_plain_summary or _has_formula(self.header, row):
            return True
        minutes = self.minutes[row.number]
        fewest = 2 if label.has_word else 3
        adds_up = any(games.sum_to(minutes) or games.average(minutes, fewest) for games in self._others(row))
        is_in_footer = self._follows_summary() and self._is_at_edge(row)
        return label.signs + (adds_up or is_in_footer) >= 2

    def _doubt(self, row: Row) -> str:
        """Why a row with too few signs to be left out cannot be taken for a game either, if that is so."""
        label = self.labels[row.number]
        minutes = self.minutes[row.number]
        others = self._others(row)
        marks = self.labeller.marks_of_a_game(row)
        for games, rows in zip(others, (self.block, self.plain), strict=False):
            if games.sum_to(minutes):
                summed = [other for other in rows if other is not row]
                has_marks = any(not _also_adds_up(column, row, summed) for column in marks)
                # Among few games, one may well last as long as the rest.
                if label.is_unusual or games.count >= (5 if has_marks else 3):
                    return "this is the sum of the rows above" if rows is self.block else "this is the sum of the rest"
        if any(games.average(minutes) for games in others) and (label.is_unusual or self._is_only_fraction(row)):
            return "this is the average of the other rows"
        if marks:
            return ""
        if label.signs and (self._is_at_edge(row) or others[0].average(minutes, 2, within=0.51)):
            return "the row is labelled unlike the games"
        if self._follows_summary() and self._is_footer_figure(row):
            return "the row follows a total, and may be the least, the most, the median or the count"
        return ""

    def _is_only_fraction(self, row: Row) -> bool:
        """Whether the other games took whole minutes, and this one, which has no date or the like, did not."""
        if not self._is_at_edge(row) or self.labeller.marks_of_a_game(row):
            return False
        return [number for number, minutes in self.minutes.items() if minutes % 1] == [row.number]

    def _is_footer_figure(self, row: Row) -> bool:
        """Whether only a few rows end the sheet from here, and this one repeats a figure of the games above."""
        above = [self.minutes[other.number] for other in self.plain if other.number < row.number]
        if not above or len(self.plain) - len(above) > _LONGEST_FOOTER:
            return False
        return self.minutes[row.number] in (min(above), max(above), median(above), len(above))


def summary_rows(header: Header, rows: list[Row]) -> tuple[list[Row], list[Row]]:
    """The rows that are totals or the like, and those that count as games in spite of an odd label."""
    sorter = _Sorter(header, rows)
    for row in rows:
        sorter.take(row)
    return sorter.summaries, sorter.odd_games
