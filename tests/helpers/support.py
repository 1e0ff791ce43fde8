"""What several test files share."""

import io
import os
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from copy import copy
from dataclasses import replace
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import pytest

from tuttugo_sim.api.questions import single_point
from tuttugo_sim.base.fields import fields_of
from tuttugo_sim.cli import run_command
from tuttugo_sim.engine.jobs.simulation import stop_flag
from tuttugo_sim.engine.kernel.narrating import Event
from tuttugo_sim.engine.learning.brain import beginner
from tuttugo_sim.engine.learning.players import simulation_of
from tuttugo_sim.jit.steps import step
from tuttugo_sim.measure.statistics import Z
from tuttugo_sim.plugins.files import run_file

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "tuttugo_sim"]
NO_CARDS = {"bonus_counts": [0, 0, 0]} | {
    f"{kind}_cards": 0 for kind in ("no_dice", "fill", "must_bust", "vengeance", "double_trouble")
}


def cli(*words, status=0):
    """Runs a command in this process, checks its exit status, and returns its `stdout` and `stderr`."""
    with redirect_stdout(io.StringIO()) as stdout, redirect_stderr(io.StringIO()) as stderr:
        actual = run_command(list(map(str, words)))
    assert actual == status, stderr.getvalue()
    return SimpleNamespace(stdout=stdout.getvalue(), stderr=stderr.getvalue())


def cli_process(*words, status=0, env=None):
    """As `cli`, for what only a process of its own can show."""
    done = subprocess.run(
        [*COMMAND, *map(str, words)], capture_output=True, encoding="utf-8", env=os.environ | (env or {}), timeout=600
    )
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


@contextmanager
def chromium():
    """The system's, driven by Playwright. The test is skipped without it."""
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not path:
        pytest.skip("no Chromium on PATH, so the pages were not tested in a browser")
    from playwright.sync_api import sync_playwright

    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path, args=quiet) as browser:
        yield browser


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return str(name)


def files_in(folder):
    """The content of each, by its name in the folder."""
    paths = (path for path in Path(folder).rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def figure(run, metric, seat=None):
    (found,) = (row for row in run.to_json()["metrics"] if (row["metric"], row["seat"]) == (metric, seat))
    return found


def value(run, metric, seat=None):
    return figure(run, metric, seat)["value"]


def assert_near(estimate, truth):
    """Within 4.5 standard errors."""
    reach = estimate["high"] - estimate["value"] if truth > estimate["value"] else estimate["value"] - estimate["low"]
    assert abs(estimate["value"] - truth) <= 4.5 * reach / Z + 1e-9, (estimate, truth)


@cache
def choices():
    """What experiments/choices.py defines."""
    return run_file(ROOT / "experiments" / "choices.py")


def simulation(game, **keys):
    return simulation_of(single_point(game, keys).base.job)


def simulation_without_learning(game, **keys):
    """What no policy answers is decided at random."""
    job = single_point(game, keys).base.job
    return simulation_of(job, players=[beginner()] * job.rules.players if any(job.learned_decisions) else None)


def rows_of(played, games, first=0):
    rows = np.zeros((games, len(played.columns.names)), np.int64)
    played.play(first, rows, stop_flag())
    return rows


def events_of(played, game):
    return events_in(played, played.log(game, 800_000, stop_flag()))


def events_in(played, log):
    """By the name of each step that the narrator speaks of: its arguments, and the game's fields as they then stood."""
    game, events = played.plain_game(), defaultdict(list)
    for event in played.job.game.kernel.narrator.events(game, log.events.tolist()):
        if isinstance(event, Event):
            fields = {name: copy(getattr(game, name)) for name in fields_of(type(game))}
            found = SimpleNamespace(**fields, arguments=event.arguments, step=event.step.__name__)
            events[found.step].append(found)
            events["all"].append(found)
    return events


@step
def _next_in_script(game, ways, position):
    """The script follows the stop flag and a counter. Each number used is replaced by how many it could have been."""
    script = game.block.stop
    script[1] += 1
    if script[1] + 1 >= len(script):
        raise IndexError("the script has run out")
    number = script[script[1] + 1]
    script[script[1] + 1] = ways
    return number


@cache
def _scripted(rules):
    return type(f"Scripted{rules.__name__}", (rules,), {})


def play_script(played, script):
    """Plays one game on the given luck. Returns its events, and in how many ways each draw could have fallen."""
    job, flag = played.job, np.array([0, 0, *script])
    scripted = simulation_of(replace(job, rules=_scripted(type(job.rules)).build(job.rules.flat())))
    luck = f"{job.game.kernel.game.__module__}.random_number"
    with patch(luck, _next_in_script), patch("tuttugo_sim.jit.cache.load", return_value=None):
        events = events_in(scripted, scripted.log(0, 10_000, flag))
    assert flag[1] == len(script)
    return events, flag[2:].tolist()
