"""One source compiles to several forms, for any processor, and all of them play the same games."""

import os
import subprocess
import sys
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from random_rules import (
    each_seed,
    fill_or_bust_rules,
    is_soon_solved_for_points,
    turn_rules,
    tuttugo_policies,
    tuttugo_rules,
)
from support import NO_CARDS, ROOT, cli_process, rows_of, simulation, write

from tuttugo_sim.base.kinds import Choice, Switch, Whole
from tuttugo_sim.base.rules import rule_key
from tuttugo_sim.engine.jobs.job import Job
from tuttugo_sim.engine.jobs.simulation import stop_flag
from tuttugo_sim.engine.kernel.pool import Form
from tuttugo_sim.engine.kernel.seats import Seats
from tuttugo_sim.engine.learning.players import simulation_of
from tuttugo_sim.games import find_game
from tuttugo_sim.jit.instructions import call_by_name
from tuttugo_sim.jit.steps import step
from tuttugo_sim.jit.steps.machine.vectors import I32
from tuttugo_sim.measure.tally import Tallier
from tuttugo_sim.plugins.window.window import Outgrown


def in_form(played, form, games, first=0):
    rows = np.full((games, len(played.columns.names)), -1)
    block = played._play(form, range(first, first + games), rows, stop_flag())
    return rows, np.append(block.curves, block.cut_offs)


def assert_same_games(game, chance, **keys):
    seed, games, first = chance.getrandbits(64), chance.randint(1, 300), chance.randrange(10**12)
    full, core = (simulation(game, seed=seed, metrics=metrics, **keys) for metrics in ("all", "core"))
    rows, curves = in_form(full, Form(records=True), games, first)
    scalar_rows, scalar_curves = in_form(full, Form(records=True, scalar=True), games, first)
    assert (rows == scalar_rows).all()
    assert (curves == scalar_curves).all()
    assert (rows[:, :2] == in_form(core, Form(records=False), games, first)[0]).all()


@pytest.mark.parametrize(
    ("game", "keys", "is_usual"),
    [
        ("tuttugo", {}, True),
        ("tuttugo", {"rules": {"starting_dd": [9, 3, 5, 1], "stake": 2, "ante_factor": 2, "die.blue": 3}}, True),
        ("tuttugo", {"rules": {"players": 5}}, False),
        ("tuttugo", {"rules": {"ante_cap": 3}}, False),
        ("tuttugo", {"rules": {"streak_resets": True}}, False),
        ("tuttugo", {"policies": ["random"]}, False),
        ("fill-or-bust", {"rules": {"goal": 3000, "bonus_values": [50, 100, 900], "fill_cards": 9}}, True),
        ("fill-or-bust", {"policies": ["by_dice"]}, True),
        ("fill-or-bust", {"rules": {"ending": "show_down"}}, False),
        ("fill-or-bust", {"rules": {"bank_minimum": 500}}, False),
        ("fill-or-bust", {"rules": {"fill_cards": 0}}, False),
        ("fill-or-bust", {"rules": {"fill_cards": 200}}, False),
        ("fill-or-bust", {"policies": ["catch_up"]}, False),
        ("fill-or-bust", {"policies": ["by_dice", "threshold"]}, False),
    ],
)
def test_only_a_job_that_changes_amounts_gets_the_twin(game, keys, is_usual, monkeypatch):
    monkeypatch.setattr("tuttugo_sim.engine.jobs.machine_code.BUSY_SECONDS", 0)
    played = simulation(game, **keys)
    rows = rows_of(played, 500)
    (code,) = played._machine_code.values()
    assert bool(code._twin.loaded) == is_usual
    assert (rows == in_form(played, Form(records=True, scalar=True), 500)[0]).all()


