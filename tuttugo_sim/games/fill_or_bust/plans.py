"""The form in which built-in policies reach the kernel: thresholds, and tables of solved moves."""

from dataclasses import dataclass

from ...core.compiling import Array, inlined
from ...core.lanes import Lanes, least, most
from .rules import BONUS, DOUBLE_TROUBLE, FILL, VENGEANCE

NEVER = 2**31 - 1
DARING_SCALE = 1024
_FARTHEST_BEHIND = 2**20  # more would overflow a lane

# What the player is tossing for. Must Bust is no phase, since it leaves no choice.
FILL_PHASE, VENGEANCE_PHASE, FIRST_DOUBLE_PHASE, SECOND_DOUBLE_PHASE, BONUS_PHASE = range(5)

# In an entry, bit n says stop with n dice left, where 0 is after a FILL. The bits above name a row of keeps.
DECLINES_VENGEANCE = 1 << 7
ROW_SHIFT = 8


def phase_of(card: int) -> int:
    special = {FILL: FILL_PHASE, VENGEANCE: VENGEANCE_PHASE, DOUBLE_TROUBLE: FIRST_DOUBLE_PHASE}
    return special.get(card, BONUS_PHASE + max(card - BONUS, 0))


@dataclass(frozen=True, eq=False)
class Moves:
    """A move for every situation. Scores and turn points are counted in `unit`s and cut off at the tops."""

    unit: int
    top_score: int  # 0 if the moves do not depend on the scores
    top_points: int  # for a score of 0; each unit of score lowers it by one
    entries: Array  # see `entry_number`
    rows: Array  # [row, toss class]: which of the class's keeps to take. Row 0 keeps all


@dataclass(frozen=True)
class Plan:
    stop_at: tuple[int, ...] = (NEVER,) * 7  # by dice left, where 0 is after a FILL
    daring: int = 0  # added to those thresholds for every DARING_SCALE points behind the best rival
    moves: Moves | None = None
    # [turn points in units, kind of card]: what drawing it gains over banking. With it, the player counts cards.
    card_worth: Array | None = None


@inlined
def extra_risk(daring: Lanes, score: Lanes, rival: Lanes) -> Lanes:
    return least(most(rival - score, 0), _FARTHEST_BEHIND) * daring >> 10


@inlined
def entry_number(
    top_score: Lanes, top_points: Lanes, phases: int, score: Lanes, rival: Lanes, phase: Lanes, points: Lanes
) -> Lanes:
    """Entries are ordered by score, rival's score, phase and turn points."""
    score, rival = least(score, top_score), least(rival, top_score)
    depth = top_points + 1 - score
    before = (score * (top_points + 2 + depth) >> 1) * (top_score + 1) * phases
    return before + (rival * phases + phase) * depth + least(points, depth - 1)
