"""Telling the rows that sum a sheet up from its games.

No one sign is enough: a game may last just as long as the average, and a note may say "total chaos". So a row is left
out when two signs agree, of its label, its place and its arithmetic. With less, it is asked back or is a game.
"""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from statistics import median

from openpyxl.utils import get_column_letter

from ...base.errors import InputError
from .columns import MINUTES, Header
from .labels import LONGEST_FOOTER, label_rows
from .sheet import Row

_ROUNDING = 0.051  # minutes, for a figure that is shown with one decimal


@dataclass
class _Games:
    """Some games, which a row might sum up."""

    rows: list[Row] = field(default_factory=list)
    minutes: float = 0

    def sum_to(self, minutes: float, fewest: int = 2) -> bool:
        return len(self.rows) >= fewest and abs(minutes - self.minutes) < _ROUNDING

    def average(self, minutes: float, fewest: int = 3, within: float = _ROUNDING) -> bool:
        return len(self.rows) >= fewest and abs(minutes - self.minutes / len(self.rows)) < within

    def sum_to_cell(self, row: Row, column: int) -> bool:
        with suppress(ValueError):
            return float(row.text(column)) == sum(float(game.text(column) or 0) for game in self.rows)
        return False


class _Sorter:
    """Goes down a sheet, and sorts its rows into games and summaries."""

    def __init__(self, header: Header, rows: list[Row]) -> None:
        self.header = header
        self.labels = label_rows(header, rows)
        self.minutes = {row.number: header.minutes_or_zero(row) for row in rows}
        # The plain rows show no sign of being a summary, and are what a summary would be of.
        self.plain = self._games([row for row in rows if not self.labels[row.number].signs and not self._is_sure(row)])
        self.block = _Games()  # the games since the last summary
        self.summaries: list[int] = []
        self.odd_games: list[int] = []

    def take(self, row: Row) -> None:
        """Sorts the next row, or raises an error if it could be either."""
        if self._is_sure(row) or self._has_two_signs(row):
            self.summaries.append(row.number)
            self.block = _Games()
            return
        doubt = self._doubt(row)
        if doubt:
            with self.header.locating(row.number, MINUTES):
                raise InputError(
                    f"{doubt}. Delete it, or write Total at the start of the row. "
                    "If it is a game, label it like the others, or move it up among them."
                )
        label = self.labels[row.number]
        is_sum = self._is_at_edge(row) and self.block.sum_to(self.minutes[row.number])
        if label.signs or (is_sum and not label.game_marks):
            self.odd_games.append(row.number)
        self.block.rows.append(row)
        self.block.minutes += self.minutes[row.number]

    def _games(self, rows: list[Row]) -> _Games:
        return _Games(rows, sum(self.minutes[row.number] for row in rows))

    def _is_at_edge(self, row: Row) -> bool:
        """Whether a row has no plain row above it, or none below."""
        plain = self.plain.rows
        return not plain or not plain[0].number < row.number < plain[-1].number

    def _follows_summary(self) -> bool:
        return bool(self.summaries) and not self.block.rows

    def _sets_to_sum_up(self, row: Row) -> list[_Games]:
        """The games just above a row and, if it is at the top or the foot, all the others."""
        if not self._is_at_edge(row):
            return [self.block]
        if self.labels[row.number].signs:
            return [self.block, self.plain]
        return [self.block, self._games([other for other in self.plain.rows if other is not row])]

    def _is_sure(self, row: Row) -> bool:
        return self.labels[row.number].is_plain_summary or _has_summary_formula(self.header, row)

    def _has_two_signs(self, row: Row) -> bool:
        label = self.labels[row.number]
        minutes = self.minutes[row.number]
        sets = self._sets_to_sum_up(row)
        is_sum = any(games.sum_to(minutes) for games in sets)
        is_average = any(games.average(minutes, fewest=2 if label.has_word else 3) for games in sets)
        is_in_footer = self._follows_summary() and self._is_at_edge(row)
        if label.mentions_word and self._is_at_edge(row) and any(games.sum_to(minutes, fewest=3) for games in sets):
            return True
        return label.signs + (is_sum or is_average or is_in_footer) >= 2

    def _doubt(self, row: Row) -> str:
        """Why a row with too few signs to be left out cannot be taken for a game either, if that is so."""
        label = self.labels[row.number]
        minutes = self.minutes[row.number]
        is_suspect = label.is_unusual or (label.mentions_word and self._is_at_edge(row))
        for games in self._sets_to_sum_up(row):
            if games.sum_to(minutes):
                # Among few games one may well last as long as the rest, above all if it has a date or the like.
                has_marks = any(not games.sum_to_cell(row, column) for column in label.game_marks)
                if is_suspect or len(games.rows) >= (5 if has_marks else 3):
                    return f"this is the sum of the {'rows above' if games is self.block else 'other rows'}"
            if games.average(minutes) and (is_suspect or self._is_only_fraction(row)):
                return "this is the average of the other rows"
        if label.game_marks:
            return ""
        if label.signs and (self._is_at_edge(row) or self.block.average(minutes, fewest=2, within=0.51)):
            return "the row is labelled unlike the games"
        if self._follows_summary() and self._is_footer_figure(row):
            return "the row follows a total, and may be the least, the most, the median or the count"
        return ""

    def _is_only_fraction(self, row: Row) -> bool:
        """Whether the other games took whole minutes, and this one, which has no date or the like, did not."""
        if not self._is_at_edge(row) or self.labels[row.number].game_marks:
            return False
        return [number for number, minutes in self.minutes.items() if minutes % 1] == [row.number]

    def _is_footer_figure(self, row: Row) -> bool:
        """Whether only a few rows end the sheet from here, and this one repeats a figure of the games above."""
        footer = self.plain.rows[-LONGEST_FOOTER:]
        if not footer or row.number < footer[0].number:
            return False
        above = [self.minutes[other.number] for other in self.plain.rows if other.number < row.number]
        return bool(above) and self.minutes[row.number] in (min(above), max(above), median(above), len(above))


def _has_summary_formula(header: Header, row: Row) -> bool:
    """Whether the minutes are worked out from several others, as in =SUM(B2:B9), =B2+B3 or =SUM(Plays[minutes])."""
    formula = row.formulas.get(header.minutes, "").replace("$", "")
    formula = re.sub(r"![A-Z\d:]+", "", formula)  # cells of other tabs
    letter = get_column_letter(header.minutes + 1)
    cells = set(re.findall(rf"\b{letter}\d+\b", formula))
    whole_column = re.search(rf"\b{letter}\d*:{letter}\b", formula)
    return len(cells) > 1 or bool(whole_column) or f"[{header.headings[header.minutes]}]" in formula


def summary_rows(header: Header, rows: list[Row]) -> tuple[list[int], list[int]]:
    """The numbers of the rows that are totals or the like, and of those that count as games in spite of one sign."""
    sorter = _Sorter(header, rows)
    for row in rows:
        sorter.take(row)
    return sorter.summaries, sorter.odd_games
