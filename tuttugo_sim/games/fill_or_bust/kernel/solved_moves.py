"""The moves of solved policies: joins the seats' tables into one, and looks a game's situation up in it.

`Moves`, in `tactics.py`, describes a table.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ....base.arrays import Array
from ....base.containers import distinct
from ....base.errors import InputError
from ....engine.kernel.seats import Seats
from ....jit.steps import pick, reciprocal, rounded_quotient, small_table, step
from ..rules import FillOrBustRules
from ..tactics import LAST, NEVER, OPEN, PAGE, PAGE_SHIFT, ROW_SHIFT, Moves, Tactics
from .deck import cards_in
from .game import piles


class SolvedMoves(NamedTuple):
    """The tables of all the seats, end to end."""

    pages: Array
    entries: Array
    rows: Array
    phases: int
    columns: int  # in a row of keeps
    minds_scores: bool  # whether any table does
    minds_streaks: bool  # likewise
    minds_closing: int  # a bit for each seat whose table minds the closing phase

    # By seat.
    first_page: Array
    per_layer: Array  # pages in a layer, or 0 if there is only one layer
    per_unit: Array  # the reciprocal of the unit in which the table counts points
    scores: Array  # how many scores it tells apart
    top_points: Array

    card_counters: int  # a bit for each seat that counts cards
    card_worth: Array  # their `Tactics.card_worth`, with a column for each pile
    worth_starts: Array  # by seat: its first row there


def solved_moves(rules: FillOrBustRules, seats: Sequence[Tactics]) -> SolvedMoves | None:
    """A setup's `solved`, which is None if no seat plays solved moves."""
    by_seat = [tactics.moves for tactics in seats]
    tables = tuple(distinct(moves for moves in by_seat if moves))
    if not tables:
        return None
    pages, entries, rows, starts = _joined(tables, rules.phases)
    worths = [_worth_by_pile(tactics, rules.piles) for tactics in seats]
    return SolvedMoves(
        pages=pages,
        entries=entries,
        rows=rows,
        phases=rules.phases,
        columns=tables[0].rows.shape[1],
        minds_scores=any(moves.pages.shape[2] > 1 for moves in tables),
        minds_streaks=any(moves.streak for moves in tables),
        minds_closing=sum(1 << seat for seat, moves in enumerate(by_seat) if moves and moves.closes),
        first_page=small_table([starts[moves] if moves else 0 for moves in by_seat]),
        per_layer=small_table([moves.pages[1:2].size if moves else 0 for moves in by_seat]),
        per_unit=small_table([reciprocal(moves.unit) if moves else 0 for moves in by_seat]),
        scores=small_table([moves.pages.shape[2] if moves else 1 for moves in by_seat]),
        top_points=small_table([moves.top_points if moves else 0 for moves in by_seat]),
        card_counters=sum(1 << seat for seat, tactics in enumerate(seats) if tactics.card_worth is not None),
        card_worth=np.ascontiguousarray(np.concatenate(worths)),
        worth_starts=np.cumsum([0, *map(len, worths)]),
    )


def _worth_by_pile(tactics: Tactics, piles: list[int]) -> Array:
    if tactics.card_worth is None:
        return np.zeros((0, len(piles)))
    return tactics.card_worth[..., piles].reshape(-1, len(piles))


@lru_cache(maxsize=2)
def _joined(tables: tuple[Moves, ...], phases: int) -> tuple[Array, Array, Array, dict[Moves, int]]:
    """The pages, entries and rows end to end, and where each table's pages begin.

    Seats with no table use page 0, whose entries keep all and never stop.
    """
    pages = [np.zeros(phases + 1, np.int32)]
    entries = [np.zeros(PAGE, np.int32)]
    rows = [np.zeros(0, np.uint8)]
    starts = {}
    for table in tables:
        starts[table] = sum(map(len, pages))
        first_entry = sum(map(len, entries))
        first_row = sum(map(len, rows)) // table.rows.shape[1]
        pages.append(table.pages.ravel() + first_entry)
        entries.append(table.entries + (first_row << ROW_SHIFT))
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
    """The layer of the player's table that the game is in."""
    solved = game.setup.solved
    layer = 0
    if solved.minds_streaks:
        layer = 0 if game.has_banked else game.streaks[game.seat] + 1
    if solved.minds_closing:  # noqa: SIM102
        if game.seat in Seats(solved.minds_closing):
            layer = LAST if is_last_chance(game) else OPEN
    return layer


@step
def solved_entry(game: Any) -> Any:
    """The entry of the player's table for the game's situation: when to stop, and which row of keeps to use."""
    solved = game.setup.solved
    seat = game.seat
    per_unit = pick(solved.per_unit, seat)
    points = min(rounded_quotient(game.turn_points, per_unit), pick(solved.top_points, seat))
    page = points >> PAGE_SHIFT
    if solved.minds_scores:
        scores = pick(solved.scores, seat)
        for score in (game.score, game.best_rival):
            units = rounded_quotient(max(score, 0), per_unit)
            page = page * scores + min(units, scores - 1)
    phase = game.card.first_phase + min(game.fills_made, game.card.fills - 1)
    index = pick(solved.first_page, seat) + page * solved.phases + phase
    if solved.minds_streaks or solved.minds_closing:
        index += _layer(game) * pick(solved.per_layer, seat)
    start = solved.pages[index]
    return solved.entries[start + (points & (PAGE - 1))]


@step
def solved_keep(game: Any, column: int) -> Any:
    """The index of the tactics' keep among those on offer. Keeping all is 0."""
    if game.setup.solved is None:
        return 0
    row = 0 if game.card.keep_all else solved_entry(game) >> ROW_SHIFT
    return game.setup.solved.rows[row * game.setup.solved.columns + column]


@step
def deck_is_against(game: Any) -> Any:
    """Whether the cards left make another draw worth less than the turn points. For one game at a time."""
    solved = game.setup.solved
    seat = game.seat
    top = pick(solved.top_points, seat)
    layer = _layer(game) if pick(solved.per_layer, seat) else 0
    points = min(rounded_quotient(game.turn_points, pick(solved.per_unit, seat)), top)
    gains = solved.card_worth[solved.worth_starts[seat] + layer * (top + 1) + points]
    gain = cards_in(game, 0, 1) * gains[0]  # which makes it a real number
    for pile in range(1, piles(game)):
        gain += cards_in(game, pile, pile + 1) * gains[pile]
    return gain <= 0
