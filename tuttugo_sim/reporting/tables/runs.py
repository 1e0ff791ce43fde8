"""Tables of runs' figures, with their intervals."""

from collections.abc import Collection

from ...measure.metrics import SHARE
from ...measure.tables import FigureTable, StrategyCard
from ...measure.wording import (
    counted,
    estimate_text,
    interval_text,
    typed,
    under,
    value_text,
    with_unit,
)
from ...store.records import Study
from ..findings.subjects import subjects
from ..phrases.quantities import StudyQuantity
from .text_table import TextTable

MOST_ROWS = 60
_MOST_SETTINGS = 400
_BRIEF = (
    "win_rate",
    "seat_gap",
    "length",
    "length_p50",
    "length_p90",
    "minutes",
    "on_time",
    "lead_changes",
    "comeback_rate",
)


def heading(label: str, unit: str) -> str:
    """The heading for cells of this unit, which have no unit but a per cent sign."""
    return label if unit == SHARE else with_unit(label, unit)


def figures_table(study: Study, title: str, only: Collection[str] | None = None) -> TextTable:
    """The main run's figures, or those of `only` some metrics."""
    run = study.main
    header = ["figure", "value"]
    if run.games:
        header.append("95% interval")
    if run.exact:
        header.append("exact")
    rows = []
    for figure in run.figures:
        quantity = StudyQuantity(study, figure.metric, figure.seat)
        if quantity.is_ruled_out(run) or (only is not None and figure.metric not in only):
            continue
        unit = quantity.unit
        exact = run.exact.get(figure.metric, figure.seat)
        row = [
            heading(quantity.bare.label, unit),
            value_text(figure.estimate, unit),
            interval_text(figure.estimate, unit),
            "" if exact.value is None else value_text(exact, unit),
        ]
        rows.append(row[: len(header)])
    return TextTable(title, header, rows)


def brief_table(study: Study) -> TextTable:
    """The main run's chief figures, under a title that says what was played."""
    run = study.main
    house = under(rule.plugin.label for rule in run.house_rules)
    played = f"{study.game.title}, {run.players} players, {' v '.join(run.policies)}{house}"
    if not run.games:
        return figures_table(study, f"{played}: exact")
    metrics = [*_BRIEF, *study.game.headline, *study.own_names]
    if run.unfinished:
        metrics.append("unfinished")
    return figures_table(study, f"{played}: {counted(run.games, 'game')}, seed {run.seed}", metrics)


def settings_table(study: Study) -> TextTable:
    """The figures that the study is about, for each of its settings."""
    if not study.columns:
        return brief_table(study)
    return _by_setting(study, "Setting by setting", subjects(study))


def own_metrics_tables(study: Study) -> list[TextTable]:
    """The own metrics, if there are any, for a question whose tables have no place for them."""
    shown = [StudyQuantity(study, name) for name in study.own_names]
    return [_by_setting(study, "Own metrics", shown)] if shown else []


def _by_setting(study: Study, title: str, shown: list[StudyQuantity]) -> TextTable:
    header = study.columns + [heading(each.bare.label, each.unit) for each in shown]
    if study.targets:
        header.append("targets")
    rows = []
    for run in study.runs[:_MOST_SETTINGS]:
        figures = [estimate_text(each.estimate(run), each.unit) for each in shown]
        row = [*map(typed, run.setting.values()), *figures, study.verdict(run)]
        rows.append(row[: len(header)])
    notes = []
    if len(rows) < len(study.runs):
        file = "result.json" if study.entrants else "summary.csv"
        notes.append(f"The first {len(rows)} of {len(study.runs):,} settings. {file} has them all.")
    return TextTable(title, header, rows, notes, len(study.columns))


def curve_table(table: FigureTable, most_rows: int = MOST_ROWS) -> TextTable:
    """One of the game's curves or tables."""
    header = [table.index_label, *(heading(series.label, series.unit) for series in table.series)]
    rows = []
    for place, name in enumerate(table.index[:most_rows]):
        rows.append([str(name), *(estimate_text(series.estimates[place], series.unit) for series in table.series)])
    notes = [table.definition]
    if len(table.index) > most_rows:
        notes.append(f"The first {most_rows} rows of {len(table.index):,}.")
    return TextTable(table.title, header, rows, notes)


def card_table(card: StrategyCard) -> TextTable:
    """A solver's strategy card."""
    return TextTable(f"Strategy card: {card.title.lower()}", card.header, card.rows, card.lines)
