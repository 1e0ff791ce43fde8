"""A grid of shaded cells, with the figures written in while they fit."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps, colors, patches, ticker
from matplotlib.axes import Axes

from .style import is_steep, plain, with_commas

MOST_ROWS, MOST_COLUMNS = 26, 13  # that are written in
# One hue, light enough throughout for black text and outlines, in greyscale too.
_SHADES = colors.ListedColormap(colormaps["Blues"](np.linspace(0.02, 0.62, 128)))


def shading(values: Any, unit: str) -> colors.Normalize:
    known = values[np.isfinite(values)] if np.isfinite(values).any() else np.zeros(1)
    return (colors.LogNorm if is_steep(values, unit) else colors.Normalize)(
        known.min(), known.max() + 1e-9 * min(np.abs(known).max() or 1, 1)
    )


def _name_cells(ax: Axes, rows: Sequence[object], columns: Sequence[object]) -> None:
    across, down = -(-len(columns) // MOST_COLUMNS), -(-len(rows) // MOST_ROWS)
    names = [plain(name, 9 if len(columns) > 4 else 16, 50) for name in columns[::across]]
    longest = max(len(line) for name in names for line in name.split("\n"))
    slant: dict[str, Any] = (
        {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if longest * len(names) > 70 else {}
    )
    ax.set_xticks(range(0, len(columns), across), names, fontsize=10.5, **slant)
    ax.set_yticks(range(0, len(rows), down), [plain(name, 22, 60) for name in rows[::down]], fontsize=10.5)
    ax.grid(False)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)


def heatmap(
    ax: Axes,
    values: Any,
    texts: Any,
    rows: Sequence[object],
    columns: Sequence[object],
    norm: colors.Normalize,
    outlined: Any = (),
) -> None:
    image = ax.imshow(values, _SHADES, norm, aspect="auto")
    _name_cells(ax, rows, columns)
    if len(rows) <= MOST_ROWS and len(columns) <= MOST_COLUMNS:
        size = min(11.5, 440 / len(columns) / (max(map(len, np.ravel(texts))) or 1))
        for (row, column), text in np.ndenumerate(texts):
            ax.text(column, row, plain(text), ha="center", va="center", fontsize=size)
    else:
        bar = ax.figure.colorbar(image, ax=ax, pad=0.02)
        bar.ax.yaxis.set_minor_locator(ticker.NullLocator())
        with_commas(bar.ax.yaxis)
    for row, column in np.argwhere(outlined)[:2000]:
        ax.add_patch(
            patches.Rectangle((column - 0.46, row - 0.43), 0.92, 0.86, fill=False, linewidth=1.6, clip_on=False)
        )
