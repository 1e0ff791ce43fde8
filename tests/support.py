"""What several test files share."""

import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from tuttugo_sim.api.questions import single_point
from tuttugo_sim.engine.simulation import Simulation, stop_flag
from tuttugo_sim.measure.statistics import Z

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "tuttugo_sim"]
NO_CARDS = {"bonus_counts": [0, 0, 0]} | {
    f"{kind}_cards": 0 for kind in ("no_dice", "fill", "must_bust", "vengeance", "double_trouble")
}


def cli(*words, status=0, env=None):
    done = subprocess.run(
        [*COMMAND, *map(str, words)], capture_output=True, encoding="utf-8", env=os.environ | (env or {}), timeout=600
    )
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return str(name)


def figure(run, metric, seat=None):
    (found,) = (row for row in run.to_json()["metrics"] if (row["metric"], row["seat"]) == (metric, seat))
    return found


def value(run, metric, seat=None):
    return figure(run, metric, seat)["value"]


def assert_near(estimate, truth):
    """Within 4.5 standard errors."""
    reach = estimate["high"] - estimate["value"] if truth > estimate["value"] else estimate["value"] - estimate["low"]
    assert abs(estimate["value"] - truth) <= 4.5 * reach / Z + 1e-9, (estimate, truth)


def simulation(game, **keys):
    return Simulation(single_point(game, keys).base.job)


def rows_of(played, games, first=0):
    rows = np.zeros((games, len(played.columns)), np.int64)
    played.play(first, rows, stop_flag())
    return rows


def events_of(played, game):
    return played.log(game, 200_000, stop_flag()).events
