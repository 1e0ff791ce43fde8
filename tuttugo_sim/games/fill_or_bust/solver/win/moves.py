"""Turns the solved chances of winning into a table of moves."""

import math
from functools import lru_cache

import numpy as np

from .....base.arrays import Array
from .....base.progress import tracking
from .....jit import cache
from .....jit.reals import WIDTH
from ...tactics import LAST, OPEN, PAGE, Moves
from ..supported_rules import cache_name
from ..turn.move_writer import new_writer, rows_in
from .best_play import BestWin, best_win_for
from .positions import Positions
from .turn import write_turns

_MOST_PAGES = 30_000_000


@lru_cache(maxsize=4)
def winning_moves(problem: Positions) -> Moves:
    """The best moves for a `win_problem`."""
    return cache.kept(cache_name("moves", problem.rules, problem.unit), lambda: _write_moves(best_win_for(problem)))


def _write_moves(best: BestWin) -> Moves:
    positions = best.positions
    scores = _scores_in_table(positions)
    most_points = int(positions.rows[:, :scores, :scores].max()) - 1
    pages = np.zeros((positions.shape[0], most_points // PAGE + 1, scores, scores, positions.rules.phases), np.int32)
    page_starts: dict[bytes, int] = {}  # equal pages are stored once

    space = positions.workspace()
    writer = new_writer(positions.rules.chart, space)
    batches = _batches(positions, scores)
    with tracking("Writing down the best moves", len(batches)) as progress:
        for batch in batches:
            ceiling = write_turns(best.values, space, batch, np.zeros(WIDTH), writer)
            # The ceiling's entry fills the rest of its page and one more, which then stands for all the others.
            points = np.arange((ceiling // PAGE + 2) * PAGE).clip(max=ceiling)
            written = np.ascontiguousarray(writer.entries[: len(batch), :, points]).view(f"V{4 * PAGE}")
            starts = [page_starts.setdefault(page, len(page_starts) * PAGE) for page in written.ravel().tolist()]
            by_lane = np.reshape(starts, written.shape).take(np.arange(pages.shape[1]), axis=2, mode="clip")
            layer, score, _ = batch[0]
            pages[layer, :, score, batch[:, 2]] = by_lane.swapaxes(1, 2)
            progress.advance(1)
    if positions.margin:
        _fill_unreachable(positions, pages)
    entries = np.frombuffer(b"".join(page_starts), np.int32)
    phases = positions.rules.first_phases
    return Moves(positions.unit, most_points, phases, pages, entries, rows_in(writer), closes=positions.margin > 0)


def _scores_in_table(positions: Positions) -> int:
    """How many scores to tell apart. Those past the goal get what room there is; higher ones play as the highest."""
    rules = positions.score_rules
    pages_in_a_turn = math.ceil(positions.rows[:, :, : rules.cap + 1].max() / PAGE)
    room = math.isqrt(_MOST_PAGES // (positions.shape[0] * pages_in_a_turn * positions.rules.phases))
    return min(rules.cap + 1, max(room, rules.goal + 1))


def _batches(positions: Positions, scores: int) -> list[Array]:
    """The positions in the table, in batches of up to WIDTH that share a layer and a score."""
    in_table = positions.reachable[positions.reachable[:, 1:].max(axis=1) < scores]
    starts_a_line = np.diff(in_table[:, :2], axis=0).any(axis=1)
    lines = np.split(in_table, np.flatnonzero(starts_a_line) + 1)
    return [line[start : start + WIDTH] for line in lines for start in range(0, len(line), WIDTH)]


def _fill_unreachable(positions: Positions, pages: Array) -> None:
    """Play the positions that these rules never bring about as the nearest that they do."""
    goal = positions.score_rules.goal
    pages[OPEN, :, :, goal:] = pages[OPEN, :, :, goal - 1 : goal]
    if not positions.is_reachable[LAST, 0, 0]:
        pages[LAST, :, :, :goal] = pages[OPEN, :, :, :goal]
    if not positions.is_reachable[OPEN, goal, 0]:
        pages[:, :, goal:] = pages[:, :, goal - 1 : goal]
