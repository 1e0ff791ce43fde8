"""A study as plain text."""

import io

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..base.progress import WARNING
from ..store.records import Study
from . import card_worth, grids
from .by_question import PRESENTATIONS
from .findings import notes
from .grids import Grid

_CURVE_ROWS = 12


def _text(words: str) -> Text:
    return Text("".join(letter if letter.isprintable() else " " for letter in words))


def _least_width(grid: Grid, place: int) -> int:
    """Words and long headings wrap, and a figure never does."""
    cells, heading = [row[place] for row in grid.rows], grid.header[place]
    longest_word = min(max(map(len, " ".join([heading, *cells]).split()), default=0), 30)
    return max(
        longest_word, min(len(heading), 16), *(min(len(cell), 24 if place < grid.labels else 99) for cell in cells)
    )


def _table(grid: Grid) -> Table:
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


def as_text(parts: list[Grid | list[str]], width: int) -> str:
    """Grids, and groups of sentences."""
    console = Console(
        file=(page := io.StringIO()), width=width, color_system=None, force_jupyter=False, legacy_windows=False
    )
    for part in filter(None, parts):
        if isinstance(part, Grid):
            console.print(_text(part.title), soft_wrap=True)
            console.width = max(width, sum(_least_width(part, place) + 3 for place in range(len(part.header))))
            console.print(_table(part), crop=False)
        for sentence in part.notes if isinstance(part, Grid) else part:
            console.print(_text(sentence), soft_wrap=True)
        console.print()
    return "\n".join(line.rstrip() for line in page.getvalue().rstrip().split("\n"))


def _own_cards(study: Study) -> list[Grid]:
    """Only a stored result has played without them."""
    if study.own_cards:
        return [card_worth.summary_grid(study)]
    if study.question.is_one_run and study.job_of and study.game.own_cards(study.rules_of(study.main)):
        return [grids.table_grid(table) for table in study.tables_of(study.main) if table.counts_events]
    return []


def summary_grids(study: Study) -> list[Grid]:
    """What is worth a glance, in a terminal or a notebook."""
    main = PRESENTATIONS[study.question].grids(study)
    if not study.question.is_exact:
        return [*main, *_own_cards(study)]
    curves = [grids.table_grid(table, _CURVE_ROWS) for table in study.tables if table.name != "length"]
    return [*main, *curves, *([grids.card_grid(study.card)] if study.card else [])]


def study_text(study: Study, width: int) -> str:
    title = [study.title] if study.experiment.get("title") else []
    findings = PRESENTATIONS[study.question].findings(study)
    told = [note if WARNING in note else f"Note: {note}" for note in notes(study)]
    return as_text([title, *summary_grids(study), told, findings], width)
