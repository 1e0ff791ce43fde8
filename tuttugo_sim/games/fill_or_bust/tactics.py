"""The form in which built-in policies reach the kernel: thresholds, and tables of solved moves."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from ...jit.compiling import Array
from .cards import Card

NEVER = 2**31 - 1
DARING_SHIFT = 10
DARING_SCALE = 1 << DARING_SHIFT

# In an entry, bit n says stop with n dice left, where 0 is after a card's success. The bits above name a row of keeps.
DECLINES = 1 << 7  # read in an optional card's first phase
ROW_SHIFT = 8
PAGE_SHIFT = 4
PAGE = 1 << PAGE_SHIFT

# A row of keeps has these columns for straights, and then one for each class of toss.
STRAIGHT_COLUMNS = 36

# The layers of a table that minds the closing phase.
OPEN, LAST = range(2)


def straight_column(dice: int, new_faces: int) -> int:
    return (dice - 1) * 6 + new_faces - 1


def has_dice_choices(card: Card) -> bool:
    return card.has_tosses and (card.can_succeed or card.may_stop or not card.keep_all)


def phases_in(card: Card) -> int:
    """Solved moves differ by card and by which of its FILLs is being tossed for. Each such pair is a phase."""
    return card.fills if card.can_succeed or card.optional or has_dice_choices(card) else 0


def first_phases(table: Sequence[Card], kinds: Container[int]) -> list[int]:
    """Each card's first phase, if only `kinds` have any, and then the number of phases."""
    return list(accumulate((phases_in(card) * (kind in kinds) for kind, card in enumerate(table)), initial=0))


@dataclass(frozen=True, eq=False)
class Moves:
    """A move for every situation. Scores and turn points are counted in `unit`s and cut off at the tops.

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
    def for_any_scores(cls, unit: int, firsts: list[int], grid: Array, rows: Array) -> "Moves":
        """From entries by [layer, phase, turn points]."""
        layers, phases, top = *grid.shape[:2], grid.shape[2] - 1
        entries = np.pad(grid, ((0, 0), (0, 0), (0, PAGE - 1 - top % PAGE)), "edge").astype(np.int32).ravel()
        starts = np.arange(0, len(entries), PAGE, dtype=np.int32).reshape(layers, phases, 1, 1, -1)
        return cls(unit, top, firsts, np.ascontiguousarray(starts.swapaxes(1, 4)), entries, rows, layers - 1)

    @property
    def grid(self) -> Array:
        """The inverse of `for_any_scores`."""
        return self.entries.reshape(len(self.pages), self.pages.shape[-1], -1)[:, :, : self.top_points + 1].copy()


@dataclass(frozen=True)
class Tactics:
    stop_at: tuple[int, ...] = (NEVER,) * 7  # by dice left, where 0 is after a FILL
    daring: int = 0  # added to those thresholds for every DARING_SCALE points behind the best rival
    moves: Moves | None = None
    # [layer, turn points in units, kind of card]: what drawing it gains over banking. With it, the player counts cards.
    card_worth: Array | None = None
