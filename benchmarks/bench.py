"""Prints the tables of docs/internals/performance.md. Run it on an idle machine."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from typing import Any

from cards import presets
from house import house_compiling, house_rules
from llvmlite import binding
from measuring import TWO_THREADS, Speed, built, cold_command, command, mean, race, simulator, yardstick
from mistakes import mistakes
from own_metrics import own_metrics
from policies import own_likeliest, own_threshold, watches_the_pot

GAMES = ("tuttugo", "fill-or-bust")
_AVX2 = ("avx", "avx2", "bmi", "bmi2", "lzcnt", "popcnt")
PROCESSORS = {
    "AVX-512": ("x86-64-v4", (*_AVX2, "avx512f", "avx512dq", "avx512vl", "avx512bw")),
    "AVX2": ("x86-64-v3", _AVX2),
    "no AVX": ("generic", ()),
}
Rows = Iterator[list[str]]


def speed(program: Path | None) -> Rows:
    yield ["game", "what", "M games/s", "M tosses/s", *["against the yardstick"] * bool(program), "other ratio"]
    for game in GAMES:
        own = {"own policy": own_threshold} if game == "fill-or-bust" else {"own policy": own_likeliest}
        own |= {"own policy that reads the pot": watches_the_pot} if game == "tuttugo" else {}
        rivals: dict[str, Speed] = {"yardstick": yardstick(program, game)} if program else {}
        rivals |= {metrics: simulator(game, metrics=metrics) for metrics in ("core", "all")}
        rivals |= {f"all, {name}": simulator(game, policies=[policy]) for name, policy in own.items()}
        rivals |= {f"{each}, {TWO_THREADS}": simulator(game, metrics=each, threads=2) for each in ("core", "all")}
        rates, tosses = race(rivals), mean(game, "tosses") or mean(game, "length")
        for name, rate in rates.items():
            plain = name.partition(",")[0]
            against = [f"{rate / rates['yardstick']:.2f}"] if program else []
            other = f"{rate / rates[plain]:.2f} of {plain}" if plain != name else ""
            yield [game, name, f"{rate / 1e6:.2f}", f"{rate * tosses / 1e6:.0f}", *against, other]


def against_yardstick(program: Path) -> list[str]:
    ratios = []
    for game, own in zip(GAMES, (watches_the_pot, own_threshold), strict=True):
        rivals = {metrics: simulator(game, metrics=metrics) for metrics in ("all", "core")}
        rates = race(rivals | {"own": simulator(game, policies=[own]), "yardstick": yardstick(program, game)}, turns=5)
        ratios += [f"{rates[name] / rates['yardstick']:.2f}" for name in ("all", "core", "own")]
    return ratios


def processors(program: Path | None) -> Rows:
    """Each in a process of its own, since numba reads its variables once."""
    yield ["code for", *(f"{game}, {what}" for game in GAMES for what in ("all", "core", "own policy"))]
    host = binding.get_host_cpu_features()
    for name, (cpu, features) in PROCESSORS.items() if program else ():
        if not all(host.get(feature) for feature in features):
            yield [name, *["not on this machine"] * 6]
            continue
        variables = {"NUMBA_CPU_NAME": cpu, "NUMBA_CPU_FEATURES": ",".join(f"+{feature}" for feature in features)}
        line = [sys.executable, "-c", f"import bench; print(*bench.against_yardstick({str(program)!r}))"]
        yield [
            name,
            *subprocess.check_output(line, cwd=Path(__file__).parent, env=os.environ | variables, text=True).split(),
        ]


def breadth(_: Path | None) -> Rows:
    yield ["game", "setting", "all, M games/s", "all, M rounds or turns/s", "core against all"]
    policies = ("by_dice", "strategy_card", "best_points", "card_counter", "best_win", "random")
    settings: list[tuple[str, dict[str, Any]]] = [
        *(("tuttugo", {"rules": {"players": players}}) for players in (2, 6, 8)),
        ("tuttugo", {"rules": {"starting_dd": 9, "stake": 2, "die.blue": 2}, "policies": "random"}),
        *(("fill-or-bust", {"rules": {"players": players}}) for players in (4, 12)),
        ("fill-or-bust", {"rules": {"ending": "show_down", "single_five": 55, "three_pairs": 750}}),
        *(("fill-or-bust", {"policies": name}) for name in policies),
    ]
    for game, keys in settings:
        rates = race({metrics: simulator(game, metrics=metrics, **keys) for metrics in ("core", "all")}, turns=2)
        words = [f"{key}={value}" for key, value in keys.get("rules", {}).items()] + [keys.get("policies", "")]
        steps = rates["all"] * mean(game, "length", metrics="core", **keys) / 1e6
        figures = f"{rates['all'] / 1e6:.2f}", f"{steps:.0f}", f"{rates['core'] / rates['all']:.1f}"
        yield [game, " ".join(words).strip(), *figures]


def growth(_: Path | None) -> Rows:
    yield ["run", "ten times the", "seconds", "peak MB", "time per round or turn"]
    cases = (
        ("tuttugo", "games", ("10M", ""), ("100M", "")),
        ("fill-or-bust", "games", ("2M", ""), ("20M", "")),
        ("fill-or-bust", "goal", ("2M", "goal=10000"), ("2M", "goal=100000")),
        ("fill-or-bust", "players (2 to 12, the most)", ("2M", "players=2"), ("2M", "players=12")),
    )
    for game, what, *sizes in cases:
        costs, steps, start = [], [], command("run", game, "--games", 1000).seconds
        for games, rule in sizes:
            costs.append(command("run", game, "--games", games, *["--set", rule] * bool(rule)))
            length = mean(game, "length", rules=dict([rule.split("=")]) if rule else {})
            steps.append((costs[-1].seconds - start) / length / int(games[:-1]))
        both = [" to ".join(f"{cost[part]:.{1 - part}f}" for cost in costs) for part in (0, 1)]
        yield [f"{game}, {sizes[0][0]} games", what, *both, f"× {steps[1] / steps[0]:.2f}"]


def waiting(_: Path | None) -> Rows:
    yield ["command", "first time, s", "later, s", "peak MB"]
    lines = [
        "--help",
        *(f"run {game} --games 1000" for game in GAMES),
        "solve tuttugo",
        "solve tuttugo --set players=6",
    ]
    for line in [*lines, "solve fill-or-bust --objective points", "solve fill-or-bust --objective win"]:
        cold, warm = cold_command(*line.split()), min(command(*line.split()) for _ in range(2 - ("6" in line)))
        yield [f"`{line}`", f"{cold.seconds:.1f}", f"{warm.seconds:.1f}", f"{cold.megabytes:.0f}"]


def sweeping(_: Path | None) -> Rows:
    yield ["game", "sweep, s", "of which the report, s", "one run, s", "ratio", "without the report", "peak MB"]
    for game, metrics in (("tuttugo", "all"), ("fill-or-bust", "core")):
        with tempfile.TemporaryDirectory() as folder:
            # max_length is never reached, so every point costs the same as the single run.
            file, turns = Path(folder, "sweep.toml"), []
            file.write_text(
                f'game = "{game}"\nmetrics = "{metrics}"\nsweep.max_length = {{ from = 90001, to = 91000 }}'
            )
            for out in (Path(folder, name) for name in "ab"):
                many = command("sweep", file, "--games", "100k", "--out", out)
                report = command("report", out).seconds - command("rules", game).seconds
                turns.append(
                    (many.seconds, report, command("run", game, "--games", "100M", "--metrics", metrics).seconds)
                )
        swept, report, one = (min(column) for column in zip(*turns, strict=True))
        ratios = [f"{one / swept:.2f}", f"{one / (swept - report):.2f}"]
        yield [
            f"{game}, {metrics}",
            *(f"{each:.1f}" for each in (swept, report, one)),
            *ratios,
            f"{many.megabytes:.0f}",
        ]


def _open_spiel_rolls() -> Speed:
    import pyspiel

    game, games = pyspiel.load_game("pig"), 2000
    # The rollouts choose at random, as here, so these games tell how many rolls one of them has.
    chance, rolls = Random(1), 0
    for _ in range(games):
        state = game.new_initial_state()
        while not state.is_terminal():
            rolls += state.is_chance_node()
            state.apply_action(chance.choice(state.legal_actions()))
    # Python can reach the evaluator only through a search. Each of its two simulations runs all the rollouts.
    bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(20_000, 1), 1.0, 2, 100, False, 1, False)

    def rate() -> float:
        started = time.perf_counter()
        bot.mcts_search(game.new_initial_state())
        return 2 * 20_000 * rolls / games / (time.perf_counter() - started)

    return rate


def open_spiel(_: Path | None) -> Rows:
    yield ["simulator", "ns per roll or toss"]
    try:
        rivals = {"OpenSpiel `pig` (a simpler game: one die, no cards)": _open_spiel_rolls()}
    except ImportError:
        yield ["OpenSpiel is not installed", ""]
        return
    rates, tosses = (
        race(rivals | {m: simulator("fill-or-bust", metrics=m) for m in ("core", "all")}, 3),
        mean("fill-or-bust", "tosses"),
    )
    for name, rate in rates.items():
        yield [name, f"{1e9 / rate:.1f}"] if name in rivals else [f"Fill or Bust, {name}", f"{1e9 / rate / tosses:.1f}"]


TABLES: list[Callable[[Path | None], Rows]] = [
    speed,
    own_metrics,
    processors,
    breadth,
    mistakes,
    presets,
    house_rules,
    house_compiling,
    growth,
    waiting,
    sweeping,
    open_spiel,
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--yardstick", type=Path, help="yardstick.c, or a program built from it")
    parser.add_argument("--only", nargs="+", choices=[table.__name__ for table in TABLES])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        program = options.yardstick and built(options.yardstick, Path(folder))
        for table in (table for table in TABLES if not options.only or table.__name__ in options.only):
            print(f"\n{table.__name__}\n")
            for number, row in enumerate(table(program)):
                print(f"| {' | '.join(row)} |" + f"\n|{' --- |' * len(row)}" * (not number), flush=True)


if __name__ == "__main__":
    main()
