"""What a plot is, and how it is drawn on axes or as an image."""

import io
import textwrap
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...base.text import printable

_STYLE = Path(__file__).with_name("report.mplstyle")
_WIDTH = 6.0  # inches: narrow, so that the text can be read on a phone

Panel = Callable[[Axes], None]


@dataclass(eq=False)
class Plot:
    """A figure that is yet to be drawn."""

    name: str
    title: str  # states the point
    shows: str  # says what is drawn
    panels: Sequence[Panel]
    height: float  # of each panel, in inches
    is_extra: bool = False  # it adds little, so it is drawn only on request


def plain(text: object, width: int = 200, longest: int = 200) -> str:
    """Text wrapped to a width, which matplotlib will not take for mathematics or hide from a legend."""
    words = printable(" ".join(str(text).split()))
    if len(words) > longest:
        words = words[: longest - 1] + "…"
    wrapped = textwrap.fill(words, width, break_long_words=len(words) > 2 * width)
    return (" " if words.startswith("_") else "") + wrapped.replace("$", r"\$")


def draw(plot: Plot, axes: Sequence[Axes] | None = None, new_figure: Callable[..., Figure] = Figure) -> list[Axes]:
    """Draws a plot on a new figure, or as many of its panels as there are `axes`."""
    with style.context(_STYLE):
        if axes is None:
            title = plain(plot.title.rstrip("."), 56, 220)
            figure = new_figure(figsize=(_WIDTH, 0.5 + 0.22 * title.count("\n") + plot.height * len(plot.panels)))
            figure.suptitle(title, x=0.01, ha="left")
            axes = list(figure.subplots(len(plot.panels), squeeze=False).flat)
        for panel, ax in zip(plot.panels, axes, strict=False):
            panel(ax)
            _, labels = ax.get_legend_handles_labels()
            if labels:  # above the panel, where it hides no data
                ax.legend(bbox_to_anchor=(1, 1), ncols=max(46 // (max(map(len, labels)) + 7), 1))
    return list(axes)


def as_png(plot: Plot) -> bytes:
    """A plot as an image, which looks the same whatever the user's own style."""
    image = io.BytesIO()
    # matplotlib warns of letters that its font lacks. The alt text has them.
    with style.context(_STYLE, after_reset=True), warnings.catch_warnings(action="ignore", category=UserWarning):
        figure: Any = draw(plot)[0].figure
        figure.savefig(image, format="png", dpi=130, metadata={"Software": None})
    return image.getvalue()
