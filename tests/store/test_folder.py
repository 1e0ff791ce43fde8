"""No command deletes or replaces games played, another's result, an index or an edit."""

import json
import shutil
from pathlib import Path

import pytest
from support import ROOT, files_in, write

import tuttugo_sim as ts
from tuttugo_sim.store import tally_list
from tuttugo_sim.store.marker import MARKER

pytestmark = pytest.mark.usefixtures("no_drawing", "no_examples")
SMALL = {"games": 50, "metrics": "core"}
TEXT = 'game = "tuttugo"\ngames = 50\nmetrics = "core"\n'
OLD = ROOT / "tests" / "fixtures" / "format-1"


def kept(folder):
    return {name: content for name, content in files_in(folder).items() if ".kept-" in name}


def warnings_in(capsys):
    return [line for line in capsys.readouterr().err.splitlines() if "Warning" in line]


def test_games_stay_until_they_are_pruned(no_reports, monkeypatch, capsys):
    monkeypatch.setattr(tally_list, "_MANY_FILES", 3)
    ts.sweep(write("e.toml", TEXT), games=200, outcomes=True)
    first = set(Path("results/e").glob("*/*.parquet"))
    ts.sweep("e.toml", seed=2)
    assert "prune" not in capsys.readouterr().err
    last = ts.sweep("e.toml", outcomes=True)
    assert "keeps 3 files" in capsys.readouterr().err
    deleted = ts.prune("results")
    assert (len(deleted), first < set(deleted), ts.prune("results/e")) == (3, True, [])
    assert ts.load("results/e").runs[0].to_json() == last.runs[0].to_json()
    assert len(list(Path("results/e/outcomes").iterdir())) == 1


def test_pruning_keeps_a_searchs_games_and_never_guesses(no_reports):
    ts.tune("tuttugo", sweep={"stake": [1, 2]}, targets={"length": {"max": 99}}, **SMALL, out="out")
    assert ts.prune("out") == []
    Path("out/tallies.json").unlink()
    with pytest.raises(ts.InputError, match="all are kept"):
        ts.prune("out")


INTRUDERS = {
    "same stem": lambda: ts.sweep(write("old/e.toml", TEXT + "seed = 2")),
    "other file": lambda: ts.sweep(write("f.toml", TEXT + "seed = 2"), out="results/e"),
    "no file": lambda: ts.sweep("tuttugo", games=9, seed=2, out="results/e"),
    "run": lambda: ts.run("tuttugo", **SMALL, out="results/e"),
    "solve": lambda: ts.solve("tuttugo", out="results/e"),
    "compare": lambda: ts.compare({"stake": 1}, {"stake": 2}, out="results/e"),
    "sweep onto a run": lambda: ts.sweep("e.toml", out="results/run"),
    "other game": lambda: ts.run("fill-or-bust", out="results/run"),
    "index": lambda: ts.run("tuttugo", out="results"),
    "inside": lambda: ts.run("tuttugo", out="results/e/figures/new"),
}


@pytest.mark.parametrize("recorded", [True, False], ids=["with owners", "as released"])
def test_anothers_folder_is_refused_untouched(recorded):
    ts.sweep(write("e.toml", TEXT))
    ts.run("tuttugo", **SMALL, out="results/run")
    ts.report("results")
    for path in () if recorded else Path("results").rglob(MARKER):
        marker = json.loads(path.read_text())
        write(path, json.dumps({key: each for key, each in marker.items() if key not in ("owner", "checksums")}))
    before = files_in("results")
    for name, intrude in INTRUDERS.items():
        with pytest.raises(ts.InputError, match="another experiment|their index|inside another result"):
            intrude()
        assert files_in("results") == before, name


