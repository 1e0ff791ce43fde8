import errno
import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from support import COMMAND, cli, wait_until, write

import tuttugo_sim as ts
from tuttugo_sim.play import work
from tuttugo_sim.store.marker import MARKER
from tuttugo_sim.store.tally_store import ParquetTallyStore

pytestmark = pytest.mark.usefixtures("no_reports")
SMALL = {"sweep": {"starting_dd": [2, 3, 4]}, "games": 3000}
POLICY = """
import pathlib
from tuttugo_sim.games import tuttugo
pathlib.Path("ran").touch()
@tuttugo.policy
def mine(view): return view.free[{}]
"""


@pytest.fixture
def played(monkeypatch):
    """The games played, chunk by chunk."""
    counts, take = [], work._BegunWork.take
    monkeypatch.setattr(
        work._BegunWork, "take", lambda self, games, tally: (counts.append(tally.games), take(self, games, tally))
    )
    return counts


def summary(folder):
    return Path(folder, "summary.csv").read_bytes()


def tally_files(folder):
    return sorted(Path(folder, "tallies").glob("*.parquet"))


def test_a_stored_result_opens_whole():
    made, loaded = ts.sweep("tuttugo", **SMALL, out="out", title="Mine"), ts.load("out")
    assert loaded.to_json() == made.to_json()
    assert (loaded.title, loaded.experiment["seed"], loaded.versions["tuttugo-sim"]) == ("Mine", 1, ts.__version__)
    assert loaded.runs[1].tables["ante_escalation"].equals(made.runs[1].tables["ante_escalation"])
    assert loaded.runs[1].outcomes().equals(made.runs[1].outcomes())
    assert pd.read_csv("out/summary.csv", converters={"value": float}).value.equals(made.metrics.value)
    assert set(pd.read_parquet("out/tallies").name) >= {"games", "length"}


def test_an_edit_reuses_what_still_holds_and_nothing_else(played):
    ts.sweep("tuttugo", **SMALL, out="out")
    edits = [
        ({}, 0),
        ({"sweep": {"starting_dd": [3, 4, 5]}}, 3000),
        ({"games": 4000}, 3000),
        ({"title": "New"}, 0),
        ({"seed": 2}, 12_000),
        ({"games": 1000}, 3000),
    ]
    keys = SMALL
    for edit, games in edits:
        played.clear()
        ts.sweep("tuttugo", **(keys := keys | edit), out="out")
        assert sum(played) == games
        ts.sweep("tuttugo", **keys, out="fresh")
        assert summary("out") == summary("fresh")
        shutil.rmtree("fresh")
    played.clear()
    ts.sweep("tuttugo", **SMALL, out="out")
    assert sum(played) == 0


def test_an_edited_policy_or_simulator_is_played_again(played, monkeypatch):
    for place, games in ((0, 100), (0, 0), (-1, 100)):
        played.clear()
        ts.run("tuttugo", policies=[write("mine.py", POLICY.format(place)) + ":mine"], games=100, out="out")
        assert sum(played) == games
    ts.run("tuttugo", games=100, out="out")
    played.clear()
    monkeypatch.setattr("tuttugo_sim.jit.cache.source_digest", lambda module: "edited")
    ts.run("tuttugo", games=100, out="out")
    assert (sum(played), len(tally_files("out"))) == (100, 4)


@pytest.mark.parametrize("damage", ["cut", "empty", "flip", "swap"])
def test_a_damaged_tally_file_is_redone(played, damage):
    ts.sweep("tuttugo", **SMALL, out="out")
    before, (file, other, _) = summary("out"), tally_files("out")
    content = file.read_bytes()
    flipped = content[:1500] + bytes(byte ^ 1 for byte in content[1500:1510]) + content[1510:]
    file.write_bytes({"cut": content[:-50], "empty": b"", "flip": flipped, "swap": other.read_bytes()}[damage])
    with pytest.raises(ts.InputError, match="damaged"):
        [run.tables for run in ts.load("out").runs]
    played.clear()
    ts.sweep("tuttugo", **SMALL, out="out")
    assert (summary("out"), sum(played)) == (before, 3000)


def test_a_full_disk_loses_only_the_point_in_hand(played, monkeypatch):
    write_file = ParquetTallyStore._write

    def full_after_two(self, name, batches):
        if len(tally_files("out")) == 2:
            raise OSError(errno.ENOSPC, "No space left on device")
        write_file(self, name, batches)

    with monkeypatch.context() as patch:
        patch.setattr(ParquetTallyStore, "_write", full_after_two)
        with pytest.raises(OSError, match="No space"):
            ts.sweep("tuttugo", **SMALL, out="out")
    with pytest.raises(ts.InputError, match="has not run to the end"):
        ts.load("out")
    played.clear()
    ts.sweep("tuttugo", **SMALL, out="out")
    assert sum(played) == 3000
    ts.sweep("tuttugo", **SMALL, out="whole")
    assert summary("out") == summary("whole")


