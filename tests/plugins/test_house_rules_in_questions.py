"""House rules in every command, in stored results, and on threads."""

import json
import pickle
import shlex
from pathlib import Path

import pytest
from support import cli, value, write

import tuttugo_sim as ts
from tuttugo_sim.games import tuttugo
from tuttugo_sim.plugins.compiler import entries

HOUSE = '''\
from pathlib import Path
from tuttugo_sim.games import fill_or_bust, tuttugo
Path("ran").touch()

@tuttugo.house_rule("after_round", memory=["closed"])
def closing(table, rounds=5, spare=0):
    """The <b>richest</b> wins at closing time."""
    if table.round >= rounds:
        table.memory.closed = 1
        table.finish()

@tuttugo.house_rule("after_round")
def first_wins(table):
    table.finish(1)

@tuttugo.house_rule("after_round")
def second_wins(table):
    table.finish(2)

@fill_or_bust.house_rule("after_turn", memory=["luck"])
def clock(table, rounds=5):
    """A short game."""
    table.memory.luck += int(table.random() * 100)
    if table.turn >= rounds:
        table.finish()
'''
CLOSING, CLOCK = "house.py:closing", "house.py:clock"
both_games = pytest.mark.parametrize(("game", "rule"), [("tuttugo", CLOSING), ("fill-or-bust", CLOCK)])


@pytest.fixture(autouse=True)
def _house_file(_in_empty_folder):
    write("house.py", HOUSE)


def longest(run):
    return run.outcomes().length.max()


@both_games
def test_a_parameter_is_swept_with_one_compile(game, rule):
    ts.run(game, house_rules=[rule], games=1)
    before, key = len(entries._compiled), f"house_rule.{rule.partition(':')[2]}.rounds"
    result = ts.sweep(game, house_rules=[rule], sweep={key: [2, 3, 4]}, games=100)
    assert [(run.point[key], longest(run)) for run in result.runs] == [(2, 2), (3, 3), (4, 4)]
    assert len(entries._compiled) == before


def test_variants_and_options_replace_the_list_whole(no_reports):
    top = 'game = "tuttugo"\ngames = 200\nhouse_rules = ["../house.py:closing(rounds=3)"]\n'
    variants = "[variants.kept]\n[variants.none]\nhouse_rules = []\n"
    variants += '[variants.other]\nhouse_rules = ["../house.py:first_wins"]'
    runs = ts.sweep(write("in/file.toml", top + variants)).runs
    assert [run.house_rules for run in runs] == [["closing(rounds=3)"], [], ["first_wins"]]
    assert longest(runs[0]) == 3 < longest(runs[1])
    write("in/rules.toml", top)
    assert longest(ts.run("tuttugo", rules="in/rules.toml", games=50)) == 3
    assert ts.run("tuttugo", rules="in/rules.toml", house_rules=[CLOSING], games=50).house_rules == ["closing"]


def test_rules_are_called_in_the_order_given_and_only_once():
    for order, seat in ((["first_wins", "second_wins"], 2), (["second_wins", "first_wins"], 1)):
        run = ts.run("tuttugo", house_rules=[f"house.py:{name}" for name in order], games=50)
        assert value(run, "win_rate", seat) == 1
    with pytest.raises(ts.InputError, match="house rule closing is given twice"):
        ts.run("tuttugo", house_rules=[CLOSING, f"{CLOSING}(rounds=2)"])


@pytest.mark.parametrize(
    ("game", "rule"), [("tuttugo", CLOSING), pytest.param("fill-or-bust", CLOCK, marks=pytest.mark.slow)]
)
def test_every_question_plays_them(game, rule):
    keys, key = {"house_rules": [rule], "games": 2000}, f"house_rule.{rule.partition(':')[2]}.rounds"
    tuned = ts.tune(game, sweep={key: [2, 3, 9]}, targets={"length": {"max": 3.5}}, **keys)
    assert (tuned.met, tuned.runs[0].point) == (True, {key: 3})
    compared = ts.compare({"game": game, "house_rules": [f"{rule}(rounds=2)"]}, {"house_rules": [rule]}, games=2000)
    assert [longest(run) for run in compared.runs] == [2, 5]
    policies = ["unlikeliest", "likeliest"] if game == "tuttugo" else ["by_dice", "threshold"]
    for result in (ts.audit(game, **keys), ts.tournament(game, policies=policies, **keys)):
        assert all(value(run, "length") <= 5 and run.house_rules for run in result.runs)
        assert "House rules are in play" in str(result)


