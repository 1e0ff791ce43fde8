"""Writes own games for tests, and plays one both compiled and as plain Python."""

import re
import shutil
import textwrap
from pathlib import Path

from support import ROOT, write

import tuttugo_sim as ts
from tuttugo_sim.plugins.files import run_file

_START = """import numpy as np
import tuttugo_sim as ts


class Mine(ts.Game):
    score = ts.score("points")
"""
_LUCK = re.compile(r"  (?:Rolls|Draws from .*: place) (\d+)")
_ANSWER = re.compile(r"  Seat \d+, \w+: (?:seat )?(-?\w+)\.")


def example(name):
    """A copy of one of the example games, in the working folder."""
    return shutil.copy(ROOT / "examples" / f"{name}.py", f"{name}.py")


def game_file(members, after="", name="mine.py"):
    """A file with the game `Mine`, which has a score and these further members."""
    return write(name, _START + textwrap.indent(textwrap.dedent(members), "    ") + "\n" + textwrap.dedent(after))


def turn_file(*lines, declarations=""):
    """Likewise, from the lines of its turn."""
    body = textwrap.indent("\n".join(lines), "    ")
    return game_file(f"{textwrap.dedent(declarations)}\ndef play_turn(self):\n{body}")


def line_of(file, text):
    """How an error names the first line of the file that has the text."""
    lines = Path(file).read_text("utf-8").splitlines()
    return next(f"{file}, line {number}" for number, line in enumerate(lines, 1) if text in line)


def class_in(file, name="Mine"):
    return run_file(Path(file))[name]


def replay_lines(source, **keys):
    """A replay's lines, from the game's set-up on."""
    return ts.replay(source, **keys).splitlines()[1:]


def tried_like(game_class, lines, rules=None):
    """The lines of plain Python, on the dice and the answers of these lines."""
    dice = [int(found[1]) for found in map(_LUCK.match, lines) if found]
    words = [found[1] for found in map(_ANSWER.fullmatch, lines) if found]
    answers = [{"yes": True, "no": False}[word] if word.isalpha() else int(word) for word in words]
    return game_class.try_on(dice=dice, answers=answers, rules=rules)
