"""The tables that prove a verdict. Their figures are rounded, and `grids` has the intervals."""

from collections.abc import Iterable, Sequence

from ...experiment.goals.targets import Focus
from ...measure.wording import capital, listed
from ...store.records import RunRecord, Study
from ..findings.base_rules import mark_of_base
from ..findings.sweep_grid import SweepGrid
from ..findings.targets import targets_on
from ..phrases.amounts import (
    LEFT_OUT,
    RULED_OUT,
    cells,
    estimate_of,
    metric_heading,
    range_phrase,
    spread_of,
    wanted_clause,
)
from ..phrases.keys import key_heading, setting_phrase, value_name
from .text_table import TextTable

MOST_COLUMNS = 3  # of figures
_WIDEST_PIVOT = 13


def footnotes(study: Study, rows: Iterable[Sequence[str]], targets: bool = False) -> tuple[str, ...]:
    every, heading = {cell for row in rows for cell in row}, "The targets" if study.targets[1:] else "The target"
    notes = [f"{heading}: {listed((wanted_clause(study, each) for each in study.targets), 6)}."] if targets else []
    notes += (
        [f"{LEFT_OUT} Leaves out the games that never finished."] if any(c.endswith(LEFT_OUT) for c in every) else []
    )
    notes += ["± is how far luck could have moved a figure."] if any("±" in cell for cell in every) else []
    return (*notes, *(["A dash marks what cannot happen there."] if RULED_OUT in every else []))


def value_label(grid: SweepGrid, key: str, value: object) -> str:
    """It marks the base rules."""
    name, word = value_name(grid.study, key, value), mark_of_base(grid.study, key)
    return (
        f"{name} ({word})" if key not in grid.circumstances and grid.is_base(key, value) and word not in name else name
    )


def by_value(grid: SweepGrid, key: str, runs: Sequence[RunRecord], shown: Sequence[Focus]) -> TextTable:
    """One line of a sweep."""
    study, shown = grid.study, list(dict.fromkeys(shown))[:MOST_COLUMNS]
    columns = [
        [value_label(grid, key, run.setting[key]) for run in runs],
        *(cells(study, each, runs) for each in shown),
    ]
    header = [key_heading(study, key), *(metric_heading(study, each) for each in shown)]
    if study.targets:
        header, columns = [*header, "targets"], [*columns, [study.verdict(run) for run in runs]]
    rows, rest = list(map(list, zip(*columns, strict=True))), setting_phrase(study, grid.apart_from(runs[0], key))
    marked = tuple(place for place, run in enumerate(runs) if grid.is_base(key, run.setting[key]))
    title = f"By {key_heading(study, key)}{f', with {rest}' if rest else ''}"
    return TextTable(title, header, rows, footnotes(study, rows, len(study.targets) > 2), marked=marked)


def pivot(grid: SweepGrid, focus: Focus) -> TextTable:
    """One figure for every run, with one key across and the rest down the side."""
    study, narrow = grid.study, [key for key in grid.keys if len(grid.axes[key]) <= _WIDEST_PIVOT]
    across = max(reversed(narrow), key=grid.is_numeric, default=None) or min(grid.keys, key=lambda k: len(grid.axes[k]))
    down, lines = [key for key in grid.keys if key != across], sorted(grid.lines_along(across))
    texts, kept = cells(study, focus, study.runs), slice(0, None, -(-len(lines[0]) // _WIDEST_PIVOT))
    rows = [
        [
            *(value_label(grid, key, grid.run(line[0]).setting[key]) for key in down),
            *(texts[n] for n in line[kept]),
        ]
        for line in lines
    ]
    header = [
        *(key_heading(study, key) for key in down),
        *(value_label(grid, across, v) for v in grid.axes[across][kept]),
    ]
    title = f"{capital(metric_heading(study, focus))}, with the {key_heading(study, across)} across the top"
    marked = tuple(place for place, line in enumerate(lines) if study.reference in line)
    return TextTable(title, header, rows, footnotes(study, rows), len(down), marked)


def side_by_side(study: Study, runs: dict[str, RunRecord], shown: Iterable[Focus], title: str) -> TextTable:
    """A few runs, with a row for each figure."""
    rows, shown = [], list(dict.fromkeys(shown))
    for focus in shown:
        # Seats are read down the page too, so they are rounded alike, to show the narrowest gap.
        seats = [each for each in shown if each.metric == focus.metric]
        gaps = [spread_of([estimate_of(run, each) for each in seats]) for run in runs.values()]
        targets = targets_on(study, focus)
        wanted = [listed(range_phrase(study, each, unit=False) for each in targets)] if study.targets else []
        rows.append([metric_heading(study, focus), *cells(study, focus, list(runs.values()), min(gaps)), *wanted])
    names = [each.metric.name for each in shown]
    gap = ["The gap is worked out before rounding."] if "seat_gap" in names and names.count("win_rate") > 1 else []
    return TextTable(title, ["", *runs, *(["target"] if study.targets else [])], rows, (*footnotes(study, rows), *gap))
