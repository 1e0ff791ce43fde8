from collections import Counter

import numpy as np
import pytest
from scipy import stats
from support import events_of, simulation, value

import tuttugo_sim as ts
from tuttugo_sim.analysis.differences import holm
from tuttugo_sim.games.tuttugo.events import ROLL
from tuttugo_sim.jit import streams
from tuttugo_sim.measure import statistics
from tuttugo_sim.measure.columns import Columns
from tuttugo_sim.measure.tally import Tallier
from tuttugo_sim.measure.wording import estimate_text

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
        assert_about_95(count, metric, metric in ("seat_gap", "unfinished", "deck_size") or "_p" in metric[-4:])


def test_a_fair_game_has_a_seat_gap_that_includes_0():
    gaps = (
        ts.run("tuttugo", rules={"players": 2}, games=500, seed=seed)._record.figures.get("seat_gap")
        for seed in range(RUNS)
    )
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


def test_sums_stay_exact_beyond_64_bits():
    tallier = Tallier(Columns(("winners", "length", "margin")))
    tallier.add(np.array([[1, 9000, 2**40], [2, 3, 2**40 + 1], [0, 5, 7]]), np.zeros((0, 0), np.int64), np.zeros(1))
    tally = tallier.finish()
    assert tally.sums["margin*margin"] == 2**80 + (2**40 + 1) ** 2
    assert (tally.games, tally.finished, tally.bins["length"]) == (3, 2, {9000: 1, 3: 1})


def games_that_draw_alike(first):
    """Pairs among two million games whose first two rounds draw the same 32 bits."""
    games = np.arange(first, first + 2**21, dtype=np.uint64)
    keys = streams.keys_of_game(streams.seed_key(1) % 2**64, games)
    one, two = (streams.random_below(2**32, *keys, position) for position in (0, 16))
    return len(games) - len(np.unique(one << 32 | two))


@pytest.mark.slow
def test_beyond_the_published_games_none_draw_alike():
    assert games_that_draw_alike(0) > 50  # the overlap that docs/metrics.md states
    assert games_that_draw_alike(2**24) == games_that_draw_alike(10**12 - 2**21) == 0


@pytest.mark.parametrize("game", [2**24 - 1, 2**24, 10**12])
def test_the_kernel_draws_from_those_streams(game):
    keys = streams.keys_of_game(streams.seed_key(1), game)
    rolls = [event[2] for event in events_of(simulation("tuttugo"), game) if event[0] == ROLL]
    assert rolls == [min(streams.random_below(6, *keys, 16 * number), 4) for number in range(len(rolls))]


@pytest.mark.parametrize("stride", [1, 16, 4099])
def test_successive_draws_are_independent(stride):
    keys = [streams.keys_of_game(streams.seed_key(1), game) for game in range(300)]
    faces = np.array([[streams.random_below(6, *key, n * stride) for n in range(201)] for key in keys])
    triples = (36 * faces[:, 0::3] + 6 * faces[:, 1::3] + faces[:, 2::3]).ravel()
    assert stats.chisquare(np.bincount(triples, minlength=216)).pvalue > 1e-5


@pytest.mark.parametrize(
    ("estimate", "unit", "text"),
    [
        ((0.27641, 0.27553, 0.27729), "share", "27.64 ± 0.09%"),
        ((0.0014, 0, 0.0034), "share", "0.14% (0.00 to 0.34%)"),
        ((1473.2, 1461.0, 1485.4), "rounds", "1,473 ± 12 rounds"),
        ((446.5714403, 446.5714403, 446.5714403), "points", "446.57 points"),
        ((12.0, None, None), "turns", "12 turns (too few games for an interval)"),
        ((40.0, 35.0, None), "turns", "40 turns (at least 35)"),
        ((7.25, 7.25, 7.25), "DD", "7.25 DD"),
        ((-1.0, -1.0, -1.0), "rounds", "-1 round"),
        ((-0.001, -0.501, 0.499), "rounds", "0.0 ± 0.5 rounds"),
        ((0, 0, 3.84e-12), "share", "0% (under 0.0000000004%)"),
    ],
)
def test_figures_are_shown_to_their_precision(estimate, unit, text):
    assert estimate_text(statistics.Estimate(*estimate), unit) == text
