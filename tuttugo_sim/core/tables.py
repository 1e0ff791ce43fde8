"""Curves, tables and printed advice, in a form that a report can draw without knowing the game."""

from dataclasses import dataclass
from typing import Any

from .statistics import Estimate


@dataclass(frozen=True)
class Series:
    name: str
    label: str
    unit: str
    estimates: list[Estimate]


@dataclass(frozen=True)
class Table:
    """Numbers in `index` are drawn as lines and words as bars."""

    name: str
    title: str  # the point that the figures make
    definition: str
    index_label: str
    index: list[Any]
    series: list[Series]


@dataclass(frozen=True)
class Card:
    """Advice to print as it is: a small grid of text, and a few lines under it."""

    title: str
    header: list[str]
    rows: list[list[str]]
    lines: list[str]
