"""`--help` names the games, and its examples work."""

import shlex
import shutil

import pytest
from click.testing import CliRunner
from support import ROOT, cli, write

from tuttugo_sim.cli.commands import EXAMPLES, app

COMMANDS = app.commands


def examples_in(*words):
    text = CliRunner().invoke(app, [*words, "--help"]).output
    assert "Games: fill-or-bust, tuttugo, or your own FILE.py." in text
    return [shlex.split(line)[1:] for line in text.partition("Examples:")[2].strip().splitlines()]


def test_the_main_help_has_an_example_for_each_command():
    assert [name for name, *_ in examples_in()] == list(COMMANDS)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_commands_examples_parse(command):
    examples = examples_in(command)
    assert examples
    for name, *words in examples:
        assert name == command
        COMMANDS[name].make_context(name, words)


@pytest.mark.slow
def test_the_examples_run(no_drawing):
    shutil.copy(ROOT / "experiments" / "playtests.csv", ".")
    write("targets.toml", 'game = "tuttugo"\n[sweep]\nstarting_dd = [3, 4]\n[targets]\nminutes = { max = 4 }')
    write("old.toml", "stake = 1")
    write("new.toml", "stake = 2")
    for line in EXAMPLES:
        assert line == "serve" or cli(*shlex.split(line)).stdout  # that one runs until it is stopped
