"""The lines, bars and heat maps that the plots are made of."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps, colors, ticker
from matplotlib.axes import Axes

from ...measure.metrics import SHARE
from ...measure.statistics import Estimate
from ...measure.wording import display_scale, with_unit
from .drawing import plain

# Okabe and Ito's colours, which colour-blind readers can tell apart. Markers and dashes differ as well, for print.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#777777")
GREY, _PALE = "#555555", "#9CC7E4"
_LINE_STYLES = ("o-", "s--", "^-.", "D:", "v-", "P--", "*-.", "X:")
# One hue, light enough throughout for black text and outlines, in greyscale too.
_SHADES = colors.ListedColormap(colormaps["Blues"](np.linspace(0.02, 0.62, 128)))
BACKING = {"facecolor": "white", "edgecolor": "none", "pad": 0.6, "alpha": 0.85}  # of a value that may cross a line

BAND = "Where luck could visibly move a line, a pale band shows how far."
WHISKERS = "Where luck could visibly move a bar, a black line shows how far."

_MOST_BARS = 30  # that are named and written on. Likewise:
MOST_ROWS, _MOST_COLUMNS = 26, 13


def numbers(estimates: Any, unit: str) -> Any:
    """The values, the lows and the highs of some estimates, as they are drawn. Undefined is NaN."""
    return np.moveaxis(np.array(estimates, float), -1, 0) * display_scale(unit)


def axis_label(label: str, unit: str, width: int) -> str:
    """A label with its unit."""
    return plain(with_unit(label, "%" if unit == SHARE else unit), width)


def with_commas(axis: Any, is_whole: bool = False) -> None:
    """Writes an axis's numbers in full, with commas."""
    axis.set(major_formatter=lambda value, _: f"{value:z,.10g}", minor_formatter="")
    if is_whole:
        axis.set_major_locator(ticker.MaxNLocator(7, integer=True, steps=[1, 2, 2.5, 5, 10]))


def is_steep(values: Any, unit: str) -> bool:
    """Whether only a logarithmic scale would show the small values."""
    known = values[np.isfinite(values)]
    return bool(unit != SHARE and len(known) and 0 < 50 * known.min() < known.max())


def line(ax: Axes, places: Sequence[float], estimates: Sequence[Estimate], unit: str, number: int, label: str) -> None:
    """A line with a band for its intervals. Each `number` has a look of its own."""
    order = np.argsort(places)
    across = np.sort(places)
    value, low, high = numbers(estimates, unit)[:, order]
    look = number % len(COLOURS)
    every = len(across) // 25 + 1
    ax.plot(across, value, _LINE_STYLES[look], color=COLOURS[look], ms=4.5, markevery=every, label=plain(label, 44, 88))
    ax.fill_between(across, low, high, color=COLOURS[look], alpha=0.2, linewidth=0)


def bars(
    ax: Axes,
    names: Sequence[object],
    estimates: Sequence[Estimate],
    unit: str,
    texts: Sequence[str],
    number: int = 0,
    among: int = 1,
    label: str = "",
) -> None:
    """A bar from 0 in each row, with its interval and its text. It may be one `number` `among` several in a row."""
    value, low, high = numbers(estimates, unit)
    height = 0.7 / among
    rows = np.arange(len(names)) + height * (number - (among - 1) / 2)
    drawn = ax.barh(
        rows,
        np.nan_to_num(value),
        height,
        xerr=np.fmax([value - low, high - value], 0),
        color=COLOURS[1] if number % 2 else _PALE,
        edgecolor=COLOURS[number % 2],
        label=plain(label),
    )
    if len(names) <= _MOST_BARS:
        ax.bar_label(drawn, list(map(plain, texts)), padding=4, bbox=BACKING, fontsize=11.5 / math.sqrt(among))
    ax.margins(x=0.18)
    name_rows(ax, names)


def name_rows(ax: Axes, names: Sequence[object]) -> None:
    """Gives a panel a row for each name, from the top."""
    step = math.ceil(len(names) / _MOST_BARS)
    ax.set_yticks(range(0, len(names), step), [plain(name, 26, 70) for name in names[::step]], fontsize=10.5)
    ax.set_ylim(len(names) - 0.5, -0.5)
    ax.grid(False, axis="y")
    ax.locator_params(axis="x", nbins=5)
    with_commas(ax.xaxis)


def rows_height(rows: int) -> float:
    """The height of a panel that has so many named rows."""
    return 0.9 + 0.4 * min(rows, _MOST_BARS)


def shading(values: Any, unit: str) -> colors.Normalize:
    """The scale of shades for these values."""
    scale = colors.LogNorm() if is_steep(values, unit) else colors.Normalize()
    scale.autoscale(values[np.isfinite(values)])
    return scale


def heatmap(
    ax: Axes, values: Any, texts: Any, rows: Sequence[object], columns: Sequence[object], scale: colors.Normalize
) -> None:
    """Shaded cells, with their texts written in while they fit, or else with a colour bar."""
    image = ax.imshow(values, _SHADES, scale, aspect="auto")
    across = math.ceil(len(columns) / _MOST_COLUMNS)
    down = math.ceil(len(rows) / MOST_ROWS)
    names = [plain(name, 9 if len(columns) > 4 else 16, 50) for name in columns[::across]]
    ax.set_xticks(range(0, len(columns), across), names)
    ax.set_yticks(range(0, len(rows), down), [plain(name, 22, 60) for name in rows[::down]])
    if len(names) * max(map(len, "\n".join(names).split("\n"))) > 70:
        ax.set_xticklabels(names, rotation=40, ha="right", rotation_mode="anchor")
    ax.grid(False)
    ax.tick_params(length=0, labelsize=10.5)
    ax.spines[:].set_visible(False)
    if across == down == 1:
        size = min(11.5, 440 / len(columns) / (max(map(len, np.ravel(texts))) or 1))
        for (row, column), text in np.ndenumerate(texts):
            ax.text(column, row, plain(text), ha="center", va="center", fontsize=size)
    else:
        bar = ax.figure.colorbar(image, ax=ax, pad=0.02)
        bar.minorticks_off()
        with_commas(bar.ax.yaxis)
