"""Reads the metrics, curves and best responses off a solved chain."""

import math
from typing import NamedTuple

import numpy as np

from ....base.arrays import Array
from ....engine.definition.descriptor import Solution
from ....measure.metrics import ON_TIME, PERCENTILES, SHARE, exact_by_seat, exact_figure
from ....measure.statistics import exact
from ....measure.tables import FigureTable, Series
from ....measure.wording import POINTS_OF_SHARE, listed, rounded
from ....plugins.policy import Lineup
from ..metrics import CLOCK, CURVE_STEPS, ante_table
from .limits import LARGEST_FOR_BEST_RESPONSE
from .markov import SolvedChain
from .rounds import ante_paid

_DIGITS = 11  # of a chance. Beyond them it is rounding error
_RAREST_ROUND = 1e-6  # the ante curve stops at a round that fewer heads-ups reach


class _Totals(NamedTuple):
    """Means over all games, with 0 for an unfinished one."""

    wins: Array
    length: float
    length_squared: float
    heads_up: float
    heads_up_rounds: float
    heads_up_starts: Array  # the chance that heads-up begins in each position. It is all 0 if games are cut off


def solution_of(solved: SolvedChain, policies: Lineup) -> Solution:
    """All that `solve` reports, but for the best responses."""
    rules = solved.rules
    lengths, are_cut_off = solved.lengths
    labels = [policy.label for policy in policies]
    notes = [f"Exact, from a Markov chain of {solved.size:,} states."]
    if are_cut_off:
        totals = _totals_with_cut_off(solved, lengths)
        notes.append(f"max_length = {rules.max_length:,} cuts some games off, so the ante curve is left out.")
    else:
        totals = _totals(solved)
    wins = totals.wins.clip(0, 1) * lengths.any()
    finished = wins.sum() if are_cut_off or not solved.can_end.all() else 1.0
    figures = [
        *exact_by_seat("win_rate", wins),
        exact_figure("seat_gap", round(np.ptp(wins), _DIGITS)),
        exact_figure("unfinished", max(round(1 - finished, _DIGITS), 0)),
    ]
    if rules.box_minutes:
        on_time = CLOCK.on_time(rules)
        figures.append(exact_figure(ON_TIME, min(lengths[on_time.start : on_time.stop].sum(), 1)))
    if not lengths.any():
        return Solution([*figures, exact_figure("length", None)], labels, notes)

    shares = lengths / finished
    within = {percent: int(np.searchsorted(shares.cumsum(), percent / 100 - 1e-12)) for percent in PERCENTILES}
    mean = totals.length / finished
    variance = round(totals.length_squared / finished - mean**2, 10)
    minutes_per_round = rules.pace.round / 60
    values = {
        "length": mean,
        "length_sd": math.sqrt(max(variance, 0)),
        **{f"length_p{percent}": rounds for percent, rounds in within.items()},
        "minutes": mean * minutes_per_round,
        "minutes_p90": within[90] * minutes_per_round,
        "heads_up_rate": min(totals.heads_up / finished, 1),
        "heads_up_rounds": totals.heads_up_rounds / finished,
    }
    figures += map(exact_figure, values, values.values())
    tables = [
        FigureTable(
            "length",
            f"Half of all games are over within {within[50]:,} rounds, and nine in ten within {within[90]:,}",
            "The share of finished games of each length, up to the last game in a million.",
            "rounds",
            list(range(1, len(shares))),
            [Series("share", "share of games", SHARE, [exact(share) for share in shares[1:]])],
        )
    ]
    if totals.heads_up_starts.sum() > _RAREST_ROUND:
        tables.append(_ante_curve(solved, totals.heads_up_starts))
    return Solution(figures, labels, notes, tables)


