"""The tables that have exact intervals, and those of what was assumed."""

import re
from collections.abc import Collection

from ...engine.definition.descriptor import Descriptor
from ...experiment.goals.targets import Focus
from ...measure.metrics import SHARE
from ...measure.statistics import Estimate
from ...measure.tables import StrategyCard, Table
from ...measure.wording import (
    counted,
    estimate_text,
    interval_text,
    listed,
    typed,
    value_text,
    with_unit,
)
from ...store.records import RunRecord, Study
from ..findings.sweep_grid import focuses
from ..phrases.amounts import estimate_of, is_ruled_out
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


def cell(estimate: Estimate, unit: str) -> str:
    """The unit is in the column's heading, unless it is a per cent sign."""
    text, word = estimate_text(estimate, unit), re.escape(unit.removesuffix("s") or unit)
    return re.sub(rf"(?<=\d) {word}s?(?= \(|$)", "", text) if unit else text


def heading(label: str, unit: str) -> str:
    return label if unit == SHARE else with_unit(label, unit)


def figures_table(study: Study, run: RunRecord, title: str, only: Collection[str] | None = None) -> TextTable:
    header = ["figure", "value", *(["95% interval"] if run.games else []), *(["exact"] if run.exact else [])]
    rows = []
    for figure in (figure for figure in run.figures if only is None or figure.metric in only):
        focus, known = Focus(study.game.metric(figure.metric), figure.seat), run.exact.get(*figure[:2])
        if is_ruled_out(study, focus, run):
            continue
        unit = focus.metric.unit
        rows.append([heading(focus.label, unit), value_text(figure.estimate, unit)])
        rows[-1] += [interval_text(figure.estimate, unit)] if run.games else []
        rows[-1] += ["" if known.value is None else value_text(known, unit)] if run.exact else []
    return TextTable(title, header, rows)


def run_title(study: Study, run: RunRecord) -> str:
    luck = f"{counted(run.games, 'game')}, seed {run.seed}" if run.games else "exact"
    house = f", under {listed(rule.plugin.label for rule in run.house_rules)}" if run.house_rules else ""
    return f"{study.game.title}, {run.players} players, {' v '.join(run.policies)}{house}: {luck}"


def brief_table(study: Study, run: RunRecord) -> TextTable:
    brief = [*_BRIEF, *study.game.headline, *study.own_names]
    brief += ["unfinished"] if run.figures.get("unfinished").value else []
    return figures_table(study, run, run_title(study, run), brief if run.games else None)


def of_settings(study: Study) -> list[TextTable]:
    if not study.columns:
        return [brief_table(study, study.main)]
    return [_by_setting(study, "Setting by setting", study.columns, focuses(study), bool(study.targets))]


def own_metrics_tables(study: Study) -> list[TextTable]:
    """For a question whose own tables have no place for them."""
    shown = [Focus(study.game.metric(name)) for name in study.own_names]
    return [_by_setting(study, "Own metrics", list(study.main.setting), shown, False)] if shown else []


def _by_setting(study: Study, title: str, columns: list[str], shown: list[Focus], targets: bool) -> TextTable:
    runs = study.runs[:_MOST_SETTINGS]
    rows = [
        [*map(typed, run.setting.values()), *(cell(estimate_of(run, focus), focus.metric.unit) for focus in shown)]
        + ([study.verdict(run)] if targets else [])
        for run in runs
    ]
    header = [*columns, *(heading(focus.label, focus.metric.unit) for focus in shown)]
    header += ["targets"] if targets else []
    file = "result.json" if study.entrants else "summary.csv"
    cut = f"The first {len(runs)} of {len(study.runs):,} settings. {file} has them all."
    more = (cut,) if len(runs) < len(study.runs) else ()
    return TextTable(title, header, rows, more, len(columns))


def curve_table(table: Table, most_rows: int = MOST_ROWS) -> TextTable:
    header = [table.index_label, *(heading(series.label, series.unit) for series in table.series)]
    rows = [
        [str(name), *(cell(s.estimates[row], s.unit) for s in table.series)] for row, name in enumerate(table.index)
    ]
    cut = (f"The first {most_rows} rows of {len(rows):,}.",) if len(rows) > most_rows else ()
    return TextTable(table.title, header, rows[:most_rows], (table.definition, *cut))


def card_table(card: StrategyCard) -> TextTable:
    return TextTable(f"Strategy card: {card.title.lower()}", card.header, card.rows, tuple(card.lines))


def rules_table(study: Study) -> TextTable:
    rules, rows = study.rules_of(study.main), []
    for name, value in rules.flat().items():
        if rules.why_idle(name) and name not in rules.given():
            continue
        swept = " (swept)" if any(name in (column, column.rpartition(".")[0]) for column in study.columns) else ""
        key = rules.key(name)
        rows.append([f"{name} = {typed(value)}{swept}", ("Ruling: " if key.ruling else "") + key.meaning])
    return TextTable("Rules", ["rule", "meaning"], rows, labels=2)


def house_rules_tables(study: Study) -> list[TextTable]:
    """Each rule once for each set of its parameters, with the settings that have it."""
    found: dict[tuple[str, ...], list[str]] = {}
    for run in (study.main, *(each for each in study.runs if each is not study.main)):
        for rule in run.house_rules:
            found.setdefault((rule.spec, ", ".join(rule.moments), " ".join(rule.doc.split())), []).append(run.name)
    # One set of each rule's parameters comes first, so that no rule is cut.
    firsts = {(row[0].partition("(")[0], *row[1:]): row for row in reversed(found)}.values()
    rows = sorted(found, key=lambda row: row not in firsts)[: max(MOST_ROWS, len(firsts))]
    where = ["every run" if len(found[row]) == len(study.runs) else listed(found[row], 3) for row in rows]
    cut = (f"The first {len(rows)} of {len(found):,} sets of parameters.",) if len(rows) < len(found) else ()
    header = ["house rule", "called at", "what it does", "in force for"]
    return (
        [TextTable("House rules", header, [[*row, runs] for row, runs in zip(rows, where, strict=True)], cut, 4)]
        if rows
        else []
    )


def own_definitions_tables(study: Study) -> list[TextTable]:
    rows = [[heading(each.name, each.unit), each.spec, each.definition] for each in study.own_metrics]
    return [TextTable("Own metrics", ["figure", "from", "definition"], rows, labels=3)] if rows else []


def definitions_table(game: Descriptor, run: RunRecord) -> TextTable:
    metrics = map(game.metric, dict.fromkeys(figure.metric for figure in run.figures))
    rows = [[f"{each.label} ({each.name})", each.definition.replace("`", "")] for each in metrics if not each.own]
    return TextTable("What the figures mean", ["figure", "definition"], rows, labels=2)
