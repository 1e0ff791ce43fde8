"""Real worker processes, on loopback."""

import logging
import os
import signal
import socket
import sys

import pytest
from support import write

import tuttugo_sim as ts
from tuttugo_sim.games import fill_or_bust
from tuttugo_sim.play import cluster, work

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.xdist_group("cluster")


@pytest.fixture(scope="module")
def client():
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": logging.CRITICAL}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **settings) as local, local.get_client() as client:
        yield client


@pytest.mark.slow
def test_own_policies_and_solved_tables_survive_a_killed_worker(client, monkeypatch):
    write("helpers.py", "def enough(points, limit): return points >= limit")
    write(
        "mine.py",
        "import helpers\nfrom tuttugo_sim.games import fill_or_bust\n"
        "@fill_or_bust.policy\ndef mine(view, limit=1): return helpers.enough(view.turn_points, limit)",
    )
    keys = {
        "policies": ["mine.py:mine", "best_win"],
        "rules": {"goal": 1500},
        "sweep": {"policy.limit": [300, 400, 500]},
        "games": 300_000,
    }
    local = ts.sweep("fill-or-bust", **keys)
    victims, take = list(client.run(os.getpid).values())[:1], work._BegunWork.take

    def kill_midway(self, games, tally):
        if victims and self.done:
            os.kill(victims.pop(), getattr(signal, "SIGKILL", signal.SIGTERM))
        take(self, games, tally)

    monkeypatch.setattr(work._BegunWork, "take", kill_midway)
    monkeypatch.setattr(cluster.Cluster, "chunk_seconds", 0.02)
    assert ts.sweep("fill-or-bust", **keys, scheduler=client.scheduler.address).to_json() == local.to_json()
    assert not victims


def test_a_policys_failure_on_a_worker_is_reported(client):
    write("red.py", "from tuttugo_sim.games import tuttugo\n@tuttugo.policy\ndef red(view): return tuttugo.RED")
    with pytest.raises(ts.PolicyError, match="policy red"):
        ts.run("tuttugo", policies=["red.py:red"], games=10, scheduler=client.scheduler.address)


@pytest.mark.slow
def test_house_rules_from_python_play_and_fail_on_workers(client):
    @fill_or_bust.house_rule("after_turn", memory=["gifts"])
    def gift(table, seat=2):
        table.memory.gifts += table.add_score(seat, int(table.random() * 500))

    keys, address = {"house_rules": [gift], "games": 5000}, client.scheduler.address
    assert ts.run("fill-or-bust", **keys, scheduler=address).to_json() == ts.run("fill-or-bust", **keys).to_json()
    with pytest.raises(ts.PolicyError, match=r"line \d+: house rule gift\(seat=3\).* seat 3 .*--seed 1 --game 0$"):
        ts.run("fill-or-bust", house_rules=[gift(seat=3)], games=10, scheduler=address)


def test_a_worker_with_another_version_is_refused(client, monkeypatch):
    monkeypatch.setattr(cluster, "VERSION", "0.0.1")
    with pytest.raises(ts.InputError, match=r"worker tcp://127.0.0.1.* but this is 0.0.1"):
        ts.run("tuttugo", games=10, scheduler=client.scheduler.address)


def test_a_worker_on_another_python_is_refused_before_code_is_sent(client, monkeypatch):
    monkeypatch.setattr(cluster, "_PYTHON", "3.1")
    monkeypatch.delattr(distributed.Client, "run")
    with pytest.raises(ts.InputError, match=r"worker tcp://127.0.0.1.* has Python 3\.\d\d, but this is 3\.1\."):
        ts.run("tuttugo", games=10, scheduler=client.scheduler.address)


def test_a_local_cluster():
    keys = {"policies": ["random", "likeliest"], "rules": {"die.blue": 2, "players": 2}, "games": 20_000}
    assert (
        ts.tournament("tuttugo", **keys, scheduler="local", threads=1).to_json()
        == ts.tournament("tuttugo", **keys).to_json()
    )


def test_an_unreachable_scheduler(monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.5)
    with socket.socket() as ours:  # bound but not listening, so the port is nobody else's
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(ts.InputError, match="cannot reach the scheduler at 'tcp://127.0.0.1"):
            ts.run("tuttugo", scheduler=f"tcp://127.0.0.1:{ours.getsockname()[1]}")


def test_a_missing_extra_names_its_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(ts.InputError, match=r'pip install "\.\[cluster\]"'):
        ts.run("tuttugo", scheduler="local")


@pytest.mark.slow
def test_own_metrics_give_the_same_figures_and_errors(client, monkeypatch):
    write("helpers.py", "class Scale:\n    size = 1e-9")
    write(
        "mine.py",
        "import helpers, numpy as np\nfrom tuttugo_sim.games import tuttugo\nSIGNS = {0: -1, 1: 1}\n"
        "@tuttugo.metric\ndef mine(games, bad=-1):\n"
        "    return np.sqrt(games.minutes) * helpers.Scale.size * games.comeback.map(SIGNS) / (games.game != bad)",
    )
    monkeypatch.setattr(cluster.Cluster, "chunk_seconds", 0.02)
    keys, address = {"games": 100_000, "own_metrics": ["mine.py:mine"]}, client.scheduler.address
    assert ts.run("tuttugo", **keys, scheduler=address).to_json() == ts.run("tuttugo", **keys).to_json()
    with pytest.raises(ts.PolicyError, match="own metric mine gave infinity.*--game 54321"):
        ts.run("tuttugo", games=100_000, own_metrics=["mine.py:mine(bad=54321)"], scheduler=address)
