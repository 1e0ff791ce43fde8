"""A designer's own policies. numba cannot compile pytest's version of `assert`, hence PYTEST_DONT_REWRITE."""

import json
import random
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from support import assert_near, figure, rows_of, simulation, value, write

import tuttugo_sim as ts
from tuttugo_sim.games import fill_or_bust, tuttugo
from tuttugo_sim.games.fill_or_bust.kernel.tables import packed_counts
from tuttugo_sim.games.tuttugo.policies import tactics_of
from tuttugo_sim.games.tuttugo.rules import TuttugoRules
from tuttugo_sim.plugins.compiler import entries

GAME = "fill-or-bust"
MINE = """\
from helpers import LIMIT, enough
from tuttugo_sim.games import fill_or_bust

@fill_or_bust.policy
def mine(view, extra=0):
    return enough(view.turn_points, LIMIT + extra)
"""


def metrics(policies, game=GAME, **keys):
    return ts.run(game, policies=policies, **{"games": 2000} | keys).to_json()["metrics"]


@fill_or_bust.policy
def cautious(view, limit=400):
    return view.turn_points >= limit


@fill_or_bust.policy
def sparing(view):
    return view.turn_points >= 300


@sparing.keep
def fewest(view):
    return np.argmin(view.keep_dice)


@sparing.vengeance
def never(view):
    return False


def test_the_default_policy_written_by_hand_plays_the_same_games():
    @fill_or_bust.policy
    def own(view, bank_at=350, redraw_below=1000):
        if view.would_win or view.must_chase:
            return view.would_win
        return view.turn_points >= (redraw_below if view.filled else bank_at)

    for ending in ("first_to_goal", "show_down", "rounds"):
        rules = {"ending": ending, "players": 3}
        assert metrics([own(500), "threshold", own], rules=rules) == metrics(
            ["threshold(500)", "threshold", "threshold"], rules=rules
        )


@pytest.mark.slow
def test_a_policy_plays_the_same_games_under_core_metrics():
    core = metrics([cautious], metrics="core")
    assert [each for each in metrics([cautious]) if each in core] == core


def test_parameters_are_run_time_values():
    metrics([cautious])
    compiled = len(entries._compiled)
    runs = ts.sweep(GAME, policies=[cautious], sweep={"policy.limit": [100, 2000]}, games=2000).runs
    assert len(entries._compiled) == compiled
    assert [run.policies for run in runs] == [["cautious(limit=100)"], ["cautious(limit=2000)"]]
    assert value(runs[0], "blank_turn_rate") < value(runs[1], "blank_turn_rate")


def test_keep_and_vengeance_decisions():
    assert value(ts.run(GAME, policies=[sparing], games=500), "vengeance_played") == 0
    text = ts.replay(GAME, policies=[sparing], rules={"must_bust_cards": 0})
    assert set(re.findall(r"Keeps (\d)", text)) <= {"1", "3"}
    assert "Declines it" in text


def test_the_view_is_consistent():
    @fill_or_bust.policy
    def checking(view):
        assert view.score == view.scores[view.seat - 1] and view.best_rival == view.scores[2 - view.seat]
        assert view.seat == 2 - view.turn % 2 and view.goal == 10000
        assert view.filled == (view.dice_left == 6) and (view.filled or view.card == fill_or_bust.BONUS)
        assert sum(view.undrawn) == view.cards_left and 1 <= view.cards_left <= 54
        assert (
            300 * view.undrawn[fill_or_bust.BONUS]
            <= view.undrawn_bonus_points
            <= 500 * view.undrawn[fill_or_bust.BONUS]
        )
        assert view.turn > 1 or view.undrawn[fill_or_bust.NO_DICE] == 8
        return view.turn_points >= 300

    assert value(ts.run(GAME, policies=[checking], games=500), "unfinished") == 0


def test_a_tuttugo_policy_matches_the_built_in_one():
    @tuttugo.policy
    def simple(view, colour=tuttugo.BLUE):
        return colour if colour in view.free else view.free[0]

    @tuttugo.policy
    def nosy(view):
        assert view.stacks.sum() + view.pot == 16 and view.stack == view.stacks[view.seat - 1]
        return tuttugo.YELLOW if tuttugo.YELLOW in view.free else view.free[0]

    expected = metrics(["favourite(yellow)"], "tuttugo", rules={"die.blue": 2})
    for policy in (simple(colour="yellow"), nosy):
        assert metrics([policy], "tuttugo", rules={"die.blue": 2}) == expected


