"""Commands for pasting mean the same in sh, cmd and PowerShell."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tuttugo_sim.engine.jobs.commands import command_line, command_words

USUAL = ["threshold(bank_at=500, x=1)", "starting_dd=[6, 7]", "toss=1,5", "it's #1.toml", "a&b<c;@d", r"C:\my\p.py:f"]
RARE = ['a"b', "$HOME", "`x`", "wow!", "ends\\", r"\\server"]


@pytest.mark.parametrize("platform", ["linux", "win32"])
@pytest.mark.parametrize("word", USUAL)
def test_usual_words_get_the_double_quotes_that_every_shell_reads(monkeypatch, platform, word):
    monkeypatch.setattr(sys, "platform", platform)
    assert command_line("run", flags=[("set", word)]) == f'tuttugo-sim run --set "{word}"'


def test_windows_never_gets_single_quotes(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert "'" not in command_line(*RARE)
    assert command_line('a"b') == r'tuttugo-sim "a\"b"'


@pytest.mark.skipif(sys.platform == "win32", reason="needs sh")
def test_sh_reads_the_words_back():
    words = [*USUAL, *RARE, "", "*", "~", "é 🎲"]
    line = command_line(*words).replace("tuttugo-sim", r"printf '%s\n'")
    assert subprocess.check_output(["sh", "-c", line], encoding="utf-8").splitlines() == words


@pytest.mark.skipif(sys.platform == "win32", reason="no path that we print there ends in a backslash")
@given(st.lists(st.text("a \\\"'$#\n")))
def test_a_command_is_split_into_the_words_that_made_it(words):
    assert command_words(command_line(*words)) == words
