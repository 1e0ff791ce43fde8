"""The tables that any report may have: a run's figures, the settings, and a game's own curves."""

from collections.abc import Mapping

from ..analysis.findings.settings import spread_in, subjects
from ..base.containers import evenly_spread
from ..base.rules import PLAYERS
from ..experiment.goals.targets import Quantity
from ..measure.metrics import SHARE, Figures
from ..measure.tables import FigureTable, StrategyCard
from ..measure.wording import estimate_text, with_unit
from ..store.records import RunRecord
from ..store.study import Study
from .amounts import cell, label
from .names import key_heading, lineup_name, table_title, value_name
from .text_table import TextTable
from .words import say, words


def heading(text: str, unit: str) -> str:
    """That for figures with their margins, which have no unit but a per cent sign."""
    return text if unit == SHARE else with_unit(text, unit)


def settings_table(study: Study, most: int = 400) -> TextTable:
    """The figures that the study is about, for up to so many settings."""
    shown = subjects(study)
    header = [key_heading(study, key) for key in study.columns]
    header += [label(study, each) for each in shown]
    spreads = {each: spread_in(study, each) / 2 for each in shown}
    rows = []
    for run in evenly_spread(study.runs, most):
        row = [value_name(study, *each) for each in run.setting.items()]
        row += [cell(study, run, each, spread=spreads[each]) for each in shown]
        rows.append([*row, study.verdict(run)] if study.targets else row)
    if study.targets:
        header.append(say("tables.targets"))
    notes = [say("tables.abridged", shown=len(rows), rows=f"{len(study.runs):,}")] * (len(rows) < len(study.runs))
    return TextTable(
        say("tables.by_setting") if PLAYERS in study.columns else table_title(study, study.main, {}),
        header,
        rows,
        notes,
        len(study.columns),
    )


def figures_table(study: Study, title: str, runs: Mapping[str, RunRecord]) -> TextTable:
    """Every figure of the last of a few named runs, with its margin, and beside it those of the others."""
    *_, last = runs.values()
    rows = []
    for metric, seat, *_ in (*last.figures, *last.further):
        quantity = Quantity(study.game.metric(metric), seat)
        estimates = [run.estimate(quantity) for run in runs.values()]
        texts = [estimate_text(each, quantity.metric.unit) for each in estimates]
        if last.exact:
            known = last.exact.get(metric, seat)
            texts.append("" if known.value is None else estimate_text(known, quantity.metric.unit))
        if not study.is_ruled_out(last, quantity):
            rows.append([heading(quantity.label, quantity.metric.unit), *texts])
    return TextTable(title, ["", *runs, *[say("tables.exact")] * bool(last.exact)], rows)


def curve_table(table: FigureTable, most_rows: int = 60) -> TextTable:
    """The start of one of the game's curves or tables."""
    header = [table.index_label, *(heading(series.label, series.unit) for series in table.series)]
    rows = [
        [str(name), *(estimate_text(series.estimates[place], series.unit) for series in table.series)]
        for place, name in enumerate(table.index[:most_rows])
    ]
    notes = [say("tables.abridged", shown=most_rows, rows=f"{len(table.index):,}")] * (len(table.index) > most_rows)
    return TextTable(table.title, header, rows, [table.definition, *notes])


def card_table(card: StrategyCard) -> TextTable:
    """A solver's strategy card."""
    return TextTable(say("tables.strategy_card", title=card.title.lower()), card.header, card.rows, card.lines)


def own_cards_table(study: Study) -> TextTable:
    """How each own card fares in play, and how long games are with it and without it."""
    rows, notes = [], [say("tables.own_cards_note", play=lineup_name(study, study.main.lineup))]
    for card in study.own_cards:
        if card.where:
            notes.append(say("tables.tried_with", card=card.name, setting=card.where))
        if card.unplayable:
            notes.append(say("tables.unplayable", card=card.name, why=card.unplayable))
        times = [estimate_text(Figures(side).get("minutes"), "") for side in (card.with_it, card.without)]
        played = estimate_text(card.played, SHARE) if card.played else ""
        rows.append([card.name, *map(estimate_text, card.use, ("", SHARE, "")), played, *times])
    return TextTable(**words("tables.own_cards"), rows=rows, notes=notes)
