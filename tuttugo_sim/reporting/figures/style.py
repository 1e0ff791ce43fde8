"""One look for every figure, and the few marks that they are made of."""

import io
import textwrap
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...base.text import printable
from ...measure.metrics import SHARE
from ...measure.rounding import plainly
from ...measure.statistics import Estimate
from ...measure.wording import display_scale, with_unit

# Okabe and Ito's colours, which colour-blind readers can tell apart. Markers differ as well, for print.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#777777")
MARKERS = "os^DvP*X"
GREY, PALE = "#555555", "#9CC7E4"
BACKING = {"facecolor": "white", "edgecolor": "none", "pad": 0.6, "alpha": 0.85}  # of a value that may cross a line
_MOST_ROWS = 30
_WIDTH = 6.0  # inches: narrow, so that the text can be read on a phone
_RC: dict[Any, Any] = {
    "font.size": 11.5,
    "axes.titlesize": 11.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#E6E6E6",
    "legend.frameon": False,
    "legend.fontsize": 10.5,
    "text.usetex": False,
}

Panel = Callable[[Axes], None]
BAND = "Where luck could visibly move a line, a pale band shows how far."
WHISKERS = "Where luck could visibly move a bar, a black line shows how far."


@dataclass(frozen=True)
class Plot:
    name: str
    title: str  # states the point
    shows: str  # says what is drawn
    panels: Sequence[Panel]
    height: float = 3.2  # of each panel, in inches
    is_extra: bool = False  # it would repeat another, so it is drawn only on request

    @property
    def alt(self) -> str:
        return f"{self.title.rstrip('.')}. {self.shows}"


def plain(text: object, width: int = 0, longest: int = 200) -> str:
    """Text that matplotlib will not take for mathematics, or hide from a legend."""
    words = printable(" ".join(str(text).split()))
    words = words if len(words) <= longest else words[: longest - 1] + "…"
    wrapped = textwrap.fill(words, width, break_long_words=len(words) > 2 * width) if width else words
    return (" " if words.startswith("_") else "") + wrapped.replace("$", r"\$")


def numbers(estimates: Sequence[Estimate], unit: str) -> Any:
    """Values, lows and highs as they are drawn."""
    return np.array(estimates, float).reshape(-1, 3).T * display_scale(unit)


def at_scale(value: float, unit: str) -> float:
    return value * display_scale(unit)


def axis_label(label: str, unit: str, width: int = 30) -> str:
    return plain(with_unit(label, "%" if unit == SHARE else unit), width)


def whole_numbers(axis: Any) -> None:
    axis.set_major_locator(ticker.MaxNLocator(7, integer=True, steps=[1, 2, 2.5, 5, 10]))
    with_commas(axis)


def with_commas(axis: Any) -> None:
    axis.set_major_formatter(ticker.FuncFormatter(lambda value, _: f"{value:z,.10g}"))
    axis.set_minor_formatter(ticker.NullFormatter())


def is_steep(values: Any, unit: str) -> bool:
    """Whether only a logarithmic scale would show the small values."""
    known = values[np.isfinite(values)]
    return bool(unit != SHARE and len(known) and known.min() > 0 and known.max() > 50 * known.min())


def line(
    ax: Axes, places: Sequence[float], estimates: Sequence[Estimate], unit: str, number: int = 0, label: str = ""
) -> None:
    order, colour = np.argsort(places), COLOURS[number % len(COLOURS)]
    across, (value, low, high) = np.array(places)[order], numbers(estimates, unit)[:, order]
    marker = MARKERS[number % len(MARKERS)]
    ax.plot(
        across,
        value,
        color=colour,
        linestyle=("-", "--", "-.", ":")[number % 4],
        marker=marker,
        markersize=4.5,
        markevery=len(across) // 25 + 1,
        label=plain(label, 44, 88),
    )
    ax.fill_between(across, low, high, color=colour, alpha=0.2, linewidth=0)


def dots(
    ax: Axes,
    names: Sequence[object],
    estimates: Sequence[Estimate],
    unit: str,
    number: int = 0,
    label: str = "",
    shift: float = 0,
) -> None:
    """A row per name, from the top."""
    (value, low, high), rows = numbers(estimates, unit), np.arange(len(names))
    colour, marker = COLOURS[number % len(COLOURS)], MARKERS[number % len(MARKERS)]
    ax.hlines(rows + shift, low, high, color=colour)
    ax.plot(value, rows + shift, marker, color=colour, label=plain(label, 44, 88))
    _name_rows(ax, names)


