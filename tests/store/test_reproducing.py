"""A result that travels: through git, to another folder or machine, or into another process."""

import copy
import html
import json
import multiprocessing
import pickle
import re
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT, files_in, write
from typer.testing import CliRunner

import tuttugo_sim as ts
from tuttugo_sim.cli.commands import app
from tuttugo_sim.experiment.files.sources import read_experiment
from tuttugo_sim.experiment.files.writing import plain_data
from tuttugo_sim.games import tuttugo
from tuttugo_sim.store.reproducing import experiment_text

pytestmark = pytest.mark.usefixtures("no_drawing")
TEXT = 'game = "tuttugo"\ngames = 50\n[sweep]\nstake = [1, 2]\n'
POLICY = "from tuttugo_sim.games import tuttugo\n@tuttugo.policy\ndef mine(view, at=2): return view.free[-1]"


def typed(command, *more):
    done = CliRunner().invoke(app, [*shlex.split(command)[1:], *more], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def git(*words):
    identity = ["-c", "user.name=A", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false"]
    return subprocess.run(["git", *identity, *words], check=True, capture_output=True, text=True).stdout


def publish():
    ts.sweep("e.toml")
    ts.report("results")


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_published_results_in_a_clone(monkeypatch, tmp_path, capsys):
    shutil.copy(ROOT / ".gitignore", Path(write("origin/e.toml", TEXT)).parent)
    monkeypatch.chdir("origin")
    publish()
    made = ts.load("results/e")
    Path("results/e/report.html").unlink()  # git ignores it, and a result's text would point to it
    git("init"), git("add", "."), git("commit", "-m", "Publish")
    git("clone", "--config", "core.autocrlf=true", ".", "../clone")

    monkeypatch.chdir(tmp_path / "clone")
    monkeypatch.setattr("tuttugo_sim.jit.cache.source_digest", lambda module: "edited")
    opened = ts.load("results/e")
    assert (opened.to_json(), repr(opened), repr(opened.runs)) == (made.to_json(), repr(made), repr(made.runs))
    assert not ts.compare("results/e", made).changes.value.any()
    with pytest.raises(ts.InputError, match="To rebuild the folder: ") as refusal:
        ts.report("results/e")
    typed(str(refusal.value).rpartition(": ")[2])
    assert git("diff") == ""
    ts.report("results/e")
    publish()
    git("add", ".")
    assert git("status", "--porcelain") == ""

    monkeypatch.chdir(tmp_path / "origin")
    write("e.toml", TEXT.replace("50", "60"))
    publish()
    git("commit", "-am", "Play more")
    monkeypatch.chdir(tmp_path / "clone")
    git("pull")
    with pytest.raises(ts.InputError, match="To rebuild"):  # and not the tables of the 50 games
        ts.load("results/e").runs[0].to_json()
    publish()
    assert "Warning" not in capsys.readouterr().err


AWKWARD = st.text(max_size=8) | st.text("a1.,\"'\\#=[]\n\r\x1b\u202e ", max_size=8) | st.just("4.125")
NUMBERS = st.integers(1000, 999_999).map(lambda each: each / 1000) | st.floats(0, 1e30) | st.integers(0, 2**70)


@pytest.mark.slow
@settings(max_examples=40)
@given(
    AWKWARD,
    AWKWARD,
    NUMBERS,
    st.floats(1e-6, 0.5),
    st.integers(0, 2**64 - 1),
    st.lists(st.integers(1, 999), unique=True, min_size=1),
)
def test_a_stored_experiment_means_the_same(title, name, number, share, seed, values):
    keys = {
        "title": title,
        "seed": seed,
        "precision": share,
        "policies": [f"{write('my #1.125.py', POLICY)}:mine(at={min(number, 1e9):.4f})"],
        "variants": {name: {"pace.round": round(min(number, 3600), 2)}, f"{name}.x": {"adapt": False}},
        "sweep": {"stake": values, "starting_dd": [values[:4]], "starting_dd.1": 5},
        "targets": {"minutes": {"min": -number, "max": number}, "win_rate.1": {"max": share}},
    }
    stored = plain_data(read_experiment("tuttugo", keys)[0], Path("out"))
    again = read_experiment(write("out/experiment.toml", experiment_text(stored)), {})[0]
    assert repr(plain_data(again, Path("out"))) == repr(stored)


@pytest.mark.slow
@pytest.mark.parametrize("absolute", [False, True])
def test_the_commands_in_a_report_run_and_name_no_place_on_this_machine(absolute, tmp_path, monkeypatch):
    home = tmp_path if absolute else Path()
    policies = [f"{write(home / 'it is' / 'p.py', POLICY)}:mine(at=1.1250)"]
    sides = [write(home / name, f"stake = {stake}") for stake, name in enumerate(["-a.toml", "b's.toml"], 1)]
    file = write(home / "e.toml", 'policies = ["it is/p.py:mine"]\n' + TEXT)
    ts.run("tuttugo", policies=policies, games=50, metrics="core", out="run")
    ts.run("tuttugo", targets={"minutes": {"max": "4.1250"}}, games=50, out="target")
    ts.compare(*sides, policies=policies, seed=0, games=50, out="compare")
    ts.sweep(file)
    for folder in (tmp_path / name for name in ("run", "target", "compare", "results/e")):
        assert not [name for name, content in files_in(folder).items() if tmp_path.name.encode() in content]
        page = html.unescape((folder / "report.html").read_text("utf-8"))
        *replays, (_, again) = commands = re.findall(r"(folder:</p>\s*)?<pre>(tuttugo-sim .*?)<", page)
        for in_folder, command in commands:
            monkeypatch.chdir(folder if in_folder else tmp_path)
            printed = json.loads(typed(command, "--json"))
            assert command == again or printed["lines"][-1] in page
        assert replays
        stored = ts.load(folder).to_json()["runs"]
        assert [run["metrics"] for run in printed.get("runs", [printed])] == [run["metrics"] for run in stored]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such names")
def test_awkward_paths(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    name = "run-12:30 #?%20[é]"
    made = ts.run("tuttugo", games=50, outcomes=True, out=name)
    monkeypatch.setattr(ts.Run, "_job", None)
    assert len(ts.load(name).runs[0].outcomes()) == 50
    assert "(run-12%3A30%20%23%3F%2520%5B%C3%A9%5D/README.md)" in ts.report(".").read_text("utf-8")

    write(f"home/{name}.toml", "stake = 1")
    ts.sweep(ts.init("tuttugo", "~/new.toml"), sweep={}, rules=f"~/{name}.toml", games=50, out="~/out")
    assert ts.report("~/out") == tmp_path / "home" / "out" / "report.html"
    assert not ts.compare("~/out", made).changes.value.any()
    loaded = ts.load(name)
    monkeypatch.chdir("home")
    assert loaded.runs[0].to_json() == made.to_json()
    assert not list(tmp_path.rglob("~"))


@pytest.mark.parametrize("path", [None, 5, b"out", "", "a\0b", "a" * 5000, "file/in"])
@pytest.mark.parametrize("function", [ts.load, ts.report, ts.prune, lambda path: ts.compare(path, path)])
def test_what_is_no_path(function, path):
    write("file", "")
    with pytest.raises(ts.InputError):
        function(path)


def all_of(result):
    run = getattr(result, "runs", [result])[-1]
    text = repr(result).partition("\n\nThe report is")[0]  # said only while it is there
    return result.to_json(), text, run.to_json(), run.games and run.outcomes().to_json()


@pytest.mark.slow
def test_results_pickle_and_copy_whole(monkeypatch):
    monkeypatch.setenv("COLUMNS", "120")

    @tuttugo.policy
    def own(view):
        return view.free[-1]

    small = {"games": 50, "rules": {"players": 3}}
    target = {"targets": {"length": {"max": 99}}}
    results = [
        ts.run("tuttugo", policies=[own], **small),
        ts.run("fill-or-bust", policies=["by_dice(redraw_below=500)"], **small),
        ts.solve("tuttugo", rules={"players": 3}),
        ts.sweep("tuttugo", sweep={"stake": [1, 2]}, **small, **target, out="out"),
        ts.load("out"),
        ts.tune("tuttugo", **small, **target).runs[0],
        ts.audit("tuttugo", **small),
        ts.tournament("tuttugo", policies=[own, "random"], **small),
        ts.compare({"stake": 1}, {"stake": 2}, games=50),
    ]
    expected = list(map(all_of, results))
    copies = copy.deepcopy(results)
    shutil.rmtree("out")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        for seen, wanted in zip(pool.map(all_of, copies), expected, strict=True):
            assert seen == wanted


def test_errors_pickle():
    error = ts.PolicyError("failed", "policies")
    error.story = "so far"
    back = pickle.loads(pickle.dumps(error))
    assert (type(back), str(back), back.key, back.story) == (ts.PolicyError, "failed", "policies", "so far")
