"""A figure across a sweep: a line or bars for one key, a heat map for two, and small multiples beyond."""

import re
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ...experiment.goals.targets import MET, MOST_UNFINISHED, Focus, overall
from ...experiment.sweep.keys import VARIANT
from ...measure.statistics import Estimate
from ...measure.wording import UNDEFINED, bound_text, capital, listed
from ...store.records import RunRecord, Study
from ..findings.base_rules import mark_of_base
from ..findings.effects import effect_of, headline
from ..findings.sweep_grid import SweepGrid
from ..findings.targets import targets_on
from ..pages.sweeps.further import figure_name, keys_for
from ..phrases.amounts import cells, estimate_of, is_ruled_out, metric_heading, wanted_clause
from ..phrases.grammar import sentence
from ..phrases.keys import is_number, key_heading, setting_phrase
from ..tables.exhibits import footnotes, value_label
from . import style
from .heatmap import MOST_ROWS, heatmap, shading
from .style import GREY, Plot, plain

_MOST_PANELS = 4
_MOST_LINES = 4
_MOST_WRITTEN = 14  # points of a line


def shade_target(ax: Axes, study: Study, focus: Focus, upright: bool) -> None:
    """Shades the range that a target allows, as far as it lies within the panel."""
    get, put, span = (ax.get_ylim, ax.set_ylim, ax.axhspan) if upright else (ax.get_xlim, ax.set_xlim, ax.axvspan)
    for target in targets_on(study, focus):
        limits = get()
        low, high = (
            edge if end is None else style.at_scale(end, focus.metric.unit)
            for end, edge in zip(target[1:], limits, strict=True)
        )
        if max(low, limits[0]) < min(high, limits[1]):
            span(
                max(low, limits[0]),
                min(high, limits[1]),
                color=style.COLOURS[2],
                alpha=0.17,
                linewidth=0,
                label="target",
            )
            put(limits)


def _ring_cut_offs(ax: Axes, grid: SweepGrid, key: str, focus: Focus) -> None:
    """A figure from the few games that finish would pass for a good one."""
    if runs := [run for run in grid.study.runs if focus.is_skewed(run.figures)]:
        values = style.numbers([estimate_of(run, focus) for run in runs], focus.metric.unit)[0]
        label = f"over {MOST_UNFINISHED:.0%} of games cut off"
        places = [run.setting[key] for run in runs]
        ax.plot(places, values, "o", color=style.GREY, fillstyle="none", markersize=11, label=label)


def _drawn(study: Study, focus: Focus, runs: list[RunRecord]) -> list[Estimate]:
    return [Estimate() if is_ruled_out(study, focus, run) else estimate_of(run, focus) for run in runs]


def _short_texts(study: Study, focus: Focus, runs: list[RunRecord]) -> list[str]:
    """The marks show the intervals, or else the caption does."""
    return [
        re.sub(r" ± [^*]*", "", text).replace(UNDEFINED, "").replace("under ", "<")
        for text in cells(study, focus, runs)
    ]


def _lines(ax: Axes, grid: SweepGrid, key: str, focus: Focus) -> None:
    study, unit, places = grid.study, focus.metric.unit, grid.axes[key]
    lines = [[grid.run(each) for each in line] for line in sorted(grid.lines_along(key))]
    every, taken = np.nan_to_num(style.numbers(_drawn(study, focus, study.runs), unit)[0]), dict[float, list[float]]()
    crowded = np.ptp(every) / 12
    for number, runs in enumerate(lines):
        name = listed(value_label(grid, *each) for each in grid.apart_from(runs[0], key).items())
        style.line(ax, places, estimates := _drawn(study, focus, runs), unit, number, name)
        written = zip(places, style.numbers(estimates, unit)[0], _short_texts(study, focus, runs), strict=True)
        for place, value, text in written if len(places) * len(lines) <= _MOST_WRITTEN else ():
            if not any(abs(value - other) < crowded for other in taken.setdefault(place, [])):
                taken[place].append(value)
                ax.annotate(text, (place, value), (0, 8), textcoords="offset points", ha="center", bbox=style.BACKING)
    _ring_cut_offs(ax, grid, key, focus)
    if style.is_steep(grid.values(focus)[..., 0], unit):
        ax.set_yscale("log")
    if key not in grid.circumstances and is_number(base := grid.base[key]) and min(places) <= base <= max(places):
        ax.axvline(base, color=GREY, linestyle=":", label=f"{mark_of_base(study, key)} rules")
    ax.set(xlabel=plain(key_heading(study, key), 56), ylabel=plain(metric_heading(study, focus), 28), ymargin=0.16)
    (style.whole_numbers if all(isinstance(each, int) for each in places) else style.with_commas)(ax.xaxis)
    style.with_commas(ax.yaxis)
    shade_target(ax, study, focus, upright=True)
    style.legend(ax)


