"""A designer is told when a plugin's code is not what it was in a stored result."""

import pytest
from support import value, write

import tuttugo_sim as ts
from tuttugo_sim.plugins.edits import edit_notes

SOURCE = """\
from tuttugo_sim.games import tuttugo
from numbers_of_mine import LONG, PICK

@tuttugo.house_rule("after_round")
def closing(table):
    if table.round >= 9:
        table.finish()

@tuttugo.policy
def fixed(view):
    return view.free[PICK]

@tuttugo.metric
def long_game(games):
    return games.length > LONG
"""
SUBJECTS = ("house rule closing", "policy fixed", "own metric long_game")


def run(out):
    plugins = {"house_rules": "h.py:closing", "policies": "h.py:fixed", "own_metrics": "h.py:long_game"}
    return ts.run("tuttugo", games=100, out=out, **plugins)


def named_in(result):
    return [each for each in SUBJECTS if any(f"code of {each}" in note for note in result.notes)]


def test_a_comparison_and_a_rerun_name_what_was_edited(no_reports, capsys):
    write("h.py", SOURCE)
    write("numbers_of_mine.py", "LONG, PICK = 5, 0")
    first = run("a")
    assert named_in(ts.sweep("a/experiment.toml", out="again")) == named_in(ts.compare("a", "again")) == []

    write("numbers_of_mine.py", "# A comment.\nLONG, PICK = 7, 0")
    assert named_in(ts.compare("a", run(None))) == ["own metric long_game"]

    write("h.py", SOURCE.replace("9", "3").replace("[PICK]", "[-1]"))
    assert value(run("b"), "length") < value(first, "length")
    assert named_in(ts.compare("a", "b")) == list(SUBJECTS)
    capsys.readouterr()
    assert named_in(ts.sweep("a/experiment.toml", out="a2")) == named_in(ts.run("a/experiment.toml")) == list(SUBJECTS)
    assert capsys.readouterr().err.count("house rule closing") == 2
    assert named_in(ts.load("a2")) == list(SUBJECTS)


@pytest.mark.parametrize(
    ("before", "after", "told"),
    [
        (["a here"], ["a there"], ""),
        (["a here", "b here"], ["b here"], ""),
        (["a here", "b here"], ["b here", "c here"], "differs"),
        (["a here"], ["b there"], "may differ"),
    ],
)
def test_namesakes_and_other_versions(before, after, told):
    notes = edit_notes({"policy p": before, "policy q": ["z here"]}, {"policy p": after}, "now")
    assert [told in note for note in notes] == [True] * bool(told)
