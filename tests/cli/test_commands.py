"""The commands give what the Python API gives, and the right exit status."""

import json
import shlex
from pathlib import Path

import pytest
from support import cli, write

import tuttugo_sim as ts


def test_run_prints_the_json_of_the_python_call():
    write("rules.toml", "players = 3\nstake = 2")
    options = "--rules rules.toml --set stake=1 --set starting-DD=3,4,5 --games 2k --seed 7 --threads 3 --json"
    printed = cli("run", "Tuttugo", *options.split(), "--policy", "favourite(colour=yellow)").stdout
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
def test_bad_input_exits_with_2_and_prints_nothing_else(line):
    write("file", "")
    printed = cli(*line.split(), status=2)
    assert printed.stdout == ""
    assert printed.stderr.count("Error") == 1


def test_only_tune_and_compare_fail_on_a_missed_target(no_reports):
    text = 'game = "tuttugo"\ngames = 500\nkind = "tune"\n[sweep]\nstake = [1, 2]\n[targets]\nlength = { max = 1 }'
    assert json.loads(cli("tune", write("hard.toml", text), "--json", status=1).stdout)["met"] is False
    assert json.loads(cli("sweep", "hard.toml", "--json").stdout)["met"] is False
    guarded = write("b.toml", "stake = 2\n[targets]\nlength = { min = 15 }")
    assert cli("compare", write("a.toml", ""), guarded, "--games", 500, status=1).stdout


def test_lists_and_replay():
    listed = cli("rules", "fill-or-bust").stdout
    assert "bonus_values" in listed
    assert "cards.NAME.count" in listed
    assert json.loads(cli("policies", "fill-or-bust", "--json").stdout)["policies"][0]["parameters"]["bank_at"] == 350
    assert cli("replay", "tuttugo", "--seed", 3, "--game", 5).stdout == ts.replay("tuttugo", seed=3, game=5) + "\n"


def test_init_gives_the_command_that_runs_its_file(no_reports):
    advice = cli("init", "tuttugo", "it's (mine).toml").stdout.rpartition(": ")[2].strip()
    assert advice == 'tuttugo-sim sweep "it\'s (mine).toml"'
    assert advice in Path("it's (mine).toml").read_text("utf-8")
    cli(*shlex.split(advice)[1:], "--games", 20, "--brief")
