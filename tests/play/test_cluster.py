"""Clusters on loopback. The workers are threads of this process, apart from those of the slow tests."""

import logging
import os
import signal
import socket
import sys
from pathlib import Path

import pytest
from small_games import game_file
from support import write

import tuttugo_sim as ts
from tuttugo_sim.games import fill_or_bust
from tuttugo_sim.play import cluster, work, worker

distributed = pytest.importorskip("distributed")
pytestmark = [pytest.mark.xdist_group("cluster"), pytest.mark.usefixtures("no_reports")]

RULES_MODULE = "tuttugo_sim.games.tuttugo.rules"


def start_cluster(workers, processes):
    return distributed.LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        processes=processes,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        silence_logs=logging.CRITICAL,
    )


@pytest.fixture
def threaded():
    with start_cluster(1, processes=False) as started:
        yield started


@pytest.fixture(scope="module")
def processes():
    with start_cluster(2, processes=True) as started:
        yield started


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(cluster, "_WORKER_SECONDS", 1.5)
    monkeypatch.setattr(cluster, "_WATCH_SECONDS", 0.2)


@pytest.fixture
def midway(monkeypatch):
    """Takes a function, and calls it once, when some games have been played."""
    pending, add = [], work.Done.add

    def add_and_call(self, tally):
        add(self, tally)
        if pending:
            pending.pop()()

    monkeypatch.setattr(work.Done, "add", add_and_call)
    monkeypatch.setattr(cluster.Cluster, "chunk_seconds", 0.05)
    yield pending.append
    assert not pending


@pytest.mark.parametrize("loss", ["worker", "scheduler"])
def test_a_loss_is_reported_and_the_run_goes_on_from_what_was_played(threaded, impatient, midway, monkeypatch, loss):
    def lose():
        if loss == "worker":
            threaded.scale(0)
        else:
            monkeypatch.setattr(cluster, "_SCHEDULER_SECONDS", 0.5)
            threaded.close()

    keys = {"games": 300_000, "out": "out"}
    midway(lose)
    with pytest.raises(ts.InputError, match={"worker": "no worker", "scheduler": "scheduler was lost"}[loss]):
        ts.run("tuttugo", **keys, scheduler=threaded.scheduler_address)
    (checkpoint,) = Path("out/tallies").iterdir()
    assert 0 < int(checkpoint.stem.partition("-")[2]) < 300_000
    assert ts.run("tuttugo", **keys).to_json() == ts.run("tuttugo", games=300_000).to_json()


def test_a_cluster_that_never_has_a_worker(impatient, capsys):
    with start_cluster(0, processes=False) as empty, pytest.raises(ts.InputError, match="no worker"):
        ts.run("tuttugo", games=10, scheduler=empty.scheduler_address)
    assert capsys.readouterr().err.count("no worker") == 1


@pytest.mark.parametrize("name", ["Python", "tuttugo-sim", "dask", "numba", "numpy", "pandas"])
def test_a_worker_plays_nothing_for_another_version(name):
    ours = worker.versions(RULES_MODULE)
    with pytest.raises(ts.InputError, match=f"has {name} .*, but this machine has 0.1"):
        worker.play(b"", RULES_MODULE, ours | {name: "0.1"}, range(1), 1, 0)


def test_a_worker_that_joins_late_is_checked(monkeypatch):
    with start_cluster(0, processes=False) as empty:
        executor = cluster.Cluster(empty.scheduler_address, RULES_MODULE)
        monkeypatch.setattr("numba.__version__", "0.1")
        empty.scale(1)
        with pytest.raises(ts.InputError, match=r"worker tcp://127.0.0.1:\d+ has numba 0.1"):
            executor.wait([])
        executor.close()


def test_a_policys_failure_on_a_worker_is_reported(threaded):
    write("red.py", "from tuttugo_sim.games import tuttugo\n@tuttugo.policy\ndef red(view): return tuttugo.RED")
    with pytest.raises(ts.PolicyError, match="policy red"):
        ts.run("tuttugo", policies=["red.py:red"], games=10, scheduler=threaded.scheduler_address)


