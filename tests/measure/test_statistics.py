"""Intervals hold the truth about 95% of the time, and claim no more than the games show."""

from collections import Counter

import numpy as np
import pytest
from scipy import stats
from support import value

import tuttugo_sim as ts
from tuttugo_sim.analysis.differences import holm
from tuttugo_sim.measure import statistics

RUNS = 400


def assert_about_95(covered, name, may_be_wide=False):
    """The count must be plausible for a true 95%, to the same 4.5 standard errors as elsewhere."""
    spread = 4.5 * np.sqrt(RUNS * 0.95 * 0.05)
    assert covered >= 0.95 * RUNS - spread, name
    assert may_be_wide or covered <= 0.95 * RUNS + spread, name


@pytest.mark.slow
@pytest.mark.parametrize("game", ["tuttugo", "fill-or-bust"])
def test_intervals_cover_the_truth(game):
    truth, covered = ts.run(game, games=2_000_000, seed=RUNS)._record.figures, Counter()
    for seed in range(RUNS):
        for each in ts.run(game, games=1000, seed=seed, threads=1)._record.figures:
            covered[each[:2]] += each.low <= truth.get(*each[:2]).value <= each.high
    for (metric, _), count in covered.items():
        # Whole-number quantiles, a share of 0, a count and the bound over all pairs of seats cover more often.
        assert_about_95(
            count, metric, metric in ("seat_gap", "unfinished", "deck_size", "dd_needed") or "_p" in metric[-4:]
        )


def test_a_fair_game_has_a_seat_gap_that_includes_0():
    first_wins = np.random.default_rng(0).binomial(500, 0.5, RUNS).tolist()
    gaps = [statistics.seat_gap({0b01: wins, 0b10: 500 - wins}, 2, 500) for wins in first_wins]
    assert_about_95(sum(gap.low == 0 for gap in gaps), "seat_gap")


@pytest.mark.slow
def test_paired_intervals_cover_the_truth():
    before, after = {"players": 3}, {"players": 3, "ante_step": 0}
    truth, covered = 20.2768693 - 10.8438819, 0
    for seed in range(RUNS):
        rows = ts.compare(before, after, game="tuttugo", games=500, seed=seed, metrics="core", threads=1)._study.rows
        covered += next(row.figure.low <= truth <= row.figure.high for row in rows if row.figure.metric == "length")
    assert_about_95(covered, "length")


def test_wilson_and_student_match_scipy():
    known = stats.binomtest(7, 30).proportion_ci(method="wilson")
    assert statistics.wilson(7, 30)[1:] == pytest.approx((known.low, known.high))
    for freedom in (3, 99, 100, 5000):
        assert statistics.t_quantile(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), abs=3e-6)


def test_one_game_claims_no_certainty():
    length = ts.run("tuttugo", games=1)._record.figures.get("length")
    assert length.value > 0
    assert length.low is length.high is None


def test_what_was_never_seen_is_not_called_impossible():
    rescues = ts.run("tuttugo", rules={"die.red": 1000}, games=20)._record.figures.get("rescues")
    assert rescues.value == 0 < rescues.high


def test_a_tie_splits_the_win():
    run = ts.run(
        "fill-or-bust", rules={"ending": "rounds", "rounds": 1, "players": 3, "no_dice_cards": 500}, games=4000
    )
    assert run.outcomes().winner.isna().mean() > 0.5
    assert sum(value(run, "win_rate", seat) for seat in (1, 2, 3)) == pytest.approx(1)


def test_holm():
    assert holm([0.03, 0.001, 0.04, 0.016]) == [False, True, False, True]
