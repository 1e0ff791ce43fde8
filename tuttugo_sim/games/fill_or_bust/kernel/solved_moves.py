"""All the seats' tables of solved moves as one, and how a game looks its situation up in them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ....base.errors import InputError
from ....jit.compiling import Array
from ....jit.steps import pick, reciprocal, rounded_quotient, small_table, step
from ..cards import first_phases, piles_in
from ..rules import FillOrBustRules
from ..scoring import scoring
from ..tactics import NEVER, PAGE, PAGE_SHIFT, ROW_SHIFT, Moves, Tactics


class SolvedMoves(NamedTuple):
    pages: Array
    entries: Array
    rows: Array
    phases: int
    classes: int
    minds_scores: bool
    # By seat.
    first_page: Array
    per_unit: Array
    scores: Array
    top_points: Array
    # For those who count cards.
    counters: int  # a bit for each seat
    card_worth: Array
    worth_starts: Array


def solved_moves(rules: FillOrBustRules, seats: Sequence[Tactics]) -> SolvedMoves | None:
    if not (tables := tuple(dict.fromkeys(each.moves for each in seats if each.moves))):
        return None
    phases = first_phases(rules.card_table)[-1]
    pages, entries, rows, starts = _joined(tables, phases)
    piles = piles_in(rules.card_table)
    worths = [np.zeros((0, len(piles))) if each.card_worth is None else each.card_worth[:, piles] for each in seats]
    return SolvedMoves(
        pages,
        entries,
        rows,
        phases,
        len(scoring(rules.chart).classes),
        any(table.pages.shape[1] > 1 for table in tables),
        small_table([starts[each.moves] if each.moves else 0 for each in seats]),
        small_table([reciprocal(each.moves.unit) if each.moves else 0 for each in seats]),
        small_table([each.moves.pages.shape[1] if each.moves else 1 for each in seats]),
        small_table([each.moves.top_points if each.moves else 0 for each in seats]),
        sum(1 << seat for seat, each in enumerate(seats) if each.card_worth is not None),
        np.ascontiguousarray(np.concatenate(worths)),
        np.cumsum([0, *map(len, worths)]),
    )


@lru_cache(maxsize=2)
def _joined(tables: tuple[Moves, ...], phases: int) -> tuple[Array, Array, Array, dict[Moves, int]]:
    """The pages, entries and rows end to end, and where each table's pages begin.

    Seats with no table use page 0, whose entries keep all and never stop.
    """
    pages, entries, rows = [np.zeros(phases + 1, np.int32)], [np.zeros(PAGE, np.int32)], [np.zeros(0, np.uint8)]
    starts = {}
    for table in tables:
        starts[table] = sum(map(len, pages))
        pages.append(table.pages.ravel() + sum(map(len, entries)))
        entries.append(table.entries + (sum(map(len, rows)) // table.rows.shape[1] << ROW_SHIFT))
        rows.append(table.rows.ravel())
    if sum(map(len, pages)) * PAGE > NEVER:
        raise InputError("policies: the solved tables of these seats are too large to play together.", "policies")
    return np.concatenate(pages), np.concatenate(entries), np.concatenate(rows), starts


@step
def entry_for(game: Any) -> Any:
    solved, seat = game.setup.solved, game.seat
    per_unit = pick(solved.per_unit, seat)
    points = min(rounded_quotient(game.turn_points, per_unit), pick(solved.top_points, seat))
    page = points >> PAGE_SHIFT
    if solved.minds_scores:
        scores = pick(solved.scores, seat)
        for score in (game.score, game.best_rival):
            page = page * scores + min(rounded_quotient(max(score, 0), per_unit), scores - 1)
    phase = game.card.first_phase + min(game.fills_made, game.card.fills - 1)
    start = solved.pages[pick(solved.first_page, seat) + page * solved.phases + phase]
    return solved.entries[start + (points & PAGE - 1)]


@step
def faces_to_keep(game: Any, offered: int) -> int:
    """Of the new faces in a toss for a straight."""
    return offered


@step
def deck_is_against(game: Any) -> Any:
    """Whether the cards left make another draw worth less than the turn points. For one game at a time."""
    solved, seat = game.setup.solved, game.seat
    row = solved.worth_starts[seat] + rounded_quotient(game.turn_points, pick(solved.per_unit, seat))
    gains = solved.card_worth[min(row, solved.worth_starts[seat + 1] - 1)]
    gain = game.deck[0] * gains[0]
    for pile in range(1, len(game.deck)):
        gain += (game.deck[pile] - game.deck[pile - 1]) * gains[pile]
    return gain <= 0
