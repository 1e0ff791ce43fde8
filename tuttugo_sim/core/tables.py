"""Curves and tables: figures along one index, which a report can draw without knowing the game."""

from dataclasses import asdict, dataclass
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
    """Numbers in `index` are drawn as lines and words as bars, with a panel for each unit."""

    name: str
    title: str  # the point that the figures make
    definition: str
    index_label: str
    index: list[Any]
    series: list[Series]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Table":
        series = [Series(**each | {"estimates": [Estimate(*e) for e in each["estimates"]]}) for each in data["series"]]
        return cls(**data | {"series": series})


@dataclass(frozen=True)
class Card:
    """Advice to print as it is: a small grid of text, and a few lines under it."""

    title: str
    header: list[str]
    rows: list[list[str]]
    lines: list[str]
