"""One figure across runs: a line or bars for one key, a heat map for two, and several heat maps beyond."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from ...base.values import is_number
from ...experiment.goals.targets import MET, MOST_UNFINISHED, Quantity, overall
from ...experiment.sweep.keys import VARIANT
from ...measure.statistics import Estimate
from ...measure.tables import FigureTable
from ...measure.wording import UNDEFINED, bound_text, capital, listed
from ...store.records import RunRecord, Study
from ..findings.base_rules import base_name, mark_of_base
from ..findings.effects import Effect, effects_on
from ..findings.subjects import subjects
from ..findings.sweep_grid import SweepGrid
from ..findings.targets import targets_on, wanted_clause
from ..phrases.grammar import sentence
from ..phrases.keys import key_heading, setting_phrase, value_name, value_phrase
from ..phrases.quantities import StudyQuantity
from ..tables.exhibits import footnotes
from ..tables.text_table import evenly_spread
from . import marks
from .drawing import Panel, Plot, plain
from .marks import COLOURS, GREY
from .of_run import is_curve, overlaid_plot

_MOST_PANELS = 4
_MOST_LINES = 4
_MOST_OVERLAID = 6
_MOST_WRITTEN = 14  # points of a line
_MOST_OUTLINED = 2000


def of_runs(study: Study) -> list[Plot]:
    """Bars for each figure that the study is about, if it has several runs."""
    return [run_by_run(study, each.bare) for each in subjects(study)] if len(study.runs) > 1 else []


def run_by_run(study: Study, asked: Quantity) -> Plot:
    """A bar for each run, for runs that form no grid."""
    quantity = StudyQuantity.of(study, asked)
    names = [
        ", ".join(value_name(study, *each) for each in run.setting.items()) or base_name(study) for run in study.runs
    ]
    first = study.runs[0]
    title = sentence(f"with {setting_phrase(study, first.setting) or base_name(study)}, {quantity.clause(first)}")
    shows = f"{capital(quantity.heading)} with 95% intervals, by {', '.join(study.columns) or 'run'}."
    panel = partial(_bars_panel, quantity, "", names)
    return Plot(quantity.plot_name, title, shows, [panel], marks.rows_height(len(names)) + 0.4, is_extra=True)


def across_sweep(study: Study, asked: Quantity) -> Plot:
    """Any one figure across a sweep."""
    if len(study.runs) == 1:
        return run_by_run(study, asked)
    return _sweep_plot(SweepGrid(study), StudyQuantity.of(study, asked))


def of_sweep(study: Study) -> list[Plot]:
    """A plot for each figure that a sweep is about, and the game's curves."""
    if len(study.runs) == 1:
        return []
    grid = SweepGrid(study)
    return [_sweep_plot(grid, quantity) for quantity in grid.subjects] + _curves(grid)


def _curves(grid: SweepGrid) -> list[Plot]:
    """The game's curves for a few settings along the last key."""
    study, key = grid.study, grid.keys[-1]
    line = next(line for line in grid.lines_along(key) if study.main in line)
    by_name: dict[str, dict[str, FigureTable]] = defaultdict(dict)
    for place in evenly_spread(len(line), _MOST_OVERLAID):
        for table in filter(is_curve, study.tables_of(line[place])):
            by_name[table.name][value_phrase(study, key, line[place].setting[key])] = table
    return [overlaid_plot(tables, is_extra=grid.keys != [VARIANT]) for tables in by_name.values() if len(tables) > 1]


