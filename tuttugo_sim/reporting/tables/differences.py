"""The results of a tournament, an audit, a comparison and own cards, with their intervals."""

from ...analysis import audit, tournament
from ...analysis.differences import VERDICT_NOTE
from ...measure.metrics import SHARE
from ...measure.wording import (
    POINTS_OF_SHARE,
    UNDEFINED,
    bound_text,
    estimate_text,
    interval_text,
    setting_text,
    unit_of_change,
    value_text,
)
from ...store.records import Row, Study
from ..findings.pairs import Pair, audited_pairs, card_pair, compared_pairs, point_of
from ..phrases.policies import has_solved_policy
from ..phrases.quantities import StudyQuantity
from .runs import heading, own_metrics_tables
from .text_table import TextTable

_MOST_COMPARED = 4
_POINTS_NOTE = "A change in a share is in percentage points."
_CARDS_NOTE = (
    "So many games were played with each card and as many without, on shared luck. Points count as banked by the last "
    "card drawn, so there is no such figure for a card whose reward is carried on, wins the game or only costs a rival."
)


def of_tournament(study: Study) -> list[TextTable]:
    """The standings, and each policy against each other."""
    shares = {row.setting[tournament.POLICY]: row.figure.estimate for row in tournament.standings(study)}
    pairs = tournament.pairwise(study)
    standings = []
    matrix = []
    for place, (name, share) in enumerate(shares.items(), 1):
        standings.append([name, value_text(share, SHARE), interval_text(share, SHARE)])
        matrix.append([f"{place}. {name}", *(_pair_cell(pairs.get((name, other))) for other in shares)])
    header = ["policy", *map(str, range(1, len(shares) + 1))]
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
        wins = f"{estimate_text(win.estimate, POINTS_OF_SHARE)} (seat {win.seat})"
        length = estimate_text(pair.shift("length").estimate, unit)
        rows.append([pair.after.setting[audit.RULING], audit.verdict(study, pair.rows), wins, length])
    header = ["played the other way", "verdict", "change in win rate (points)", f"change in length ({unit})"]
    return [TextTable("Rulings, by how much they matter", header, rows, labels=2), *own_metrics_tables(study)]


def _figure_by_figure(study: Study, title: str, pair: Pair, sides: list[str], note: str) -> TextTable:
    """Each figure of a pair, with its verdict, both sides and the change."""
    rows = []
    for _, figure, _, verdict in pair.rows:
        quantity = StudyQuantity(study, figure.metric, figure.seat)
        unit = quantity.unit
        both = (estimate_text(quantity.estimate(run), unit) for run in (pair.before, pair.after))
        change = estimate_text(figure.estimate, unit_of_change(unit))
        rows.append([heading(quantity.bare.label, unit), verdict, *both, change])
    return TextTable(title, ["figure", "verdict", *sides, "change"], rows, [note], labels=2)


def of_compare(study: Study) -> list[TextTable]:
    """Every figure on both sides, for each of the first few points."""
    pairs = compared_pairs(study)
    note = _POINTS_NOTE
    if len(pairs) > _MOST_COMPARED:
        note += f" summary.csv has all {len(pairs):,} points."
    return [
        _figure_by_figure(study, setting_text(point_of(pair.after)) or "Figure by figure", pair, ["A", "B"], note)
        for pair in pairs[:_MOST_COMPARED]
    ]


def of_own_cards(study: Study) -> list[TextTable]:
    """How each own card fares in play, and then every figure with it and without it."""
    uses = []
    changes = []
    for card in study.own_cards:
        uses.append([card.name, f"{card.games:,}", *map(estimate_text, card.use, ("", SHARE, ""))])
        title, pair = f"With and without {card.name}", card_pair(study, card)
        changes.append(_figure_by_figure(study, title, pair, ["with it", "without it"], _POINTS_NOTE))
    header = ["card", "games", "drawn (per game)", "succeeds", "banks per draw (points)"]
    notes = [_CARDS_NOTE, VERDICT_NOTE]
    if has_solved_policy(study, study.runs):
        notes.append("Solved policies do not adapt to a card's loss.")
    return [TextTable("What each own card does", header, uses, notes), *changes]
