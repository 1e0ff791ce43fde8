"""A study's first page, and any other sentences and tables, as plain text."""

import io
import shutil
from collections.abc import Sequence
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table

from ...base.text import one_line
from ...store.marker import PAGE
from ...store.records import Study
from ..findings.notes import notes
from ..pages.page import Page
from ..presentation import Presentation
from ..tables.text_table import TextTable

_MOST_ROWS = 120
_LONGEST_WORD = 30  # that is kept on one line. Likewise:
_LONGEST_HEADING = 16
_LONGEST_LABEL = 24
_LONGEST_FIGURE = 99


def as_text(parts: Sequence[TextTable | list[str]]) -> str:
    """Tables and groups of sentences, with a blank line after each."""
    lines = []
    for part in filter(None, parts):
        if isinstance(part, TextTable):
            lines += [part.title, *_table_lines(part), *part.notes, ""]
        else:
            lines += [*part, ""]
    return "\n".join(one_line(line).rstrip() for line in lines).rstrip()


def _table_lines(table: TextTable) -> list[str]:
    """Words and long headings wrap to fit the terminal. A figure never does, so a table may come out wider."""
    if not table.rows:
        return []
    layout = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    needed = 0
    for place, (heading, *cells) in enumerate(zip(table.header, *table.rows, strict=True)):
        is_label = place < table.labels
        least = max(
            min(max(map(len, " ".join([heading, *cells]).split()), default=0), _LONGEST_WORD),
            min(len(heading), _LONGEST_HEADING),
            min(max(map(len, cells)), _LONGEST_LABEL if is_label else _LONGEST_FIGURE),
        )
        needed += least + 3
        if is_label:
            layout.add_column(one_line(heading), overflow="fold", min_width=least)
        else:
            layout.add_column(one_line(heading), justify="right", overflow="fold", width=least)
    for row in table.rows:
        layout.add_row(*map(one_line, row))
    text = io.StringIO()
    Console(
        file=text,
        width=max(shutil.get_terminal_size((120, 24)).columns, needed),
        color_system=None,
        markup=False,
        emoji=False,
        force_jupyter=False,
        legacy_windows=False,
    ).print(layout, crop=False)
    return text.getvalue().splitlines()


def details(study: Study, presentation: Presentation, page: Page) -> list[TextTable]:
    """The tables to show under the first page, in a terminal or a notebook."""
    return [table for table in presentation.details(study) if table != page.exhibit]


def _report_line(folder: Path | None) -> list[str]:
    return [f"The report is {folder / PAGE}."] if folder and (folder / PAGE).is_file() else []


def brief_text(study: Study, presentation: Presentation, folder: Path | None) -> str:
    """The title and the verdict."""
    return as_text([[study.title, presentation.page(study).answer, *_report_line(folder)]])


def study_text(study: Study, presentation: Presentation, folder: Path | None) -> str:
    """The first page and the notes. Tables of many runs are left to the report, if there is one."""
    page = presentation.page(study)
    parts: list[TextTable | list[str]] = [
        [study.title] if study.experiment.get("title") else [],
        [page.answer, *map(": ".join, page.consequences)],
        page.exhibit.abridged(_MOST_ROWS),
        [page.doubt],
        *(details(study, presentation, page) if presentation.always_prints_details or not folder else []),
        [line if is_warning else f"Note: {line}" for line, is_warning in notes(study).items()],
        _report_line(folder),
    ]
    return as_text(parts)
