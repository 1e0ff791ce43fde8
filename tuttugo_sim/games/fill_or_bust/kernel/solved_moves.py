"""All the seats' tables of solved moves as one, and how a game looks its situation up in them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ....base.errors import InputError
from ....engine.seats import Seats
from ....jit.compiling import Array
from ....jit.steps import pick, reciprocal, rounded_quotient, small_table, step
from ..cards import piles_in
from ..rules import FillOrBustRules
from ..tactics import (
    LAST,
    NEVER,
    OPEN,
    PAGE,
    PAGE_SHIFT,
    ROW_SHIFT,
    Moves,
    Tactics,
    first_phases,
    straight_column,
)


class SolvedMoves(NamedTuple):
    pages: Array
    entries: Array
    rows: Array
    phases: int
    columns: int
    minds_scores: bool
    minds_streaks: bool
    closers: int  # a bit for each seat that minds the closing phase
    # By seat.
    first_page: Array
    per_layer: Array  # pages, or 0 if there is only one layer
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
    piles = piles_in(rules.card_table)
    phases = max(first_phases(rules.card_table, piles)[-1], 1)
    pages, entries, rows, starts = _joined(tables, phases)
    worths = [np.zeros((0, len(piles))) if each.card_worth is None else each.card_worth[..., piles] for each in seats]
    worths = [worth.reshape(-1, len(piles)) for worth in worths]
    return SolvedMoves(
        pages,
        entries,
        rows,
        phases,
        tables[0].rows.shape[1],
        any(table.pages.shape[2] > 1 for table in tables),
        any(table.streak for table in tables),
        sum(1 << seat for seat, each in enumerate(seats) if each.moves and each.moves.closes),
        small_table([starts[each.moves] if each.moves else 0 for each in seats]),
        small_table([each.moves.pages[1:2].size if each.moves else 0 for each in seats]),
        small_table([reciprocal(each.moves.unit) if each.moves else 0 for each in seats]),
        small_table([each.moves.pages.shape[2] if each.moves else 1 for each in seats]),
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
    pages.append(np.zeros(1, np.int32))  # a last card with no phases points just past its table
    if sum(map(len, pages)) * PAGE > NEVER:
        raise InputError("policies: the solved tables of these seats are too large to play together.", "policies")
    return np.concatenate(pages), np.concatenate(entries), np.concatenate(rows), starts


@step
def is_last_chance(game: Any) -> Any:
    """Whether this is the player's last turn, should it end with someone at the goal."""
    return game.last_turn > 0 or (game.rules.ending == "equal_turns" and game.seat == game.rules.players - 1)


@step
def _layer(game: Any) -> Any:
    """As in `Moves`."""
    solved, layer = game.setup.solved, 0
    if solved.minds_streaks:
        layer = 0 if game.has_banked else game.streaks[game.seat] + 1
    if solved.closers:  # noqa: SIM102
        if game.seat in Seats(solved.closers):
            layer = LAST if is_last_chance(game) else OPEN
    return layer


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
    place = pick(solved.first_page, seat) + page * solved.phases + phase
    if solved.minds_streaks or solved.closers:
        place += _layer(game) * pick(solved.per_layer, seat)
    start = solved.pages[place]
    return solved.entries[start + (points & PAGE - 1)]


@step
def chosen_keep(game: Any, column: int) -> Any:
    """Its place among the keeps on offer."""
    row = 0 if game.card.keep_all else entry_for(game) >> ROW_SHIFT
    return game.setup.solved.rows[row * game.setup.solved.columns + column]


@step
def faces_to_keep(game: Any, offered: int) -> Any:
    """Of the new faces in a toss for a straight."""
    if game.setup.solved is None:
        return offered
    return offered - chosen_keep(game, straight_column(game.dice, max(offered, 1)))


@step
def deck_is_against(game: Any) -> Any:
    """Whether the cards left make another draw worth less than the turn points. For one game at a time."""
    solved, seat = game.setup.solved, game.seat
    top, layer = pick(solved.top_points, seat), _layer(game) if pick(solved.per_layer, seat) else 0
    points = min(rounded_quotient(game.turn_points, pick(solved.per_unit, seat)), top)
    gains = solved.card_worth[solved.worth_starts[seat] + layer * (top + 1) + points]
    gain = game.deck[0] * gains[0]
    for pile in range(1, len(game.deck)):
        gain += (game.deck[pile] - game.deck[pile - 1]) * gains[pile]
    return gain <= 0
