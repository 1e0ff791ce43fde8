"""Curves, tables and printed advice, in a form that a report can draw without knowing the game."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from .metrics import SHARE
from .statistics import Estimate, wilson
from .tally import Tally


@dataclass(frozen=True)
class Series:
    """One column of a table: an estimate for each entry of its index."""

    name: str
    label: str
    unit: str
    estimates: list[Estimate]


@dataclass(frozen=True)
class FigureTable:
    """Figures broken down along an index. Numbers in the index are drawn as lines, and words as bars."""

    name: str
    title: str  # the point that the figures make
    definition: str
    index_label: str
    index: list[Any]
    series: list[Series]

    @property
    def counts_events(self) -> bool:
        """Whether it says how often something happens in a game."""
        return any(series.unit == "per game" for series in self.series)


@dataclass(frozen=True)
class StrategyCard:
    """Advice to print as it is: a small grid of text, and a few lines under it."""

    title: str
    header: list[str]
    rows: list[list[str]]
    lines: list[str]


class CardUse(NamedTuple):
    """How one kind of card fares in play."""

    draws: Estimate  # per game
    success: Estimate  # per draw; undefined for a card that cannot succeed
    banked: Estimate  # per draw


def length_table(tally: Tally, unit: str) -> FigureTable:
    """The distribution of the length of finished games."""
    counts = dict(sorted(tally.bins["length"].items()))
    shares = Series("share", "share of games", SHARE, [wilson(count, tally.finished) for count in counts.values()])
    return FigureTable("length", "Length", "The share of finished games of each length.", unit, list(counts), [shares])