def _sweep_plot(grid: SweepGrid, quantity: StudyQuantity) -> Plot:
    study, (*others, key) = grid.study, grid.keys
    notes = footnotes(_short_texts(quantity, study.runs))
    by = key_heading(study, key)
    panels: list[Panel]
    if grid.is_numeric(key) and (not others or (others == [VARIANT] and len(grid.axes[VARIANT]) <= _MOST_LINES)):
        notes.insert(0, marks.BAND)
        panels, height = [partial(_lines_panel, grid, key, quantity)], 3.0
    elif not others:
        notes.insert(0, marks.WHISKERS)
        panels = [partial(_bars_panel, quantity, by, grid.labels(key, study.runs))]
        height = marks.rows_height(len(study.runs))
    else:
        longest = sorted(grid.keys, key=lambda key: -len(grid.axes[key]))[:2]
        down, across = sorted(longest, key=grid.is_numeric)  # long labels and the longer axis read better down the side
        by = f"{key_heading(study, down)} and {key_heading(study, across)}"
        sheets = np.moveaxis(grid.runs, [grid.keys.index(down), grid.keys.index(across)], [-2, -1])
        sheets = sheets.reshape(-1, *sheets.shape[-2:])
        shown = sheets[evenly_spread(len(sheets), _MOST_PANELS)]
        notes += _heatmap_notes(quantity)
        if len(shown) < len(sheets):
            notes.append(f"{len(shown)} of {len(sheets):,} panels are shown.")
        panels = [partial(_heatmap_panel, grid, down, across, sheet, quantity) for sheet in shown]
        height = 1.2 + (0.28 if grid.is_numeric(down) else 0.42) * min(len(grid.axes[down]), marks.MOST_ROWS)
    shows = " ".join([f"{capital(quantity.heading)} by {by}.", *notes])
    is_blank = not any(map(quantity.is_telling, study.runs))
    return Plot(quantity.plot_name, _title(grid, quantity), shows, panels, height, is_extra=is_blank)


def _title(grid: SweepGrid, quantity: StudyQuantity) -> str:
    """The keys that have an effect, or else the bound on one."""
    effects = list(effects_on(grid, quantity)) or [Effect(grid, key, quantity) for key in grid.keys]
    told = [effect for effect in effects if effect.is_real][:2] or effects[-1:]
    return " ".join(sentence(effect.headline()) for effect in told)


def _estimates(quantity: StudyQuantity, runs: Sequence[RunRecord]) -> list[Estimate]:
    """What is true by construction is not drawn."""
    return [Estimate() if quantity.is_ruled_out(run) else quantity.estimate(run) for run in runs]


def _values(quantity: StudyQuantity, runs: Sequence[RunRecord]) -> Any:
    return marks.numbers(_estimates(quantity, runs), quantity.unit)[0]


def _short_texts(quantity: StudyQuantity, runs: Sequence[RunRecord]) -> list[str]:
    """Figures without their intervals, which the marks show, or else the caption."""
    texts = quantity.cells(runs)
    return [re.sub(rf" ± [^*]*|{UNDEFINED}", "", text).replace("under ", "<") for text in texts]


def _shade_targets(ax: Axes, axis: Any, quantity: StudyQuantity) -> None:
    """Shades the range that each target allows along an axis, as far as it lies within the panel."""
    span = ax.axvspan if axis is ax.xaxis else ax.axhspan
    limits = axis.get_view_interval()
    for target in targets_on(quantity):
        ends = [limit if end is None else quantity.scale * end for end, limit in zip(target[1:], limits, strict=True)]
        low, high = np.clip(ends, *limits)
        if low < high:
            ax.set_autoscale_on(False)
            span(low, high, color=COLOURS[2], alpha=0.17, linewidth=0, label="target")


def _bars_panel(quantity: StudyQuantity, label: str, names: list[str], ax: Axes) -> None:
    """A bar for each run."""
    runs = quantity.study.runs
    marks.bars(ax, names, _estimates(quantity, runs), quantity.unit, quantity.cells(runs))
    ax.set(xlabel=plain(quantity.heading, 36), ylabel=plain(label, 30))
    _shade_targets(ax, ax.xaxis, quantity)


