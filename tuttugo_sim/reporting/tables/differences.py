"""The tables of a tournament, an audit and a comparison, with their intervals."""

from ...analysis import audit, tournament
from ...experiment.goals.targets import Focus
from ...measure.metrics import SHARE
from ...measure.wording import (
    POINTS_OF_SHARE,
    UNDEFINED,
    bound_text,
    interval_text,
    setting_text,
    unit_of_change,
    value_text,
)
from ...store.records import Row, Study
from ..pages.comparison import sides_of
from ..phrases.amounts import estimate_of
from .runs import cell, heading, own_metrics_tables
from .text_table import TextTable

_MOST_COMPARED = 4


def win_shift(rows: list[Row]) -> Row:
    """The change in win rate of the seat that moves most."""
    return max((row for row in rows if row.figure.metric == "win_rate"), key=lambda row: abs(row.figure.value or 0))


def length_shift(rows: list[Row]) -> Row:
    return next(row for row in rows if row.figure.metric == "length")


def of_tournament(study: Study) -> list[TextTable]:
    table, pairs = tournament.standings(study), tournament.pairwise(study)
    names = [row.setting[tournament.POLICY] for row in table]

    def of_pair(one: str, other: str) -> str:
        if (row := pairs.get((one, other))) is None:
            return ""
        if row.verdict == UNDEFINED:
            return UNDEFINED
        return value_text(row.figure.estimate, SHARE) + (" =" if row.verdict == tournament.EQUAL else "")

    standings = [
        [n, value_text(r.figure.estimate, SHARE), interval_text(r.figure.estimate, SHARE)]
        for n, r in zip(names, table, strict=True)
    ]
    matrix = [[f"{place}. {one}", *(of_pair(one, other) for other in names)] for place, one in enumerate(names, 1)]
    margin = max(row.figure.estimate.margin for row in pairs.values())
    within = f", to within {bound_text(margin, SHARE)}" if margin < 1 else ""
    note = f"The row's share of wins per seat against the column{within}. = marks no edge that shows (Holm-corrected)."
    return [
        TextTable("Standings", ["policy", "wins per seat taken", "95% interval"], standings),
        TextTable("Pair by pair", ["policy", *(str(place) for place in range(1, len(names) + 1))], matrix, (note,)),
        *own_metrics_tables(study),
    ]


def of_audit(study: Study) -> list[TextTable]:
    rows, unit = [], study.game.length_unit
    for label in (run.setting[audit.RULING] for run in study.runs[1:]):
        changes = audit.changes_under(study, label)
        win, length = win_shift(changes).figure, length_shift(changes).figure
        shift = f"{cell(win.estimate, POINTS_OF_SHARE)} (seat {win.seat})"
        rows.append([label, audit.verdict(study, changes), shift, cell(length.estimate, unit)])
    header = ["played the other way", "verdict", "change in win rate (points)", f"change in length ({unit})"]
    return [TextTable("Rulings, by how much they matter", header, rows, labels=2), *own_metrics_tables(study)]


def of_compare(study: Study) -> list[TextTable]:
    grids, sides, header = [], sides_of(study), ["figure", "verdict", "A", "B", "change"]
    for point in sides[:_MOST_COMPARED]:
        (before, after, changes), rows = point, []
        for figure, verdict in ((row.figure, row.verdict) for row in changes):
            focus = Focus(study.game.metric(figure.metric), figure.seat)
            unit, both = focus.metric.unit, (estimate_of(run, focus) for run in (before, after))
            change = cell(figure.estimate, unit_of_change(unit))
            rows.append([heading(focus.label, unit), verdict, *(value_text(each, unit) for each in both), change])
        more = [f"summary.csv has all {len(sides):,} points."] if len(sides) > _MOST_COMPARED else []
        notes = ("A change in a share is in percentage points.", *more)
        grids.append(TextTable(setting_text(point.point) or "Figure by figure", header, rows, notes, 2))
    return grids
