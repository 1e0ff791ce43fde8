"""A grid of shaded cells, with the figures written in while they fit."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colors, patches, ticker
from matplotlib.axes import Axes

from .style import is_steep, plain, with_commas

_MOST_WRITTEN = 11  # rows, or columns


def shading(values: Any, unit: str, centre: float | None = None) -> colors.Normalize:
    known = values[np.isfinite(values)] if np.isfinite(values).any() else np.zeros(1)
    if centre is not None:
        return colors.CenteredNorm(centre, float(np.abs(known - centre).max()) or 1)
    return (colors.LogNorm if is_steep(values, unit) else colors.Normalize)(
        known.min(), known.max() + 1e-9 * min(np.abs(known).max() or 1, 1)
    )


def _short(value: float) -> str:
    if value and not 0.005 <= abs(value) < 1e8:
        return f"{value:.1e}".replace("e-0", "e-").replace("e+", "e")
    return (
        f"{value / 1000:.0f}k"
        if abs(value) >= 9999.5
        else f"{value:.0f}"
        if abs(value) >= 99.95
        else f"{value:.{1 + (abs(value) < 10)}f}"
    )


def heatmap(
    ax: Axes,
    values: Any,
    rows: Sequence[object],
    columns: Sequence[object],
    norm: colors.Normalize,
    label: str,
    marked: Any = None,
) -> None:
    """`marked` cells get an outline."""
    image = ax.imshow(values, "PuOr" if isinstance(norm, colors.CenteredNorm) else "cividis", norm, aspect="auto")
    across, down = len(columns) // 12 + 1, len(rows) // 14 + 1
    names = [plain(name, 18, 50) for name in columns[::across]]
    slant: dict[str, Any] = (
        {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if sum(map(len, names)) > 32 else {}
    )
    ax.set_xticks(range(0, len(columns), across), names, fontsize=10.5, **slant)
    ax.set_yticks(range(0, len(rows), down), [plain(name, 22, 60) for name in rows[::down]], fontsize=10.5)
    ax.grid(False)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    bar = ax.figure.colorbar(image, ax=ax, label=label, pad=0.02)
    if isinstance(norm, colors.LogNorm):
        bar.ax.yaxis.set_minor_locator(ticker.NullLocator())
    with_commas(bar.ax.yaxis)
    for row, column in np.argwhere(np.isfinite(values)) if max(values.shape) <= _MOST_WRITTEN else ():
        red, green, blue, _ = image.cmap(norm(values[row, column]))
        ink = "white" if 0.3 * red + 0.6 * green + 0.1 * blue < 0.52 else "black"
        ax.text(
            column,
            row,
            _short(values[row, column]),
            ha="center",
            va="center",
            color=ink,
            fontsize=10 - (len(columns) > 7),
        )
    for row, column in np.argwhere(marked)[:2000] if marked is not None else ():
        ax.add_patch(
            patches.Rectangle((column - 0.45, row - 0.44), 0.9, 0.88, fill=False, edgecolor="#FF7F27", linewidth=2)
        )
