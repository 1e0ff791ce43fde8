"""A study as plain text."""

import io
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ...store.marker import PAGE
from ...store.records import Study
from ..findings.notes import notes
from ..pages.page import Page
from ..presentation import Presentation
from ..tables.text_table import TextTable

_MOST_ROWS = 120


def _text(words: str) -> Text:
    return Text("".join(letter if letter.isprintable() else " " for letter in words))


def _least_width(grid: TextTable, place: int) -> int:
    """Words and long headings wrap, and a figure never does."""
    cells, heading = [row[place] for row in grid.rows], grid.header[place]
    longest_word = min(max(map(len, " ".join([heading, *cells]).split()), default=0), 30)
    return max(
        longest_word, min(len(heading), 16), *(min(len(cell), 24 if place < grid.labels else 99) for cell in cells)
    )


def _table(grid: TextTable) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for place, heading in enumerate(grid.header):
        least = _least_width(grid, place)
        if place < grid.labels:
            table.add_column(_text(heading), overflow="fold", min_width=least)
        else:
            table.add_column(_text(heading), justify="right", overflow="fold", width=least)
    for row in grid.rows:
        table.add_row(*map(_text, row))
    return table


def as_text(parts: list[TextTable | list[str]], width: int) -> str:
    """Grids, and groups of sentences."""
    console = Console(
        file=(page := io.StringIO()), width=width, color_system=None, force_jupyter=False, legacy_windows=False
    )
    for part in filter(None, parts):
        if isinstance(part, TextTable):
            console.print(_text(part.title), soft_wrap=True)
            console.width = max(width, sum(_least_width(part, place) + 3 for place in range(len(part.header))))
            if part.rows:
                console.print(_table(part), crop=False)
        for sentence in part.notes if isinstance(part, TextTable) else part:
            console.print(_text(sentence), soft_wrap=True)
        console.print()
    return "\n".join(line.rstrip() for line in page.getvalue().rstrip().split("\n"))


def details(study: Study, presentation: Presentation, page: Page) -> list[TextTable]:
    """The tables to show under the first page, in a terminal or a notebook."""
    return [grid for grid in presentation.details(study) if grid != page.exhibit]


def _report_line(folder: Path | None) -> list[str]:
    return [f"The report is {folder / PAGE}."] if folder and (folder / PAGE).is_file() else []


def brief_text(study: Study, presentation: Presentation, folder: Path | None) -> str:
    return as_text([[study.title, presentation.page(study).answer, *_report_line(folder)]], 80)


def study_text(study: Study, presentation: Presentation, width: int, folder: Path | None) -> str:
    """A report has the tables of many runs, which would push the answer off the screen."""
    page, title = presentation.page(study), [study.title] if study.experiment.get("title") else []
    answer = [page.answer, *(f"{heading}: {text}" for heading, text in page.consequences)]
    behind = details(study, presentation, page) if presentation.always_prints_details or not folder else []
    told = [line if is_warning else f"Note: {line}" for line, is_warning in notes(study).items()]
    doubts = [f"{heading}: {text}" for heading, text in page.doubts]
    return as_text(
        [title, answer, page.exhibit.abridged(_MOST_ROWS), doubts, *behind, told, _report_line(folder)], width
    )
