"""A designer's file: it and its modules are read afresh, and whatever it does, the caller gets an answer."""

import json
import os
import py_compile
import sys
from pathlib import Path

import pytest
from support import cli_process, write

import tuttugo_sim as ts
from tuttugo_sim.games import fill_or_bust
from tuttugo_sim.plugins import files

GAME = "fill-or-bust"


def policy_file(top="", body="return view.turn_points >= LIMIT", name="mine.py"):
    write(
        name, f"from tuttugo_sim.games import fill_or_bust\n{top}\n@fill_or_bust.policy\ndef mine(view):\n    {body}\n"
    )
    return f"{name}:mine"


@pytest.mark.parametrize("module", ["sched", "random", "numpy_helpers", "pack.inner.deep", "far.away"])
def test_an_edited_module_is_read_again(module, monkeypatch):
    path = ("elsewhere/" if module == "far.away" else "") + module.replace(".", "/") + ".py"
    monkeypatch.syspath_prepend("elsewhere")
    write("pack/__init__.py", "")
    write("mine.py", f"import {module}\nLIMIT = {module}.LIMIT")
    write("lazy.py", f"def limit():\n    import {module}\n    return {module}.LIMIT")
    for limit in (300, 900):
        os.utime(write(path, f"import random\nLIMIT = {limit} + int(random.random())"), (1, 1))
        if limit == 300:
            py_compile.compile(path)  # which passes for the next one's too
        assert files.run_file(Path("mine.py"))["LIMIT"] == files.run_file(Path("lazy.py"))["limit"]() == limit
    assert not hasattr(sys.modules["random"], "LIMIT")


def test_a_file_is_a_module_while_it_runs():
    write(
        "mine.py", "from __future__ import annotations\nimport dataclasses\n@dataclasses.dataclass\nclass A: n: int = 3"
    )
    assert files.run_file(Path("mine.py"))["A"]().n == 3
    assert "designers_file" not in sys.modules


def test_numbas_own_cache_hides_no_edit():
    write("cached.py", "import numba\nfrom far import N\n@numba.njit(cache=True)\ndef n(): return N")
    write("mine.py", "from cached import n; LIMIT = n()")
    for limit in (300, 900):
        write("far.py", f"N = {limit}")
        assert files.run_file(Path("mine.py"))["LIMIT"] == limit


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("import sys; sys.exit(0)", "SystemExit"),
        ("1 +", "SyntaxError"),
        ("input()", ".*reads standard input"),
        ("import tuttugo_sim as ts; ts.run('fill-or-bust', policies='mine.py:mine')", ".*asks for itself"),
    ],
)
def test_a_file_that_fails_is_named_with_its_line(line, message):
    with pytest.raises(ts.PolicyError, match=f"mine.py, line 2: {message}"):
        ts.run(GAME, policies=[policy_file(line)])


def test_a_file_that_never_ends_is_named(monkeypatch):
    monkeypatch.setattr(files, "_LONGEST_SECONDS", 0.4)
    with pytest.raises(ts.PolicyError, match=r"mine.py, line 2: the file is still running"):
        ts.run(GAME, policies=[policy_file("while True: pass")])


@pytest.mark.slow
def test_printing_leaves_json_clean():
    mine = policy_file("import os; print('hello'); os.write(1, b'raw')", "print('at', view.scores); return True")
    done = cli_process("run", GAME, "--policy", mine, "--games", "1", "--json")
    assert json.loads(done.stdout)["games"] == 1
    assert all(text in done.stderr for text in ("hello", "raw", "at [0 0]"))


def length(policy, **keys):
    return ts.run(GAME, policies=[policy], games=300, **keys).to_json()["metrics"]


@fill_or_bust.policy
def banks_at(view, limit):
    return view.turn_points >= limit


@pytest.mark.slow
def test_namesakes_are_labelled_by_file(no_reports):
    both = [policy_file(f"LIMIT = {limit}", name=f"{folder}/p.py") for folder, limit in (("x", 300), ("y", 900))]
    runs = ts.sweep(GAME, sweep={"policies": both}, games=300, out="o").runs
    assert [run.to_json()["metrics"] for run in runs] == [length(banks_at(300)), length(banks_at(900))]
    variants = {name: {"policies": [name]} for name in both}
    for result in (ts.sweep("o/experiment.toml"), ts.sweep(GAME, variants=variants, games=10)):
        assert [run.policies for run in result.runs] == [[name] for name in both]
    assert ts.run(GAME, policies=both, games=10).policies == both
    assert all(name in str(ts.tournament(GAME, policies=both, games=100)) for name in both)
    with pytest.raises(ts.InputError, match="same value twice"):
        ts.sweep(GAME, sweep={"policies": [both[0], f"y/../{both[0]}"]})
