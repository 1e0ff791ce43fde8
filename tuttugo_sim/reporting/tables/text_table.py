"""A table of text, for the terminal, the pages and notebooks alike."""

from dataclasses import dataclass, replace

import numpy as np


@dataclass(frozen=True)
class TextTable:
    title: str
    header: list[str]
    rows: list[list[str]]
    notes: tuple[str, ...] = ()
    labels: int = 1  # the columns of words; figures follow, and are set to the right
    marked: tuple[int, ...] = ()  # the rows that a reader should see first

    def abridged(self, most: int) -> "TextTable":
        """The marked rows, and others evenly spread."""
        if len(self.notes) > most // 2 + 1:
            return replace(self, notes=(*self.notes[: most // 2], "The rest follows.")).abridged(most)
        if len(self.rows) <= most:
            return self
        marked = self.marked[: most // 2]
        kept = sorted({*marked, *np.linspace(0, len(self.rows) - 1, most - len(marked)).round().astype(int).tolist()})
        return replace(
            self,
            rows=[self.rows[each] for each in kept],
            notes=(f"This shows {len(kept)} of {len(self.rows):,} rows.", *self.notes),
            marked=tuple(map(kept.index, marked)),
        )
