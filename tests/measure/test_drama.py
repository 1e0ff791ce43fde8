"""The metrics of drama and skill, against published and exact figures."""

import pytest
from exact_drama import exact_drama
from studies import BIG
from support import ROOT, value

import tuttugo_sim as ts

FITTED = ["suspense", "hopeless", "late_upsets"]


@pytest.mark.slow
def test_pig_with_both_holding_at_20():
    pig = ROOT / "examples" / "pig.py"
    run = ts.run(pig, policies=[f"{pig}:hold_at"], games=50_000, show=FITTED)
    assert [value(run, name) for name in FITTED] == pytest.approx([0.846, 0.077, 0.188], abs=0.02)


@pytest.mark.parametrize("players", [3, pytest.param(4, marks=pytest.mark.slow)])
def test_tuttugo_against_its_exact_chain(players):
    run = ts.run("tuttugo", rules={"players": players}, games=50_000, metrics="drama")
    exact = exact_drama(50_000, players=players)
    assert {name: value(run, name) for name in FITTED} == pytest.approx(
        {name: exact[name] for name in FITTED}, abs=0.02
    )
    assert value(run, "skill") == 0
    assert all(band.won.value == pytest.approx(band.forecast, abs=0.03) for band in run._record.forecast)


def test_the_longest_wait_is_what_a_stopwatch_finds():
    keys = {"rules": {"players": 6, "die.tuttugo": 0}, "games": 2000}  # the stopwatch misses rescue rolls
    timed = ts.run("tuttugo", house_rules=[f"{BIG}:stopwatch"], own_metrics=[f"{BIG}:longest_wait"], **keys)
    built_in = ts.run("tuttugo", show=["longest_wait"], **keys)
    assert value(built_in, "longest_wait") == pytest.approx(value(timed, "longest_wait"))


def test_they_are_worked_out_only_on_request():
    assert not {*FITTED, "longest_wait", "skill"} & set(ts.run("tuttugo", games=100).metrics.metric)
