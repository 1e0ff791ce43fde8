"""The commands give what the Python API gives, and the right exit status."""

import json
import shlex
from pathlib import Path

import pytest
from support import write

import tuttugo_sim as ts


def test_run_prints_the_json_of_the_python_call(command):
    write("rules.toml", "players = 3\nstake = 2")
    options = "--rules rules.toml --set stake=1 --set starting-DD=3,4,5 --games 2k --seed 7 --threads 3 --json"
    printed = command("run", "Tuttugo", *options.split(), "--policy", "favourite(colour=yellow)").out
    rules = {"players": 3, "starting_dd": [3, 4, 5]}
    expected = ts.run("tuttugo", rules=rules, policies=["favourite(colour=yellow)"], games=2000, seed=7)
    assert json.loads(printed) == expected.to_json()


@pytest.mark.parametrize(
    "line",
    [
        "run tuttugo --set players",
        "run tuttugo --set players=3 --set players=4",
        "run tuttugo --games -5",
        "sweep missing.toml",
        "report .",
        "run tuttugo --gams 5",
        "solve tuttugo --objective points",
        "run tuttugo --out file/inside",
    ],
)
def test_bad_input_exits_with_2_and_prints_nothing_else(command, line):
    write("file", "")
    printed = command(*line.split(), status=2)
    assert printed.out == ""
    assert printed.err.count("Error") == 1


def test_only_tune_and_compare_fail_on_a_missed_target(command, no_reports):
    text = 'game = "tuttugo"\ngames = 500\nkind = "tune"\n[sweep]\nstake = [1, 2]\n[targets]\nlength = { max = 1 }'
    assert json.loads(command("tune", write("hard.toml", text), "--json", status=1).out)["met"] is False
    assert json.loads(command("sweep", "hard.toml", "--json").out)["met"] is False
    guarded = write("b.toml", "stake = 2\n[targets]\nlength = { min = 15 }")
    assert command("compare", write("a.toml", ""), guarded, "--games", 500, status=1).out


def test_lists_and_replay(command):
    listed = command("rules", "fill-or-bust").out
    assert "bonus_values" in listed
    assert "cards.NAME.count" in listed
    assert json.loads(command("policies", "fill-or-bust", "--json").out)["policies"][0]["parameters"]["bank_at"] == 350
    assert command("replay", "tuttugo", "--seed", 3, "--game", 5).out == ts.replay("tuttugo", seed=3, game=5) + "\n"


def test_init_gives_the_command_that_runs_its_file(command, no_reports):
    advice = command("init", "tuttugo", "it's (mine).toml").out.rpartition(": ")[2].strip()
    assert advice == 'tuttugo-sim sweep "it\'s (mine).toml"'
    assert advice in Path("it's (mine).toml").read_text("utf-8")
    command(*shlex.split(advice)[1:], "--games", 20, "--brief")
