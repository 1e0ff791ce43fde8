"""The rows of a sheet, in one form for every source, and how a CSV file and a DataFrame give them."""

import csv
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any, NamedTuple

import pandas as pd

from ...base.errors import InputError
from ...base.limits import MOST_PLAYTESTS
from ...base.values import native

TOO_LONG = f"it is longer than the limit of {MOST_PLAYTESTS:,} rows of games."
_MOST_ROWS = MOST_PLAYTESTS + 1000  # with room for titles and totals
_MOST_COLUMNS = 500
_LAST_HEADER_ROW = 100
_SEPARATORS = ";\t,|"  # a sheet of one column is read by the first, so that its commas are decimal
_NOT_KNOWN = re.compile(r"|[-–—?]+|#?n/?a|n\.a\.|nan|null|none|unknown", re.I)


@dataclass
class Row:
    """One row of a sheet. Only its filled cells are kept, so that a stray cell far away costs nothing."""

    number: int  # as a spreadsheet numbers it
    cells: dict[int, Any]  # by column, from 0
    doubts: dict[int, str] = field(default_factory=dict)  # why a cell cannot be taken for a game's minutes as it is
    lines: Collection[str] = ()  # of a CSV file, if quotation marks join several into this row

    def text(self, column: int) -> str:
        """A cell as text, which is empty for an empty cell."""
        return str(self.cells.get(column, ""))

    def has_value(self, column: int) -> bool:
        """Whether a cell holds more than a mark for "not known"."""
        return not _NOT_KNOWN.fullmatch(self.text(column))


class Sheet(NamedTuple):
    """The filled rows of a CSV file, a DataFrame or one tab of a workbook."""

    rows: list[Row]
    separator: str = ""
    tab: str = ""
    other_tabs: Collection[str] = ()  # those that have a header too


class Rank(NamedTuple):
    """How well a row would do as the header. The greatest is best."""

    has_minutes: bool
    has_exact_minutes: bool  # "Total minutes" may be the label of a figure
    headings: int


Ranking = Callable[[Row], Rank]


def make_row(number: int, values: Iterable[tuple[int, Any]]) -> Row:
    """A row from pairs of a column and a value, with plain Python values and tidy spaces."""
    cells = {}
    for column, value in values:
        if isinstance(value, str):
            words = unicodedata.normalize("NFKC", re.sub("[\u200b\ufeff]", "", value)).split()
            if words:
                cells[column] = " ".join(words)
        elif pd.isna(value) is not True:
            cells[column] = native(value)
    return Row(number, cells)


def filled_rows(rows: Iterable[Row], counted_columns: Collection[int] = ()) -> list[Row]:
    """The rows that hold anything. It stops as soon as too many are filled: in `counted_columns`, if any are given."""
    filled = []
    count = 0
    for row in rows:
        if row.cells:
            filled.append(row)
            count += not counted_columns or not row.cells.keys().isdisjoint(counted_columns)
        if count > _MOST_ROWS or len(filled) > 10 * _MOST_ROWS:
            raise InputError(TOO_LONG)
    return filled


def likeliest_header(rows: Iterable[Row], rank: Ranking) -> Row:
    """The first of the best ranked rows near the top."""
    top = takewhile(lambda row: row.number <= _LAST_HEADER_ROW, rows)
    return max(top, key=rank, default=Row(0, {}))


def read_csv(text: str, rank: Ranking) -> Sheet:
    """The rows of a CSV file, cut by the separator that gives the best header."""
    separator = max(_SEPARATORS, key=lambda each: rank(likeliest_header(_csv_rows(text, each), rank)))
    rows = filled_rows(_csv_rows(text, separator))
    if any(max(row.cells) >= _MOST_COLUMNS for row in rows):
        raise InputError(f"it is wider than the limit of {_MOST_COLUMNS} columns.")
    return Sheet(rows, separator)


def _csv_rows(text: str, separator: str) -> Iterator[Row]:
    # If every quotation mark is alone in its cell, they quote nothing: they are ditto marks.
    lone_marks = re.findall(rf'(?<![^{separator}\n]) *" *(?![^{separator}\n])', text)
    quote = None if len(lone_marks) == text.count('"') else '"'
    lines = [f"{line}\n" for line in text.split("\n")]
    reader = csv.reader(lines, delimiter=separator, quotechar=quote, skipinitialspace=True)
    first_line = 0
    try:
        for number, cells in enumerate(reader, 1):
            row = make_row(number, enumerate(cells))
            if "\n" in "".join(cells):
                row.lines = lines[first_line : reader.line_num]
            first_line = reader.line_num
            yield row
    except csv.Error:
        raise InputError(f"line {first_line + 1}: a cell is far too long. Is a quotation mark left open?") from None


def frame_rows(frame: pd.DataFrame) -> Iterator[Row]:
    """The rows as a spreadsheet would show them: a header for each level of the columns, and the index first."""
    index = []
    for level, name in enumerate(frame.index.names):
        labels = frame.index.get_level_values(level)
        is_row_number = name is None and labels.dtype.kind in "iu"
        if not is_row_number and name not in list(frame.columns):
            index.append(labels)

    headings = dict(enumerate(labels.name for labels in index))
    for level in range(frame.columns.nlevels):
        # An empty heading keeps the one above it, as a merged cell would.
        headings |= make_row(0, enumerate(frame.columns.get_level_values(level), len(index))).cells
        yield make_row(level + 1, headings.items())

    columns = [column for _, column in frame.items()]
    for number, values in enumerate(zip(*index, *columns, strict=True), frame.columns.nlevels + 1):
        yield make_row(number, enumerate(values))
