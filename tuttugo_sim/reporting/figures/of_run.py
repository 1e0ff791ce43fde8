"""Plots of one run, and of one curve from a few runs."""

import statistics
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from ...measure.metrics import SHARE
from ...measure.rounding import plainly
from ...measure.statistics import Estimate
from ...measure.tables import FigureTable, Series
from ...measure.wording import display_scale, rounded
from ...store.records import RunRecord, Study
from ..pages.fairness import edge_to_tell, fairness
from ..phrases.grammar import sentence
from ..phrases.quantities import StudyQuantity, spread_of
from . import marks
from .drawing import Plot, plain
from .marks import COLOURS, GREY

_BINS = 50
_RAREST = 0.002  # of the games or of a curve's first value; the figure ends there

_Named = tuple[str, FigureTable, Series]  # a series with its name in the legend, and its table


def run_plots(study: Study, run: RunRecord) -> list[Plot]:
    """A run's wins, its length, and the game's curves and tables."""
    plots = [_win_rate_plot(study, run), _length_plot(study, run)]
    plots += [_table_plot(table) for table in study.tables_of(run) if table.name != "length"]
    return list(filter(None, plots))


def wins_panel(
    names: Sequence[str], wins: Sequence[Estimate], texts: Sequence[str], fair: float, label: str, ax: Axes
) -> None:
    """Shares of wins against a fair share."""
    marks.bars(ax, names, wins, SHARE, texts)
    ax.axvline(100 * fair, color=GREY, linestyle="--", label="a fair share")
    ax.set_xlabel(plain(label, 36))


def _win_rate_plot(study: Study, run: RunRecord) -> Plot | None:
    seats = range(1, run.players + 1)
    wins = [run.figures.get("win_rate", seat) for seat in seats]
    if wins[0].value is None:
        return None
    edge = edge_to_tell(study, run)
    texts = [edge.quantity.cell(each, spread_of(wins)) for each in wins]
    names = [f"seat {seat}" for seat in seats]
    panel = partial(wins_panel, names, wins, texts, edge.fair, "wins in 100 games")
    shows = f"Each seat's wins. {marks.WHISKERS}" if run.games else "Each seat's wins."
    return Plot("win_rate", sentence(fairness(study, run)), shows, [panel], 0.9 + 0.3 * run.players)


def _length_plot(study: Study, run: RunRecord) -> Plot | None:
    """In minutes if the game has a clock."""
    solved = next((table for table in study.tables if table.name == "length"), None)
    tally = study.tally(run)
    if solved:
        chances = (each.value or 0 for each in solved.series[0].estimates)
        counts: Mapping[int, float] = dict(zip(solved.index, chances, strict=True))
    elif tally and tally.finished:
        counts = tally.bins["length"]
    else:
        return None
    metric, step, clock = "length", 1.0, study.game.clock
    if clock and run.figures.get("minutes").value:
        ticks = counts if clock.column == "length" else tally and tally.bins.get(clock.column)
        if ticks:
            metric, counts, step = "minutes", ticks, clock.seconds(study.rules_of(run)) / 60
    mean, long = StudyQuantity(study, metric), StudyQuantity(study, f"{metric}_p90")
    title = long.clause(run) if long.is_defined(run) else f"the average game is over in {mean.amount(run)}"
    panel = partial(_histogram, counts, step, mean.unit)
    return Plot("length", sentence(title), "How long the games that finish take.", [panel], 2.2)


def _histogram(counts: Mapping[int, float], step: float, unit: str, ax: Axes) -> None:
    """Each count is of the games that last so many times `step`."""
    values, games = np.transpose(sorted(counts.items()))
    shares = games / games.sum()
    start, median, end = values[np.searchsorted(shares.cumsum(), [_RAREST / 10, 0.5, 1 - _RAREST])]
    width = (end - start) // _BINS + 1
    edges = np.arange(start, end + width + 1, width) - 0.5
    ax.stairs(100 * np.histogram(values, edges, weights=shares)[0], edges * step, fill=True, color=COLOURS[0])
    ax.axvline(
        median * step, color=COLOURS[1], linestyle="--", label=f"half are over in {rounded(median * step, unit)}"
    )
    ax.set(xlabel=f"length ({unit})", ylabel="games in 100", xlim=(0, None))
    marks.with_commas(ax.xaxis)


def is_curve(table: FigureTable) -> bool:
    """Whether a table is drawn as lines, and not as bars."""
    return not isinstance(table.index[0], str)


def _rows_worth_drawing(table: FigureTable) -> int:
    """A curve ends where too few games are left to say much."""
    for series in table.series:
        if series.unit == SHARE:
            return (
                max((row for row, each in enumerate(series.estimates) if (each.value or 0) >= _RAREST), default=0) + 1
            )
    return len(table.index)


def _curves_panel(named: Sequence[_Named], label: str, ax: Axes) -> None:
    ends = []
    for number, (name, table, series) in enumerate(named):
        rows = _rows_worth_drawing(table)
        marks.line(ax, table.index[:rows], series.estimates[:rows], series.unit, number, name)
        ends.append(rows)
    ax.set(xlabel=plain(table.index_label), ylabel=marks.axis_label(label, series.unit, 22), ylim=(0, None))
    marks.with_commas(ax.xaxis, is_whole=True)
    widest = 2 * statistics.median_low(ends)
    if max(ends) > widest:  # or the short curves would be squeezed against the axis
        ax.set_xlim(0, widest)


def _bars_panel(named: Sequence[_Named], label: str, ax: Axes) -> None:
    for number, (name, table, series) in enumerate(named):
        shown = (each.scaled(display_scale(series.unit)) for each in series.estimates)
        texts = ["" if each.value is None else plainly(each).digits for each in shown]
        marks.bars(ax, table.index, series.estimates, series.unit, texts, number, len(named), name)
    ax.set(xlabel=marks.axis_label(label, series.unit, 44), ylabel=plain(table.index_label))


def _table_plot(table: FigureTable) -> Plot:
    """A panel for each unit, the fullest first."""
    by_unit = defaultdict(list)
    for series in table.series:
        by_unit[series.unit].append(series)
    panel, height = (_curves_panel, 2.5) if is_curve(table) else (_bars_panel, 0.9 + 0.26 * len(table.index))
    panels = []
    for group in sorted(by_unit.values(), key=len, reverse=True):
        named = [(series.label, table, series) for series in group]
        panels.append(partial(panel, named, "amount" if group[1:] else group[0].label))
    return Plot(table.name, table.title, table.definition, panels, height)


def overlaid_plot(tables: Mapping[str, FigureTable], is_extra: bool) -> Plot:
    """One curve from several named runs. Each of its first two series has a panel, and the first has the legend."""
    first, *_ = tables.values()
    panels = []
    for place, series in enumerate(first.series[:2]):
        curves = [("" if place else name, table, table.series[place]) for name, table in tables.items()]
        panels.append(partial(_curves_panel, curves, series.label))
    (soonest, one), *_, (latest, other) = sorted((_rows_worth_drawing(table), name) for name, table in tables.items())
    reach = f"{soonest} with {one}, and {latest} with {other}"
    title = f"One game in {1 / _RAREST:.0f} gets as far as {first.index_label} {reach}"
    return Plot(f"{first.name}_by_setting", title, first.definition, panels, 2.5, is_extra)
