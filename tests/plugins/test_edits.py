"""A designer is told when a plugin's code is not what it was in a stored result."""

import pytest
from support import value, write

import tuttugo_sim as ts
from tuttugo_sim.plugins.edits import edit_notes

SOURCE = """\
from tuttugo_sim.games import fill_or_bust
from numbers_of_mine import BANK_AT, CLOSE

@fill_or_bust.house_rule("on_bust")
def pity(table):
    table.add_score(table.seat, 100)

@fill_or_bust.policy
def cautious(view):
    return view.turn_points >= BANK_AT

@fill_or_bust.metric
def close(games):
    return games.margin <= CLOSE
"""
SUBJECTS = ("house rule pity", "policy cautious", "own metric close")


def run(out):
    plugins = {"house_rules": "h.py:pity", "policies": "h.py:cautious", "own_metrics": "h.py:close"}
    return ts.run("fill-or-bust", games=100, out=out, **plugins)


def named_in(result):
    return [each for each in SUBJECTS if any(f"code of {each}" in note for note in result.notes)]


def test_a_comparison_and_a_rerun_name_what_was_edited(no_reports, capsys):
    write("h.py", SOURCE)
    write("numbers_of_mine.py", "BANK_AT, CLOSE = 300, 1000")
    first = run("a")
    assert named_in(ts.sweep("a/experiment.toml", out="again")) == named_in(ts.compare("a", "again")) == []

    write("numbers_of_mine.py", "# A comment.\nBANK_AT, CLOSE = 300, 5000")
    assert named_in(ts.compare("a", run(None))) == ["own metric close"]

    write("h.py", SOURCE.replace("100", "900").replace(">=", ">"))
    assert value(run("b"), "length") < value(first, "length")
    assert named_in(ts.compare("a", "b")) == list(SUBJECTS)
    capsys.readouterr()
    assert named_in(ts.sweep("a/experiment.toml", out="a2")) == named_in(ts.run("a/experiment.toml")) == list(SUBJECTS)
    assert capsys.readouterr().err.count("house rule pity") == 2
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
