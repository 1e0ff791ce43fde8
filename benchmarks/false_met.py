"""How often `tune` says "Met", on grids whose truth is known. `python benchmarks/false_met.py [SEEDS] 2>/dev/null`"""

import sys
from typing import Any

import tuttugo_sim as ts

ANTES = {"first_ante": range(1, 11), "ante_step": range(1, 11)}  # seat 1 wins 27.621% at every point
# Title, games, the sweep and the targets. The printed rules last 17.316 rounds, and a lower ante is slower.
CASES: list[tuple[str, int, dict[str, Any], dict[str, Any]]] = [
    ("100 settings miss by 0.08 points", 4000, ANTES, {"win_rate.1": {"min": 0.277}}),
    ("25 settings miss by 0.001 points", 4000, dict.fromkeys(ANTES, range(1, 6)), {"win_rate.1": {"min": 0.27622}}),
    ("2 settings miss by 0.001 points, 256 games", 256, {"ante_step": [1, 2]}, {"win_rate.1": {"min": 0.27622}}),
    ("20 settings miss by 0.02 rounds, 100 games", 100, {"pace.round": range(1, 21)}, {"length": {"max": 17.3}}),
    ("100 settings pass by 3.6 points", 4000, ANTES, {"win_rate.1": {"min": 0.24}}),
    (
        "the nearest 50 just miss, and the others pass",
        4000,
        {"pace.round": range(1, 51), "starting_dd": [4, 3]},
        {"length": {"max": 17.3}},
    ),
]


def main(seeds: int) -> None:
    for title, games, sweep, targets in CASES:
        keys: dict[str, Any] = {"games": games, "sweep": sweep, "targets": targets, "metrics": "core", "threads": 1}
        found = [ts.tune("tuttugo", seed=seed, **keys) for seed in range(1, seeds + 1)]
        as_printed = sum(bool(each.met) and each.runs[0].rules["starting_dd"] == 4 for each in found)
        print(f"{title}: met {sum(bool(each.met) for each in found)} of {seeds}, {as_printed} with 4 DD", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 120)
