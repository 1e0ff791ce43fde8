"""The results of a tournament, an audit, a comparison and own cards, with their intervals."""

from collections.abc import Callable

from ...analysis import audit, tournament
from ...analysis.differences import VERDICT_NOTE
from ...measure.metrics import SHARE
from ...measure.statistics import Estimate
from ...measure.wording import (
    POINTS_OF_SHARE,
    UNDEFINED,
    bound_text,
    counted,
    interval_text,
    setting_text,
    unit_of_change,
    value_text,
)
from ...store.records import Row, Study
from ..findings.pairs import Pair, audited_pairs, card_pair, compared_pairs, point_of
from ..phrases.policies import has_solved_policy
from ..phrases.quantities import StudyQuantity
from .runs import cell, heading, own_metrics_tables
from .text_table import TextTable

CARD_METRICS = ("length", "seat_gap", "comeback_rate")  # what an own card is first judged by
_MOST_COMPARED = 4


def of_tournament(study: Study) -> list[TextTable]:
    """The standings, and each policy against each other."""
    shares = {row.setting[tournament.POLICY]: row.figure.estimate for row in tournament.standings(study)}
    pairs = tournament.pairwise(study)
    header = ["policy"]
    standings = []
    matrix = []
    for place, (name, share) in enumerate(shares.items(), 1):
        header.append(str(place))
        standings.append([name, value_text(share, SHARE), interval_text(share, SHARE)])
        matrix.append([f"{place}. {name}", *(_pair_cell(pairs.get((name, other))) for other in shares)])
    margin = max(row.figure.estimate.margin for row in pairs.values())
    within = f", to within {bound_text(margin, SHARE)}" if margin < 1 else ""
    note = f"The row's share of wins per seat against the column{within}. = marks no edge that shows (Holm-corrected)."
    return [
        TextTable("Standings", ["policy", "wins per seat taken", "95% interval"], standings),
        TextTable("Pair by pair", header, matrix, [note]),
        *own_metrics_tables(study),
    ]


def _pair_cell(row: Row | None) -> str:
    if not row:
        return ""
    if row.verdict == UNDEFINED:
        return UNDEFINED
    return value_text(row.figure.estimate, SHARE) + (" =" if row.verdict == tournament.EQUAL else "")


def of_audit(study: Study) -> list[TextTable]:
    """What each other reading does to the wins and to the length."""
    unit = study.game.length_unit
    rows = []
    for pair in audited_pairs(study):
        win = pair.shift("win_rate")
        wins = f"{cell(win.estimate, POINTS_OF_SHARE)} (seat {win.seat})"
        length = cell(pair.shift("length").estimate, unit)
        rows.append([pair.after.setting[audit.RULING], audit.verdict(study, pair.rows), wins, length])
    header = ["played the other way", "verdict", "change in win rate (points)", f"change in length ({unit})"]
    return [TextTable("Rulings, by how much they matter", header, rows, labels=2), *own_metrics_tables(study)]


def _figure_rows(study: Study, pair: Pair, write: Callable[[Estimate, str], str]) -> list[list[str]]:
    """For each figure: its name, the verdict, both sides as `write` gives them, and the change."""
    rows = []
    for _, figure, _, verdict in pair.rows:
        quantity = StudyQuantity(study, *figure[:2])
        unit = quantity.unit
        sides = (write(run.figures.get(*figure[:2]), unit) for run in (pair.before, pair.after))
        rows.append([heading(quantity.bare.label, unit), verdict, *sides, cell(figure.estimate, unit_of_change(unit))])
    return rows


def of_compare(study: Study) -> list[TextTable]:
    """Every figure on both sides, for each of the first few points."""
    pairs = compared_pairs(study)
    header = ["figure", "verdict", "A", "B", "change"]
    notes = ["A change in a share is in percentage points."]
    if len(pairs) > _MOST_COMPARED:
        notes.append(f"summary.csv has all {len(pairs):,} points.")
    return [
        TextTable(
            setting_text(point_of(pair.after)) or "Figure by figure",
            header,
            _figure_rows(study, pair, value_text),
            notes,
            2,
        )
        for pair in pairs[:_MOST_COMPARED]
    ]


def cards_in_full(study: Study) -> TextTable:
    """Every figure with and without each own card. Unfinished games are left out while there are none."""
    rows = []
    for card in study.own_cards:
        pair = card_pair(study, card)
        if not (pair.before.unfinished or pair.after.unfinished):
            pair = pair._replace(rows=[row for row in pair.rows if row.figure.metric != "unfinished"])
        rows += [[card.name, *row] for row in _figure_rows(study, pair, cell)]
    header = ["card", "figure", "verdict", "with it", "without it", "change"]
    return TextTable("With and without each card", header, rows, [VERDICT_NOTE], labels=3)


def cards_in_brief(study: Study) -> TextTable:
    """How each own card fares in play, and the chief changes without it."""
    metrics = list(map(study.game.metric, CARD_METRICS))
    header = ["card", "drawn (per game)", "succeeds", "banks per draw (points)"]
    header += [f"without it: {heading(metric.label, metric.unit)}" for metric in metrics]
    rows = []
    for card in study.own_cards:
        row = [card.name]
        for estimate, unit in zip(card.use, ("", SHARE, ""), strict=True):
            row.append("" if estimate.value is None else cell(estimate, unit))
        for metric in metrics:
            shift = card_pair(study, card).shift(metric.name)
            sign = "+" if (shift.value or 0) > 0 else ""
            row.append("" if card.unplayable else sign + cell(shift.estimate, unit_of_change(metric.unit)))
        rows.append(row)
    return TextTable("What each own card does, and what changes without it", header, rows, [_cards_method(study)])


def _cards_method(study: Study) -> str:
    *fewer, most = sorted({card.games for card in study.own_cards})
    games = f"{fewer[0]:,} to {most:,} games" if fewer else counted(most, "game")
    frozen = " Solved policies do not adapt to its loss." if has_solved_policy(study, study.runs) else ""
    settings = dict.fromkeys(card.where for card in study.own_cards if card.where)
    where = f" Cards were tried with {'; '.join(settings)}." if settings else ""
    return (
        f"From {games} with each card and as many without, on shared luck.{where}{frozen} "
        "Points count as banked by the last card drawn, so there is no such figure for a card whose reward is "
        "carried on, wins the game or only costs a rival. "
        "Changes in a share are in percentage points."
    )