def test_own_metrics_give_the_same_figures_and_errors(threaded):
    write(
        "mine.py",
        "from tuttugo_sim.games import tuttugo\n"
        "@tuttugo.metric\ndef mine(games, bad=-1): return games.minutes ** 0.5 / (games.game != bad)",
    )
    keys = {"games": 100_000, "rules": {"max_length": 30}, "own_metrics": ["mine.py:mine"]}
    address = threaded.scheduler_address
    assert ts.run("tuttugo", **keys, scheduler=address).to_json() == ts.run("tuttugo", **keys).to_json()
    with pytest.raises(ts.PolicyError, match="--game 54321"):
        ts.run("tuttugo", games=100_000, own_metrics=["mine.py:mine(bad=54321)"], scheduler=address)


def test_an_unreachable_scheduler(monkeypatch):
    monkeypatch.setattr(cluster, "_SCHEDULER_SECONDS", 0.2)
    with socket.socket() as ours:  # bound but not listening, so the port is nobody else's
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(ts.InputError, match="cannot reach the scheduler at 'tcp://127.0.0.1"):
            ts.run("tuttugo", scheduler=f"tcp://127.0.0.1:{ours.getsockname()[1]}")


def test_a_missing_extra_names_its_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(ts.InputError, match=r'pip install "\.\[cluster\]"'):
        ts.run("tuttugo", scheduler="local")


@pytest.mark.slow
def test_a_local_cluster():
    keys = {"policies": ["random", "likeliest"], "rules": {"die.blue": 2, "players": 2}, "games": 20_000}
    on_cluster = ts.tournament("tuttugo", **keys, scheduler="local", threads=1)
    assert on_cluster.to_json() == ts.tournament("tuttugo", **keys).to_json()


@pytest.mark.slow
def test_an_own_metric_reads_the_designers_file(processes):
    write("limit.txt", "12")
    write("theirs/limit.txt", "1")
    write(
        "mine.py",
        "from tuttugo_sim.games import tuttugo\n"
        "@tuttugo.metric\ndef short(games): return games.length <= int(open('limit.txt').read())",
    )
    with processes.get_client() as client:
        client.run(os.chdir, Path("theirs").absolute())
    keys = {"games": 5000, "own_metrics": ["mine.py:short"]}
    on_cluster = ts.run("tuttugo", **keys, scheduler=processes.scheduler_address)
    assert on_cluster.to_json() == ts.run("tuttugo", **keys).to_json()


@pytest.mark.slow
def test_an_own_game_plays_and_fails_on_workers_that_lack_its_file(processes):
    write("sides.py", "def sides(turn):\n    return 12 // (40 - turn) % 5 + 2")
    members = "def play_turn(self):\n    self.score[self.seat] += self.roll(sides(self.turn))"
    members += "\n    if self.score[self.seat] > self.goal and self.ask(self.seat, 'stop'): self.finish()"
    after = "from sides import sides\n@Mine.policy('stop')\ndef late(view): return view.turn > 3"
    file = game_file(f"goal = ts.key(5, 'goal')\n{members}", after)
    keys, address = {"policies": ["late(mistakes=0.1)"], "games": 50_000}, processes.scheduler_address
    assert ts.run(file, **keys, scheduler=address).to_json() == ts.run(file, **keys).to_json()
    with pytest.raises(ts.PolicyError, match="sides.py, line 2.*ZeroDivisionError"):
        ts.run(file, **keys, rules={"goal": 500}, scheduler=address)


@pytest.mark.slow
def test_house_rules_from_python_play_and_fail_on_workers(processes):
    @fill_or_bust.house_rule("after_turn", memory=["gifts"])
    def gift(table, seat=2):
        table.memory.gifts += table.add_score(seat, int(table.random() * 500))

    keys, address = {"house_rules": [gift], "games": 5000}, processes.scheduler_address
    assert ts.run("fill-or-bust", **keys, scheduler=address).to_json() == ts.run("fill-or-bust", **keys).to_json()
    with pytest.raises(ts.PolicyError, match=r"line \d+: house rule gift\(seat=3\).* seat 3 .*--seed 1 --game 0$"):
        ts.run("fill-or-bust", house_rules=[gift(seat=3)], games=10, scheduler=address)


@pytest.mark.slow
def test_own_policies_and_solved_tables_survive_a_killed_worker(processes, midway):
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
        "games": 60_000,
    }
    on_threads = ts.sweep("fill-or-bust", **keys)
    with processes.get_client() as client:
        victim, _ = client.run(os.getpid).values()
    midway(lambda: os.kill(victim, getattr(signal, "SIGKILL", signal.SIGTERM)))
    assert ts.sweep("fill-or-bust", **keys, scheduler=processes.scheduler_address).to_json() == on_threads.to_json()
