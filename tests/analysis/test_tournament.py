"""Seat orders, shares of wins and their verdicts."""

import pytest
from support import assert_near, value

import tuttugo_sim as ts

UNEVEN = {"die.blue": 3}


def test_shares_are_per_seat_taken():
    lineup = ["likeliest"] * 3 + ["unlikeliest"]
    result = ts.tournament("tuttugo", rules=UNEVEN | {"starting_dd": 2}, policies=lineup, games=50_000)
    many, one = result.to_json()["standings"]
    assert (many["policy"], one["policy"], len(result.runs)) == ("likeliest", "unlikeliest", 4)
    assert 3 * many["value"] + one["value"] == pytest.approx(1)
    exact = [
        value(
            ts.solve("tuttugo", rules=run.rules, policies=run.policies),
            "win_rate",
            run.policies.index("unlikeliest") + 1,
        )
        for run in result.runs
    ]
    assert_near(one, sum(exact) / 4)


def test_each_challenges_a_field_of_each_other():
    result = ts.tournament("tuttugo", rules=UNEVEN, games=5000)
    assert len(result.runs) == 3 * 2 * 4
    assert result.standings.policy.tolist() == ["likeliest", "random", "unlikeliest"]
    assert set(result.changes.verdict) == {"better", "worse"}
    assert list(result.metrics)[:3] == ["policy", "against", "metric"]


@pytest.mark.parametrize("twin", ["threshold", "by_dice([350, 350, 350, 350, 350], 1000)"])
def test_equal_policies_are_reported_as_equal(twin):
    result = ts.tournament("fill-or-bust", policies=["threshold", twin], games=3000)
    assert result.standings.value.tolist() == [0.5, 0.5]
    assert set(result.changes.verdict) == {"equal"}
    assert "no difference" in result.findings[0]


def test_noise_is_not_ranked_when_no_pick_matters():
    result = ts.tournament("tuttugo", games=2000)
    assert result.standings.value.tolist() == [0.25] * 3
    assert "No choice can change" in result.findings[0]


@pytest.mark.slow
def test_the_ladder_rises():
    result = ts.tournament("fill-or-bust", rules={"goal": 3000}, games=20_000)
    order = result.standings.policy.tolist()
    assert (order[0], order[-1], len(order)) == ("best_win", "random", 6)
    assert result.findings[0].startswith("Solved play to win")
