"""Several objectives, and grids that are too large to try in full."""

from itertools import permutations
from pathlib import Path

import pytest
from support import value

import tuttugo_sim as ts

GRID = {"starting_dd": range(2, 13), "stake": [1, 2], "ante_step": [0, 1, 3]}


def test_a_shortlist_is_unbeaten_and_spread_with_the_balanced_pick_first(no_reports):
    result = ts.tune("tuttugo", sweep=GRID, maximise=["lead_changes"], minimise="minutes", games=2000, out="out")
    points = [(value(run, "lead_changes"), value(run, "minutes")) for run in result.runs]
    assert 3 <= len(points) <= 5
    assert not any(one[0] >= other[0] and one[1] <= other[1] for one, other in permutations(points, 2))
    assert min(points) < points[0] < max(points)
    assert {run.seed for run in result.runs}.isdisjoint({1})

    tried = result.tried
    assert len(tried) == 66 and {*GRID, "games", "minutes", "lead_changes"} <= set(tried)
    assert min(minutes for _, minutes in points) == pytest.approx(tried.minutes.min(), rel=0.1)
    assert len([path for path in Path("out").rglob("*") if path.is_file()]) < 36
    assert ts.load("out").tried.equals(tried)


def test_a_bundled_result_resumes_without_playing(no_reports, monkeypatch):
    keys = {"sweep": GRID, "games": 100, "metrics": "core", "out": "out"}
    first = ts.sweep("tuttugo", **keys)
    assert len(list(Path("out/tallies").iterdir())) == 1
    monkeypatch.setattr("tuttugo_sim.engine.jobs.simulation.Simulation.__init__", None)
    assert ts.sweep("tuttugo", **keys).metrics.equals(first.metrics)
    assert ts.prune("out") == []


def test_a_huge_grid_is_explored_within_its_budget_and_keeps_the_deck():
    counts = dict.fromkeys(("no_dice_cards", "fill_cards", "must_bust_cards", "bonus_counts.1"), range(21))
    grid = counts | {"goal": range(1000, 3000, 50), "fill_bonus": range(0, 2000, 100)}
    targets = {"deck_size": {"min": 54, "max": 54}}
    result = ts.tune("fill-or-bust", sweep=grid, targets=targets, minimise="blank_turn_rate", budget=150, games=1000)
    assert result.met and len(result.tried) <= 150
    assert value(result.runs[0], "deck_size") == 54
    assert result.runs[0].point["no_dice_cards"] <= 3
    assert "not exhaustive" in repr(result)
