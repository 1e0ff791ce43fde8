"""Figures of one run, or of a few laid over each other."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from ...measure.metrics import SHARE
from ...measure.tables import Series, Table
from ...measure.wording import rounded
from ...store.records import RunRecord, Study
from ..run_findings import a_game, fairness
from . import style
from .style import COLOURS, GREY, Panel, Plot, plain

_BINS = 50
_RAREST = 0.002  # of the games or of a curve's first value; the figure ends there


def win_rate_plot(run: RunRecord) -> Plot:
    seats = np.arange(1, run.players + 1)
    value, low, high = style.numbers([run.figures.get("win_rate", seat) for seat in seats.tolist()], SHARE)

    def panel(ax: Axes) -> None:
        ax.axhline(fair := value.mean(), color=GREY, linestyle="--", label="fair share")
        ax.vlines(seats, low, high, color=COLOURS[0])
        ax.plot(seats, value, "o", color=COLOURS[0], label="simulated" if run.games else "exact")
        if run.exact:
            known = style.numbers([run.exact.get("win_rate", seat) for seat in seats.tolist()], SHARE)[0]
            ax.plot(seats, known, "D", color=COLOURS[1], fillstyle="none", markersize=11, label="exact")
        reach = max(high.max() - fair, fair - low.min(), 1) * 1.25
        ax.set(xticks=seats, xlim=(0.5, run.players + 0.5), xlabel="seat", ylabel="win rate (%)")
        ax.set_ylim(max(fair - reach, -1), min(fair + reach, 101))
        ax.grid(False, axis="x")
        style.legend(ax)

    shows = "Win rate by seat against a fair share" + (", with 95% intervals." if run.games else ".")
    return Plot("win_rate", fairness(run).split(". ")[0], shows, [panel])


def _histogram(ax: Axes, counts: Mapping[int, float], step: float, unit: str) -> None:
    values = np.array(sorted(counts))
    shares = np.array([counts[value] for value in values.tolist()]) / sum(counts.values())
    start, median, end = values[np.searchsorted(shares.cumsum(), [_RAREST / 10, 0.5, 1 - _RAREST])]
    width = (end - start) // _BINS + 1
    edges = np.arange(start, end + width + 1, width) - 0.5
    ax.stairs(100 * np.histogram(values, edges, weights=shares)[0], edges * step, fill=True, color=COLOURS[0])
    ax.axvline(median * step, color=COLOURS[1], linestyle="--", label=f"median: {rounded(median * step, unit)}")
    ax.set(xlabel=f"length ({unit})", ylabel="games per bar (%)", xlim=(0, None))
    style.with_commas(ax.xaxis)
    ax.legend(loc="best")


def length_plot(study: Study, run: RunRecord) -> Plot | None:
    tally, unit, clock = study.tally(run), study.game.length_unit, study.game.clock
    known = next((table for table in study.tables if table.name == "length"), None)
    if known:
        bins = {
            "length": {at: each.value or 0 for at, each in zip(known.index, known.series[0].estimates, strict=True)}
        }
    elif tally and tally.finished:
        bins = {name: dict(counts) for name, counts in tally.bins.items()}
    else:
        return None
    panels: list[Panel] = [partial(_histogram, counts=bins["length"], step=1, unit=unit)]
    if clock and bins.get(clock.column) and (seconds := clock.seconds(study.rules_of(run))):
        panels.append(partial(_histogram, counts=bins[clock.column], step=seconds / 60, unit="minutes"))
    mean, long, minutes = (run.figures.get(name).value for name in ("length", "length_p90", "minutes"))
    at_table = f", or {rounded(minutes, 'minutes')}," if minutes else ""
    title = f"{a_game(run)} takes {rounded(mean or 0, unit)}{at_table} on average"
    tail = f"; nine in ten end within {rounded(long, unit)}" if long else ""
    return Plot("length", title + tail, "How the length of finished games is distributed.", panels, 2.2)


def _worth_drawing(table: Table) -> int:
    """How many rows: a curve ends where too few games are left to say much."""
    shares = [series for series in table.series if series.unit == SHARE]
    if not shares or isinstance(table.index[0], str):
        return len(table.index)
    return max(row for row, each in enumerate(shares[0].estimates) if not row or (each.value or 0) >= _RAREST) + 1


def _series_panel(ax: Axes, lines: Sequence[tuple[str, Table, Series]], label: str, keyed: bool = True) -> None:
    for number, (name, table, series) in enumerate(lines):
        rows = _worth_drawing(table)
        index, estimates, name = table.index[:rows], series.estimates[:rows], name if keyed and len(lines) > 1 else ""
        if isinstance(index[0], str):
            style.bars(ax, index, estimates, series.unit, number, name, len(lines))
            ax.set(xlabel=style.axis_label(label, series.unit, 44), ylabel=plain(table.index_label))
        else:
            style.line(ax, index, estimates, series.unit, number, name)
            ax.set(xlabel=plain(table.index_label), ylabel=style.axis_label(label, series.unit, 22))
            style.whole_numbers(ax.xaxis)
    if not isinstance(lines[0][1].index[0], str):
        ax.set_ylim(bottom=0)
        ends = [_worth_drawing(table) for _, table, _ in lines]
        if max(ends) > 4 * min(ends):  # or the short curves would be squeezed against the axis
            ax.set_xscale("log")
            style.with_commas(ax.xaxis)
    style.legend(ax)


def table_plot(table: Table) -> Plot:
    """A panel for each unit, the fullest first."""
    units = {series.unit: [each for each in table.series if each.unit == series.unit] for series in table.series}
    panels = [
        partial(
            _series_panel,
            lines=[(each.label, table, each) for each in group],
            label=group[0].label if len(group) == 1 else "amount",
        )
        for group in sorted(units.values(), key=len, reverse=True)
    ]
    height = 0.9 + 0.26 * len(table.index) if isinstance(table.index[0], str) else 2.5
    return Plot(table.name, table.title, table.definition, panels, height)


def overlaid_plot(tables: Mapping[str, Table]) -> Plot:
    """One curve from several runs: a panel for each series."""
    first = next(iter(tables.values()))
    panels = [
        partial(
            _series_panel,
            lines=[(name, table, table.series[place]) for name, table in tables.items()],
            label=series.label,
            keyed=not place,
        )
        for place, series in enumerate(first.series)
    ]
    ends = sorted((_worth_drawing(table), name) for name, table in tables.items())
    (soonest, one), (latest, other) = ends[0], ends[-1]
    reach = f"{soonest} with every setting" if soonest == latest else f"{soonest} with {one}, and {latest} with {other}"
    title = f"One game in {1 / _RAREST:.0f} gets as far as {first.index_label} {reach}"
    return Plot(f"{first.name}_by_setting", title, first.definition, panels, 2.5)


def run_plots(study: Study, run: RunRecord) -> list[Plot]:
    plots = [
        win_rate_plot(run) if run.figures.get("win_rate", 1).value is not None else None,
        length_plot(study, run),
    ]
    return [*filter(None, plots), *(table_plot(table) for table in study.tables_of(run) if table.name != "length")]
