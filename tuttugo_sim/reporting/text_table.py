"""A table of text, for the terminal, the pages and notebooks alike."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..base.containers import evenly_spread
from .words import say


class Cell(str):
    """Text that a page colours by its `tone`."""

    tone = ""


def toned(text: str, tone: str) -> Cell:
    """A cell of that tone."""
    cell = Cell(text)
    cell.tone = tone
    return cell


@dataclass
class TextTable:
    """A titled table whose cells are already written out."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()
    labels: int = 1  # how many columns hold words. Figures follow, and are set to the right

    def abridged(self, most: int) -> "TextTable":
        """The table cut to so many rows, evenly spread."""
        if len(self.rows) <= most:
            return self
        note = say("tables.abridged", shown=most, rows=f"{len(self.rows):,}")
        return replace(self, rows=evenly_spread(self.rows, most), notes=[note, *self.notes])
