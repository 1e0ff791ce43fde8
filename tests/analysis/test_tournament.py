"""tournament, tune, audit and compare."""

import pytest
from support import NO_CARDS, assert_near, value, write

import tuttugo_sim as ts
from tuttugo_sim.engine.simulation import Simulation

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
    assert "equal" in result.findings[0]


def test_noise_is_not_ranked_when_no_pick_matters():
    result = ts.tournament("tuttugo", games=2000)
    assert result.standings.value.tolist() == [0.25] * 3
    assert "no choice can change" in result.findings[0]


@pytest.mark.slow
def test_the_ladder_rises():
    result = ts.tournament("fill-or-bust", rules={"goal": 3000}, games=20_000)
    order = result.standings.policy.tolist()
    assert (order[0], order[-1], len(order)) == ("best_win", "random", 6)
    assert sum("against" in finding for finding in result.findings) == 4  # the verdict, and steps without its rival


def test_tune_finds_the_least_head_start_that_is_fair():
    rules = NO_CARDS | {"straight": 0, "goal": 2000}

    def exact_gap(start):
        return value(ts.solve("fill-or-bust", rules=rules | {"head_start.2": start}, objective="win"), "seat_gap")

    keys = {"sweep": {"head_start.2": range(0, 1001, 50)}, "targets": {"seat_gap": {"max": 0.035}}}
    result = ts.tune("fill-or-bust", rules=rules, policies=["best_win"], games=400_000, **keys)
    assert (result.met, result.runs[0].point) == (
        True,
        {"head_start.2": next(s for s in range(0, 1001, 50) if exact_gap(s) <= 0.035)},
    )
    assert result.runs[0].seed != 1
    assert result.runs[0].metrics.equals(
        ts.run(
            "fill-or-bust", rules=result.runs[0].rules, policies=["best_win"], games=400_000, seed=result.runs[0].seed
        ).metrics
    )


def test_tune_prefers_the_smallest_change_and_drops_the_hopeless_early(monkeypatch):
    played, tally = [], Simulation.tally
    monkeypatch.setattr(
        Simulation,
        "tally",
        lambda self, *rest: (found := tally(self, *rest), played.append(found.games * self.job.core))[0],
    )
    sweep = {"goal": range(1000, 12_001, 100), "fill_bonus": [1000, 0, 2000]}
    result = ts.tune("fill-or-bust", sweep=sweep, targets={"length": {"max": 20}}, games=50_000)
    best = result.runs[0]
    assert best.point["fill_bonus"] == 1000
    assert (
        value(best, "length")
        <= 20
        < value(ts.run("fill-or-bust", rules={"goal": best.point["goal"] + 200}, games=50_000), "length")
    )
    assert 0 < sum(played) < 333 * 50_000 / 20


def test_tune_finds_a_fair_stack_per_seat():
    sweep = {f"starting_dd.{seat}": range(3, 8) for seat in (1, 2, 3)}
    best = ts.tune(
        "tuttugo", rules={"players": 3}, sweep=sweep, targets={"win_rate": {"min": 0.31, "max": 0.36}}, games=100_000
    ).runs[0]
    exact = ts.solve("tuttugo", rules=best.rules)
    assert best.met
    assert all(0.31 <= value(exact, "win_rate", seat) <= 0.36 for seat in (1, 2, 3))


def test_tune_says_what_is_in_the_way():
    sweep = {"starting_dd": range(2, 9)}
    never = ts.tune(
        "tuttugo", sweep=sweep, targets={"minutes": {"max": 60}, "comeback_rate": {"min": "90%"}}, games=5000
    )
    assert never.met is False
    assert not any(run.met for run in never.runs)
    assert any(each.startswith("In the way is the target that the poorer finalist wins") for each in never.findings)
    assert not any(each.startswith("To give up only") for each in never.findings)  # the verdict has that setting
    torn = ts.tune("tuttugo", sweep=sweep, targets={"minutes": {"max": 3}, "largest_pot": {"min": 14}}, games=5000)
    assert any(finding.startswith("To give up only") for finding in torn.findings)


def test_audit_ranks_the_rulings_and_measures_them_truly():
    result = ts.audit("tuttugo", games=200_000)
    assert result.runs[0].point == {"ruling": "baseline"}
    assert result.runs[1].point["ruling"].startswith("die: ")
    assert set(result.changes.question) == {
        "die",
        "broke_tuttugo_counts",
        "double_flips_twice",
        "streak_resets",
        "lone_holder_wins",
    }
    base = ts.solve("tuttugo")
    for run in result.runs[1:]:
        exact = ts.solve("tuttugo", rules=run.rules)
        for row in (row for row in result.to_json()["changes"] if row["ruling"] == run.point["ruling"]):
            assert_near(row, value(exact, row["metric"], row["seat"]) - value(base, row["metric"], row["seat"]))
    assert result.findings[0].startswith("The rulebook must settle the faces of the die")
    assert "whether the only holder wins at once" in result.findings[0].partition("It does not matter")[2]