def _lines_panel(grid: SweepGrid, key: str, quantity: StudyQuantity, ax: Axes) -> None:
    """A line along the key, or one for each variant."""
    study, unit, places = grid.study, quantity.unit, grid.axes[key]
    lines = grid.lines_along(key)
    for number, runs in enumerate(lines):
        name = grid.labels(VARIANT, runs)[0] if len(lines) > 1 else ""
        marks.line(ax, places, _estimates(quantity, runs), unit, number, name)
    if len(study.runs) <= _MOST_WRITTEN:
        _write_values(ax, key, quantity)

    # A figure from the few games that finish would pass for a good one.
    cut_off = [run for run in study.runs if quantity.bare.is_skewed(run.figures)]
    if cut_off:
        label = f"over {MOST_UNFINISHED:.0%} of games cut off"
        across = [run.setting[key] for run in cut_off]
        ax.plot(across, _values(quantity, cut_off), "o", color=GREY, fillstyle="none", ms=11, label=label)
    if marks.is_steep(_values(quantity, study.runs), unit):
        ax.set_yscale("log")
    base = grid.base[key]
    if key not in grid.circumstances and is_number(base) and min(places) <= base <= max(places):
        ax.axvline(base, color=GREY, linestyle=":", label=f"{mark_of_base(study, key)} rules")
    ax.set(xlabel=plain(key_heading(study, key), 56), ylabel=plain(quantity.heading, 28), ymargin=0.16)
    marks.with_commas(ax.xaxis, is_whole=all(isinstance(place, int) for place in places))
    marks.with_commas(ax.yaxis)
    _shade_targets(ax, ax.yaxis, quantity)


def _write_values(ax: Axes, key: str, quantity: StudyQuantity) -> None:
    """Writes its figure above each point of the lines, unless that would cover another."""
    runs = quantity.study.runs
    values = _values(quantity, runs)
    too_near = np.ptp(np.nan_to_num(values)) / 12
    written: dict[float, list[float]] = defaultdict(list)
    for run, value, text in zip(runs, values, _short_texts(quantity, runs), strict=True):
        place = run.setting[key]
        if not any(abs(value - other) < too_near for other in written[place]):
            written[place].append(value)
            ax.annotate(text, (place, value), (0, 8), textcoords="offset points", ha="center", bbox=marks.BACKING)


def _heatmap_panel(grid: SweepGrid, down: str, across: str, sheet: Any, quantity: StudyQuantity, ax: Axes) -> None:
    """A `sheet` of runs, shaded on the scale of all the runs. Those that meet the figure's targets are outlined."""
    study, runs = grid.study, sheet.ravel()
    marks.heatmap(
        ax,
        _values(quantity, runs).reshape(sheet.shape),
        np.reshape(_short_texts(quantity, runs), sheet.shape),
        grid.labels(down, sheet[:, 0]),
        grid.labels(across, sheet[0]),
        marks.shading(_values(quantity, study.runs), quantity.unit),
    )
    targets = targets_on(quantity)
    met = [
        at for at, run in np.ndenumerate(sheet) if targets and overall(targets, list(run.figures), study.stretch) == MET
    ]
    for row, column in met[:_MOST_OUTLINED]:
        ax.add_patch(Rectangle((column - 0.46, row - 0.43), 0.92, 0.86, fill=False, linewidth=1.6, clip_on=False))
    rest = setting_phrase(study, grid.apart_from(runs[0], down, across))
    title = capital(quantity.heading) + (rest and f", with {rest}")
    ax.set(ylabel=plain(key_heading(study, down), 24), xlabel=plain(key_heading(study, across)), title=plain(title, 44))


def _heatmap_notes(quantity: StudyQuantity) -> list[str]:
    study = quantity.study
    values, lows, highs = marks.numbers(list(map(quantity.estimate, study.runs)), quantity.unit)
    notes = []
    wanted = listed(wanted_clause(study, target) for target in targets_on(quantity))
    if wanted:
        notes.append(f"In the outlined cells {wanted}.")
    if np.isfinite(highs - lows).any():
        notes.append(f"Luck could have moved a figure by up to {bound_text(np.nanmax(highs - lows) / 2, '')}.")
    if np.isnan(values).any():
        notes.append("It is undefined in the blank cells.")
    return notes
