"""The rows of a sheet, in one form for every source."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd

from ...base.errors import InputError
from ...base.limits import MOST_PLAYTESTS
from ...base.values import native

TOO_LONG = f"it is longer than the limit of {MOST_PLAYTESTS:,} rows of games."
_MOST_ROWS = MOST_PLAYTESTS + 1000  # with room for titles and totals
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