def test_the_usual_loops_need_no_flag(no_reports, monkeypatch):
    ts.sweep(write("here/e.toml", TEXT), out="here/results/e")
    monkeypatch.chdir(Path("here").rename("there"))
    ts.sweep(write("e.toml", TEXT + "[targets]\nlength = { max = 99 }"))
    ts.tune(Path("e.toml").absolute())
    ts.sweep(Path("e.toml").rename("moved.toml"), kind="tune", out="results/e")
    assert ts.sweep(write("moved.toml", TEXT + "seed = 3"), out="results/e").runs[0].seed == 3
    ts.run("tuttugo", **SMALL, out="run")
    assert ts.sweep("run/experiment.toml", out="run").kind == "run"
    assert ts.run("tuttugo", rules={"stake": 2}, games=60, out="run").games == 60
    assert not kept(".")


def test_a_twin_shares_the_folder_until_one_is_edited(no_reports):
    for name in ("a/e.toml", "b/e.toml"):
        ts.sweep(write(name, TEXT))
    ts.sweep(write("a/e.toml", TEXT + "seed = 2"))
    with pytest.raises(ts.InputError, match="another experiment"):
        ts.sweep("b/e.toml")


def test_a_file_of_the_same_name_is_called_a_different_one(no_reports):
    ts.sweep(write("e.toml", TEXT))
    with pytest.raises(ts.InputError, match="about tuttugo, from a different file that is also named e.toml"):
        ts.sweep(write("old/e.toml", 'game = "fill-or-bust"'))


def test_stored_experiments_have_default_folders_of_their_own(no_reports):
    folders = ["results/e", "results/m", "old/e"]
    for seed, folder in enumerate(folders):
        ts.run("tuttugo", seed=seed, **SMALL, out=folder)
    before = list(map(files_in, folders))
    again = [ts.sweep(f"{folder}/experiment.toml", games=60).folder for folder in folders * 2]
    assert (again[0], len(set(again))) == (Path("results/e-again"), 3)
    assert list(map(files_in, folders)) == before
    assert ts.sweep(write("experiment.toml", TEXT)).folder == Path("results/experiment")


def test_another_question_keeps_the_earlier_result(no_reports, capsys):
    ts.run("tuttugo", **SMALL, out="o")
    before = files_in("o")
    ts.solve("tuttugo", out="o")
    (warning,) = warnings_in(capsys)
    assert "`run tuttugo`" in warning
    for name in ("result.json", "summary.csv", "experiment.toml"):
        assert kept("o")[name.replace(".", ".kept-1.")] == before[name]
    ts.sweep("tuttugo", **SMALL, out="o")
    ts.tune("tuttugo", targets={"length": {"max": 99}}, **SMALL, out="o")
    assert (ts.load("o").kind, len(warnings_in(capsys))) == ("tune", 2)
    assert {"result.kept-3.json", "experiment.kept-3.toml"} <= set(kept("o"))


def test_a_result_inside_another():
    for folder in ("o", "o/sub"):
        ts.run("tuttugo", **SMALL, out=folder)
    for used, other in (("o", "o/sub"), ("o/sub", "o")):
        before = files_in(other)
        ts.run("tuttugo", seed=2, **SMALL, out=used)
        assert len(ts.prune(used)) == 1
        ts.report(used)
        assert all(name.startswith("sub/") for name, _ in before.items() ^ files_in(other).items())
    with pytest.raises(ts.InputError, match="needs outcomes"):
        ts.run("tuttugo", **SMALL, out="o/outcomes")


def test_an_edited_file_is_kept_and_named(capsys):
    ts.sweep(write("e.toml", TEXT + "[sweep]\nstake = [1, 2]"), outcomes=True)
    names = [*json.loads(Path("results/e", MARKER).read_text())["outputs"]]
    names += [name for name in files_in("results/e") if name.startswith("outcomes/")]
    for name in names:
        write(f"results/e/{name}", f"my {name}")
    ts.sweep("e.toml", outcomes=True, show=["length"])
    warnings = capsys.readouterr().err
    assert sorted(kept("results/e").values()) == sorted(f"my {name}".encode() for name in names)
    assert all(str(Path("results/e", name)) in warnings for name in names)


