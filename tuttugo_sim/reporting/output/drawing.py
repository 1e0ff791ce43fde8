"""Draws a picture on axes, or as an image. Its look is in `templates/report.mplstyle`."""

import io
import textwrap
import threading
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib import style, ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...base.containers import distinct
from ...base.text import printable
from ...measure.metrics import SHARE
from ...measure.wording import display_scale
from ..amounts import amount
from ..pictures import PRINTED, PROPOSED, Panel, Picture, Trace
from ..words import TEMPLATES

_STYLE = TEMPLATES / "report.mplstyle"
_drawing = threading.Lock()  # a style holds for every thread
_WIDTH = 6.4  # inches: narrow, so that the text can be read on a phone
_TONES = {PRINTED: "#b4b9c0", PROPOSED: "#1f5fd0"}  # light and dark, so that they differ in greyscale too
# Colours that colour-blind readers can tell apart, with markers and dashes for print.
_COLOURS = (_TONES[PROPOSED], "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_LINES = ("o-", "s--", "^-.", "D:", "v-", "P--", "*-.")


def _plain(text: object, width: int = 60) -> str:
    """Text wrapped to a width, which matplotlib will not take for mathematics or hide from a legend."""
    words = printable(" ".join(str(text).split()))
    wrapped = textwrap.fill(words, width, max_lines=3, placeholder="…")
    return (" " if words.startswith("_") else "") + wrapped.replace("$", r"\$")


def _numbers(trace: Trace, unit: str) -> Any:
    """The values, the lows and the highs. Undefined is NaN."""
    return np.array(trace.estimates, float).reshape(-1, 3).T * display_scale(unit)


def _colour(trace: Trace, number: int) -> str:
    return _TONES.get(trace.tone, _COLOURS[number % len(_COLOURS)])


def _rows(panel: Panel) -> list[Any]:
    return distinct(place for trace in panel.traces for place in trace.places)


def _bars(panel: Panel, ax: Axes) -> None:
    """A base that is far longer than the proposal is cut off, so that the rest can be read."""
    rows = _rows(panel)
    among = sum(trace.places == panel.traces[-1].places for trace in panel.traces)
    largest = np.nan_to_num(_numbers(panel.traces[-1], panel.unit)[0]).max(initial=0)
    limit = 5 * largest if panel.traces[0].tone == PRINTED and panel.unit != SHARE and largest > 0 else np.inf
    for number, trace in enumerate(panel.traces):
        value, low, high = np.minimum(_numbers(trace, panel.unit), limit)
        places = np.array(list(map(rows.index, trace.places))) + 0.76 / among * (number % among - (among - 1) / 2)
        errors = np.fmax([value - low, high - value], 0)
        look = {"color": _colour(trace, number), "label": _plain(trace.label)}
        drawn = ax.barh(places, np.nan_to_num(value), 0.76 / among, xerr=errors, **look)  # type: ignore[arg-type]
        texts = [amount(each, panel.unit if panel.unit in (SHARE, "minutes") else "") for each in trace.estimates]
        ax.bar_label(drawn, texts, padding=4, fontsize=10)
    ax.set_yticks(range(len(rows)), [_plain(row, 30) for row in rows])
    ax.set(ylim=(len(rows) - 0.5, -0.5), xmargin=0.18, ylabel=_plain(panel.places))
    ax.grid(False, axis="y")


def _lines(panel: Panel, ax: Axes) -> None:
    for number, trace in enumerate(panel.traces):
        value, low, high = _numbers(trace, panel.unit)
        colour, every = _colour(trace, number), len(value) // 25 + 1
        ax.plot(
            trace.places,
            value,
            _LINES[number % len(_LINES)],
            color=colour,
            ms=4,
            markevery=every,
            label=_plain(trace.label, 40),
        )
        ax.fill_between(trace.places, low, high, color=colour, alpha=0.2, linewidth=0)
    low, high = ax.dataLim.intervaly
    if panel.unit != SHARE and 0 < 50 * low < high:
        ax.set_yscale("log")
        ax.yaxis.set(major_formatter=lambda value, _: f"{value:,.10g}", minor_formatter="")
    if all(isinstance(place, int) for place in _rows(panel)):
        ax.xaxis.set_major_locator(ticker.MaxNLocator(9, integer=True, steps=[1, 2, 2.5, 5, 10]))


def _areas(panel: Panel, ax: Axes) -> None:
    for trace in panel.traces:
        is_over_a_base = trace.tone == PROPOSED and len(panel.traces) > 1
        look = {"color": _TONES[trace.tone], "label": _plain(trace.label), "alpha": 0.75 if is_over_a_base else 1}
        ax.stairs(_numbers(trace, panel.unit)[0], trace.places, fill=True, **look)  # type: ignore[arg-type]
    ax.set_xlim(0, panel.traces[0].places[-1])


def _dots(panel: Panel, ax: Axes) -> None:
    """Those with a tone are named."""
    for trace in panel.traces:
        value = _numbers(trace, panel.unit)[0]
        if trace.tone:
            ax.plot(trace.places, value, "o", color=_TONES[trace.tone], ms=10, mec="black")
            ax.annotate(
                _plain(trace.label), (trace.places[0], value[0]), (7, 7), textcoords="offset points", weight="bold"
            )
        else:
            ax.plot(trace.places, value, ".", color="#8fb1e8", ms=4, label=trace.label)
    ax.margins(0.12)


def _draw_panel(panel: Panel, ax: Axes) -> None:
    {"bars": _bars, "lines": _lines, "areas": _areas, "dots": _dots}[panel.kind](panel, ax)
    figure = _plain(
        f"{panel.figure} in 100" if panel.unit == SHARE else ", ".join(filter(None, [panel.figure, panel.unit])), 30
    )
    if panel.kind == "bars":
        ax.set_xlabel(figure)
    else:
        ax.set(xlabel=_plain(panel.places), ylabel=figure)

    if panel.band:
        is_across = panel.kind in ("bars", "areas")
        scale = 1 if panel.kind == "areas" else display_scale(panel.unit)
        limits = ax.get_xlim() if is_across else ax.get_ylim()
        if panel.unit == SHARE and panel.kind != "areas":
            limits = limits[0], min(limits[1], 100)
        ends = [limit if end is None else scale * end for end, limit in zip(panel.band[1:], limits, strict=True)]
        if ends[0] == ends[1]:
            (ax.axvline if is_across else ax.axhline)(ends[0], color="#333333", ls="--", lw=1, label=panel.band.label)
        elif ends[0] < ends[1]:
            (ax.axvspan if is_across else ax.axhspan)(
                ends[0], ends[1], color="#dff1e3", zorder=0, label=panel.band.label
            )
    _, labels = ax.get_legend_handles_labels()
    if labels:  # above the panel, where it hides no data
        ax.legend(bbox_to_anchor=(1, 1), ncols=max(62 // (max(map(len, labels)) + 6), 1))


def draw(
    picture: Picture, axes: Sequence[Axes] | None = None, new_figure: Callable[..., Figure] = Figure
) -> list[Axes]:
    """Draws a picture on a new figure, or as many of its panels as there are `axes`."""
    with style.context(_STYLE):
        if axes is None:
            bars = [
                len(_rows(each)) * (0.12 + 0.1 * len(each.traces)) + 1.1
                for each in picture.panels
                if each.kind == "bars"
            ]
            figure = new_figure(figsize=(_WIDTH, 0.3 + (sum(bars) or 2.4 * len(picture.panels))))
            figure.suptitle(_plain(picture.title.rstrip(".")), x=0.01, ha="left")
            axes = list(figure.subplots(len(picture.panels), squeeze=False).flat)
        for panel, ax in zip(picture.panels, axes, strict=False):
            _draw_panel(panel, ax)
    return list(axes)


def as_png(picture: Picture) -> bytes:
    """A picture as an image, which looks the same whatever the user's own style."""
    image = io.BytesIO()
    # matplotlib warns of letters that its font lacks. The alt text has them.
    with (
        _drawing,
        style.context(_STYLE, after_reset=True),
        warnings.catch_warnings(action="ignore", category=UserWarning),
    ):
        figure: Any = draw(picture)[0].figure
        figure.savefig(image, format="png", dpi=130, metadata={"Software": None})
    return image.getvalue()
