"""This checkout's speed as a multiple of another's: `python benchmarks/against.py OTHER_CHECKOUT`.

Each side is a process that waits for its turn. They take turns on one core, and the median of the pairs is printed.
"""

import json
import os
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

_HERE = Path(__file__).resolve().parent
_POLICIES = _HERE / "policies.py"
_RULES = _HERE.parent / "experiments" / "house_rules.py"
_TURNS = 12
_CASES: list[tuple[str, str, dict[str, Any]]] = [
    ("tuttugo", "all", {}),
    ("tuttugo", "core", {"metrics": "core"}),
    ("tuttugo", "own policy", {"policies": [f"{_POLICIES}:watches_the_pot"]}),
    ("tuttugo", "house rule", {"house_rules": [f"{_RULES}:three_strikes"]}),
    ("fill-or-bust", "all", {}),
    ("fill-or-bust", "core", {"metrics": "core"}),
    ("fill-or-bust", "own policy", {"policies": [f"{_POLICIES}:own_threshold"]}),
    ("fill-or-bust", "house rule", {"house_rules": [f"{_RULES}:jackpot", f"{_RULES}:cursed_face"]}),
]
_SIDE = """
import json, sys, measuring
rate = measuring.simulator(sys.argv[1], seconds=0.5, **json.loads(sys.argv[2]))
print("ready", flush=True)
for turn in sys.stdin:
    print(measuring.on_a_core(rate, int(turn)), flush=True)
"""


def _started(checkout: Path, game: str, keys: dict[str, Any]) -> subprocess.Popen[str]:
    """A process that has compiled all that it needs, and waits."""
    side = subprocess.Popen(
        [sys.executable, "-c", _SIDE, game, json.dumps(keys)],
        cwd=_HERE,
        env=os.environ | {"PYTHONPATH": str(checkout)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )
    side.stdout.readline()
    return side


def _rate(side: subprocess.Popen[str], turn: int) -> float:
    print(turn, file=side.stdin, flush=True)
    return float(side.stdout.readline())


def main(other: Path) -> None:
    for game, name, keys in _CASES:
        with _started(_HERE.parent, game, keys) as ours, _started(other, game, keys) as theirs:
            ratios = [_rate(ours, turn) / _rate(theirs, turn) for turn in range(_TURNS)]
        low, median, high = statistics.quantiles(ratios)
        print(f"{game}, {name}: {median:.2f} (the middle half of the turns: {low:.2f} to {high:.2f})", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
