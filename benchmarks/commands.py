"""The time and the memory of whole commands."""

import tempfile
from pathlib import Path
from typing import Any

from measuring import Cost, Rows, command, mean

# The game, its millions of games, what grows, and the rules before and after.
_GROWING: list[tuple[str, int, str, dict[str, Any], dict[str, Any]]] = [
    ("tuttugo", 10, "games", {}, {}),
    ("fill-or-bust", 2, "games", {}, {}),
    ("examples/pig.py", 5, "games", {}, {}),
    ("fill-or-bust", 2, "goal", {"goal": 10_000}, {"goal": 100_000}),
    ("fill-or-bust", 2, "players (2 to 12, the most)", {"players": 2}, {"players": 12}),
]
_POLICIES = {"examples/pig.py": ["hold_at"]}  # in place of players who learn
_WAITED_FOR = [
    "--help",
    "run tuttugo --games 1000",
    "run fill-or-bust --games 1000",
    "run examples/pig.py --policy hold_at --games 1000",
    "solve tuttugo",
    "solve tuttugo --set players=6",
    "solve fill-or-bust --objective points",
    "solve fill-or-bust --objective win",
]


def growth(_: Path | None) -> Rows:
    """A run, and the same with one quantity ten times as large."""
    yield ["run", "ten times the", "seconds", "peak MB", "time per round or turn"]
    for game, millions, what, small_rules, large_rules in _GROWING:
        small, small_step = _run(game, millions, small_rules)
        large, large_step = _run(game, millions * 10 if what == "games" else millions, large_rules)
        yield [
            f"{game}, {millions}M games",
            what,
            f"{small.seconds:.1f} to {large.seconds:.1f}",
            f"{small.megabytes:.0f} to {large.megabytes:.0f}",
            f"× {large_step / small_step:.2f}",
        ]


def _run(game: str, millions: int, rules: dict[str, Any]) -> tuple[Cost, float]:
    """A run's cost, and its seconds for a million rounds or turns, without those of starting up."""
    policies = _POLICIES.get(game, [])
    line = ["run", game, *(f"--set={key}={value}" for key, value in rules.items())]
    line += [f"--policy={policy}" for policy in policies]
    length = mean(game, "length", rules=rules, policies=policies or None)
    starting = command(*line, "--games", 1000)
    cost = command(*line, "--games", f"{millions}M")
    return cost, (cost.seconds - starting.seconds) / (length * millions)


def waiting(_: Path | None) -> Rows:
    """Each command with an empty cache, and again with the cache that it left."""
    yield ["command", "first time, s", "later, s", "peak MB"]
    for line in _WAITED_FOR:
        with tempfile.TemporaryDirectory() as cache:
            first = command(*line.split(), cache=cache)
            later = command(*line.split(), cache=cache)
        yield [f"`{line}`", f"{first.seconds:.1f}", f"{later.seconds:.1f}", f"{first.megabytes:.0f}"]


def sweeping(_: Path | None) -> Rows:
    """A sweep of 1,000 points, against one run of as many games."""
    yield ["game", "sweep, s", "of which the report, s", "one run, s", "added to each point, ms", "peak MB"]
    for game, metrics in (("tuttugo", "all"), ("fill-or-bust", "core")):
        with tempfile.TemporaryDirectory() as folder:
            file, out = Path(folder, "sweep.toml"), Path(folder, "out")
            # max_length is never reached, so every point costs the same as the single run.
            file.write_text(f'game = "{game}"\nsweep.max_length = {{ from = 90001, to = 91000 }}')
            sweep = command("sweep", file, "--games", "100k", "--metrics", metrics, "--out", out)
            report = command("report", out).seconds - command("rules", game).seconds
        one_run = command("run", game, "--games", "100M", "--metrics", metrics).seconds
        seconds = (sweep.seconds, report, one_run, sweep.seconds - report - one_run)
        yield [f"{game}, {metrics}", *(f"{each:.1f}" for each in seconds), f"{sweep.megabytes:.0f}"]
