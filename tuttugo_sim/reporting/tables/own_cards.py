"""What each own card is worth, in tables."""

from collections.abc import Iterable

from ...analysis.differences import VERDICT_NOTE
from ...measure.metrics import SHARE, Figure
from ...measure.statistics import Estimate
from ...measure.wording import counted, unit_of_change
from ...store.records import CardWorth, Row, Study
from ..phrases.policies import has_solved_policy
from .runs import cell, heading
from .text_table import TextTable

SHOWN = ("length", "seat_gap", "comeback_rate")
_USE = (("drawn", "per game"), ("succeeds", SHARE), ("banks per draw", "points"))


def _of(figures: Iterable[Figure], metric: str) -> Estimate:
    return next((figure.estimate for figure in figures if figure.metric == metric), Estimate())


def change_in(card: CardWorth, metric: str) -> Estimate:
    return _of((row.figure for row in card.changes), metric)


def relative_change_in(card: CardWorth, metric: str) -> Estimate:
    return change_in(card, metric).scaled(1 / (_of(card.with_it, metric).value or 1))


def _rows(card: CardWorth) -> list[Row]:
    """Unfinished games are left out while there are none."""
    has_unfinished = any(_of(side, "unfinished").value for side in (card.with_it, card.without))
    return [row for row in card.changes if has_unfinished or row.figure.metric != "unfinished"]


def _method(study: Study) -> str:
    fewest, most = (extreme(card.games for card in study.own_cards) for extreme in (min, max))
    games = counted(most, "game") if fewest == most else f"{fewest:,} to {most:,} games"
    frozen = " Solved policies do not adapt to its loss." if has_solved_policy(study, study.runs) else ""
    settings = dict.fromkeys(card.where for card in study.own_cards if card.where)
    where = f" Cards were tried with {'; '.join(settings)}." if settings else ""
    return (
        f"From {games} with each card and as many without, on shared luck.{where}{frozen} "
        "Points count as banked by the last card drawn, so there is no such figure for a card whose reward is "
        "carried on, wins the game or only costs a rival. "
        "Changes in a share are in percentage points."
    )


def summary_table(study: Study) -> TextTable:
    metrics = [study.game.metric(name) for name in SHOWN]
    header = ["card", *(heading(*each) for each in _USE), *(f"without it: {heading(m.label, m.unit)}" for m in metrics)]

    def change(card: CardWorth, name: str, unit: str) -> str:
        found = change_in(card, name)
        return "" if card.unplayable else ("+" if (found.value or 0) > 0 else "") + cell(found, unit_of_change(unit))

    rows = [
        [
            card.name,
            *("" if each.value is None else cell(each, unit) for each, (_, unit) in zip(card.use, _USE, strict=True)),
            *(change(card, metric.name, metric.unit) for metric in metrics),
        ]
        for card in study.own_cards
    ]
    return TextTable("What each own card does, and what changes without it", header, rows, (_method(study),))


def detail_table(study: Study) -> TextTable:
    rows = []
    for card in study.own_cards:
        for row in _rows(card):
            metric = study.game.metric(row.figure.metric)
            both = (cell(_of(side, metric.name), metric.unit) for side in (card.with_it, card.without))
            change = cell(row.figure.estimate, unit_of_change(metric.unit))
            rows.append([card.name, heading(metric.label, metric.unit), row.verdict, *both, change])
    header = ["card", "figure", "verdict", "with it", "without it", "change"]
    return TextTable("With and without each card", header, rows, (VERDICT_NOTE,), labels=3)
