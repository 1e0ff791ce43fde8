"""The form in which built-in policies reach the kernel: thresholds, and tables of solved moves."""

from dataclasses import dataclass

import numpy as np

from ...jit.compiling import Array

NEVER = 2**31 - 1
DARING_SHIFT = 10
DARING_SCALE = 1 << DARING_SHIFT

# In an entry, bit n says stop with n dice left, where 0 is after a FILL. The bits above name a row of keeps.
DECLINES = 1 << 7  # read in an optional card's first phase
ROW_SHIFT = 8
PAGE_SHIFT = 4
PAGE = 1 << PAGE_SHIFT

# A row of keeps has these columns for straights, and then one for each class of toss.
STRAIGHT_COLUMNS = 36


def straight_column(dice: int, new_faces: int) -> int:
    return (dice - 1) * 6 + new_faces - 1


@dataclass(frozen=True, eq=False)
class Moves:
    """A move for every situation. Scores and turn points are counted in `unit`s and cut off at the tops.

    Entries come in pages of PAGE turn points. Situations share equal pages, so the table stays in the cache.
    """

    unit: int
    top_points: int
    pages: Array  # [turn points // PAGE, score, rival's score, phase]: where the page starts in `entries`
    entries: Array
    rows: Array  # [row, toss class]: which of the class's keeps to take. Row 0 keeps all

    @classmethod
    def for_any_scores(cls, unit: int, grid: Array, rows: Array) -> "Moves":
        """From entries by [phase, turn points]."""
        phases, top = len(grid), grid.shape[1] - 1
        entries = np.pad(grid, ((0, 0), (0, PAGE - 1 - top % PAGE)), "edge").astype(np.int32).ravel()
        starts = np.arange(0, len(entries), PAGE, dtype=np.int32).reshape(phases, 1, 1, -1)
        return cls(unit, top, np.ascontiguousarray(starts.T), entries, rows)

    @property
    def grid(self) -> Array:
        """The inverse of `for_any_scores`."""
        return self.entries.reshape(self.pages.shape[-1], -1)[:, : self.top_points + 1].copy()


@dataclass(frozen=True)
class Tactics:
    stop_at: tuple[int, ...] = (NEVER,) * 7  # by dice left, where 0 is after a FILL
    daring: int = 0  # added to those thresholds for every DARING_SCALE points behind the best rival
    moves: Moves | None = None
    # [turn points in units, kind of card]: what drawing it gains over banking. With it, the player counts cards.
    card_worth: Array | None = None
