"""The plots about a study as a whole. `of_run` has those about one run."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ...analysis import audit, tournament
from ...analysis.differences import LEAST_RATIO, LEAST_SHARE
from ...experiment.goals.targets import Focus
from ...experiment.sweep.keys import VARIANT
from ...measure.metrics import SHARE
from ...measure.statistics import Estimate
from ...measure.tables import Table
from ...measure.wording import POINTS_OF_SHARE, capital, counted
from ...store.records import Study
from ..findings.base_rules import base_name
from ..findings.changes import Change, can_tell, every_change, instead, largest, no_change
from ..findings.sweep_grid import SweepGrid, focuses
from ..pages import own_cards, rulings
from ..pages.comparison import sides_of
from ..pages.ranking import Ranking, against_one_rival, headline
from ..pages.sweeps.further import figure_name
from ..phrases.amounts import cells, clause, estimate_cell, estimate_of, metric_heading, metric_words
from ..phrases.grammar import sentence
from ..phrases.keys import setting_phrase, value_name, value_phrase
from ..tables import own_cards as card_worth
from ..tables.differences import length_shift, win_shift
from . import style
from .heatmap import heatmap, shading
from .of_run import overlaid_plot
from .of_sweep import shade_target, sweep_plot
from .style import GREY, Plot

_MOST_OVERLAID = 6


def _against_line(ax: Axes, names: list[str], estimates: list[Estimate], unit: str, label: str, small: float) -> None:
    ax.axvline(0, color=GREY, linestyle="--")
    edge = style.at_scale(small, unit)
    ax.axvspan(-edge, edge, color=GREY, alpha=0.15, linewidth=0, label="too small to matter")
    style.dots(ax, names, estimates, unit)
    ax.set_xlabel(style.axis_label(label, "in 100" if unit == POINTS_OF_SHARE else unit, 36))
    style.legend(ax)


def of_tournament(study: Study) -> list[Plot]:
    ranking = Ranking(study)
    labels, table, shares = ranking.labels, against_one_rival(ranking), list(ranking.against_yardstick().values())
    pairs = [[ranking.share(one, other) if one != other else Estimate() for other in labels] for one in labels]
    values = np.array([style.numbers(row, SHARE)[0] for row in pairs])
    texts = [["" if each.value is None else estimate_cell(study, ranking.focus, each) for each in row] for row in pairs]

    def standings(ax: Axes) -> None:
        names, written = zip(*table.rows, strict=True)
        style.written_bars(ax, names, shares, SHARE, written)
        ax.axvline(100 / study.main.players, color=GREY, linestyle="--", label="a fair share")
        ax.set_xlabel(style.plain(f"wins in 100 against {ranking.name(ranking.yardstick)}", 36))
        style.legend(ax)

    def matrix(ax: Axes) -> None:
        rows = [f"{place}. {ranking.name(label)}" for place, label in enumerate(labels, 1)]
        heatmap(ax, values, texts, rows, range(1, len(labels) + 1), shading(values, SHARE))
        ax.set_xlabel("against number")

    beaten = sum(ranking.pairs[labels[0], other].verdict == tournament.BETTER for other in labels[1:])
    beats = f"{ranking.name(labels[0])} is shown to beat {beaten or 'none'} of {counted(len(labels) - 1, 'rival')}"
    shows = f"Each plays against {ranking.name(ranking.yardstick)}, from every seat. {style.WHISKERS}"
    by_pair = "The row's wins in 100 against the column."
    return [
        Plot("standings", sentence(headline(ranking)), shows, [standings], style.rows_height(len(shares)) + 0.3),
        Plot("matrix", sentence(beats), by_pair, [matrix], 1 + 0.5 * min(len(labels), 14), is_extra=len(labels) < 3),
    ]


def of_audit(study: Study) -> list[Plot]:
    names, length = [run.setting[audit.RULING] for run in study.runs[1:]], study.runs[0].figures.get("length").value
    if not (names and length):
        return []
    changes = [audit.changes_under(study, name) for name in names]
    wins = [win_shift(rows).figure.estimate for rows in changes]
    lengths = [length_shift(rows).figure.estimate.scaled(1 / length) for rows in changes]
    readings = [rulings.reading(study, run) for run in study.runs[1:]]
    panel, win_label = partial(_against_line, names=readings), "largest change in a seat's wins"
    panels = [
        partial(panel, estimates=wins, unit=POINTS_OF_SHARE, label=win_label, small=LEAST_SHARE),
        partial(panel, estimates=lengths, unit=SHARE, label="change in game length", small=LEAST_RATIO),
    ]
    real = sum(audit.verdict(study, rows) == audit.MUST_SETTLE for rows in changes)
    verb = "change" if real > 1 else "changes"
    title = f"{real or 'none'} of the {counted(len(names), 'other reading')} clearly {verb} the game"
    shows = "What each ruling changes when it is played the other way, with 95% intervals."
    return [Plot("ranking", sentence(title), shows, panels, style.rows_height(len(names)) + 0.5)]


def _changes_plot(study: Study, name: str, changes: list[Change], unit: str) -> Plot:
    def drawn(change: Change) -> Estimate:
        return change.estimate.scaled(
            1 / abs(estimate_of(change.before, change.focus).value or 1) if unit == SHARE else 1
        )

    top, widest = largest(changes), max(changes, key=lambda each: drawn(each).reach)
    title = instead(study, top) if top else f"none of the {name} really changes: {no_change(study, [widest])}"
    panel = partial(
        _against_line,
        names=[metric_words(study, each.focus).noun.removeprefix("the ") for each in changes],
        estimates=list(map(drawn, changes)),
        unit=unit,
        label="change from A to B",
        small=LEAST_RATIO if unit == SHARE else LEAST_SHARE,
    )
    shows = "Each figure's change from A to B, with its 95% interval."
    return Plot(name, sentence(title), shows, [panel], style.rows_height(len(changes)) + 0.3)


def of_compare(study: Study) -> list[Plot]:
    changes = every_change(study, *sides_of(study)[0])
    shares = [each for each in changes if each.focus.metric.unit == SHARE]
    amounts = [
        each
        for each in changes
        if each not in shares
        and each.focus.metric.smooth
        and not each.focus.seat
        and estimate_of(each.before, each.focus).value
    ]
    groups = (("shares", shares, POINTS_OF_SHARE), ("amounts", amounts, SHARE))
    return [_changes_plot(study, *group) for group in groups if group[1]]


def of_own_cards(study: Study) -> list[Plot]:
    if not (cards := [card for card in study.own_cards if card_worth.change_in(card, "length").value is not None]):
        return []
    names, panels = list(map(own_cards.card_name, cards)), []
    by_metric = {name: [card_worth.change_in(card, name) for card in cards] for name in card_worth.SHOWN}
    by_metric["length"] = [card_worth.relative_change_in(card, "length") for card in cards]
    for name, changes in by_metric.items():
        unit, small = (SHARE, LEAST_RATIO) if name == "length" else (POINTS_OF_SHARE, LEAST_SHARE)
        label = f"change in {metric_words(study, Focus(study.game.metric(name))).noun} without it"
        panels.append(partial(_against_line, names=names, estimates=changes, unit=unit, label=label, small=small))
    title = sentence(own_cards.headline(study, own_cards.weightiest(study)))
    shows = "What changes when each card is taken out, with 95% intervals."
    return [Plot("own_cards", title, shows, panels, 1.1 + 0.26 * len(names))]


def run_by_run(study: Study, focus: Focus) -> Plot:
    names = [
        ", ".join(value_name(study, *each) for each in run.setting.items()) or base_name(study) for run in study.runs
    ]
    estimates, what = [estimate_of(run, focus) for run in study.runs], metric_heading(study, focus)

    def panel(ax: Axes) -> None:
        style.written_bars(ax, names, estimates, focus.metric.unit, cells(study, focus, study.runs))
        ax.set(xlabel=style.plain(what, 36))
        shade_target(ax, study, focus, upright=False)
        style.legend(ax)

    first = study.runs[0]
    title = sentence(f"with {setting_phrase(study, first.setting) or base_name(study)}, {clause(study, focus, first)}")
    shows = f"{capital(what)} with 95% intervals, by {', '.join(study.columns) or 'run'}."
    return Plot(figure_name(focus), title, shows, [panel], style.rows_height(len(names)) + 0.4, is_extra=True)


def _curves(grid: SweepGrid) -> list[Plot]:
    """The game's curves for a few settings along the last key."""
    study, key = grid.study, grid.keys[-1]
    line = grid.lines_along(key)[0]
    runs = [grid.run(line[n]) for n in np.unique(np.linspace(0, len(line) - 1, _MOST_OVERLAID).round().astype(int))]
    by_name: dict[str, dict[str, Table]] = {}
    for run in runs:
        for table in (table for table in study.tables_of(run) if not isinstance(table.index[0], str)):
            by_name.setdefault(table.name, {})[value_phrase(study, key, run.setting[key])] = table
    plots = [overlaid_plot(tables) for tables in by_name.values() if len(tables) > 1]
    return [replace(plot, is_extra=grid.keys != [VARIANT]) for plot in plots]


def of_runs(study: Study) -> list[Plot]:
    return [run_by_run(study, focus) for focus in focuses(study)] if len(study.runs) > 1 else []


def across_sweep(study: Study, focus: Focus) -> Plot:
    return sweep_plot(SweepGrid(study), focus) if len(study.runs) > 1 else run_by_run(study, focus)


def of_sweep(study: Study) -> list[Plot]:
    if len(study.runs) == 1:
        return []
    grid, plots, drawn = SweepGrid(study), [], list[Any]()
    for focus in focuses(study):
        values = np.nan_to_num(grid.values(focus)[..., 0])
        shape = values / (np.abs(values).max() or 1)  # the minutes may be the length again, on another scale
        is_repeat = any(np.allclose(shape, each, atol=1e-6) for each in drawn)
        is_empty = not any(can_tell(study, focus, run) for run in study.runs)
        plots.append(replace(sweep_plot(grid, focus), is_extra=is_repeat or is_empty))
        drawn.append(shape)
    return plots + _curves(grid)
