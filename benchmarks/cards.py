"""What own cards and presets cost."""

import os
import tempfile
from pathlib import Path

from measuring import Rows, command, mean, race, simulator

import tuttugo_sim as ts

_GAME = "fill-or-bust"


def _kernels_compiled_for_a_change() -> int:
    """After a plain run and a plain solve in an empty cache."""
    changes = ("cards.odd.count=3", "cards.odd.task=straight", "cards.odd.bonus=900", "combinations.aabb=150")
    with tempfile.TemporaryDirectory() as cache:
        counts = []
        for sets in ((), [word for change in changes for word in ("--set", change)]):
            for policy in ("threshold", "best_points"):
                command("run", _GAME, "--games", 100, "--policy", policy, *sets, cache=cache)
            counts.append(sum(len(files) for folder, _, files in os.walk(cache) if Path(folder).name == "kernels"))
    return counts[1] - counts[0]


def _solve(preset: str, objective: str) -> str:
    """In a cache that has the solver compiled, and nothing solved for these rules."""
    with tempfile.TemporaryDirectory() as cache:
        line = "solve", _GAME, "--objective", objective, "--set", f"preset={preset}"
        try:
            ts.solve(_GAME, objective=objective, rules={"preset": preset, "goal": 600})
        except ts.InputError:
            return "refused"
        command(*line, "--set", "goal=600", "--set", "single_five=100", cache=cache)
        cost = command(*line, cache=cache)
    return f"{cost.seconds:.1f} s, {cost.megabytes:.0f} MB"


def presets(_: Path | None) -> Rows:
    yield ["preset", "M tosses/s", "against the printed game", "points solve", "win solve"]
    rules = {name: {"preset": name} for name in ("printed", "farkle", "zilch", "tutto")}
    rates = race({name: simulator(_GAME, rules=each) for name, each in rules.items()}, turns=5)
    tosses = {name: rate * mean(_GAME, "tosses", rules=rules[name]) for name, rate in rates.items()}
    for name, rate in tosses.items():
        solves = (_solve(name, objective) for objective in ("points", "win"))
        yield [name, f"{rate / 1e6:.0f}", f"{rate / tosses['printed']:.2f}", *solves]
    yield ["a new card and a new pattern", f"{_kernels_compiled_for_a_change()} kernels compiled", "", "", ""]
