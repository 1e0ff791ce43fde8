"""Turns the solved chances of winning into a table of moves."""

import math
from functools import lru_cache

import numpy as np

from .....base.progress import tracking
from .....jit import cache
from .....jit.compiling import Array
from .....jit.reals import WIDTH
from ...cards import piles_in
from ...tactics import LAST, OPEN, PAGE, Moves, first_phases
from ..supported_rules import cache_name
from ..turn.model import turn_model
from ..turn.move_writer import new_writer, rows_in
from .best_play import BestWin, best_win_for
from .positions import Board
from .turn import write_turns

_MOST_PAGES = 30_000_000


@lru_cache(maxsize=4)
def winning_moves(board: Board) -> Moves:
    return cache.kept(cache_name("moves", board.rules, board.unit), lambda: _write_moves(best_win_for(board)))


def _scores_in_table(board: Board, top: int) -> int:
    """Those past the goal get as much room as there is. Higher ones are played as the highest."""
    room = math.isqrt(_MOST_PAGES // (board.shape[0] * (top // PAGE + 1) * board.phases))
    return min(board.race.cap + 1, max(room, board.race.goal + 1))


def _batches(board: Board, size: int) -> list[Array]:
    """Each has one layer and one score."""
    positions = board.positions[board.positions[:, 1:].max(axis=1) < size]
    lines = np.split(positions, np.flatnonzero(np.diff(positions[:, :2], axis=0).any(axis=1)) + 1)
    return [line[start : start + WIDTH] for line in lines for start in range(0, len(line), WIDTH)]


def _write_moves(best: BestWin) -> Moves:
    board, cards = best.board, best.board.rules.card_table
    turn, offers = turn_model(board.rules, cards, piles_in(cards), board.unit, None)
    tops = board.tops * board.is_met
    size = _scores_in_table(board, int(tops[:, :, : board.race.cap + 1].max()))
    most = int(tops[:, :size, :size].max())
    space, writer = board.workspace(), new_writer(board.rules.chart, turn, offers, most, wide=True)
    pages = np.zeros((board.shape[0], most // PAGE + 1, size, size, turn.phases), np.int32)
    starts: dict[bytes, int] = {}
    with tracking("Writing down the best moves", len(batches := _batches(board, size))) as progress:
        for batch in batches:
            top = write_turns(board.model, best.chances, space, batch, writer)
            # The top entry fills the rest of its page and one more, which then stands for all the others.
            points = np.arange((top // PAGE + 2) * PAGE).clip(max=top)
            written = np.ascontiguousarray(writer.entries[: len(batch), :, points]).view(f"V{4 * PAGE}")
            found = np.array([starts.setdefault(page, len(starts) * PAGE) for page in written.ravel().tolist()])
            found = found.reshape(written.shape).take(np.arange(pages.shape[1]), axis=2, mode="clip")
            pages[batch[0, 0], :, batch[0, 1], batch[:, 2]] = found.swapaxes(1, 2)
            progress.advance(1)
    if board.race.closes:
        _fill_gaps(board, pages)
    firsts, entries = first_phases(cards, piles_in(cards)), np.frombuffer(b"".join(starts), np.int32)
    return Moves(board.unit, most, firsts, pages, entries, rows_in(writer), closes=board.race.closes)


def _fill_gaps(board: Board, pages: Array) -> None:
    """Positions that these rules never bring about are played as the nearest that they do."""
    goal = board.race.goal
    pages[OPEN, :, :, goal:] = pages[OPEN, :, :, goal - 1 : goal]
    if not board.is_met[LAST, 0, 0]:
        pages[LAST, :, :, :goal] = pages[OPEN, :, :, :goal]
    if not board.is_met[OPEN, goal, 0]:
        pages[:, :, goal:] = pages[:, :, goal - 1 : goal]
