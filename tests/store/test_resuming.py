"""A run in a folder plays only the games that the folder lacks, whatever stopped or damaged the last one."""

import errno
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support import COMMAND, wait_until, write

import tuttugo_sim as ts
from tuttugo_sim.play import work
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
    counts, add = [], work.Done.add
    monkeypatch.setattr(work.Done, "add", lambda self, tally: (counts.append(tally.games), add(self, tally)))
    return counts


def summary(folder):
    return Path(folder, "summary.csv").read_bytes()


def tally_files(folder):
    return sorted(Path(folder, "tallies").glob("*.parquet"))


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