@pytest.mark.parametrize("folder", ["results", "results/e"])
def test_report_keeps_each_edit(folder):
    ts.sweep(write("e.toml", TEXT))
    ts.report(folder)
    for text in ("one", "two"):
        write(f"{folder}/README.md", text)
        ts.report(folder)
    assert kept(folder) == {"README.kept-1.md": b"one", "README.kept-2.md": b"two"}


def test_an_edit_that_was_run_in_its_folder_outlives_the_next_sweep(no_reports):
    ts.sweep(write("e.toml", TEXT))
    stored = Path("results/e/experiment.toml")
    edited = stored.read_text().replace("seed = 1", "seed = 7")
    assert ts.sweep(write(stored, edited), out="results/e").runs[0].seed == 7
    ts.sweep("e.toml")
    assert list(kept("results/e")) == ["experiment.kept-1.toml"]


def test_a_folder_as_released_goes_on(capsys):
    before = files_in(shutil.copytree(OLD / "sweep", "results/e"))
    write("results/e/README.md", "mine, for all that anyone can tell")
    ts.sweep(write("e.toml", TEXT))
    (warning,) = warnings_in(capsys)
    assert "README.kept-1.md" in warning
    assert {*before.values()} - {*files_in("results/e").values()} == {before[MARKER]}
    once = kept("results/e")
    ts.sweep("e.toml", seed=2)
    assert kept("results/e") == once


def test_someone_elses_folder_is_refused_untouched(no_reports):
    write("theirs/summary.csv", "mine")
    with pytest.raises(ts.InputError, match="not our results"):
        ts.sweep("tuttugo", **SMALL, out="theirs")
    assert [(path.name, path.read_text()) for path in Path("theirs").iterdir()] == [("summary.csv", "mine")]
    with pytest.raises(ts.InputError, match="is a file"):
        ts.sweep("tuttugo", **SMALL, out="theirs/summary.csv")


def test_what_the_designer_adds_is_left_alone(no_reports):
    ts.sweep("tuttugo", **SMALL, out="out")
    added = [
        write(name, "mine")
        for name in ("out/notes.txt", "out/figures/01-sketch.png", "out/tallies/mine.parquet", "outside.txt")
    ]
    marker = json.loads(Path("out", MARKER).read_text())
    write(Path("out", MARKER), json.dumps(marker | {"outputs": [*marker["outputs"], "../outside.txt"]}))
    ts.sweep("tuttugo", games=60, out="out")
    assert all(Path(name).read_text() == "mine" for name in added)


@pytest.mark.parametrize(
    "damage", ["", "[]", '{"format": 1, "outputs": [5]}', '{"format": 1, "outputs": [], "owner": 5}']
)
def test_a_damaged_marker_loses_nothing(no_reports, damage):
    ts.sweep(write("e.toml", TEXT))
    write(Path("results/e", MARKER), damage)
    write("results/e/summary.csv", "edited")
    with pytest.raises(ts.InputError, match="another experiment"):
        ts.run("fill-or-bust", out="results/e")
    ts.sweep("e.toml")
    assert kept("results/e")["summary.kept-1.csv"] == b"edited"


def test_another_question_keeps_the_result_under_a_damaged_marker(no_reports):
    ts.run("tuttugo", **SMALL, out="o")
    before = files_in("o")
    write(Path("o", MARKER), "")
    ts.solve("tuttugo", out="o")
    assert kept("o")["result.kept-1.json"] == before["result.json"]


@pytest.mark.parametrize("name", ["figures", "tallies", ".tuttugo-sim.lock"])
def test_nothing_is_written_through_a_link(no_reports, name):
    ts.run("tuttugo", **SMALL, out="out")
    Path("elsewhere").mkdir()
    link = Path("out", name)
    if link.exists():
        link.rename("moved")
    link.symlink_to("../elsewhere")
    with pytest.raises(ts.InputError, match="is a link"):
        ts.run("tuttugo", **SMALL, seed=2, out="out")
    assert not files_in("elsewhere")
