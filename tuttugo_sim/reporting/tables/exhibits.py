"""The tables that prove a verdict. Their figures are rounded, and have no intervals."""

import math
from collections.abc import Iterable, Sequence

from ...base.containers import distinct
from ...measure.wording import capital, listed
from ...store.records import RunRecord, Study
from ..findings.sweep_grid import SweepGrid
from ..findings.targets import targets_on, wanted_clause
from ..phrases.keys import key_heading
from ..phrases.quantities import FAIRNESS, LEFT_OUT, RULED_OUT, StudyQuantity, spread_of
from .text_table import TextTable

_MOST_FIGURES = 3
_WIDEST_PIVOT = 13


def footnotes(texts: Sequence[str]) -> list[str]:
    """What the marks in these cells mean."""
    notes = []
    if any(text.endswith(LEFT_OUT) for text in texts):
        notes.append(f"{LEFT_OUT} Leaves out the games that never finished.")
    if "±" in "".join(texts):
        notes.append("± is how far luck could have moved a figure.")
    if RULED_OUT in texts:
        notes.append("A dash marks what cannot happen there.")
    return notes


def targets_note(study: Study) -> str:
    """What the targets ask for. It is empty if there are none."""
    wanted = listed((wanted_clause(study, target) for target in study.targets), 6)
    return wanted and f"To be met: {wanted}."


def exhibit(
    title: str, columns: Iterable[Sequence[str]], note: str = "", labels: int = 1, marked: Sequence[int] = ()
) -> TextTable:
    """A table from its columns, each with its heading first. The marks in its cells are explained after the `note`."""
    header, *rows = map(list, zip(*columns, strict=True))
    notes = footnotes([cell for row in rows for cell in row])
    return TextTable(title, header, rows, [note, *notes] if note else notes, labels, marked)


def along_key(
    grid: SweepGrid, key: str, runs: Sequence[RunRecord], title: str, columns: list[list[str]], note: str
) -> TextTable:
    """An exhibit whose first column is each run's value of a key. The base rules are marked."""
    marked = [place for place, run in enumerate(runs) if grid.is_base(key, run)]
    return exhibit(title, [_key_column(grid, key, runs), *columns], note, marked=marked)


def _key_column(grid: SweepGrid, key: str, runs: Iterable[RunRecord]) -> list[str]:
    return [key_heading(grid.study, key), *grid.labels(key, runs)]


def of_sweep(grid: SweepGrid, shown: Sequence[StudyQuantity]) -> TextTable:
    """The first few of these figures along a sweep's only key. With more keys, the first figure for every run."""
    study, (key, *others) = grid.study, grid.keys
    if others:
        return _pivot(grid, shown[0])
    columns = [quantity.column(study.runs) for quantity in distinct(shown)[:_MOST_FIGURES]]
    if study.targets:
        columns.append(["targets", *map(study.verdict, study.runs)])
    return along_key(grid, key, study.runs, f"By {key_heading(study, key)}", columns, targets_note(study))


def _pivot(grid: SweepGrid, quantity: StudyQuantity) -> TextTable:
    """One key goes across, by choice a numeric one that fits. The rest go down the side."""
    study = grid.study
    excess = {key: max(len(values) - _WIDEST_PIVOT, 0) for key, values in grid.axes.items()}
    across = max(reversed(grid.keys), key=lambda key: (-excess[key], grid.is_numeric(key)))
    lines = grid.lines_along(across)
    runs_by_column = list(zip(*lines, strict=True))[:: math.ceil(len(lines[0]) / _WIDEST_PIVOT)]
    texts = dict(zip(study.runs, quantity.cells(study.runs), strict=True))
    columns = [_key_column(grid, key, runs_by_column[0]) for key in grid.keys if key != across]
    for runs in runs_by_column:
        columns.append(grid.labels(across, runs[:1]) + [texts[run] for run in runs])
    title = f"{capital(quantity.heading)}, with the {key_heading(study, across)} across the top"
    marked = [place for place, line in enumerate(lines) if study.main in line]
    return exhibit(title, columns, labels=len(grid.keys) - 1, marked=marked)


def side_by_side(study: Study, runs: dict[str, RunRecord], shown: Iterable[StudyQuantity], title: str) -> TextTable:
    """A column for each of a few named runs, and a row for each figure."""
    shown = distinct(shown)
    rows = [["", *runs, "target"]]
    for quantity in shown:
        # Seats are read down the page too, so they are rounded alike, to show the narrowest gap.
        seats = [each for each in shown if each.name == quantity.name]
        gap = min(spread_of(each.estimate(run) for each in seats) for run in runs.values())
        target = listed(each.bounds for each in targets_on(quantity))
        rows.append([quantity.heading, *quantity.cells(list(runs.values()), gap), target])
    *columns, targets = zip(*rows, strict=True)
    if study.targets:
        columns.append(targets)
    is_split = len({each.seat for each in shown if each.family == FAIRNESS}) > 2
    return exhibit(title, columns, "Any gap between seats is worked out before rounding." if is_split else "")
