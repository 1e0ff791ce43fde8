"""The strength and the speed of learned players."""

import os
import sys
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from measuring import Rows, race, simulator, yardstick

import tuttugo_sim as ts
from tuttugo_sim.api.questions import single_point
from tuttugo_sim.engine.jobs.job import Job
from tuttugo_sim.engine.jobs.simulation import Simulation
from tuttugo_sim.engine.learning.players import simulation_of
from tuttugo_sim.engine.learning.shards import Runner
from tuttugo_sim.engine.learning.strength import every_seat, shares_of_wins
from tuttugo_sim.measure.drama import WHOLE

sys.path.append(str(Path(__file__).parents[1] / "tests" / "helpers"))
from best_pig import best_pig

_FILL_OR_BUST = "fill-or-bust"
# The game, its rules, and the rival at every other seat.
_CASES: list[tuple[str, dict[str, Any], Any]] = [
    ("examples/pig.py", {}, best_pig),
    (_FILL_OR_BUST, {}, lambda: "best_win"),
    (_FILL_OR_BUST, {"preset": "farkle"}, lambda: "best_win"),
    *((_FILL_OR_BUST, {"players": players}, lambda: "best_points(spite=1)") for players in (3, 4, 6, 8)),
]


def learning(program: Path | None) -> Rows:
    """A player that has learned against itself, taking each seat in turn at a table of one rival."""
    yield ["game", "rules", "learning, s", "rival", "wins in 100", "fair", "speed against the yardstick"]
    seed = int.from_bytes(os.urandom(4))  # so that no player is in the cache
    for game, rules, make_rival in _CASES:
        started = time.perf_counter()
        keys: dict[str, Any] = {"rules": rules, "seed": seed, "policies": ["learned"]}
        ts.run(game, games=100, **keys)
        seconds = time.perf_counter() - started
        rival = make_rival()
        wins, players = _wins(game, keys, rival)
        speed = ""
        if program and game == _FILL_OR_BUST and not rules:
            rates = race({"ours": simulator(game, **keys), "yardstick": yardstick(program, game)}, turns=3)
            speed = f"{rates['ours'] / rates['yardstick']:.3f}"
        setting = " ".join(f"{key}={value}" for key, value in rules.items())
        name = getattr(rival, "name", rival)
        yield [game, setting, f"{seconds:.0f}", f"`{name}`", f"{100 * wins:.1f}", f"{100 / players:.0f}", speed]


def _wins(game: str, keys: dict[str, Any], rival: Any) -> tuple[float, int]:
    """From 300,000 games in all."""
    alone = single_point(game, keys).base.job

    def table(job: Job, seat: int) -> Simulation:
        policies = ["learned" if each == seat else rival for each in range(job.rules.players)]
        mixed = single_point(game, keys | {"policies": policies, "metrics": "core"}).base.job
        return simulation_of(replace(mixed, practice=(alone,)))

    with closing(Runner()) as runner:
        shares = shares_of_wins(runner, every_seat(alone), table, range(300_000))
    return shares.mean() / WHOLE, alone.rules.players