@pytest.mark.slow
def test_random_numbers_repeat_with_the_game_and_leave_the_dice_alone():
    @fill_or_bust.policy
    def whim(view):
        return view.random() + random.random() + np.random.random() < 1.5

    @fill_or_bust.policy
    def idle(view):
        return view.random() < 2 and view.turn_points >= 400

    assert metrics([whim], threads=1) == metrics([whim], threads=3)
    assert metrics([idle]) == metrics([cautious])


@pytest.mark.slow
def test_editing_a_constant_in_a_notebook_takes_effect():
    cell = {"fill_or_bust": fill_or_bust, "LIMITS": np.array([400])}
    exec("def helper(points): return points >= LIMITS[0]", cell)
    exec("@fill_or_bust.policy\ndef mine(view): return helper(view.turn_points)", cell)
    assert metrics([cell["mine"]]) == metrics([cautious])
    cell["LIMITS"][0] = 700
    assert metrics([cell["mine"]]) == metrics([cautious(700)])
    exec("def helper(points): return points >= 900", cell)
    assert metrics([cell["mine"]]) == metrics([cautious(900)])


def test_stored_games_are_reused_until_a_helper_is_edited(no_reports):
    write("mine.py", MINE)
    for comment, limit, tallies in (("", 400, 1), ("# A comment.\n", 400, 1), ("", 600, 2)):
        write("helpers.py", f"{comment}LIMIT = {limit}\ndef enough(points, limit):\n    return points >= limit\n")
        assert metrics(["mine.py:mine(extra=50)"], out="o") == metrics([cautious(limit + 50)])
        assert len(list(Path("o/tallies").iterdir())) == tallies


@pytest.mark.slow
def test_a_policy_in_a_script():
    script = "import tuttugo_sim as ts, json\nfrom tuttugo_sim.games import fill_or_bust\n@fill_or_bust.policy\n"
    script += "def mine(view): return view.turn_points >= 400\n"
    script += "print(json.dumps(ts.run('fill-or-bust', policies=[mine], games=2000).to_json()))"
    printed = subprocess.run([sys.executable, write("script.py", script)], capture_output=True, check=True).stdout
    assert json.loads(printed)["metrics"] == metrics([cautious])


FAILING = """\
from tuttugo_sim.games import fill_or_bust
def deep(n): return 0 if n == 0 else deep(n + 1) + deep(n + 2)
@fill_or_bust.policy
def bad(view, way):
    if view.turn_points <= 2000: return view.turn_points >= 300
    if way == 0: return 7
    if way == 1: return view.scores[5] > 0
    if way == 2: return 1 // (view.turn - view.turn)
    if way == 3: return pow(2, view.turn_points) > 0
    if way == 4: return deep(1)
    if way == 5 and view.turn < 0: unset = 1
    if way == 5: return unset
"""


@pytest.mark.parametrize(
    ("way", "message"),
    [
        (0, "^policy .*answered 7"),
        (1, "^bad.py, line 7: .*IndexError"),
        (2, "^bad.py, line 8: .*ZeroDivisionError"),
        (3, "^bad.py, line 9: .*OverflowError"),
        (4, r"^bad.py, line 10 \(in bad.py, line 2\): .*RecursionError"),
        (5, "^bad.py, line 12: .*UnboundLocalError"),
        (6, r"bad.py, line \d+: it returns None"),
    ],
)
def test_a_failure_names_the_line_and_the_game_that_replays_it(way, message):
    policies = [f"{write('bad.py', FAILING)}:bad({way})"]
    with pytest.raises(ts.PolicyError, match=rf"{message}.*--seed 4 --game \d+$") as raised:
        metrics(policies, seed=4)
    with pytest.raises(ts.PolicyError) as again:
        ts.replay(GAME, policies=policies, seed=4, game=str(raised.value).split()[-1])
    assert str(again.value) == str(raised.value)
    assert "Turn 1." in again.value.story


@pytest.mark.slow
def test_a_decimal_answer_is_refused():
    with pytest.raises(ts.PolicyError, match=r"line \d+: it returns a decimal number"):
        metrics([fill_or_bust.policy(lambda view: view.turn_points / 300)])