def _totals(solved: SolvedChain) -> _Totals:
    """The totals when no game is cut off, from the mean number of visits to each position."""
    in_heads_up = solved.chain.in_heads_up
    finishes = solved.wins.sum(axis=0) * ~solved.is_over  # the chance that a game goes on from there to an end
    visits = solved.fixed_point(solved.matrix.T.tocsr(), solved.at_start)
    rounds_to_go = solved.fixed_point(solved.matrix, finishes)
    from_the_table = (visits * ~in_heads_up) @ solved.matrix
    heads_up_starts = (solved.at_start + from_the_table) * in_heads_up
    rounds = visits * finishes
    return _Totals(
        wins=solved.wins[:, solved.chain.start],
        length=rounds.sum(),
        length_squared=visits @ (2 * rounds_to_go - finishes),
        heads_up=heads_up_starts @ finishes,
        heads_up_rounds=rounds @ in_heads_up,
        heads_up_starts=heads_up_starts,
    )


def _totals_with_cut_off(solved: SolvedChain, lengths: Array) -> _Totals:
    """The totals when games are cut off, worked back from the last round that `max_length` allows."""
    in_heads_up = solved.chain.in_heads_up
    matrix_by_seat = solved.matrix_by_seat()
    wins = solved.has_won
    heads_up = heads_up_rounds = np.zeros(solved.size)
    for _ in range(solved.rules.max_length):
        wins = matrix_by_seat @ wins + solved.has_won
        finishes_in_heads_up = wins.reshape(-1, solved.size).sum(axis=0) * in_heads_up
        heads_up = np.where(in_heads_up, finishes_in_heads_up, solved.matrix @ heads_up)
        heads_up_rounds = solved.matrix @ heads_up_rounds + finishes_in_heads_up
    start = solved.chain.start
    rounds = np.arange(len(lengths), dtype=float)
    return _Totals(
        wins=wins.reshape(-1, solved.size)[:, start],
        length=float(lengths @ rounds),
        length_squared=float(lengths @ rounds**2),
        heads_up=heads_up[start],
        heads_up_rounds=heads_up_rounds[start],
        heads_up_starts=np.zeros(solved.size),
    )


def _ante_curve(solved: SolvedChain, heads_up_starts: Array) -> FigureTable:
    rows = np.flatnonzero(solved.chain.in_heads_up)
    now = solved.chain.positions.select(rows)
    matrix = solved.matrix[rows][:, rows]
    paid = ante_paid(now)
    pot = now.pot(solved.rules) + 2 * paid
    shares = heads_up_starts[rows] / heads_up_starts.sum()  # of all heads-ups, by position
    running, mean_paid, mean_pot = [], [], []
    for _ in range(CURVE_STEPS):
        left = shares.sum()
        if left <= _RAREST_ROUND:
            break
        running.append(exact(min(left, 1)))
        mean_paid.append(exact(shares @ paid / left))
        mean_pot.append(exact(shares @ pot / left))
        shares = shares @ matrix
    return ante_table(solved.rules, running, mean_paid, mean_pot)


def add_best_responses(solved: SolvedChain, solution: Solution) -> None:
    """Adds the most that each seat's picks can gain or lose against the others'."""
    _, are_cut_off = solved.lengths
    if solved.size * solved.rules.players > LARGEST_FOR_BEST_RESPONSE or are_cut_off or not solved.can_end.all():
        solution.notes.append("Best responses are left out: the chain is too large, or some games do not finish.")
        return
    as_played = solved.wins[:, solved.chain.start]
    best = solved.responses(best=True)
    worst = solved.responses(best=False)
    gains = (best - as_played).clip(0).round(_DIGITS)
    loss = (as_played - worst).clip(0).round(_DIGITS).max()
    solution.figures.extend(exact_by_seat("best_response", best) + exact_by_seat("best_response_gain", gains))
    if gains.any():
        gain = rounded(gains.max(), POINTS_OF_SHARE)
        note = f"Against these policies, better picks of chip gain a seat up to {gain}."
    elif loss:
        note = "These policies already pick best: no seat gains by picking otherwise."
    else:
        solution.notes.append("Under these rules no seat's picks of chip change its chances.")
        return
    if loss:
        falls = [
            f"seat {seat + 1} from {rounded(chance, SHARE)} to {rounded(worst[seat], SHARE)}"
            for seat, chance in enumerate(as_played)
        ]
        note += f" Bad picks lose a seat up to {rounded(loss, POINTS_OF_SHARE)}: the worst take {listed(falls, 12)}."
    else:
        note += " No picks do worse than these."
    solution.notes.append(note)