def _bars(ax: Axes, grid: SweepGrid, focus: Focus) -> None:
    study, (key,) = grid.study, grid.keys
    names = [value_label(grid, key, value) for value in grid.axes[key]]
    base = next((place for place, value in enumerate(grid.axes[key]) if grid.is_base(key, value)), -1)
    style.written_bars(
        ax, names, _drawn(study, focus, study.runs), focus.metric.unit, cells(study, focus, study.runs), base
    )
    ax.set(
        xlabel=plain(metric_heading(study, focus), 36),
        ylabel="" if key == VARIANT else plain(key_heading(study, key), 30),
    )
    shade_target(ax, study, focus, upright=False)
    style.legend(ax)


def _cells(ax: Axes, grid: SweepGrid, keys: list[str], numbers: Any, focus: Focus) -> None:
    study, targets = grid.study, targets_on(grid.study, focus)
    rows, columns = ([value_label(grid, key, value) for value in grid.axes[key]] for key in keys)
    values = style.numbers(_drawn(study, focus, study.runs), focus.metric.unit)[0]
    runs, stretch = [grid.run(number) for number in numbers.ravel()], study.stretch
    met = [bool(targets) and overall(targets, list(run.figures), stretch) == MET for run in runs]
    texts, norm = np.reshape(_short_texts(study, focus, runs), numbers.shape), shading(values, focus.metric.unit)
    heatmap(ax, values[numbers], texts, rows, columns, norm, np.reshape(met, numbers.shape))
    rest = setting_phrase(study, grid.apart_from(runs[0], *keys))
    widths = (min(10 + 4 * len(rows), 40), 40)
    down, across = ("" if k == VARIANT else plain(key_heading(study, k), w) for k, w in zip(keys, widths, strict=True))
    ax.set(
        ylabel=down,
        xlabel=across,
        title=plain(capital(metric_heading(study, focus)) + (f", with {rest}" if rest else ""), 44),
    )


def _title(grid: SweepGrid, focus: Focus) -> str:
    """The keys that have an effect, or else the bound on one."""
    effects = {key: effect_of(grid, key, focus) for key in keys_for(grid, focus) or grid.keys}
    told = [key for key, effect in effects.items() if effect and effect.is_real][:2] or list(effects)[-1:]
    return " ".join(sentence(headline(grid, key, focus, effects[key])) for key in told)


def _notes(study: Study, focus: Focus) -> str:
    return "".join(f" {note}" for note in footnotes(study, [_short_texts(study, focus, study.runs)]))


def sweep_plot(grid: SweepGrid, focus: Focus) -> Plot:
    study, (*others, key) = grid.study, grid.keys
    name, title, what = figure_name(focus), _title(grid, focus), capital(metric_heading(study, focus))
    shows = f"{what} by {key_heading(study, key)}."
    if grid.is_numeric(key) and (not others or (others == [VARIANT] and len(grid.axes[VARIANT]) <= _MOST_LINES)):
        shows += f" {style.BAND}{_notes(study, focus)}"
        return Plot(name, title, shows, [partial(_lines, grid=grid, key=key, focus=focus)], 3)
    if not others:
        shows += f" {style.WHISKERS}{_notes(study, focus)}"
        return Plot(name, title, shows, [partial(_bars, grid=grid, focus=focus)], style.rows_height(len(study.runs)))
    return _heatmaps(grid, focus, title)


def _heatmaps(grid: SweepGrid, focus: Focus, title: str) -> Plot:
    study, longest = grid.study, sorted(grid.keys, key=lambda key: -len(grid.axes[key]))[:2]
    keys = sorted(longest, key=grid.is_numeric)  # long labels, and the longer axis, read better down the side
    sheets = np.moveaxis(grid.numbers, [grid.keys.index(key) for key in keys], [-2, -1])
    sheets = sheets.reshape(-1, *sheets.shape[-2:])
    shown = np.unique(np.linspace(0, len(sheets) - 1, _MOST_PANELS).round().astype(int))
    panels = [partial(_cells, grid=grid, keys=keys, numbers=sheets[number], focus=focus) for number in shown]
    values, lows, highs = grid.values(focus).reshape(-1, 3).T
    shows = f"{capital(metric_heading(study, focus))} by {listed(key_heading(study, key) for key in keys)}."
    if targets := targets_on(study, focus):
        shows += f" In the outlined cells {listed(wanted_clause(study, each) for each in targets)}."
    if np.isfinite(highs - lows).any():
        widest = bound_text(style.at_scale(np.nanmax(highs - lows) / 2, focus.metric.unit), "")
        shows += f" Luck could have moved a figure by up to {widest}."
    shows += (" It is undefined in the blank cells." if np.isnan(values).any() else "") + _notes(study, focus)
    shows += f" {len(shown)} of {len(sheets):,} panels are shown." if len(shown) < len(sheets) else ""
    rows = grid.axes[keys[0]]
    height = 1.2 + (0.28 if grid.is_numeric(keys[0]) else 0.42) * min(len(rows), MOST_ROWS)
    return Plot(figure_name(focus), title, shows, panels, height)
