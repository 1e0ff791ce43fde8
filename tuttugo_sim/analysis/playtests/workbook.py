"""Reading the one tab of an Excel workbook that holds the playtests.

openpyxl's public readers either load every tab, or pad each row and drop merged cells and hidden rows. So this uses
the parser beneath them, which is why `pyproject.toml` caps openpyxl's version.
"""

import re
import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.utils import get_column_letter
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from ...base.errors import InputError
from ...base.files import reason
from ...engine.definition.descriptor import Descriptor
from .columns import header_rank, likeliest_header, minutes_columns
from .sheet import Row, Sheet, filled_rows, make_row

_HIDDEN = "the row is hidden or filtered out. Show it if the game counts, or delete it."
_STRUCK = "the cell is struck through. Clear that if the game counts, or delete the row."
_MERGED = "the cell is merged with the one above. Give each game one row, with its own minutes."


class _TabParser(WorkSheetParser):  # type: ignore[misc]
    """Streams a tab's rows. A formula that sums up its own column is read as the word "Total"."""

    def __init__(self, tab: Any) -> None:
        book = tab.parent
        super().__init__(None, tab._shared_strings, True, book.epoch, book._date_formats, book._timedelta_formats)
        self.tab = tab

    def parse_cell(self, element: Any) -> Any:
        cell = super().parse_cell(element)
        if element.find(FORMULA_TAG) is not None:
            formula = self.parse_formula(element)
            text = str(getattr(formula, "text", formula))
            if _sums_up(text, get_column_letter(cell["column"])):
                cell["value"] = "Total"
            elif cell["value"] is None and cell["data_type"] == "n":
                cell["value"] = text  # it was never worked out, and must not pass for an empty cell
        return ReadOnlyCell(self.tab, **cell)

    def rows(self) -> Iterator[Row]:
        with self.tab._get_source() as self.source:
            for number, cells in self.parse():
                row = make_row(number, [(cell.column - 1, cell.value) for cell in cells if cell.data_type != "e"])
                row.doubts = {cell.column - 1: _STRUCK for cell in cells if cell.has_style and cell.font.strike}
                if self.row_dimensions.pop(str(number), {}).get("hidden") in ("1", "true"):
                    row.doubts = dict.fromkeys(row.cells, _HIDDEN)
                yield row


def _sums_up(formula: str, letter: str) -> bool:
    """Whether a formula takes several cells of a column, as do =SUM(B2:B9), =B2+B3 and =SUM(Plays[minutes])."""
    on_this_tab = re.sub(r"![$A-Z\d:]+|\$", "", formula)
    cells = set(re.findall(rf"\b{letter}\d+\b", on_this_tab))
    return len(cells) > 1 or bool(re.search(rf"\b{letter}\d*:{letter}\b|^=\w+\((\d+,)?\w*\[\w", on_this_tab))


def _fill_merged(rows: list[Row], ranges: list[Any]) -> None:
    """Copies the value of each merged cell down to the other rows that it spans."""
    numbers = [row.number for row in rows]
    for merged in ranges:
        column = merged.min_col - 1
        spanned = rows[bisect_left(numbers, merged.min_row) : bisect_right(numbers, merged.max_row)]
        if spanned and column in spanned[0].cells:
            for row in spanned[1:]:
                row.cells[column] = spanned[0].cells[column]
                row.doubts[column] = _MERGED


def _best_tab(game: Descriptor, book: Any) -> Sheet:
    tabs = [tab for tab in book.worksheets if tab.sheet_state == "visible"]
    headers = {tab: likeliest_header(game, _TabParser(tab).rows()) for tab in tabs}
    best = max(tabs, key=lambda tab: header_rank(game, headers[tab]))
    timed = minutes_columns(headers[best])
    if not timed:
        return Sheet([headers[best]])  # enough for the error to quote
    parser = _TabParser(best)
    rows = filled_rows(parser.rows(), timed)  # games may be numbered in advance, or another list may run beside them
    if parser.merged_cells:
        _fill_merged(rows, parser.merged_cells.mergeCell)
    others = [tab.title for tab in tabs if tab is not best and minutes_columns(headers[tab])]
    return Sheet(rows, tab=best.title, other_tabs=others)


def read_workbook(game: Descriptor, path: Path) -> Sheet:
    """The visible tab with the best header. Of the others, only the top rows are read."""
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            closing(openpyxl.load_workbook(path, read_only=True, keep_links=False)) as book,
        ):
            return _best_tab(game, book)
    except InputError:
        raise
    except Exception as error:  # damage can surface as almost any error
        raise InputError(f"it cannot be read as an Excel workbook: {reason(error)}.") from None