def test_audit_plays_a_ruling_the_other_way_from_the_rules_given():
    labels = {
        run.point["ruling"] for run in ts.audit("fill-or-bust", rules={"vengeance_hits_drawer": True}, games=500).runs
    }
    assert labels == {"baseline", "must_bust_risks_carry = true", "vengeance_hits_drawer = false"}


def test_compare_tells_real_from_small_from_noise():
    result = ts.compare(write("a.toml", "stake = 1"), write("b.toml", "ante_cap = 6"), games=300_000)
    changes = result.changes.set_index(["metric", "seat"], drop=False).groupby(level=0).first()
    assert changes.verdict[["peak_ante", "length", "steals"]].tolist() == ["real", "too small to matter", "noise"]
    alone = result.runs[0].metrics.set_index("metric").loc["length"]
    assert changes.high["length"] - changes.low["length"] < (alone.high - alone.low) / 3
    assert result.met is None


def test_compare_finds_nothing_between_equals():
    result = ts.compare({"fill_bonus": 2000}, {"Fill Bonus": "2k"}, games=2000)
    assert set(result.changes.verdict) == {"noise"}
    assert not result.changes[["value", "low", "high"]].to_numpy().any()


def test_compare_result_folders_point_by_point(no_reports):
    ts.sweep("tuttugo", sweep={"players": [3, 4]}, games=5000, out="a")
    after = ts.sweep(
        "tuttugo",
        sweep={"players": [4, 5]},
        rules={"ante_step": 0},
        games=5000,
        out="b",
        targets={"length": {"max": 20}},
    )
    result = ts.compare("a", "b")
    assert set(result.changes.players) == {4}
    assert result.changes.set_index("metric").verdict["length"] == "real"
    assert result.met is False
    assert ts.compare(ts.load("a"), after).changes.equals(result.changes)


def test_compare_asks_for_the_game_if_it_cannot_tell():
    with pytest.raises(ts.InputError, match="Add game ="):
        ts.compare({"players": 2}, {"players": 3})
    with pytest.raises(ts.InputError, match="one game on both sides"):
        ts.compare({"game": "tuttugo"}, {"game": "fill-or-bust"})


def test_compare_one_run_with_many():
    many, one = (ts.sweep("tuttugo", sweep={"players": players}, games=2000) for players in ([2, 3, 4], [3]))
    result = ts.compare(many, one)
    assert result.changes.players.unique().tolist() == ["2 to 3", 3, "4 to 3"]
    assert result.findings[0].startswith("The change gives longer games going from 2 to 3 players: 2.8 minutes")
    assert "seen at all" not in result.findings[0]  # true only of three players against three
    assert set(ts.compare(one, {"players": 5}, games=10).changes.players) == {"3 to 5"}


def test_compare_refuses_what_it_would_ignore_or_destroy(no_reports):
    ts.run("fill-or-bust", games=10, metrics="core", out="a")
    for sides, keys, message in (
        (("a", "a"), {"games": 5}, "games cannot apply"),
        (("a", {"goal": 500}), {"out": "./a"}, "would be replaced"),
        (("a", {"sweep": {"goal": [1, 2]}}), {}, r"no \[sweep\]"),
        (("a", ts.solve("fill-or-bust")), {}, "no figure in common"),
    ):
        with pytest.raises(ts.InputError, match=message):
            ts.compare(*sides, **keys)


def test_a_target_is_not_met_by_the_few_games_that_finish():
    result = ts.tune(
        "tuttugo", rules={"max_length": 12}, sweep={"players": [6, 7]}, targets={"minutes": {"max": 3}}, games=2000
    )
    assert value(result.runs[0], "minutes") < 3
    assert result.met is False
    assert any("games that never finished" in finding for finding in result.findings)


def test_a_target_on_every_seat_shows_the_seat_that_misses():
    result = ts.tune("tuttugo", sweep={"starting_dd.4": [7, 8]}, targets={"win_rate": {"max": 0.3}}, games=5000)
    assert "seat 4&#39;s win rate" in result._repr_html_()


def test_audit_does_not_rank_noise_above_real_changes():
    result = ts.audit("tuttugo", rules={"die.tuttugo": 4, "players": 3}, games=500, metrics="core")
    real = set(result.changes.query("verdict == 'real'").ruling)
    assert real
    assert {run.point["ruling"] for run in result.runs[1 : len(real) + 1]} == real
