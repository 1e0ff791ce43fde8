"""A table of text, for the terminal, the pages and notebooks alike."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np


@dataclass
class TextTable:
    """A titled table whose cells are already written out."""

    title: str
    header: list[str]
    rows: list[list[str]]
    notes: Sequence[str] = ()
    labels: int = 1  # how many columns hold words. Figures follow, and are set to the right
    marked: Sequence[int] = ()  # the rows that a reader should see first

    def abridged(self, most: int) -> "TextTable":
        """The table cut to `most` rows: the marked ones, and others evenly spread. Its notes are cut too."""
        notes = self.notes
        if len(notes) > most // 2 + 1:
            notes = [*notes[: most // 2], "The rest follows."]
        if len(self.rows) <= most:
            return replace(self, notes=notes)
        marked = self.marked[: most // 2]
        kept = sorted({*marked, *evenly_spread(len(self.rows), most - len(marked))})
        return replace(
            self,
            rows=[self.rows[place] for place in kept],
            notes=[f"This shows {len(kept)} of {len(self.rows):,} rows.", *notes],
            marked=list(map(kept.index, marked)),
        )


def evenly_spread(count: int, most: int) -> list[int]:
    """Up to `most` places among `count` items, from the first to the last."""
    return sorted(set(map(round, np.linspace(0, count - 1, most))))
