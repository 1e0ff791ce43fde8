"""Pairs of runs whose differences were judged as they were played: those of `compare`, `audit` and own cards."""

import itertools
from dataclasses import replace
from typing import NamedTuple

from ...analysis import audit
from ...analysis.compare import SIDE
from ...base.aliases import Setting
from ...base.containers import without
from ...measure.metrics import Figure, Figures
from ...store.records import CardWorth, Row, RunRecord, Study


class Pair(NamedTuple):
    """Two runs, and a row for each figure's change from the first to the second."""

    before: RunRecord
    after: RunRecord
    rows: list[Row]

    def shift(self, metric: str) -> Figure:
        """The change in a metric. If each seat has one, that of the seat that moves most."""
        figures = (row.figure for row in self.rows if row.figure.metric == metric)
        return max(figures, key=lambda figure: abs(figure.value or 0), default=Figure(metric, None, None, None, None))


def point_of(side: RunRecord) -> Setting:
    """The setting that a side of a comparison shares with the other."""
    return without(side.setting, [SIDE])


def compared_pairs(study: Study) -> list[Pair]:
    """Sides A and B at each point of a comparison."""
    groups = [list(rows) for _, rows in itertools.groupby(study.rows, lambda row: row.setting)]
    return list(map(Pair, study.runs[::2], study.runs[1::2], groups))


def audited_pairs(study: Study) -> list[Pair]:
    """The base rules and each other reading of an audit."""
    base, *others = study.runs
    return [Pair(base, run, audit.changes_under(run, study.rows)) for run in others]


def card_pair(study: Study, card: CardWorth) -> Pair:
    """The game with an own card, and without it."""
    with_it, without = (
        replace(study.main, figures=Figures(side), games=card.games) for side in (card.with_it, card.without)
    )
    return Pair(with_it, without, card.changes)
