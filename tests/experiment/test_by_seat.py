"""Policies by seat are a way to write a list: every answer must be that of the list."""

import itertools
import json
import shlex
from pathlib import Path

import pytest
from support import cli, files_in, write

import tuttugo_sim as ts
from tuttugo_sim.experiment.plugin_lists.specs import read_plugins
from tuttugo_sim.games import tuttugo
from tuttugo_sim.plugins.policy import Policy

GAME, UNEVEN = "tuttugo", {"die.blue": 3}
A, B, C = "unlikeliest", "random", "likeliest"
MINE = "from tuttugo_sim.games import tuttugo\n@tuttugo.policy\ndef mine(view):\n    return view.free[-1]\n"


def played(policies, players=4):
    return ts.run(GAME, rules=UNEVEN | {"players": players}, policies=policies, games=200)


@pytest.mark.parametrize(
    ("given", "players", "meant"),
    [
        ({1: A, "last": B, "others": C}, 4, [A, C, C, B]),
        ({"Others": C, "LAST": tuttugo.random, "1": A}, 2, [A, B]),
        ({3: A, "last": B, "others": C}, 3, [C, C, A]),
        ({2: A, 1: B}, 2, [B, A]),
        ({"others": B}, 5, [B]),
        (["others = likeliest", "2=favourite(colour=green)"], 3, [C, "favourite(colour=green)", C]),
    ],
)
def test_it_is_the_run_of_the_list(given, players, meant):
    assert played(given, players).to_json() == played(meant, players).to_json()


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({1: A}, "seat 2 of 4 has no policy"),
        ({5: A, "others": C}, "seat 5 does not exist with 4 players"),
        ({0: A, "others": C}, "'0' is not a seat"),
        (["-1=random", "others=random"], "'-1' is not a seat"),
        ({"rest": C}, "'rest' is not a seat"),
        (["colour=green"], "A parameter goes in the policy's brackets"),
        (["1=random", C], "'likeliest' is not. For all the rest, write others="),
        (["last=random", "Last=likeliest"], "seat last is given twice"),
        ({1: [A, B], "others": C}, "is not understood"),
        (["1="], "is not understood"),
        ({1: "randum", "others": C}, "Did you mean 'random'"),
    ],
)
def test_what_is_refused(given, message):
    with pytest.raises(ts.InputError, match=message):
        played(given)


def test_a_file_with_an_equals_sign_is_still_a_file():
    file = write("1=a.py", MINE)
    assert [policy.label for policy in read_plugins(tuttugo.GAME, Policy, f"{file}:mine")] == ["mine"]
    assert [policy.label for policy in read_plugins(tuttugo.GAME, Policy, f"1={file}:mine")] == ["1=mine"]


@pytest.mark.parametrize(
    "tables",
    [
        'policies = { 1 = "mine.py:mine", others = "random" }\nsweep.players = [3]\n'
        '[variants.first]\n[variants.last.policies]\nlast = "mine.py:mine"\nothers = "random"',
        'rules.players = 3\nsweep.policies = [{ 1 = "mine.py:mine", others = "random" }, '
        '{ last = "mine.py:mine", others = "random" }]',
    ],
)
def test_a_stored_experiment_runs_again(tables, no_reports):
    write("in/mine.py", MINE)
    first = ts.sweep(write("in/e.toml", f'game = "{GAME}"\ngames = 50\n{tables}'), out="first")
    assert [run.policies for run in first.runs] == [["mine", B, B], [B, B, "mine"]]
    assert ts.sweep("first/experiment.toml", out="again").metrics.equals(ts.load("first").metrics)


def test_a_policy_from_python_stands_in_at_its_seat(no_reports):
    @tuttugo.policy
    def mine(view):
        return view.free[-1]

    first = ts.sweep(GAME, policies={"last": mine, "others": B}, sweep={"players": [2, 3]}, games=50, out="first")
    assert first.experiment["policies"] == {"last": "python:mine", "others": B}
    for given in ([mine], {"last": mine, "others": B}):
        assert ts.sweep("first/experiment.toml", policies=given, out="again").metrics.equals(first.metrics)


def test_the_other_questions_give_the_answer_of_the_list():
    keys = {"rules": UNEVEN | {"players": 3, "starting_dd": 2}}
    by_seat, listed = keys | {"policies": {2: A, "others": C}}, keys | {"policies": [C, A, C]}
    assert ts.replay(GAME, **by_seat) == ts.replay(GAME, **listed)
    assert ts.solve(GAME, **by_seat).to_json() == ts.solve(GAME, **listed).to_json()
    for ask in (ts.audit, ts.tournament):
        assert ask(GAME, games=50, **by_seat).metrics.equals(ask(GAME, games=50, **listed).metrics)


def test_tune_keeps_to_the_baseline_although_it_lacks_a_seat():
    rules, sweep = {"players": 2, "starting_dd": 4}, {"players": [3, 5], "starting_dd": [2, 4, 6]}
    keys = {"targets": {"length": {"min": 1}}, "for_each": "players", "games": 100}
    runs = ts.tune(GAME, policies={3: A, "others": C}, rules=rules, sweep=sweep, **keys).runs
    assert [(run.rules["starting_dd"], run.policies) for run in runs] == [(4, [C, C, A]), (4, [C, C, A, C, C])]


def test_compare_seats_each_side_and_its_command_does_it_again(no_reports):
    write("a.toml", f'game = "{GAME}"\nplayers = 2')
    write("b.toml", f'players = 3\npolicies = {{ 1 = "{B}", others = "{C}" }}')
    assert [run.policies for run in ts.compare("a.toml", "b.toml", games=50).runs] == [[C], [B, C, C]]
    first = ts.compare("a.toml", "b.toml", policies={"last": A, "others": C}, games=50, out="first")
    command = json.loads(Path("first/result.json").read_text())["command"]
    again = json.loads(cli(*shlex.split(command)[1:], "--json").stdout)
    assert [run["policies"] for run in again["runs"]] == [run.policies for run in first.runs] == [[C, A], [C, C, A]]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("policies", "stored"),
    [
        (["1={home}/it is/p.py:mine", "others=random"], ["1=../it is/p.py:mine", "others=random"]),
        (["last={home}/1=p.py:mine", "others=it is/p.py:mine"], ["last=../1=p.py:mine", "others=../it is/p.py:mine"]),
        (["1=p.py:mine", "{home}/it is/p.py:mine"], ["../1=p.py:mine", "../it is/p.py:mine"]),
    ],
)
def test_a_stored_command_names_a_file_from_its_folder(policies, stored, tmp_path, monkeypatch, no_reports):
    write("it is/p.py", MINE)
    write("1=p.py", MINE)
    sides = [write(f"{stake}.toml", f'game = "{GAME}"\nplayers = 2\nstake = {stake}') for stake in (1, 2)]
    first = ts.compare(*sides, policies=[each.format(home=tmp_path) for each in policies], games=50, out="out")
    assert not [name for name, content in files_in("out").items() if tmp_path.name.encode() in content]
    words = shlex.split(json.loads(Path("out/result.json").read_text())["command"], comments=True)
    assert [word for option, word in itertools.pairwise(words) if option == "--policy"] == stored
    monkeypatch.chdir("out")
    again = json.loads(cli(*words[1:], "--json").stdout)
    assert [run["metrics"] for run in again["runs"]] == [run.to_json()["metrics"] for run in first.runs]
