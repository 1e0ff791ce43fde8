"""Figures of one run, or of a few laid over each other."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from ...experiment.goals.targets import Focus
from ...measure.metrics import SHARE
from ...measure.tables import Series, Table
from ...measure.wording import rounded
from ...store.records import RunRecord, Study
from ..pages.fairness import edge_headline, edge_of
from ..phrases.amounts import amount, clause, estimate_cell, spread_of
from ..phrases.grammar import sentence
from . import style
from .style import COLOURS, GREY, Plot, plain

_BINS = 50
_RAREST = 0.002  # of the games or of a curve's first value; the figure ends there


def win_rate_plot(study: Study, run: RunRecord) -> Plot:
    edges = [edge_of(study, run, seat + 1) for seat in range(run.players)]
    wins, names = [edge.wins for edge in edges], [f"seat {edge.focus.seat}" for edge in edges]

    def panel(ax: Axes) -> None:
        written = [estimate_cell(study, edges[0].focus, each, spread_of(wins)) for each in wins]
        style.written_bars(ax, names, wins, SHARE, written)
        ax.axvline(style.at_scale(edges[0].fair, SHARE), color=GREY, linestyle="--", label="a fair share")
        ax.set(xlabel="wins in 100 games")
        style.legend(ax)

    luck = f" {style.WHISKERS}" if run.games else ""
    title = sentence(edge_headline(study, run))
    return Plot("win_rate", title, f"Each seat's wins.{luck}", [panel], 0.9 + 0.3 * run.players)


def _histogram(ax: Axes, counts: Mapping[int, float], step: float, unit: str) -> None:
    values = np.array(sorted(counts))
    shares = np.array([counts[value] for value in values.tolist()]) / sum(counts.values())
    start, median, end = values[np.searchsorted(shares.cumsum(), [_RAREST / 10, 0.5, 1 - _RAREST])]
    width = (end - start) // _BINS + 1
    edges = np.arange(start, end + width + 1, width) - 0.5
    ax.stairs(100 * np.histogram(values, edges, weights=shares)[0], edges * step, fill=True, color=COLOURS[0])
    ax.axvline(
        median * step, color=COLOURS[1], linestyle="--", label=f"half are over in {rounded(median * step, unit)}"
    )
    ax.set(xlabel=f"length ({unit})", ylabel="games in 100", xlim=(0, None))
    style.with_commas(ax.xaxis)
    style.legend(ax)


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
    mean, long = (Focus(study.game.metric(name)) for name in ("length", "length_p90"))
    panel = partial(_histogram, counts=bins["length"], step=1, unit=unit)
    seconds = clock and run.figures.get("minutes").value and clock.seconds(study.rules_of(run))
    if clock and seconds and bins.get(clock.column):
        mean, long = (Focus(study.game.metric(name)) for name in ("minutes", "minutes_p90"))
        panel = partial(_histogram, counts=bins[clock.column], step=seconds / 60, unit="minutes")
    has_tail = run.figures.get(long.metric.name).value is not None
    title = clause(study, long, run) if has_tail else f"the average game is over in {amount(study, mean, run)}"
    return Plot("length", sentence(title), "How long the games that finish take.", [panel], 2.2)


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
        ends = sorted(_worth_drawing(table) for _, table, _ in lines)
        if ends[-1] > (
            most := 2 * ends[(len(ends) - 1) // 2]
        ):  # or the short curves would be squeezed against the axis
            ax.set_xlim(0, most)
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
    """One curve from several runs: a panel for each of its first two series."""
    first = next(iter(tables.values()))
    panels = [
        partial(
            _series_panel,
            lines=[(name, table, table.series[place]) for name, table in tables.items()],
            label=series.label,
            keyed=not place,
        )
        for place, series in enumerate(first.series[:2])
    ]
    ends = sorted((_worth_drawing(table), name) for name, table in tables.items())
    (soonest, one), (latest, other) = ends[0], ends[-1]
    reach = f"{soonest} with every setting" if soonest == latest else f"{soonest} with {one}, and {latest} with {other}"
    title = f"One game in {1 / _RAREST:.0f} gets as far as {first.index_label} {reach}"
    return Plot(f"{first.name}_by_setting", title, first.definition, panels, 2.5)


def run_plots(study: Study, run: RunRecord) -> list[Plot]:
    plots = [
        win_rate_plot(study, run) if run.figures.get("win_rate", 1).value is not None else None,
        length_plot(study, run),
    ]
    return [*filter(None, plots), *(table_plot(table) for table in study.tables_of(run) if table.name != "length")]
