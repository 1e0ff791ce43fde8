"""Reads the metrics and curves off a solved chain."""

import math
from typing import NamedTuple

import numpy as np

from ....jit.compiling import Array
from ....measure.metrics import ON_TIME, PERCENTILES, SHARE, Figure, exact_by_seat, exact_figure
from ....measure.statistics import Estimate, exact
from ....measure.tables import Series, Table
from ..metrics import CLOCK, CURVE_STEPS, ante_table
from .markov import SolvedChain
from .positions import ante_paid

_RAREST_ROUND = 1e-6


class Totals(NamedTuple):
    """Means over all games, with 0 for an unfinished one."""

    wins: Array
    length: float
    length_squared: float
    heads_up: float
    heads_up_rounds: float
    entries: Array  # the chance that heads-up begins in each position


def _entries(play: SolvedChain, visits: Array) -> Array:
    entries: Array = (play.start + (visits * (1 - play.in_heads_up)) @ play.step) * play.in_heads_up
    return entries


def _without_cap(play: SolvedChain) -> Totals:
    finishes = play.wins.sum(axis=0) * (1 - play.over)
    visits, to_go = play.solved(play.step.T.tocsr(), play.start), play.solved(play.step, finishes)
    entries, rounds = _entries(play, visits), visits * finishes
    squared = visits @ (2 * to_go - finishes)
    wins = play.wins[:, play.chain.start]
    return Totals(wins, rounds.sum(), squared, entries @ finishes, rounds @ play.in_heads_up, entries)


def _with_cap(play: SolvedChain, lengths: Array) -> Totals:
    """Works back from the last round that `max_length` allows."""
    seat_step, wins = play.seat_step([play.chances] * play.rules.players), play.won
    reached = rounds = 0 * play.over
    for _ in range(play.rules.max_length):
        wins = seat_step @ wins + play.won
        finishes = wins.reshape(play.rules.players, -1).sum(axis=0) * play.in_heads_up
        reached, rounds = np.where(play.in_heads_up, finishes, play.step @ reached), play.step @ rounds + finishes
    start, steps = play.chain.start, np.arange(len(lengths), dtype=float)
    by_seat = wins.reshape(play.rules.players, -1)[:, start]
    return Totals(
        by_seat, float(lengths @ steps), float(lengths @ steps**2), reached[start], rounds[start], 0 * play.over
    )


def figures_and_tables(play: SolvedChain) -> tuple[list[Figure], list[Table]]:
    lengths, capped = play.lengths
    totals = _with_cap(play, lengths) if capped else _without_cap(play)
    wins = totals.wins.clip(0, 1) * lengths.any()
    finished = wins.sum() if capped or not play.can_end.all() else 1.0
    figures = [
        *exact_by_seat("win_rate", wins),
        exact_figure("seat_gap", round(np.ptp(wins), 11)),  # beyond that it is rounding error
        exact_figure("unfinished", max(round(1 - finished, 11), 0)),
    ]
    if play.rules.box_minutes:
        on_time = CLOCK.on_time(play.rules)
        figures.append(exact_figure(ON_TIME, min(lengths[on_time.start : on_time.stop].sum(), 1)))
    if not lengths.any():
        return [*figures, exact_figure("length", None)], []
    mean, minutes, shares = totals.length / finished, play.rules.pace.round / 60, lengths / finished
    within = {percent: int(np.searchsorted(shares.cumsum(), percent / 100 - 1e-12)) for percent in PERCENTILES}
    values = {
        "length": mean,
        "length_sd": math.sqrt(max(round(totals.length_squared / finished - mean**2, 10), 0)),
        **{f"length_p{percent}": rounds for percent, rounds in within.items()},
        "minutes": mean * minutes,
        "minutes_p90": within[90] * minutes,
        "heads_up_rate": min(totals.heads_up / finished, 1),
        "heads_up_rounds": totals.heads_up_rounds / finished,
    }
    distribution = Table(
        "length",
        f"Half of all games are over within {within[50]:,} rounds, and nine in ten within {within[90]:,}",
        "The share of finished games of each length, up to the last game in a million.",
        "rounds",
        list(range(1, len(shares))),
        [Series("share", "share of games", SHARE, [exact(share) for share in shares[1:]])],
    )
    curves = [_ante_curve(play, totals.entries)] if totals.entries.sum() > _RAREST_ROUND else []
    return [*figures, *(exact_figure(*each) for each in values.items())], [distribution, *curves]


def _ante_curve(play: SolvedChain, entries: Array) -> Table:
    rows = np.flatnonzero(play.in_heads_up)
    now, step, mass = play.chain.positions.only(rows), play.step[rows][:, rows], entries[rows] / entries.sum()
    paid = ante_paid(now)
    pot, rounds = play.rules.total_dd - now.stacks.sum(axis=1) + 2 * paid, list[list[Estimate]]()
    while mass.sum() > _RAREST_ROUND and len(rounds) < CURVE_STEPS:
        rounds.append([exact(min(mass.sum(), 1)), exact(mass @ paid / mass.sum()), exact(mass @ pot / mass.sum())])
        mass = mass @ step
    return ante_table(play.rules, *(list(column) for column in zip(*rounds, strict=True)))
