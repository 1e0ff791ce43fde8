"""Reads the rows of a CSV file, a workbook or a DataFrame."""

import csv
import re
from collections.abc import Iterator
from typing import Any

import pandas as pd

from ...base.errors import InputError
from ...base.files import as_path, read_text
from ...engine.definition.descriptor import Descriptor
from .columns import header_rank, likeliest_header
from .sheet import Row, Sheet, filled_rows, make_row
from .workbook import read_workbook

_MOST_COLUMNS = 500
_SEPARATORS = ";\t,|"  # a sheet of one column is read by the first, so that its commas are decimal


def read_sheet(game: Descriptor, source: object) -> Sheet:
    """The filled rows of a file or a DataFrame. Of several tabs or separators, the best header decides."""
    if isinstance(source, pd.DataFrame):
        return Sheet(filled_rows(_frame_rows(source)))
    path = as_path(source, "the sheet")
    suffix = path.suffix.lower()
    if suffix in (".xls", ".xlsb", ".ods", ".numbers", ".json", ".bgsplay"):
        raise InputError(f"{suffix} files are not read. Save it as .xlsx or CSV.")
    if suffix in (".xlsx", ".xlsm"):
        return read_workbook(game, path)

    text = read_text(path)
    separator = max(_SEPARATORS, key=lambda each: header_rank(game, likeliest_header(game, _csv_rows(text, each))))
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


def _frame_rows(frame: pd.DataFrame) -> Iterator[Row]:
    """The rows as a spreadsheet would show them: a header for each level of the columns, and the index first."""
    columns: list[Any] = []
    for level, name in enumerate(frame.index.names):
        labels = frame.index.get_level_values(level)
        is_row_number = name is None and labels.dtype.kind in "iu"
        if not is_row_number and name not in list(frame.columns):
            columns.append(labels)

    headings = dict(enumerate(labels.name for labels in columns))
    for level in range(frame.columns.nlevels):
        # An empty heading keeps the one above it, as a merged cell would.
        headings |= make_row(0, enumerate(frame.columns.get_level_values(level), len(columns))).cells
        yield make_row(level + 1, headings.items())

    columns += [column for _, column in frame.items()]
    for number, values in enumerate(zip(*columns, strict=True), frame.columns.nlevels + 1):
        yield make_row(number, enumerate(values))
