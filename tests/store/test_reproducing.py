"""A result can be made again from its folder: in a clone, on another machine, and by the commands in its report."""

import html
import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT, cli, files_in, write

import tuttugo_sim as ts
from tuttugo_sim.experiment.files.sources import read_experiment
from tuttugo_sim.experiment.files.writing import plain_data
from tuttugo_sim.store.reproducing import experiment_text
from tuttugo_sim.store.stored import read_study

pytestmark = pytest.mark.usefixtures("no_drawing")
TEXT = 'game = "tuttugo"\ngames = 50\n[sweep]\nstake = [1, 2]\n'
POLICY = "from tuttugo_sim.games import tuttugo\n@tuttugo.policy\ndef mine(view, at=2): return view.free[-1]"


def typed(command, *more):
    return cli(*shlex.split(command)[1:], *more).stdout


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


def test_a_command_of_format_1_is_brought_up_to_date():
    result = Path(shutil.copytree(ROOT / "tests" / "fixtures" / "format-1" / "compare", "old"), "result.json")
    old = "tuttugo-sim compare ../a.toml '../b c.toml'  # in this report's folder"
    write(result, json.dumps(json.loads(result.read_text()) | {"command": old}))
    study = read_study(Path("old"))
    assert (study.command, study.command_in_folder) == ('tuttugo-sim compare ../a.toml "../b c.toml"', True)
    assert study.rebuild.endswith(f"{study.command} --out .")
