"""The form in which built-in policies reach the kernel: thresholds, and tables of solved moves."""

from dataclasses import dataclass

import numpy as np

from ...base.arrays import Array

NEVER = 2**31 - 1  # a threshold that no turn reaches
DARING_SHIFT = 10
DARING_SCALE = 1 << DARING_SHIFT

# An entry holds the moves for one situation. Bit n says stop with n dice left, where 0 is after a card's success.
DECLINES = 1 << 7  # the bit that passes an optional card up, read in its first phase
ROW_SHIFT = 8  # the bits from here up name a row of keeps
PAGE_SHIFT = 4
PAGE = 1 << PAGE_SHIFT

# A row of keeps has these columns for straights, and then one for each class of toss.
STRAIGHT_COLUMNS = 36

# The layers of a table that minds the closing phase. A LAST turn ends the game if anyone is then at the goal.
OPEN, LAST = range(2)


def straight_column(dice: int, new_faces: int) -> int:
    """The column for a toss of so many dice that shows so many faces that a straight still lacks."""
    return (dice - 1) * 6 + new_faces - 1


@dataclass(frozen=True, eq=False)
class Moves:
    """A move for every situation. Scores and turn points are counted in `unit`s, and the highest stand for all above.

    Entries come in pages of PAGE turn points. Situations share equal pages, so the table stays in the cache.
    """

    unit: int
    top_points: int
    first_phases: list[int]
    pages: Array  # [layer, turn points // PAGE, score, rival's score, phase]: where the page starts in `entries`
    entries: Array
    rows: Array  # [row, column]: which of the keeps on offer to take. Row 0 keeps all
    streak: int = 0  # if not 0, layer 0 is for a turn that has banked, and layer n + 1 follows n blank turns
    closes: bool = False  # the layers are OPEN and LAST

    @classmethod
    def for_any_scores(cls, unit: int, first_phases: list[int], grid: Array, rows: Array) -> "Moves":
        """Moves that ignore the scores, from entries by [layer, phase, turn points]."""
        layers, phases, size = grid.shape
        whole_pages = np.pad(grid, ((0, 0), (0, 0), (0, -size % PAGE)), "edge")
        entries = whole_pages.astype(np.int32).ravel()
        starts = np.arange(0, len(entries), PAGE, dtype=np.int32).reshape(layers, phases, 1, 1, -1)
        pages = np.ascontiguousarray(starts.swapaxes(1, 4))
        return cls(unit, size - 1, first_phases, pages, entries, rows, streak=layers - 1)

    @property
    def grid(self) -> Array:
        """The entries by [layer, phase, turn points], for moves that `for_any_scores` has made."""
        whole_pages = self.entries.reshape(len(self.pages), self.pages.shape[-1], -1)
        return whole_pages[:, :, : self.top_points + 1]


@dataclass(frozen=True)
class Tactics:
    """How one seat plays."""

    stop_at: tuple[int, ...] = (NEVER,) * 7  # by dice left, where 0 is after a FILL
    daring: int = 0  # added to those thresholds for every DARING_SCALE points behind the best rival
    moves: Moves | None = None
    # [layer, turn points in units, kind of card]: what drawing it gains over banking. With it, the player counts cards.
    card_worth: Array | None = None
