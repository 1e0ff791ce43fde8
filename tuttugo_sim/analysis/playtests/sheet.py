"""The cells of a CSV file, an Excel workbook or a DataFrame, and where their header is."""

import io
import unicodedata
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from ...base.errors import InputError
from ...base.files import as_path, read_text, reason
from ...base.limits import MOST_PLAYTESTS
from ...base.values import native

_SEPARATORS = ";\t,|"  # a sheet of one column is read by the first, so that its commas are decimal
_LAST_ROW = MOST_PLAYTESTS + 1000  # with room for a title and empty rows
_MOST_COLUMNS = 500
_LAST_HEADER_ROW = 100
_UNREAD = (".xls", ".xlsb", ".ods", ".numbers")
TOO_LONG = f"it is longer than the limit of {MOST_PLAYTESTS:,} rows of games."

Rating = Callable[[list[Any]], int]  # of a row as the header. 0 if it cannot be


@dataclass(frozen=True)
class Sheet:
    rows: list[list[Any]]  # an empty cell is ""
    name: str = ""  # in a workbook
    separator: str = ""

    def header(self, rating: Rating) -> int:
        """The place of the likeliest row."""
        return max(range(min(len(self.rows), _LAST_HEADER_ROW)), key=lambda row: rating(self.rows[row]))

    @property
    def likely_headings(self) -> list[str]:
        """For when no row will do as the header."""
        return max(([cell for cell in row if cell and isinstance(cell, str)] for row in self.rows), key=len)

    def rated(self, rating: Rating) -> int:
        return rating(self.rows[self.header(rating)])


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return " ".join(unicodedata.normalize("NFKC", value).replace("\u200b", "").replace("\ufeff", "").split())
    return "" if pd.isna(value) is True else native(value)


def _rows(frame: pd.DataFrame) -> list[list[Any]]:
    return [list(map(_cell, row)) for row in frame.itertuples(index=False)] or [[]]


def _in_text(path: Path) -> Iterator[Sheet]:
    """The file as each separator would cut it."""
    text, failure = read_text(path).rstrip(f"{_SEPARATORS} \n"), None
    if len(lines := text.split("\n", _LAST_ROW)) > _LAST_ROW:
        raise InputError(TOO_LONG)
    for separator in (each for each in _SEPARATORS if each in text or each == _SEPARATORS[0]):
        if (width := max(line.count(separator) for line in lines) + 1) > _MOST_COLUMNS:
            raise InputError(f"it is wider than the limit of {_MOST_COLUMNS} columns.")
        options: dict[str, Any] = {"na_filter": False, "skip_blank_lines": False, "skipinitialspace": True}
        try:
            # Twice the width, for a row whose notes run over several lines.
            frame = pd.read_csv(io.StringIO(text), sep=separator, names=range(2 * width), dtype=str, **options)
            yield Sheet(_rows(frame), separator=separator)
        except pd.errors.ParserError as error:
            failure = error
    if failure:
        raise InputError(f"its quotation marks or cells do not pair up ({str(failure).strip()}).")


def _in_workbook(path: Path) -> Iterator[Sheet]:
    try:
        with warnings.catch_warnings(action="ignore"), pd.ExcelFile(path, engine="openpyxl") as file:
            for tab in (tab for tab in file.book.worksheets if tab.sheet_state == "visible"):
                frame = file.parse(tab.title, header=None, dtype=object, na_filter=False, nrows=_LAST_ROW)
                if any(map(any, tab.iter_rows(min_row=_LAST_ROW + 1, values_only=True))):
                    raise InputError(TOO_LONG)
                yield Sheet(_rows(frame), tab.title)
    except InputError:
        raise
    except Exception as error:  # damage can surface as almost any error
        raise InputError(f"it cannot be read as an Excel workbook: {reason(error)}.") from None


def _candidates(source: object) -> Iterator[Sheet]:
    if isinstance(source, pd.DataFrame):
        if len(source) > _LAST_ROW:
            raise InputError(TOO_LONG)
        return iter([Sheet([[_cell(str(name)) for name in source.columns], *_rows(source)])])
    if (suffix := (path := as_path(source, "the sheet")).suffix.lower()) in _UNREAD:
        raise InputError(f"{suffix} files are not read. Save it as .xlsx or CSV.")
    return _in_workbook(path) if suffix in (".xlsx", ".xlsm") else _in_text(path)


def read_sheets(source: object, rating: Rating) -> list[Sheet]:
    """The one with the best header first, and then any other tabs of a workbook that have a header."""
    found: list[Sheet] = []
    try:
        found.extend(_candidates(source))
    except InputError:
        if not any(sheet.separator and sheet.rated(rating) for sheet in found):  # a wrong separator may well fail
            raise
    if not (
        headed := sorted((sheet for sheet in found if sheet.rated(rating)), key=lambda sheet: -sheet.rated(rating))
    ):
        return [max(found, key=lambda sheet: len(sheet.likely_headings), default=Sheet([[]]))]
    return [headed[0], *(sheet for sheet in headed[1:] if sheet.name)]
