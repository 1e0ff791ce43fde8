"""`tune` without an objective: the smallest change that meets the targets, or the nearest miss."""

import pytest
from support import NO_CARDS, value

import tuttugo_sim as ts
from tuttugo_sim.engine.jobs.simulation import Simulation


@pytest.mark.slow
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
    assert "No setting at all meets the target on the comeback rate." in never.findings
    assert "The largest miss is the comeback rate" in never.findings[0]


def test_a_target_is_not_met_by_the_few_games_that_finish():
    result = ts.tune(
        "tuttugo", rules={"max_length": 12}, sweep={"players": [6, 7]}, targets={"minutes": {"max": 3}}, games=2000
    )
    assert value(result.runs[0], "minutes") < 3
    assert result.met is False
    assert "Too many games never finish" in result.findings[0]


def test_a_target_on_every_seat_shows_the_seat_that_misses():
    result = ts.tune("tuttugo", sweep={"starting_dd.4": [7, 8]}, targets={"win_rate": {"max": 0.3}}, games=5000)
    assert [each["seat"] for each in result.scorecard if each["metric"] == "win_rate"] == [1, 2, 3, 4]
