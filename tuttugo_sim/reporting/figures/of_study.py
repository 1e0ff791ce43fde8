"""The plots of a tournament, an audit, a comparison and own cards."""

from collections.abc import Mapping
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from ...analysis import audit
from ...analysis.differences import LEAST_RATIO, LEAST_SHARE
from ...analysis.tournament import BETTER
from ...measure.metrics import SHARE
from ...measure.statistics import Estimate
from ...measure.wording import counted
from ...store.records import Study
from ..findings.changes import Change, every_change, largest, no_change
from ..findings.pairs import Pair, audited_pairs, compared_pairs
from ..pages import own_cards, rulings
from ..pages.ranking import Ranking
from ..phrases.grammar import sentence
from ..phrases.quantities import StudyQuantity
from . import marks
from .drawing import Panel, Plot
from .marks import COLOURS, GREY
from .of_run import wins_panel

_CARD_METRICS = ("length", "seat_gap", "comeback_rate")  # what an own card is first judged by


def of_tournament(study: Study) -> list[Plot]:
    """Each policy against one rival, and each against each."""
    ranking = Ranking(study)
    labels, rival = ranking.labels, ranking.names[ranking.rival]
    names, texts = zip(*ranking.exhibit().rows, strict=True)
    wins = list(ranking.against_rival.values())
    standings = partial(wins_panel, names, wins, texts, 1 / study.main.players, f"wins in 100 against {rival}")
    shows = f"Each plays against {rival}, from every seat. {marks.WHISKERS}"

    best, rivals = ranking.names[labels[0]], len(labels) - 1
    beaten = sum(ranking.verdicts[labels[0], other] == BETTER for other in labels[1:])
    title = sentence(ranking.why_none() or f"{best} is shown to beat {beaten} of {counted(rivals, 'rival')}")
    by_pair = "The row's wins in 100 against the column."
    height = 1 + 0.5 * min(len(labels), 14)
    return [
        Plot("standings", title, shows, [standings], marks.rows_height(rivals) + 0.3),
        Plot("matrix", title, by_pair, [partial(_matrix, ranking)], height, is_extra=rivals < 2),
    ]


def _matrix(ranking: Ranking, ax: Axes) -> None:
    labels = ranking.labels
    shares = [[ranking.shares.get((one, other), Estimate()) for other in labels] for one in labels]
    texts = [["" if share.value is None else ranking.quantity.cell(share) for share in row] for row in shares]
    values = marks.numbers(shares, SHARE)[0]
    rows = [f"{place}. {name}" for place, name in enumerate(ranking.names.values(), 1)]
    marks.heatmap(ax, values, texts, rows, range(1, len(labels) + 1), marks.shading(values, SHARE))
    ax.set_xlabel("against number")


def _changes_panel(names: list[str], changes: list[Estimate], is_relative: bool, label: str, ax: Axes) -> None:
    """A dot and an interval for each change, in per cent of the figure before if relative, or else in 100."""
    small = 100 * (LEAST_RATIO if is_relative else LEAST_SHARE)
    ax.axvline(0, color=GREY, linestyle="--")
    ax.axvspan(-small, small, color=GREY, alpha=0.15, linewidth=0, label="too small to matter")
    value, low, high = marks.numbers(changes, SHARE)
    rows = np.arange(len(names))
    ax.hlines(rows, low, high, color=COLOURS[0])
    ax.plot(value, rows, "o", color=COLOURS[0])
    marks.name_rows(ax, names)
    ax.set_xlabel(marks.axis_label(label, SHARE if is_relative else "in 100", 36))


def _panels_of_pairs(names: list[str], pairs: list[Pair], labels: Mapping[str, str]) -> list[Panel]:
    """A panel for each metric in `labels`, with a row for each pair."""
    panels: list[Panel] = []
    for metric, label in labels.items():
        is_relative = metric == "length"
        changes = []
        for pair in pairs:
            before = pair.before.figures.get(metric).value if is_relative else 1
            changes.append(pair.shift(metric).estimate.scaled(1 / (before or 1)))
        panels.append(partial(_changes_panel, names, changes, is_relative, label))
    return panels


def of_audit(study: Study) -> list[Plot]:
    """What each other reading does to the wins and to the length."""
    pairs = audited_pairs(study)
    if not (pairs and study.runs[0].figures.get("length").value):
        return []
    names = [rulings.reading(study, pair.after) for pair in pairs]
    labels = {"win_rate": "largest change in a seat's wins", "length": "change in game length"}
    real = sum(audit.verdict(study, pair.rows) == audit.MUST_SETTLE for pair in pairs)
    title = f"the game clearly changes with {real} of {counted(len(pairs), 'other reading')}"
    shows = "What each ruling changes when it is played the other way, with 95% intervals."
    height = marks.rows_height(len(pairs)) + 0.5
    return [Plot("ranking", sentence(title), shows, _panels_of_pairs(names, pairs, labels), height)]


def of_own_cards(study: Study) -> list[Plot]:
    """What changes when each own card is taken out."""
    cards = [card for card in own_cards.cards_of(study) if card.pair.shift("length").value is not None]
    if not cards:
        return []
    labels = {name: f"change in {StudyQuantity(study, name).noun} without it" for name in _CARD_METRICS}
    panels = _panels_of_pairs([card.name for card in cards], [card.pair for card in cards], labels)
    title = sentence(own_cards.weightiest(cards).headline)
    shows = "What changes when each card is taken out, with 95% intervals."
    return [Plot("own_cards", title, shows, panels, 1.1 + 0.26 * len(cards))]


def of_compare(study: Study) -> list[Plot]:
    """The changes at the first point of a comparison: one plot for the shares, and one for the amounts."""
    groups: dict[str, list[Change]] = {"shares": [], "amounts": []}
    for change in every_change(study, *compared_pairs(study)[0]):
        quantity = change.quantity
        if quantity.unit == SHARE:
            groups["shares"].append(change)
        elif quantity.metric.smooth and not quantity.seat and change.values[0]:
            groups["amounts"].append(change)
    return [_changes_plot(name, changes) for name, changes in groups.items() if changes]


def _changes_plot(name: str, changes: list[Change]) -> Plot:
    is_relative = name == "amounts"
    drawn = {each: each.estimate.scaled(1 / abs(each.values[0]) if is_relative else 1) for each in changes}
    top, widest = largest(changes), max(changes, key=lambda each: drawn[each].reach)
    title = top.instead if top else f"none of the {name} really changes: {no_change([widest])}"
    names = [each.quantity.noun.removeprefix("the ") for each in changes]
    panel = partial(_changes_panel, names, list(drawn.values()), is_relative, "change from A to B")
    shows = "Each figure's change from A to B, with its 95% interval."
    return Plot(name, sentence(title), shows, [panel], marks.rows_height(len(changes)) + 0.3)
