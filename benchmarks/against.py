"""This checkout's speed as a multiple of an earlier commit's.

Each side is a process that waits for its turn. They take turns on one core, and the median of the pairs is printed.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any

from measuring import GAMES, Rows, mean, on_a_core, yardstick

_HERE = Path(__file__).resolve().parent
_POLICIES = _HERE / "policies.py"
_RULES = _HERE.parent / "experiments" / "house_rules.py"
_TURNS = 12
_CASES: list[tuple[str, str, dict[str, Any]]] = [
    ("tuttugo", "all metrics", {}),
    ("tuttugo", "core", {"metrics": "core"}),
    ("tuttugo", "a policy that reads the position", {"policies": [f"{_POLICIES}:watches_the_pot"]}),
    ("tuttugo", "a house rule in every round", {"house_rules": [f"{_RULES}:three_strikes"]}),
    ("fill-or-bust", "all metrics", {}),
    ("fill-or-bust", "core", {"metrics": "core"}),
    ("fill-or-bust", "a policy that reads the position", {"policies": [f"{_POLICIES}:own_threshold"]}),
    ("fill-or-bust", "a house rule in every turn", {"house_rules": [f"{_RULES}:breather"]}),
]
_SIDE = """
import json, sys, measuring
rate = measuring.simulator(sys.argv[1], seconds=0.5, **json.loads(sys.argv[2]))
print("ready", flush=True)
for turn in sys.stdin:
    print(measuring.on_a_core(rate, int(turn)), flush=True)
"""


def against(commit: str, program: Path | None) -> Rows:
    """The main kinds of run on one thread, and a short command. The yardstick's column counts rounds or turns."""
    yield ["game", "what", f"times {commit}", "the middle half of the turns", "against the yardstick"]
    with tempfile.TemporaryDirectory() as other:
        archive = subprocess.check_output(["git", "archive", commit, "tuttugo_sim"], cwd=_HERE.parent)
        subprocess.run(["tar", "-x", "-C", other], input=archive, check=True)
        for game, name, keys in _CASES:
            yield [game, name, *_speeds(Path(other), program, game, keys)]
        for game in GAMES:
            ours, theirs = (partial(_seconds_of_command, checkout, game) for checkout in (_HERE.parent, Path(other)))
            ours(), theirs()  # these compile
            yield [
                game,
                "the time of a command for 1,000 games",
                *_summary([ours() / theirs() for _ in range(_TURNS)]),
                "",
            ]


def _speeds(other: Path, program: Path | None, game: str, keys: dict[str, Any]) -> list[str]:
    in_c = yardstick(program, game, seconds=0.1) if program else None
    to_other, to_c = [], []
    with _started(_HERE.parent, game, keys) as ours, _started(other, game, keys) as theirs:
        for turn in range(_TURNS):
            order = (ours, theirs) if turn % 4 < 2 else (theirs, ours)  # the first finds its core cold
            rates = {side: _rate(side, turn) for side in order}
            to_other.append(rates[ours] / rates[theirs])
            if in_c:
                to_c.append(rates[ours] / on_a_core(in_c, turn))
    longer = mean(game, "length", **keys) / mean(game, "length")
    return [*_summary(to_other), f"{statistics.median(to_c) * longer:.2f}" if to_c else ""]


def _summary(ratios: list[float]) -> list[str]:
    low, median, high = statistics.quantiles(ratios)
    return [f"{median:.2f}", f"{low:.2f} to {high:.2f}"]


def _environment_of(checkout: Path) -> dict[str, str]:
    """Bytecode is kept, as it is in an installed package."""
    return os.environ | {"PYTHONPATH": str(checkout), "PYTHONDONTWRITEBYTECODE": ""}


def _started(checkout: Path, game: str, keys: dict[str, Any]) -> subprocess.Popen[str]:
    """A process that has compiled all that it needs, and waits."""
    side = subprocess.Popen(
        [sys.executable, "-c", _SIDE, game, json.dumps(keys)],
        cwd=_HERE,
        env=_environment_of(checkout),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )
    side.stdout.readline()
    return side


def _rate(side: subprocess.Popen[str], turn: int) -> float:
    print(turn, file=side.stdin, flush=True)
    return float(side.stdout.readline())


def _seconds_of_command(checkout: Path, game: str) -> float:
    line = [sys.executable, "-m", "tuttugo_sim", "run", game, "--games", "1000"]
    started = time.perf_counter()
    subprocess.run(line, cwd=_HERE, env=_environment_of(checkout), capture_output=True, check=True)
    return time.perf_counter() - started
