"""How much a change between two runs matters."""

import pytest

import tuttugo_sim as ts
from tuttugo_sim.analysis.differences import least_change
from tuttugo_sim.reporting.effects import effect_of
from tuttugo_sim.reporting.lattice import Lattice


def effect_on_steals(key, **keys):
    study = ts.sweep("tuttugo", show=["steals"], games=2000, **keys)._study
    return effect_of(Lattice(study), key, study.show[0])


def test_a_rise_from_nothing_matters():
    effect = effect_on_steals("starting_dd", sweep={"starting_dd": [1, 2, 4]})
    assert effect.change.before.figures.get("steals").value == 0
    assert effect.is_real
    assert effect.change.rises


def test_the_largest_of_several_rises_from_nothing_leads():
    variants = {"one": {}, "two": {"starting_dd": 2}, "six": {"starting_dd": 6}}
    effect = effect_on_steals("variant", rules={"starting_dd": 1}, variants=variants)
    assert effect.change.after.setting == {"variant": "six"}


def test_the_least_change_has_no_jump_at_zero():
    assert least_change("per game", 0, 0.5) == pytest.approx(least_change("per game", 1e-9, 0.5))
    assert 0 < least_change("per game", 0, 0.5) < least_change("per game", 0.4, 0.5) == pytest.approx(0.008)
