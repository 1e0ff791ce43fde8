"""A figure across a sweep: a line for one key, a heatmap for two, and small multiples beyond."""

from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ...experiment.plan import VARIANT
from ...experiment.targets import MET, MOST_UNFINISHED, Focus
from ...measure.wording import bound_text, capital, hidden_text, rounded, typed
from ...store.records import Study
from ..lattice import Lattice
from ..phrases.amounts import estimate_of
from ..sweep_findings import effect_along, effect_text
from ..verdicts import verdict_of
from . import style
from .heatmap import heatmap, shading
from .style import Plot, plain

_MOST_PANELS = 6


def shade_target(ax: Axes, study: Study, focus: Focus, upright: bool) -> None:
    """Shades the range that a target allows, as far as it lies within the panel."""
    get, put, span = (ax.get_ylim, ax.set_ylim, ax.axhspan) if upright else (ax.get_xlim, ax.set_xlim, ax.axvspan)
    for target in (t for t in study.targets if t.focus.metric == focus.metric and t.focus.seat in (None, focus.seat)):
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
                alpha=0.13,
                linewidth=0,
                label="target",
            )
            put(limits)


def _ring_cut_offs(ax: Axes, lattice: Lattice, key: str, focus: Focus) -> None:
    """A figure from the few games that finish would pass for a good one."""
    if runs := [run for run in lattice.study.runs if focus.cut_off(run.figures)]:
        values = style.numbers([estimate_of(run, focus) for run in runs], focus.metric.unit)[0]
        label = f"over {MOST_UNFINISHED:.0%} of games cut off"
        places = [run.setting[key] for run in runs]
        ax.plot(places, values, "o", color=style.GREY, fillstyle="none", markersize=11, label=label)


def _along(ax: Axes, lattice: Lattice, key: str, focus: Focus) -> None:
    unit, lines, upright = focus.metric.unit, sorted(lattice.lines_along(key)), lattice.is_numeric(key)
    for number, line in enumerate(lines):
        estimates = [estimate_of(lattice.run(each), focus) for each in line]
        name = lattice.others(line[0], key).removeprefix(f"{VARIANT} = ")
        if upright:
            style.line(ax, lattice.axes[key], estimates, unit, number, name)
        else:
            shift = (number - (len(lines) - 1) / 2) * 0.6 / len(lines)
            style.dots(ax, [typed(value) for value in lattice.axes[key]], estimates, unit, number, name, shift)
    if upright:
        _ring_cut_offs(ax, lattice, key, focus)
    if style.is_steep(lattice.values(focus)[..., 0], unit):
        (ax.set_yscale if upright else ax.set_xscale)("log")
    if upright:
        ax.set(xlabel=plain(key), ylabel=style.axis_label(focus.label, unit))
        (style.whole_numbers if all(isinstance(each, int) for each in lattice.axes[key]) else style.with_commas)(
            ax.xaxis
        )
    else:
        ax.set(xlabel=style.axis_label(focus.label, unit, 40), ylabel="" if key == VARIANT else plain(key))
    style.with_commas(ax.yaxis if upright else ax.xaxis)
    shade_target(ax, lattice.study, focus, upright)
    style.legend(ax)


def _cells(ax: Axes, lattice: Lattice, keys: list[str], numbers: Any, values: Any, focus: Focus) -> None:
    rows, columns = ([typed(value) for value in lattice.axes[key]] for key in keys)
    targets, label = lattice.study.targets, style.axis_label(focus.label, focus.metric.unit)
    met = [
        [bool(targets) and verdict_of(lattice.study, lattice.run(n)) == MET for n in row] for row in numbers.tolist()
    ]
    heatmap(ax, values[numbers], rows, columns, shading(values, focus.metric.unit), label, np.array(met))
    ax.set(ylabel=plain(keys[0]), xlabel=plain(keys[1]), title=plain(lattice.others(numbers[0, 0], *keys), 44))


def sweep_plot(lattice: Lattice, focus: Focus) -> Plot:
    name, keys = focus.key.replace(".", "_"), lattice.keys
    if len(keys) == 1 or (keys[:-1] == [VARIANT] and len(lattice.axes[VARIANT]) <= len(style.COLOURS)):
        key, title = keys[-1], effect_text(lattice, keys[0], focus, brief=True)
        if not lattice.is_numeric(key):  # the longer list reads better down the side than in a legend
            key = max(reversed(keys), key=lambda each: len(lattice.axes[each]))
        legend = 0.3 * max(len(lattice.lines_along(key)) - 3, 0)
        height = legend + (
            3.3 if lattice.is_numeric(key) else style.rows_height(len(lattice.axes[key])) + 0.3 * len(keys)
        )
        shows = f"{capital(focus.label)} by {key}, with 95% intervals."
        return Plot(name, title, shows, [partial(_along, lattice=lattice, key=key, focus=focus)], height)
    return _heatmaps(lattice, focus, name)


def _heatmaps(lattice: Lattice, focus: Focus, name: str) -> Plot:
    longest = sorted(lattice.keys, key=lambda key: -len(lattice.axes[key]))[:2]
    # Long labels read better down the side.
    keys = sorted(longest, key=lambda key: (lattice.is_numeric(key), lattice.keys.index(key)))
    sheets = np.moveaxis(lattice.numbers, [lattice.keys.index(key) for key in keys], [-2, -1])
    sheets = sheets.reshape(-1, *sheets.shape[-2:])
    shown = np.unique(np.linspace(0, len(sheets) - 1, _MOST_PANELS).round().astype(int))
    unit, (values, lows, highs) = focus.metric.unit, lattice.values(focus).reshape(-1, 3).T
    scaled = values * style.at_scale(1, unit)
    panels = [partial(_cells, lattice=lattice, keys=keys, numbers=sheets[n], values=scaled, focus=focus) for n in shown]
    title, shows = f"{capital(focus.label)} is undefined", f"{capital(focus.label)} by {keys[0]} and {keys[1]}."
    if spread := effect_along(lattice, list(range(len(values))), focus, looks=1):
        low, high = (rounded(end(values), unit) for end in (np.nanmin, np.nanmax))
        among = "where it is defined" if np.isnan(values).any() else "between settings"
        level = f"shows no clear difference {among}: {hidden_text(spread.reach, unit)}"
        title = f"{capital(focus.label)} {f'runs from {low} to {high}' if spread.is_real else level}"
    elif np.isfinite(values).any():
        title += " for all settings but one"
    if np.isfinite(highs - lows).any():
        shows += f" The widest 95% interval is ± {bound_text(np.nanmax(highs - lows) / 2, unit)}."
    shows += " It is undefined in the blank cells." if np.isnan(values).any() else ""
    shows += " Outlined cells meet every target." if lattice.study.targets else ""
    shows += f" {len(shown)} of {len(sheets):,} panels are shown." if len(shown) < len(sheets) else ""
    return Plot(name, title, shows, panels, min(1.4 + 0.36 * len(lattice.axes[keys[0]]), 5))
