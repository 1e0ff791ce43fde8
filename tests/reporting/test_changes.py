"""How much a change between two runs matters."""

import pytest

import tuttugo_sim as ts
from tuttugo_sim.analysis.differences import least_change
from tuttugo_sim.reporting.findings.effects import Effect
from tuttugo_sim.reporting.findings.sweep_grid import SweepGrid


def effect_on_steals(key, **keys):
    study = ts.sweep("tuttugo", show=["steals"], games=2000, **keys)._study
    grid = SweepGrid(study)
    return Effect(grid, key, grid.subjects[0])


def test_a_rise_from_nothing_matters():
    effect = effect_on_steals("starting_dd", sweep={"starting_dd": [1, 2, 4]})
    assert effect.trend.change.before.figures.get("steals").value == 0
    assert effect.is_real
    assert effect.trend.change.rises


def test_the_largest_of_several_rises_from_nothing_leads():
    variants = {"one": {}, "two": {"starting_dd": 2}, "six": {"starting_dd": 6}}
    effect = effect_on_steals("variant", rules={"starting_dd": 1}, variants=variants)
    assert effect.trend.change.after.setting == {"variant": "six"}


def test_the_least_change_has_no_jump_at_zero():
    assert least_change("per game", 0, 0.5) == pytest.approx(least_change("per game", 1e-9, 0.5))
    assert 0 < least_change("per game", 0, 0.5) < least_change("per game", 0.4, 0.5) == pytest.approx(0.008)


def test_a_bound_covers_the_settings_whose_games_are_cut_off():
    result = ts.sweep("tuttugo", sweep={"max_length": [10, 100, 1000]}, show=["minutes"], games=4000)
    assert result.findings[0].startswith("A later cut-off gives longer games")


def test_unfinished_games_are_no_unfairness():
    keys = {"games": 4000, "metrics": "core"}
    swept = ts.sweep("tuttugo", rules={"max_length": 30}, sweep={"starting_dd": [4, 8]}, show=["win_rate"], **keys)
    compared = ts.compare({"game": "tuttugo", "max_length": 30}, {"max_length": 30, "starting_dd": 8}, **keys)
    for result in (swept, compared):
        assert "wins in the games that finish" in result.findings[0]
        assert "fewer wins" not in " ".join(result.findings)


def test_a_percentile_does_not_pass_for_the_mean():
    result = ts.sweep("tuttugo", sweep={"starting_dd": [2, 8]}, show=["minutes_p90"], games=2000)
    assert "longer games: nine games in ten are over in" in result.findings[0]
