"""Turns the solved chances of winning into a table of moves."""

from functools import lru_cache

import numpy as np

from ....base.progress import tracking
from ....jit import cache
from ....jit.compiling import Array
from ....jit.lanes import WIDTH
from ..tactics import PAGE, Moves
from .move_book import Book, new_book, rows_in
from .win_solver import Race, win_chances
from .win_turns import Desk, top_points, write_turns


@lru_cache(maxsize=4)
def winning_moves(race: Race) -> Moves:
    return cache.kept(race.name("moves"), lambda: _write_moves(race, win_chances(race)))


def _entries_at(race: Race, wins: Array, desk: Desk, book: Book, score: int) -> Array:
    """[rival's score, phase, turn points], in whole pages. The score's top entry fills the rest."""
    points = np.arange(-(-book.entries.shape[2] // PAGE) * PAGE).clip(max=top_points(race.duel, score))
    parts = []
    for rivals in np.split(np.arange(race.size), range(WIDTH, race.size, WIDTH)):
        write_turns(race.model, race.duel, wins, desk, np.full(len(rivals), score), rivals, book)
        parts.append(book.entries[: len(rivals), :, points])
    return np.ascontiguousarray(np.concatenate(parts))


def _write_moves(race: Race, wins: Array) -> Moves:
    top, desk = top_points(race.duel, 0), race.desk()
    book, by_score = new_book(race.model, top, wide=True), []
    starts: dict[bytes, int] = {}
    with tracking("Writing down the best moves", race.size) as progress:
        for score in range(race.size):
            pages = _entries_at(race, wins, desk, book, score).view(f"V{4 * PAGE}")
            found = [starts.setdefault(page, len(starts) * PAGE) for page in pages.ravel().tolist()]
            by_score.append(np.array(found, np.int32).reshape(pages.shape))
            progress.advance(1)
    entries = np.frombuffer(b"".join(starts), np.int32)
    return Moves(race.unit, top, np.ascontiguousarray(np.moveaxis(np.array(by_score), -1, 0)), entries, rows_in(book))
