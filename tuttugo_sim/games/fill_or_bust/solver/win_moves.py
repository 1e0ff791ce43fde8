"""Turns the solved chances of winning into a table of moves."""

from functools import lru_cache

import numpy as np

from ....base.progress import tracking
from ....jit import cache
from ....jit.compiling import Array
from ....jit.reals import WIDTH
from ..tactics import PAGE, Moves
from .best_turn import Workspace
from .move_writer import MoveWriter, new_writer, rows_in
from .scopes import cache_name
from .win_solver import WinProblem, win_chances
from .win_turns import top_points, write_turns


@lru_cache(maxsize=4)
def winning_moves(problem: WinProblem) -> Moves:
    return cache.kept(
        cache_name("moves", problem.rules, problem.unit), lambda: _write_moves(problem, win_chances(problem))
    )


def _entries_at(problem: WinProblem, wins: Array, space: Workspace, writer: MoveWriter, score: int) -> Array:
    """[rival's score, phase, turn points], in whole pages. The score's top entry fills the rest."""
    points = np.arange(-(-writer.entries.shape[2] // PAGE) * PAGE).clip(max=top_points(problem.model, score))
    parts = []
    for rivals in np.split(np.arange(problem.size), range(WIDTH, problem.size, WIDTH)):
        write_turns(problem.model, wins, space, np.full(len(rivals), score), rivals, writer)
        parts.append(writer.entries[: len(rivals), :, points])
    return np.ascontiguousarray(np.concatenate(parts))


def _write_moves(problem: WinProblem, wins: Array) -> Moves:
    top, space = top_points(problem.model, 0), problem.workspace()
    writer, by_score = new_writer(problem.model.turn, top, wide=True), []
    starts: dict[bytes, int] = {}
    with tracking("Writing down the best moves", problem.size) as progress:
        for score in range(problem.size):
            pages = _entries_at(problem, wins, space, writer, score).view(f"V{4 * PAGE}")
            found = [starts.setdefault(page, len(starts) * PAGE) for page in pages.ravel().tolist()]
            by_score.append(np.array(found, np.int32).reshape(pages.shape))
            progress.advance(1)
    entries = np.frombuffer(b"".join(starts), np.int32)
    return Moves(
        problem.unit, top, np.ascontiguousarray(np.moveaxis(np.array(by_score), -1, 0)), entries, rows_in(writer)
    )