def written_bars(
    ax: Axes, names: Sequence[object], estimates: Sequence[Estimate], unit: str, texts: Sequence[str], marked: int = -1
) -> None:
    """From 0, with a text at the end of each. The `marked` one is hollow."""
    (value, low, high), rows = numbers(estimates, unit), np.arange(len(names))
    fills = ["white" if row == marked else PALE for row in rows]
    ax.barh(rows, np.nan_to_num(value), 0.7, color=fills, edgecolor=COLOURS[0])
    ax.hlines(rows, low, high, color="black")
    for row, text in enumerate(texts if len(texts) <= _MOST_ROWS else ()):
        end = np.nanmax([0, value[row], high[row]])
        ax.annotate(plain(text), (end, row), (4, 0), textcoords="offset points", va="center", bbox=BACKING)
    ax.margins(x=0.18)
    _name_rows(ax, names)


def bars(
    ax: Axes, names: Sequence[object], estimates: Sequence[Estimate], unit: str, number: int, label: str, of: int
) -> None:
    (value, low, high), rows = numbers(estimates, unit), np.arange(len(names)) + (number - (of - 1) / 2) * 0.8 / of
    ax.barh(rows, value, 0.8 / of, color=(PALE, COLOURS[1])[number % 2], label=plain(label))
    ax.hlines(rows, low, high, color="black")
    for row, estimate, end in zip(rows, estimates, np.fmax(np.fmax(high, value), 0), strict=True):
        text = "" if estimate.value is None else plainly(estimate.scaled(display_scale(unit))).digits
        ax.annotate(text, (end, row), (3, 0), textcoords="offset points", va="center", fontsize=10.5 - of)
    ax.margins(x=0.14)
    _name_rows(ax, names)


def _name_rows(ax: Axes, names: Sequence[object]) -> None:
    step = -(-len(names) // _MOST_ROWS)
    ax.set_yticks(range(0, len(names), step), [plain(name, 26, 70) for name in names[::step]], fontsize=10.5)
    ax.set_ylim(len(names) - 0.5, -0.5)
    ax.grid(False, axis="y")
    ax.locator_params(axis="x", nbins=5)
    with_commas(ax.xaxis)


def rows_height(rows: int) -> float:
    return 0.9 + 0.4 * min(rows, _MOST_ROWS)


def legend(ax: Axes) -> None:
    """Above the panel, where it hides no data."""
    handles, labels = ax.get_legend_handles_labels()
    if labels:
        columns = max(min(46 // (max(map(len, labels)) + 7), len(labels)), 1)
        ax.legend(
            handles,
            labels,
            loc="lower right",
            bbox_to_anchor=(1, 1),
            ncols=columns,
            borderaxespad=0.1,
            columnspacing=1,
            handlelength=1.4,
        )


def draw(plot: Plot, axes: Sequence[Axes] | None = None, new_figure: Callable[..., Figure] = Figure) -> list[Axes]:
    """On a new figure, or as many panels as there are `axes`."""
    with mpl.rc_context(_RC):
        if axes is None:
            title = plain(plot.title.rstrip("."), 56, 220)
            size = _WIDTH, 0.5 + 0.22 * title.count("\n") + plot.height * len(plot.panels)
            figure = new_figure(figsize=size, layout="constrained")
            figure.suptitle(title, x=0.01, ha="left", fontsize=12, fontweight="bold")
            axes = list(figure.subplots(len(plot.panels), squeeze=False)[:, 0])
        for panel, ax in zip(plot.panels, axes, strict=False):
            panel(ax)
    return list(axes)


def as_png(plot: Plot) -> bytes:
    image = io.BytesIO()
    with warnings.catch_warnings(), mpl.rc_context():
        mpl.rcdefaults()  # a report looks the same whatever the user's style
        mpl.rcParams.update(_RC)
        warnings.simplefilter("ignore", UserWarning)  # letters that the font lacks: the alt text has them
        figure: Any = draw(plot)[0].figure
        figure.savefig(image, format="png", dpi=130, metadata={"Software": None})
    return image.getvalue()
