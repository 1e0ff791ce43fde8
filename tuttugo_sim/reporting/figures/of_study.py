"""The plots about a study as a whole. `of_run` has those about one run."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes

from ...analysis import audit, tournament
from ...analysis.differences import LEAST_RATIO, LEAST_SHARE, REAL
from ...experiment.plan import VARIANT
from ...experiment.targets import Focus
from ...measure.metrics import SHARE
from ...measure.statistics import Estimate
from ...measure.tables import Table
from ...measure.wording import POINTS_OF_SHARE, capital, counted, hidden_text, rounded, two_digits, typed
from ...store.records import Study
from .. import card_worth, change_findings, tournament_findings
from ..change_findings import length_shift, sides_of, win_shift
from ..lattice import Lattice, focuses
from ..phrases.amounts import estimate_of
from . import style
from .heatmap import heatmap, shading
from .of_run import overlaid_plot
from .of_sweep import shade_target, sweep_plot
from .style import GREY, Plot

_MOST_OVERLAID = 6


def _against_line(
    ax: Axes, names: list[str], estimates: list[Estimate], unit: str, label: str, centre: float = 0, small: float = 0
) -> None:
    ax.axvline(style.at_scale(centre, unit), color=GREY, linestyle="--", label="fair share" if centre else "")
    if small:
        ax.axvspan(
            *(style.at_scale(edge, unit) for edge in (-small, small)),
            color=GREY,
            alpha=0.15,
            linewidth=0,
            label="too small to matter",
        )
    style.dots(ax, names, estimates, unit)
    ax.set_xlabel(style.axis_label(label, unit, 36))
    style.legend(ax)


def of_tournament(study: Study) -> list[Plot]:
    table, pairs, fair = tournament.standings(study), tournament.pairwise(study), 1 / study.main.players
    names, estimates = [row.setting[tournament.POLICY] for row in table], [row.figure.estimate for row in table]
    shares = 100 * np.array([[pairs[a, b].figure.value if a != b else None for b in names] for a in names], float)
    label = "wins per seat taken"

    def matrix(ax: Axes) -> None:
        heatmap(ax, shares, names, names, shading(shares, SHARE, 100 * fair), style.axis_label(label, SHARE))
        ax.set_xlabel("against")

    beaten = sum(pairs[names[0], other].verdict == tournament.BETTER for other in names[1:])
    standings = partial(_against_line, names=names, estimates=estimates, unit=SHARE, label=label, centre=fair)
    title, shows = (
        tournament_findings.of_tournament(study)[0].split(". ")[0],
        "Each policy's share of wins over all its games.",
    )
    beats = f"{names[0]} is shown to beat {beaten or 'none'} of {counted(len(names) - 1, 'rival')}"
    return [
        Plot("standings", title, shows, [standings], style.rows_height(len(names)) + 0.3),
        Plot("matrix", beats, "The row's share of wins against the column.", [matrix], 2 + 0.42 * len(names)),
    ]


def of_audit(study: Study) -> list[Plot]:
    names, length = [run.setting[audit.RULING] for run in study.runs[1:]], study.runs[0].figures.get("length").value
    if not (names and length):
        return []
    changes = [audit.changes_under(study, name) for name in names]
    wins = [win_shift(rows).figure.estimate for rows in changes]
    lengths = [length_shift(rows).figure.estimate.scaled(1 / length) for rows in changes]
    panel, win_label = partial(_against_line, names=names), "largest change in a seat's win rate"
    panels = [
        partial(panel, estimates=wins, unit=POINTS_OF_SHARE, label=win_label, small=LEAST_SHARE),
        partial(panel, estimates=lengths, unit=SHARE, label="change in mean length", small=LEAST_RATIO),
    ]
    shows = "What each ruling changes when it is played the other way, with 95% intervals."
    return [Plot("ranking", change_findings.of_audit(study)[0], shows, panels, style.rows_height(len(names)) + 0.5)]


def _no_change(name: str, changes: dict[str, Estimate], unit: str) -> str:
    if not (reaches := [change.reach for change in changes.values() if change.value is not None]):
        return f"The changes in the {name} are undefined"
    which = name if len(reaches) == len(changes) else f"{name} that are defined"
    hidden = (
        hidden_text(max(reaches), SHARE) if unit == POINTS_OF_SHARE else hidden_text(100 * max(reaches), "per cent")
    )
    return f"None of the {which} shows a real change: {hidden}"


def of_compare(study: Study) -> list[Plot]:
    before, _, rows = sides_of(study)[0]
    shares, others = dict[str, Estimate](), dict[str, Estimate]()
    for _, figure, _, _ in rows:
        focus = Focus(study.game.metric(figure.metric), figure.seat)
        if focus.metric.unit == SHARE:
            shares[focus.label] = figure.estimate
        elif (old := estimate_of(before, focus).value) and focus.metric.smooth and not focus.seat:
            others[focus.label] = figure.estimate.scaled(1 / abs(old))
    groups = (("shares", shares, POINTS_OF_SHARE, LEAST_SHARE), ("amounts", others, SHARE, LEAST_RATIO))
    real = {Focus(study.game.metric(row.figure.metric), row.figure.seat).label for row in rows if row.verdict == REAL}
    plots = []
    for name, changes, unit, small in (group for group in groups if group[1]):
        top = max(real & set(changes), key=lambda label: (abs(changes[label].value or 0), label), default=None)
        title = (
            f"{capital(top)} changes by {rounded(changes[top].value or 0, unit)}"
            if top
            else _no_change(name, changes, unit)
        )
        labels, estimates = list(changes), list(changes.values())
        panel = partial(
            _against_line, names=labels, estimates=estimates, unit=unit, label="change from A to B", small=small
        )
        shows = "Each figure's change from A to B, with its 95% interval."
        plots.append(Plot(name, title, shows, [panel], style.rows_height(len(changes)) + 0.3))
    return plots


def of_own_cards(study: Study) -> list[Plot]:
    if not (cards := [card for card in study.own_cards if card_worth.change_in(card, "length").value is not None]):
        return []
    names, panels = [card.name for card in cards], []
    by_metric = {name: [card_worth.change_in(card, name) for card in cards] for name in card_worth.SHOWN}
    by_metric["length"] = [card_worth.relative_change_in(card, "length") for card in cards]
    for name, changes in by_metric.items():
        unit, small = (SHARE, LEAST_RATIO) if name == "length" else (POINTS_OF_SHARE, LEAST_SHARE)
        label = f"change in {study.game.metric(name).label} without it"
        panels.append(partial(_against_line, names=names, estimates=changes, unit=unit, label=label, small=small))
    real = [n for n, card in enumerate(cards) if length_shift(card.changes).verdict == REAL]
    if real:
        change = by_metric["length"][top := max(real, key=lambda n: abs(by_metric["length"][n].value or 0))].value or 0
        title = (
            f"Without {names[top]} a game is {two_digits(abs(change), SHARE)} {'longer' if change > 0 else 'shorter'}"
        )
    else:
        hidden = hidden_text(100 * max(each.reach for each in by_metric["length"]), "per cent")
        title = f"No own card shows a real effect on length: {hidden}"
    shows = "What changes when each card is taken out, with 95% intervals."
    return [Plot("own_cards", title, shows, panels, 1.1 + 0.26 * len(names))]


def run_by_run(study: Study, focus: Focus) -> Plot:
    names = [", ".join(map(typed, run.setting.values())) or "base rules" for run in study.runs]
    estimates, unit = [estimate_of(run, focus) for run in study.runs], focus.metric.unit

    def panel(ax: Axes) -> None:
        style.dots(ax, names, estimates, unit)
        ax.set(xlabel=style.axis_label(focus.label, unit, 40))
        shade_target(ax, study, focus, upright=False)
        style.legend(ax)

    first = "undefined" if estimates[0].value is None else rounded(estimates[0].value, unit)
    title = f"{capital(focus.label)} is {first} with {study.runs[0].name or 'the base rules'}"
    shows = f"{capital(focus.label)} with 95% intervals, by {', '.join(study.columns) or 'run'}."
    return Plot(focus.key.replace(".", "_"), title, shows, [panel], style.rows_height(len(names)) + 0.4)


def _curves(lattice: Lattice) -> list[Plot]:
    """The game's curves for a few settings along the last key."""
    key = lattice.keys[-1]
    line = lattice.lines_along(key)[0]
    runs = [lattice.run(line[n]) for n in np.unique(np.linspace(0, len(line) - 1, _MOST_OVERLAID).round().astype(int))]
    by_name: dict[str, dict[str, Table]] = {}
    for run in runs:
        for table in (table for table in lattice.study.tables_of(run) if not isinstance(table.index[0], str)):
            label = f"{key} = {typed(run.setting[key])}".removeprefix(f"{VARIANT} = ")
            by_name.setdefault(table.name, {})[label] = table
    return [overlaid_plot(tables) for tables in by_name.values() if len(tables) > 1]


def of_runs(study: Study) -> list[Plot]:
    return [run_by_run(study, focus) for focus in focuses(study)] if len(study.runs) > 1 else []


def across_sweep(study: Study, focus: Focus) -> Plot:
    return sweep_plot(Lattice(study), focus) if len(study.runs) > 1 else run_by_run(study, focus)


def of_sweep(study: Study) -> list[Plot]:
    if len(study.runs) == 1:
        return []
    return [across_sweep(study, focus) for focus in focuses(study)] + _curves(Lattice(study))