@both_games
def test_no_solver_speaks_of_them(game, rule, no_drawing):
    keys = {"house_rules": [rule], "rules": {"players": 2}}
    with pytest.raises(ts.InputError, match=f"solve cannot follow house rules: {rule.partition(':')[2]}"):
        ts.solve(game, **keys)
    with pytest.raises(ts.InputError, match="odds cannot follow house rules"):
        ts.replay(game, odds=True, **keys)
    ts.run(game, games=200, out="out", **keys)
    assert "| exact |" not in Path("out/README.md").read_text("utf-8")
    assert not json.loads(Path("out/result.json").read_text("utf-8"))["runs"][0]["exact"]
    ts.compare({"game": game}, {"house_rules": [rule]}, rules={"players": 2}, games=200, out="both")
    stored = json.loads(Path("both/result.json").read_text("utf-8"))
    assert not any([stored["card"], *(run["exact"] for run in stored["runs"])])


@pytest.mark.slow
def test_a_solved_policy_is_solved_without_them():
    run = ts.run("fill-or-bust", house_rules=[CLOCK], policies=["best_points"], games=50)
    assert "best_points is solved without the house rules" in str(run)


def test_a_report_lists_them_and_nothing_stored_runs_them(no_drawing):
    first = ts.run("tuttugo", house_rules=[f"{CLOSING}(rounds=3)"], games=200, out="a")
    ts.run("tuttugo", house_rules=[CLOSING], games=200, out="b", outcomes=True)
    Path("ran").unlink()
    page = ts.report("a").read_text("utf-8")
    assert "closing(rounds=3, spare=0)" in page
    assert "The &lt;b&gt;richest&lt;/b&gt; wins at closing time." in page
    assert ts.load("a").runs[0].metrics.equals(first.metrics)
    assert "real" in set(ts.compare("a", "b").changes.verdict)
    assert ts.load("b").runs[0].outcomes().closing_closed.sum() > 100
    with pytest.raises(ts.InputError, match="outcomes = true"):
        ts.load("a").runs[0].outcomes()
    assert not Path("ran").exists()


def test_an_edit_counts_from_the_next_run(no_reports):
    def length():
        return value(ts.run("tuttugo", house_rules=[CLOSING], rules={"players": 9}, games=100, out="out"), "length")

    assert length() == 5
    write("house.py", HOUSE.replace("table.round >= rounds", "table.round > rounds"))
    assert length() == 6


def test_a_run_keeps_its_rule_as_it_was_played():
    limit = 2

    @tuttugo.house_rule("after_round")
    def brief(table):
        if table.round >= limit:
            table.finish()

    run = ts.run("tuttugo", house_rules=[brief], games=50)
    limit = 3
    assert longest(ts.run("tuttugo", house_rules=[brief], games=50)) == 3
    assert longest(run) == longest(pickle.loads(pickle.dumps(run))) == 2


def test_threads_and_resuming_change_nothing(no_reports):
    keys = {"house_rules": [CLOCK], "games": 30_000}
    alone = ts.run("fill-or-bust", threads=1, **keys)
    ts.run("fill-or-bust", **keys | {"games": 7_001}, out="out")
    for other in (ts.run("fill-or-bust", threads=3, **keys), ts.run("fill-or-bust", out="out", **keys)):
        assert other.to_json() == alone.to_json()
        assert other.outcomes().equals(alone.outcomes())


@pytest.mark.slow
def test_the_stored_command_makes_the_same_result():
    spec = f"{CLOSING}(rounds=3)"
    first = json.loads(cli("run", "tuttugo", "--house-rule", spec, "--games", 500, "--out", "a", "--json").stdout)
    command = json.loads(Path("a/result.json").read_text("utf-8"))["command"]
    assert first["house_rules"] == ["closing(rounds=3)"]
    assert json.loads(cli(*shlex.split(command)[1:], "--json").stdout) == first
    assert json.loads(cli("sweep", "a/experiment.toml", "--json").stdout)["runs"][0]["metrics"] == first["metrics"]
    assert "cannot follow house rules: closing" in cli("solve", "tuttugo", "--house-rule", spec, status=2).stderr