def test_a_long_point_is_saved_as_it_goes(played, monkeypatch):
    def crash_midway(self, amount):
        if sum(played) > 100_000:
            raise RuntimeError

    with monkeypatch.context() as patch:
        patch.setattr(work, "_CHECKPOINT_SECONDS", 0)
        patch.setattr("tuttugo_sim.play.executors.Threads.chunk_seconds", 0.002)
        patch.setattr("tuttugo_sim.base.progress.Progress.advance", crash_midway)
        with pytest.raises(RuntimeError):
            ts.run("tuttugo", games=400_000, out="out", threads=1)
    assert len(tally_files("out")) == 1
    played.clear()
    resumed = ts.run("tuttugo", games=400_000, out="out")
    assert 0 < sum(played) < 350_000
    assert resumed.metrics.equals(ts.run("tuttugo", games=400_000).metrics)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_after_ctrl_c_and_kill_the_same_command_goes_on():
    file = write("long.toml", 'game = "tuttugo"\ngames = "600k"\n[sweep]\nstake = { from = 1, to = 24 }')
    for stopper, status in ((signal.SIGINT, 130), (signal.SIGKILL, -9)):
        before = len(tally_files("results/long"))
        process = subprocess.Popen([*COMMAND, "sweep", file, "--threads", "1"], stderr=subprocess.PIPE, text=True)
        wait_until(lambda before=before: len(tally_files("results/long")) > before + 1)
        with pytest.raises(ts.InputError, match="in use by another run"):
            ts.sweep(file)
        process.send_signal(stopper)
        assert "Traceback" not in process.communicate()[1]
        assert process.returncode == status
    ts.sweep(file)
    ts.sweep(file, out="undisturbed")
    assert summary("results/long") == summary("undisturbed")


def test_someone_elses_folder_is_refused_untouched():
    write("theirs/summary.csv", "mine")
    with pytest.raises(ts.InputError, match="not our results"):
        ts.sweep("tuttugo", **SMALL, out="theirs")
    assert [(path.name, path.read_text()) for path in Path("theirs").iterdir()] == [("summary.csv", "mine")]
    with pytest.raises(ts.InputError, match="is a file"):
        ts.sweep("tuttugo", **SMALL, out="theirs/summary.csv")


def test_what_the_designer_adds_is_left_alone():
    ts.sweep("tuttugo", **SMALL, out="out")
    added = [
        write(name, "mine")
        for name in ("out/notes.txt", "out/figures/01-sketch.png", "out/tallies/mine.parquet", "outside.txt")
    ]
    marker = json.loads(Path("out", MARKER).read_text())
    write(Path("out", MARKER), json.dumps(marker | {"outputs": [*marker["outputs"], "../outside.txt"]}))
    ts.sweep("tuttugo", games=50, out="out")
    assert all(Path(name).read_text() == "mine" for name in added)


def test_outcomes_are_stored_on_request_and_opening_runs_no_policy_file():
    keys = {"policies": [write("mine.py", POLICY.format(0)) + ":mine"], "games": 500}
    made = ts.run("tuttugo", **keys, out="kept", outcomes=True)
    ts.run("tuttugo", **keys, out="bare")
    Path("ran").unlink()
    assert ts.load("kept").runs[0].outcomes().equals(made.outcomes())
    with pytest.raises(ts.InputError, match="outcomes = true"):
        ts.load("bare").runs[0].outcomes()
    ts.compare("kept", "bare")
    cli("report", "bare")
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"format": 3}, "format 3, from a newer"),
        ({"runs": [{}]}, "damaged"),
        ({"rows": 5}, "damaged"),
        ({"kind": "tune"}, "damaged"),
        ({"kind": "other"}, "damaged"),
        ({"kind": "tournament", "search": {"entrants": 5, "ladder": 1}}, "damaged"),
        ({"experiment": {"game": "other"}}, "damaged"),
    ],
)
def test_a_result_that_cannot_be_read(edit, message):
    ts.run("tuttugo", games=10, out="out")
    write("out/result.json", json.dumps(json.loads(Path("out/result.json").read_text()) | edit))
    with pytest.raises(ts.InputError, match=message):
        ts.load("out")


def test_an_edited_figure_is_not_passed_off_as_ours(capsys):
    ts.run("tuttugo", games=10, out="out")
    write("out/result.json", Path("out/result.json").read_text().replace('"games": 10', '"games": 90'))
    ts.load("out")
    assert "result.json was edited or damaged" in capsys.readouterr().err
