"""Timing on a noisy machine: rivals take turns, and each keeps its best."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import tuttugo_sim as ts

Speed = Callable[[], float]  # plays for a moment, and returns its rate
Rows = Iterator[list[str]]

GAMES = ("tuttugo", "fill-or-bust")
TWO_THREADS = "two threads"  # in the name of a rival that needs both cores


def race(rivals: dict[str, Speed], turns: int = 5) -> dict[str, float]:
    """The best rate of each rival."""
    best = dict.fromkeys(rivals, 0.0)
    for turn in range(turns):
        for name, rate in rivals.items():
            measured = rate() if TWO_THREADS in name else on_a_core(rate, turn)
            best[name] = max(best[name], measured)
    return best


def on_a_core(rate: Speed, turn: int) -> float:
    """Measures a rate on this turn's core, since virtual cores differ in speed."""
    if not hasattr(os, "sched_setaffinity"):
        return rate()
    cores = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, [cores[turn % len(cores)]])
    try:
        return rate()
    finally:
        os.sched_setaffinity(0, cores)


def simulator(game: str, seconds: float = 1, **keys: Any) -> Speed:
    """Games per second through `ts.run`, tallies and metrics included."""

    def rate(games: int) -> float:
        started = time.perf_counter()
        ts.run(game, games=games, **{"threads": 1} | keys)
        return games / (time.perf_counter() - started)

    rate(2000)  # compiles and solves
    tried = 2000
    while (games := int(rate(tried) * seconds) + 1) > 4 * tried:  # a short run is mostly its start
        tried = games // 3
    for _ in range(2):  # a designer's function is compiled again once it is busy
        games = int(rate(games) * seconds) + 1
    return lambda: rate(games)


def mean(game: str, metric: str, **keys: Any) -> float:
    """A metric's value, which is 0 if the game has no such metric."""
    found = ts.run(game, games=50_000, **keys).metrics
    return float(found[found.metric == metric].value.sum())


def yardstick(program: Path, game: str, seconds: float = 1) -> Speed:
    """Games per second of the C program."""

    def rate(games: int) -> float:
        printed = subprocess.run([program, game, str(games)], capture_output=True, check=True).stdout
        return float(json.loads(printed)["games_per_s"])

    games = int(rate(100_000) * seconds)
    return lambda: rate(games)


def built(path: Path, folder: Path) -> Path:
    """The yardstick's program, compiled into the folder if the path is of its source."""
    if path.suffix != ".c":
        return path.resolve()
    subprocess.run(["cc", "-O3", "-march=native", path, "-o", folder / "yardstick"], check=True)
    return folder / "yardstick"


class Cost(NamedTuple):
    """The time and the peak memory of a process."""

    seconds: float
    megabytes: float


# Measured from a small go-between, since a child's peak memory starts at its parent's.
_GO_BETWEEN = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(time.perf_counter() - started, peak)
"""


def command(*words: object, cache: str | None = None) -> Cost:
    """A whole `tuttugo-sim` process."""
    line = [sys.executable, "-c", _GO_BETWEEN, sys.executable, "-m", "tuttugo_sim", *map(str, words)]
    environment = os.environ | ({"TUTTUGO_SIM_CACHE": cache} if cache else {})
    return Cost(*map(float, subprocess.run(line, env=environment, capture_output=True, check=True).stdout.split()))
