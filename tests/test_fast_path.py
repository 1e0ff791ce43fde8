"""The vector kernels play the very same games as the readable ones."""

import os
import subprocess
import sys
from typing import Annotated

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from random_rules import fill_or_bust_rules, turn_rules, tuttugo_policies, tuttugo_rules
from support import ROOT, rows_of, simulation

from tuttugo_sim.base.kinds import Switch
from tuttugo_sim.base.rules import Key
from tuttugo_sim.engine.job import Job
from tuttugo_sim.engine.lane_pool import GROUPS
from tuttugo_sim.engine.simulation import Simulation, stop_flag
from tuttugo_sim.games import find_game
from tuttugo_sim.jit.memory import aligned

chances = st.randoms(use_true_random=True)


def in_lanes(played, games, first):
    rows, simulator = np.zeros((games, 2), np.int64), played.simulator
    covered = simulator.play_in_lanes(
        simulator.setup, played._block(first, rows, stop_flag()), aligned(GROUPS, simulator.lane_group)
    )
    return rows if covered else None


def assert_same_games(game, chance, **keys):
    played, games, first = (
        simulation(game, seed=chance.getrandbits(64), **keys),
        chance.randint(1, 500),
        chance.randrange(10**12),
    )
    assert (in_lanes(played, games, first) == rows_of(played, games, first)[:, :2]).all()


@given(chances)
@settings(max_examples=200)
def test_tuttugo(chance):
    rules = tuttugo_rules(chance)
    assert_same_games("tuttugo", chance, rules=rules, policies=tuttugo_policies(chance, rules["players"]))


@given(chances)
@settings(max_examples=80)
def test_fill_or_bust(chance):
    rules = fill_or_bust_rules(chance)
    names = ["threshold", "threshold(0, 0)", "threshold(900, 5000)", "by_dice", "catch_up(daring=0.4)"]
    names += ["best_points", "best_points(spite=1)", "strategy_card"] * (
        len(rules["bonus_values"]) < 4 and rules["single_one"] % 50 == 0
    )
    policies = [chance.choice(names) for _ in range(chance.choice([1, rules["players"]]))]
    assert_same_games("fill-or-bust", chance, rules=rules, policies=policies)


@given(chances)
@settings(max_examples=6)
def test_tables_that_mind_the_scores(chance):
    rules = turn_rules(chance) | {"goal": 1000, "players": 3}
    assert_same_games("fill-or-bust", chance, rules=rules, policies=["best_win", "threshold", "best_points"])


def test_scores_too_large_for_lanes_fall_back():
    rules = {"single_one": 10**6, "single_five": 10**6, "ending": "rounds", "rounds": 900}
    full, core = (simulation("fill-or-bust", rules=rules, metrics=metrics) for metrics in ("all", "core"))
    assert in_lanes(core, 200, 0) is None
    assert (rows_of(core, 200) == rows_of(full, 200)[:, :2]).all()


@pytest.mark.parametrize("name", ["tuttugo", "fill-or-bust"])
def test_a_new_house_rule_falls_back_by_itself(name):
    game = find_game(name)

    class WithHouseRule(game.rules):
        house_rule: Annotated[bool, Key(Switch(), "anything")] = False

    off, on = (
        Simulation(Job(game, WithHouseRule(house_rule=on), game.built_in[:1], 1)).simulator for on in (False, True)
    )
    assert off.play_in_lanes
    assert not on.play_in_lanes


def _rerun(environment, *tests):
    line = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *(f"tests/{test}" for test in tests)]
    done = subprocess.run(line, cwd=ROOT, env=os.environ | environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


LANE_TESTS = ("test_fast_path.py::test_tuttugo", "test_fast_path.py::test_tables_that_mind_the_scores")
PINNED = "test_compatibility.py::test_seeded_outcomes"


def test_with_bounds_checks_really_on():
    proof = """if True:
        import numpy, pytest
        from support import simulation, rows_of
        played = simulation("fill-or-bust")
        played.simulator.setup.rules.first_toss[6] += 40_000
        with pytest.raises(IndexError):
            rows_of(played, 10)
    """
    checked = {"NUMBA_BOUNDSCHECK": "1"}
    subprocess.run([sys.executable, "-c", proof], cwd=ROOT / "tests", env=os.environ | checked, check=True)
    _rerun(checked, *LANE_TESTS, "test_fast_path.py::test_fill_or_bust", "test_limits.py::test_the_largest_values_play")


@pytest.mark.parametrize(
    "features",
    [pytest.param("", id="no AVX"), pytest.param("+avx,+avx2,+bmi2,+popcnt", id="AVX2", marks=pytest.mark.slow)],
)
def test_on_older_processors(features):
    from llvmlite import binding

    if features and not binding.get_host_cpu_features().get("avx2"):
        pytest.skip("this processor has no AVX2")
    _rerun({"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": features}, *LANE_TESTS, PINNED)
