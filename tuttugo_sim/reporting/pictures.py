"""The plots, as data. `output/drawing.py` draws them, and only that needs matplotlib."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from ..analysis.findings.lengths import RAREST, spread_of
from ..analysis.scorecard.entries import target_on
from ..base.containers import evenly_spread, part_of, without
from ..base.values import is_number
from ..experiment.goals.targets import Quantity
from ..measure.metrics import SHARE
from ..measure.statistics import Estimate, exact
from ..measure.tables import FigureTable
from ..store.proposals import varied_keys
from ..store.records import RunRecord
from ..store.study import Study
from .amounts import label
from .names import key_heading, phrase, where
from .words import say

PRINTED, PROPOSED = "printed", "proposed"  # tones
MOST_BARS = 24
_MOST_LINES = 7


class Trace(NamedTuple):
    """One line, or one set of bars or dots. Without a tone, it gets a look of its own."""

    label: str
    places: Sequence[Any]
    estimates: Sequence[Estimate]
    tone: str = ""


class Band(NamedTuple):
    """A range that is shaded, or a line if its ends are equal."""

    label: str
    low: float | None
    high: float | None


class Panel(NamedTuple):
    """One pair of axes."""

    kind: Literal["bars", "lines", "areas", "dots"]
    traces: Sequence[Trace]
    places: str  # what the places are
    figure: str  # and what the estimates are of
    unit: str
    band: Band | None = None


@dataclass(eq=False)
class Picture:
    """A figure that is yet to be drawn."""

    name: str
    title: str
    panels: Sequence[Panel]


def target_band(study: Study, run: RunRecord, quantity: Quantity) -> Band | None:
    """The range in which a figure is wanted."""
    target = target_on(study, run, quantity)
    return target and Band(say("pictures.target"), target.min, target.max)


def wins_picture(name: str, title: str, wins: Mapping[str, Estimate], players: int) -> Picture:
    """Shares of the wins against a fair share."""
    fair = Band(say("pictures.fair"), 1 / players, 1 / players)
    trace = Trace("", list(wins), list(wins.values()), PROPOSED)
    return Picture(name, title, [Panel("bars", [trace], "", "wins", SHARE, fair)])


def seats_picture(run: RunRecord) -> Picture:
    """Each seat's wins."""
    wins = {say("pictures.seat", seat=seat): run.figures.get("win_rate", seat) for seat in range(1, run.players + 1)}
    return wins_picture("win_rate", say("pictures.win_rate"), wins, run.players)


def lengths_picture(study: Study, runs: Mapping[str, RunRecord]) -> Picture | None:
    """How long the games of a run take, after those of any base rules. None unless some have finished."""
    spread = spread_of(study, list(runs.values()))
    if not spread:
        return None
    sides = zip(runs, spread.shares, (PRINTED, PROPOSED)[-len(runs) :], strict=True)
    traces = [Trace(name, spread.edges, list(map(exact, shares)), tone) for name, shares, tone in sides]
    band = Band(say("pictures.box"), *spread.box) if spread.box else None
    return Picture("length", say("pictures.length"), [Panel("areas", traces, spread.unit, "games", SHARE, band)])


def _rows_worth_drawing(table: FigureTable) -> int:
    """A curve ends where too few games are left to say much."""
    shares = next((series.estimates for series in table.series if series.unit == SHARE), ())
    return max((row + 1 for row, each in enumerate(shares) if (each.value or 0) >= RAREST), default=len(table.index))


def _table_picture(table: FigureTable) -> Picture:
    """A panel for each unit."""
    is_curve = not isinstance(table.index[0], str)
    rows = _rows_worth_drawing(table) if is_curve else None
    by_unit = defaultdict(list)
    for series in table.series:
        by_unit[series.unit].append(Trace(series.label, table.index[:rows], series.estimates[:rows]))
    panels = [
        Panel("lines" if is_curve else "bars", traces, table.index_label, "" if traces[1:] else traces[0].label, unit)
        for unit, traces in sorted(by_unit.items(), key=lambda each: -len(each[1]))
    ]
    return Picture(table.name, table.title, panels)


def of_run(study: Study, run: RunRecord) -> list[Picture]:
    """A run's wins, its length, and the game's curves and tables."""
    found = [lengths_picture(study, {"": run})]
    if run.has("win_rate"):
        found.insert(0, seats_picture(run))
    found += [_table_picture(table) for table in study.tables_of(run) if table.name != "length"]
    return list(filter(None, found))


def across_runs(study: Study, quantity: Quantity) -> Picture:
    """One figure for every setting: lines along the numeric key that has most values, or else a bar for each."""
    runs, keys = study.runs, varied_keys(study.runs)
    numeric = [key for key in keys if all(is_number(run.setting[key]) for run in runs)]
    key = max(numeric, key=lambda key: len({run.setting[key] for run in runs}), default="")
    lines = defaultdict(list)
    for run in runs if key else evenly_spread(runs, MOST_BARS):
        others = phrase(study, without(part_of(run.setting, keys), [key]))
        place = run.setting[key] if key else others
        lines[others if key else ""].append((place, run.estimate(quantity)))

    traces = []
    for name, points in evenly_spread(list(lines.items()), _MOST_LINES):
        places, estimates = zip(*(sorted(points, key=lambda each: each[0]) if key else points), strict=True)
        traces.append(Trace(name, places, estimates))
    band = target_band(study, study.main, quantity)
    panel = Panel("lines" if key else "bars", traces, key and key_heading(study, key), "", quantity.metric.unit, band)
    return Picture(quantity.key.replace(".", "_"), label(study, quantity), [panel])


def curves_by_setting(study: Study) -> list[Picture]:
    """Each of the game's curves, with a line for each setting if there are only a few."""
    tables = defaultdict(list)
    for run in study.runs if 1 < len(study.runs) <= _MOST_LINES else ():
        for table in study.tables_of(run):
            if not isinstance(table.index[0], str):
                tables[table.name].append((where(study, run.setting).strip(), table))
    found = []
    for name, named in tables.items():
        first = named[0][1]
        rows = 2 * _rows_worth_drawing(first)
        panels = []
        for place, series in enumerate(first.series[:2]):
            traces = [Trace(each, table.index[:rows], table.series[place].estimates[:rows]) for each, table in named]
            panels.append(Panel("lines", traces, first.index_label, series.label, series.unit))
        found.append(Picture(f"{name}_by_setting", first.definition.partition(". ")[0], panels))
    return found