ONE_MOMENT = """
from tuttugo_sim.games import fill_or_bust, tuttugo

@{game}.house_rule("{moment}")
def rule(table):
    if table.random() < 0.3:
        table.{action}
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "moment", "action"),
    [
        ("tuttugo", "before_round", "set_price(table.price + 1)"),
        ("tuttugo", "after_roll", "reroll()"),
        ("tuttugo", "steal", "move(table.richest, table.roller, 3)"),
        ("tuttugo", "after_round", "set_roller(table.poorest)"),
        ("fill_or_bust", "before_turn", "skip_turn()"),
        ("fill_or_bust", "after_draw", "set_dice(4)"),
        ("fill_or_bust", "after_draw", "redraw()"),
        ("fill_or_bust", "after_toss", "reroll()"),
        ("fill_or_bust", "after_toss", "bust()"),
        ("fill_or_bust", "before_stop", "force_stop()"),
        ("fill_or_bust", "on_success", "add_turn_points(100)"),
        ("fill_or_bust", "on_bust", "add_score(table.seat, table.turn_points + sum(table.toss))"),
        ("fill_or_bust", "after_turn", "finish()"),
    ],
)
def test_a_twin_with_only_one_moment_plays_the_same_games(game, moment, action, monkeypatch):
    monkeypatch.setattr("tuttugo_sim.engine.jobs.machine_code.BUSY_SECONDS", 0)
    write("rule.py", ONE_MOMENT.format(game=game, moment=moment, action=action))
    played = simulation(game, house_rules=["rule.py:rule"])
    rows, curves = in_form(played, Form(records=True), 500)
    (code,) = played._machine_code.values()
    assert code._kernel is code._twin
    scalar_rows, scalar_curves = in_form(played, Form(records=True, scalar=True), 500)
    assert (rows == scalar_rows).all()
    assert (curves == scalar_curves).all()


@pytest.mark.slow
def test_after_a_first_run_no_change_of_the_rules_compiles(tmp_path):
    def run(*sets):
        words = [f"--set={each}" for each in sets]
        return cli_process("run", "fill-or-bust", "--games", 1000, *words, env={"TUTTUGO_SIM_CACHE": str(tmp_path)})

    assert "Compiling" in run().stderr
    for change in ("players=3", "ending=show_down", "preset=tutto"):
        assert "Compiling" not in run(change).stderr


@pytest.mark.parametrize(
    ("game", "rules", "games"),
    [
        ("tuttugo", {"max_length": 20}, 3000),
        ("fill-or-bust", {}, 3000),
        ("fill-or-bust", {"ending": "rounds", "rounds": 5000}, 70),  # too long for a bin
        ("fill-or-bust", {"single_one": 10**6, "goal": 10**8}, 3000),  # whose squares outgrow 64 bits
    ],
)
def test_sums_made_in_play_are_those_of_the_rows(game, rules, games):
    played = simulation(game, rules=rules)
    block = played.play(0, played.columns.new_rows(games), stop_flag())
    tallier = Tallier(played.columns)
    tallier.add(block.outcomes, block.curves, block.cut_offs)
    assert played.tally(range(games), stop_flag()) == tallier.finish()


def test_more_turns_that_bank_than_half_a_lane_holds():
    rules = NO_CARDS | {"bonus_counts": [1, 0, 0], "ending": "rounds", "rounds": 49_000}
    played = simulation("fill-or-bust", rules=rules, policies=["threshold(0, 0)"])
    rows = rows_of(played, 3)
    assert (rows == in_form(played, Form(records=True, scalar=True), 3)[0]).all()
    assert (2 * 49_000 - rows[:, played.columns.names.index("blank_turns")] > 2**16).all()


@each_seed(quick=50, in_all=200)
def test_tuttugo(seed):
    chance = Random(seed)
    rules = tuttugo_rules(chance)
    assert_same_games("tuttugo", chance, rules=rules, policies=tuttugo_policies(chance, rules["players"]))


@each_seed(quick=0, in_all=80)
def test_fill_or_bust(seed):
    chance = Random(seed)
    rules = fill_or_bust_rules(chance)
    names = ["threshold", "threshold(0, 0)", "threshold(900, 5000)", "by_dice", "catch_up(daring=0.4)"]
    if is_soon_solved_for_points(rules):
        names += ["best_points", "card_counter(spite=1)", "strategy_card"]
    policies = [chance.choice(names) for _ in range(chance.choice([1, rules["players"]]))]
    assert_same_games("fill-or-bust", chance, rules=rules, policies=policies)


@each_seed(quick=0, in_all=6)
def test_tables_that_mind_the_scores(seed):
    chance = Random(seed)
    rules = turn_rules(chance, step=100) | {"goal": 500, "players": 3}
    third = "best_points" if is_soon_solved_for_points(rules) else "by_dice"
    assert_same_games("fill-or-bust", chance, rules=rules, policies=["best_win", "threshold", third])


@pytest.mark.parametrize(
    ("column", "keys"),
    [
        ("points", {"rules": {"ending": "rounds", "rounds": 5000}}),
        (
            "no_dice_lost",
            {
                "rules": {
                    "ending": "rounds",
                    "rounds": 40_000,
                    "must_bust_cards": 0,
                    "double_trouble_cards": 0,
                    "vengeance_cards": 0,
                },
                "policies": ["threshold(1000000000, 1000000000)"],
            },
        ),
    ],
)
def test_games_that_outgrow_32_bits_are_played_again_in_64(column, keys):
    played = simulation("fill-or-bust", **keys | {"rules": keys["rules"] | {"single_one": 10**6, "single_five": 10**6}})
    with pytest.raises(Outgrown):
        in_form(played, Form(records=True), 5)
    assert rows_of(played, 5)[:, played.columns.names.index(column)].min() > 2**31


def test_a_new_key_reaches_the_kernel_by_itself(monkeypatch):
    game = find_game("tuttugo")

    class WithNewKeys(game.rules):
        closing_time: int = rule_key(0, Whole(0, 99), "anything")
        favoured: str = rule_key("first", Choice(("first", "second")), "anything")
        closes: bool = rule_key(False, Switch(), "anything")

    @step
    def advance(game):
        game.length += 1
        if game.rules.closes and game.length == game.rules.closing_time:
            game.winners = Seats.of(1 if game.rules.favoured == "second" else 0)

    monkeypatch.setattr("tuttugo_sim.jit.cache.load", lambda name: None)
    changed = replace(game, kernel=replace(game.kernel, advance=advance))
    rules = WithNewKeys().changed({"closing_time": 7, "favoured": "second", "closes": True})
    assert rows_of(simulation_of(Job(changed, rules, game.built_in[:1], 1, core=True)), 2).tolist() == [[2, 7]] * 2


def _rerun(environment, *tests):
    line = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *(f"tests/{test}" for test in tests)]
    done = subprocess.run(line, cwd=ROOT, env=os.environ | environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


LANE_TESTS = ("engine/test_forms.py::test_tuttugo", "engine/test_forms.py::test_tables_that_mind_the_scores")
PINNED = "test_compatibility.py::test_seeded_outcomes"


@pytest.mark.slow
def test_with_bounds_checks_really_on():
    proof = """if True:
        import numpy, pytest
        from support import simulation, rows_of
        played = simulation("fill-or-bust")
        played.tables.tosses[6] += 20_000 << 16
        with pytest.raises(IndexError):
            rows_of(played, 10)
    """
    checked = {"NUMBA_BOUNDSCHECK": "1"}
    subprocess.run([sys.executable, "-c", proof], cwd=ROOT / "tests" / "helpers", env=os.environ | checked, check=True)
    _rerun(
        checked,
        *LANE_TESTS,
        "engine/test_forms.py::test_fill_or_bust",
        "base/test_limits.py::test_the_largest_values_play",
    )


@pytest.mark.slow
@pytest.mark.parametrize("game", ["tuttugo", "fill-or-bust"])
def test_the_code_for_avx512_on_any_processor(game, monkeypatch):
    """LLVM can lower all of it but one instruction, which is spelt out here."""
    played = simulation(game, rules={"players": 9}, policies=["random"])
    expected = rows_of(played, 200)

    def llvm(builder, name, result, *operands):
        if "avx512" not in name:
            return call_by_name(builder, name, result, *operands)
        found, (items, places) = result(None), operands
        for lane in map(I32, range(16)):
            place = builder.and_(builder.extract_element(places, lane), I32(15))
            found = builder.insert_element(found, builder.extract_element(items, place), lane)
        return found

    monkeypatch.setattr("tuttugo_sim.jit.steps.machine.vectors.call_by_name", llvm)
    monkeypatch.setattr("tuttugo_sim.jit.steps.machine.vectors.register_bits", lambda: 512)
    monkeypatch.setattr("tuttugo_sim.jit.cache.load", lambda name: None)
    rules = type("For512", (type(played.job.rules),), {})(players=9)
    assert (rows_of(simulation_of(replace(played.job, rules=rules)), 200) == expected).all()


@pytest.mark.slow
@pytest.mark.parametrize(
    "features",
    [pytest.param("", id="no AVX"), pytest.param("+avx,+avx2,+bmi2,+popcnt", id="AVX2")],
)
def test_on_older_processors(features):
    from llvmlite import binding

    if features and not binding.get_host_cpu_features().get("avx2"):
        pytest.skip("this processor has no AVX2")
    _rerun({"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": features}, *LANE_TESTS, PINNED)
