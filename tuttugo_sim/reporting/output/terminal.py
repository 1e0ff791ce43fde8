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
from ...store.study import Study
from ..assumptions import notes
from ..pages.page import Page
from ..pages.verdicts import on_the_search
from ..tables import settings_table
from ..text_table import TextTable

_MOST_ROWS = 120
_LONGEST_WORD = 30  # that is kept on one line. Likewise:
_LONGEST_HEADING = 16
_LONGEST_LABEL = 24
_LONGEST_FIGURE = 99


def as_text(parts: Sequence[TextTable | list[str]]) -> str:
    """Tables and groups of sentences, with a blank line after each."""
    lines = []
    for part in filter(None, parts):
        if not isinstance(part, TextTable):
            lines += [*part, ""]
        elif part.rows:
            lines += [part.title, *_table_lines(part), *part.notes, ""]
    return "\n".join(one_line(line).rstrip() for line in lines).rstrip()


def _table_lines(table: TextTable) -> list[str]:
    """Words and long headings wrap to fit the terminal. A figure never does, so a table may come out wider."""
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


def _report_line(folder: Path | None) -> list[str]:
    return [f"The report is {folder / PAGE}."] if folder and (folder / PAGE).is_file() else []


def brief_text(study: Study, page: Page, folder: Path | None) -> str:
    """The title and the verdict."""
    return as_text([[study.title, page.answer, *_report_line(folder)]])


def further_tables(study: Study, page: Page, is_stored: bool) -> list[TextTable]:
    """Those to show under the first page. The settings are left to the report, if there is one."""
    has_others = page.cases and study.runs[1:] and study.is_swept and not is_stored
    return [*page.further, settings_table(study, _MOST_ROWS)] if has_others else page.further


def study_text(study: Study, page: Page, folder: Path | None) -> str:
    """The first page, and the notes."""
    parts: list[TextTable | list[str]] = [[study.title] if study.experiment.get("title") else [], [page.answer]]
    for rules in page.rules:
        parts += [[f"{rules.heading}:", *rules.sentences], *filter(None, [rules.table])]
    parts += [*page.tables, *page.cases.values(), [*page.warnings, page.assumed], on_the_search(study)]
    parts += further_tables(study, page, bool(folder))
    parts.append([line if is_warning else f"Note: {line}" for line, is_warning in notes(study).items()])
    return as_text([*parts, _report_line(folder)])