@pytest.mark.slow
def test_a_long_shift_gives_pythons_value():
    @fill_or_bust.policy
    def eager(view, most=10**6):
        return view.turn_points >= 300 + (1000 >> min(view.turn, most))

    assert metrics([eager], rules={"players": 4}) == metrics([eager(60)], rules={"players": 4})


def test_a_generator_that_would_not_be_seeded_is_refused():
    cell = {"np": np}
    exec("def draw(module):\n taken = module.random\n return taken.rand()\nf = lambda view: draw(np) < 0.5", cell)
    with pytest.raises(ts.PolicyError, match="would not repeat with the seed"):
        metrics([fill_or_bust.policy(cell["f"])])


def test_parameters_of_every_kind_arrive():
    @fill_or_bust.policy
    def mixed(view, on=True, limits=(400, 2), off=False, shares=(0.5, 1), scale=2.0):
        return on and not off and view.turn_points >= limits[0] * shares[0] * shares[1] * scale

    assert metrics([mixed]) == metrics([cautious])


def test_an_illegal_chip():
    with pytest.raises(ts.PolicyError, match="view.free"):
        metrics([tuttugo.policy(lambda view: tuttugo.RED)], "tuttugo")


def test_a_disabled_compiler_is_refused(monkeypatch):
    monkeypatch.setattr("numba.config.DISABLE_JIT", 1)
    with pytest.raises(ts.InputError, match="NUMBA_DISABLE_JIT"):
        metrics([fill_or_bust.policy(lambda view: True)])


def test_only_a_policy_that_ignores_the_position_becomes_a_table():
    @tuttugo.policy
    def last_free(view):
        return [colour for colour in view.free if view.die[colour] >= 0][-1]

    @tuttugo.policy
    def peeks(view):
        return view.free[0] if view[4] else view.free[-1]

    assert tactics_of(last_free.pinned(), TuttugoRules(), 1) == (1, 1, 2, 2, 3, 3, 3, 3)
    assert peeks.pinned().code["chip"].fields_read is None


def test_a_policy_from_python_is_never_taken_for_a_built_in_one(no_reports):
    threshold = replace(cautious, name="threshold")

    result = ts.sweep(GAME, policies=[threshold], sweep={"policy.limit": [0, 500]}, games=100, out="own")
    assert result.runs[0].policies == ["threshold(limit=0)"]
    with pytest.raises(ts.InputError, match="threshold was written in Python"):
        ts.sweep("own/experiment.toml")
    with pytest.raises(ts.InputError, match="cannot be played again"):
        ts.load("own").runs[0].outcomes()
    assert ts.sweep("own/experiment.toml", policies=[threshold]).runs[1].to_json() == result.runs[1].to_json()
    with pytest.raises(ts.PolicyError, match="built in"):
        fill_or_bust.random.keep(lambda view: 0)


def test_the_first_game_that_fails_is_named_for_any_threads():
    @fill_or_bust.policy
    def late(view):
        return 1 // (view.turn - 85) > 0 or view.turn_points >= 300

    for threads in (1, 2, 8, 32):
        with pytest.raises(ts.PolicyError, match=r"--game 1362$"):
            metrics([late], games=100_000, threads=threads)
    with pytest.raises(ts.PolicyError, match=r"--game 1362$"):
        ts.sweep(GAME, policies=[late], sweep={"goal": [10_000, 50_000]}, games=3000, threads=8)


def test_a_policy_that_never_banks_never_wins():
    rules = {"must_bust_cards": 0, "vengeance_cards": 0, "double_trouble_cards": 0, "max_length": 500}
    assert value(ts.run(GAME, rules=rules, policies=[cautious(10**18)], games=50), "unfinished") == 1


def test_an_endless_turn_is_unfinished():
    played = simulation(GAME, policies=[sparing])
    played.tables.deck[:] = packed_counts([0, 0, 0] + [54] * 5, 8)  # nothing but Vengeance, which the rules refuse
    assert rows_of(played, 1)[0, :2].tolist() == [0, 1]


def test_random_picks_are_even():
    rules = {"players": 2, "die": {"red": 0, "blue": 1, "green": 0, "yellow": 0, "tuttugo": 0}, "starting_dd": 1}
    assert_near(figure(ts.run("tuttugo", rules=rules, policies=["random"], games=50_000), "win_rate", 1), 1 / 3)
