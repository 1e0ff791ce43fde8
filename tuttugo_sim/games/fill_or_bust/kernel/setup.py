"""Lays the rules and the policies out as the run-time values that the kernels read."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ....base.errors import InputError
from ....jit.compiling import Array, Record, inlined, layout, record
from ....jit.lanes import WIDTH, Lanes, inverse_of, least, pick, steps, where
from ....plugins.policy import Policy
from ....plugins.policy_calls import callees
from ..rules import BONUS, ENDINGS, MOST_KINDS, ROUNDS, FillOrBustRules
from ..scoring import FIRST_TOSS, WAYS, scoring
from ..tactics import BONUS_PHASE, NEVER, PAGE, PAGE_SHIFT, ROW_SHIFT, Moves, Tactics, phase_of
from ..view import DECISIONS

LONGEST_TURN = 100_000  # tosses and draws
# Turn n draws from position 4099 n on, so that two settings share each turn's luck whatever went before.
DRAWS_PER_TURN = 4099
TURN_BANDS = 12  # of points banked in a turn, beside the turns that bank nothing

_NUMBERS = "players goal max_length vengeance_penalty must_bust_penalty must_bust_risks_carry vengeance_hits_drawer"
_BY_SEAT = "head_start daring inverse scores top_points first_page"
RULES = layout(
    f"{_NUMBERS} ending last_turn independent kinds phases classes deck_size has_tables minds_scores dares "
    "band band_inverse",
    ticks=(np.int64, 3),
    **dict.fromkeys(f"{_BY_SEAT} ways first_toss".split(), (np.int32, WIDTH)),
    **dict.fromkeys(("deck", "fill_values", "phase_of"), (np.int32, MOST_KINDS)),
    stop_at=(np.int32, WIDTH * 8),
    worth_rows=(np.int64, (WIDTH, 2)),  # by seat: where its `card_worth` starts, and how long it is
    **dict.fromkeys(DECISIONS, (np.int64, (WIDTH, 2))),
)


class Setup(NamedTuple):
    rules: Record
    keep_all: Array
    class_of: Array
    keeps: Array
    pages: Array
    entries: Array
    rows: Array
    card_worth: Array
    # True or None, so that each kind of table gets a kernel with only the decisions that it needs.
    asks: bool | None  # a seat has a designer's policy
    looks_up: bool | None  # a seat has more than thresholds


def ticks_of(rules: FillOrBustRules) -> tuple[float, list[int]]:
    """The longest step that measures every pace, in seconds, and the steps per turn, card and toss."""
    hundredths = [round(100 * pace) for pace in (rules.pace.turn, rules.pace.card * rules.has_cards, rules.pace.toss)]
    tick = math.gcd(*hundredths) or 1
    return tick / 100, [pace // tick for pace in hundredths]


def band_width(rules: FillOrBustRules) -> int:
    """250 points for the default chart."""
    scoring_values = sorted(value for value in rules.chart.values if value) or [1]
    return max(scoring_values[len(scoring_values) // 2] * 5 // 8, 1)


def lay_out(rules: FillOrBustRules, seats: Sequence[Policy], given: Sequence[Tactics | None]) -> Setup:
    plans, tosses, deck = [plan or Tactics() for plan in given], scoring(rules.chart), rules.deck
    tables = tuple(dict.fromkeys(plan.moves for plan in plans if plan.moves))
    pages, entries, rows, starts = _joined(tables)
    worths = [np.zeros((0, len(deck))) if plan.card_worth is None else plan.card_worth for plan in plans]
    values = record(
        RULES,
        **{name: getattr(rules, name) for name in _NUMBERS.split()},
        **{decision: callees(seats, decision) for decision in DECISIONS},
        ending=ENDINGS.index(rules.ending),
        last_turn=rules.rounds * rules.players if rules.ending == "rounds" else 0,
        independent=rules.draw == "independent",
        kinds=len(deck),
        phases=BONUS_PHASE + len(deck) - BONUS,
        classes=len(tosses.classes),
        deck_size=sum(deck),
        has_tables=bool(tables),
        dares=any(plan.daring for plan in plans),
        daring=[plan.daring for plan in plans],
        band=band_width(rules),
        band_inverse=-(-(2**48) // band_width(rules)),  # dividing is slow
        ticks=ticks_of(rules)[1],
        head_start=rules.by_seat(rules.head_start),
        minds_scores=any(table.pages.shape[1] > 1 for table in tables),
        inverse=[inverse_of(plan.moves.unit) if plan.moves else 0 for plan in plans],
        scores=[plan.moves.pages.shape[1] if plan.moves else 1 for plan in plans],
        top_points=[plan.moves.top_points if plan.moves else 0 for plan in plans],
        first_page=[starts[plan.moves] if plan.moves else 0 for plan in plans],
        ways=WAYS,
        first_toss=FIRST_TOSS,
        deck=np.cumsum([*deck, *[0] * (MOST_KINDS - len(deck))]),
        fill_values=rules.fill_values,
        phase_of=[phase_of(card) for card in range(len(deck))],
        stop_at=[limit for plan in plans for limit in (*plan.stop_at, NEVER)],
        worth_rows=[(sum(map(len, worths[:seat])), len(worth)) for seat, worth in enumerate(worths)],
    )
    asks, looks_up = None in given, any(plan.moves or plan.daring for plan in plans)
    return Setup(
        values,
        tosses.keep_all,
        tosses.class_of,
        tosses.keeps,
        pages,
        entries,
        rows,
        np.concatenate(worths),
        asks or None,
        looks_up or None,
    )


@lru_cache(maxsize=2)
def _joined(tables: tuple[Moves, ...]) -> tuple[Array, Array, Array, dict[Moves, int]]:
    """All seats' pages, entries and rows end to end, and where each table's pages begin. Seats with none use page 0."""
    pages, entries, rows, starts = (
        [np.zeros(MOST_KINDS, np.int32)],
        [np.zeros(PAGE, np.int32)],
        [np.zeros(0, np.uint8)],
        {},
    )
    for table in tables:
        starts[table] = sum(map(len, pages))
        pages.append(table.pages.ravel() + sum(map(len, entries)))
        entries.append(table.entries + (sum(map(len, rows)) // table.rows.shape[1] << ROW_SHIFT))
        rows.append(table.rows.ravel())
    if sum(map(len, pages)) * PAGE > NEVER:
        raise InputError("policies: the solved tables of these seats are too large to play together.", "policies")
    return np.concatenate(pages), np.concatenate(entries), np.concatenate(rows), starts


@inlined
def place_of(rules: Record, seat: Lanes, score: Lanes, rival: Lanes, phase: Lanes, points: Lanes) -> Lanes:
    """Where a seat's entry for this situation is: its place in `pages` * PAGE, plus its place in the page."""
    inverse = pick(rules.inverse, seat)
    points = least(steps(points, inverse), pick(rules.top_points, seat))
    page = points >> PAGE_SHIFT
    if rules.minds_scores:
        scores = pick(rules.scores, seat)
        page = (page * scores + least(steps(score, inverse), scores - 1)) * scores
        page += least(steps(rival, inverse), scores - 1)
    return pick(rules.first_page, seat) + page * rules.phases + phase << PAGE_SHIFT | points & PAGE - 1


@inlined
def entry_number(pages: Array, place: Lanes) -> Lanes:
    """A seat with no table gets an entry of 0, which keeps all and never stops."""
    return pages[place >> PAGE_SHIFT] + (place & PAGE - 1)


@inlined
def finish_line(rules: Record, turn: Lanes) -> Lanes:
    """The score from which a lead wins. Against the clock that is any score, but only in the last turn."""
    return where(rules.ending == ROUNDS, where(turn == rules.last_turn, 0, 2**62), rules.goal)
