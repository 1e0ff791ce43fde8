"""Games a second: with the default rules, on other processors, and with other rules and policies."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from llvmlite import binding
from measuring import GAMES, TWO_THREADS, Rows, Speed, mean, race, simulator, yardstick
from policies import own_likeliest, own_threshold, watches_the_pot

_AVX2 = ("avx", "avx2", "bmi", "bmi2", "lzcnt", "popcnt")
_PROCESSORS = {
    "AVX-512": ("x86-64-v4", (*_AVX2, "avx512f", "avx512dq", "avx512vl", "avx512bw")),
    "AVX2": ("x86-64-v3", _AVX2),
    "no AVX": ("generic", ()),
}
_OWN_POLICIES = {
    "tuttugo": {"own policy": own_likeliest, "own policy that reads the pot": watches_the_pot},
    "fill-or-bust": {"own policy": own_threshold},
}
_OTHER_RULES: list[tuple[str, dict[str, Any]]] = [
    ("tuttugo", {"players": 2}),
    ("tuttugo", {"players": 6}),
    ("tuttugo", {"players": 8}),
    ("tuttugo", {"starting_dd": 9, "stake": 2, "die.blue": 2}),
    ("fill-or-bust", {"players": 4}),
    ("fill-or-bust", {"players": 12}),
    ("fill-or-bust", {"ending": "show_down", "single_five": 55, "three_pairs": 750}),
]
_OTHER_POLICIES = {
    "tuttugo": ("random",),
    "fill-or-bust": ("by_dice", "strategy_card", "best_points", "card_counter", "best_win", "random"),
}


def speed(program: Path | None) -> Rows:
    """The default rules, with each kind of metrics, a designer's policy, and two threads."""
    yield ["game", "what", "M games/s", "M tosses/s", "against the yardstick", "other ratio"]
    for game in GAMES:
        rivals: dict[str, Speed] = {}
        if program:
            rivals["yardstick"] = yardstick(program, game)
        for metrics in ("core", "all"):
            rivals[metrics] = simulator(game, metrics=metrics)
        for name, policy in _OWN_POLICIES[game].items():
            rivals[f"all, {name}"] = simulator(game, policies=[policy])
        for metrics in ("core", "all"):
            rivals[f"{metrics}, {TWO_THREADS}"] = simulator(game, metrics=metrics, threads=2)

        rates = race(rivals)
        tosses = mean(game, "tosses") or mean(game, "length")
        for name, rate in rates.items():
            plain = name.partition(",")[0]
            against_yardstick = f"{rate / rates['yardstick']:.2f}" if program else ""
            against_plain = f"{rate / rates[plain]:.2f} of {plain}" if plain != name else ""
            yield [game, name, f"{rate / 1e6:.2f}", f"{rate * tosses / 1e6:.0f}", against_yardstick, against_plain]


def ratios_to_yardstick(program: Path) -> list[str]:
    """One row of `processors`, for the instructions that this process compiles to."""
    ratios = []
    for game, policy in zip(GAMES, (watches_the_pot, own_threshold), strict=True):
        ours = {
            "all": simulator(game),
            "core": simulator(game, metrics="core"),
            "own": simulator(game, policies=[policy]),
        }
        rates = race(ours | {"yardstick": yardstick(program, game)}, turns=5)
        ratios += [f"{rates[name] / rates['yardstick']:.2f}" for name in ours]
    return ratios


def processors(program: Path | None) -> Rows:
    """Code for each set of instructions. Each has a process of its own, since numba reads its variables once."""
    yield ["code for", *(f"{game}, {what}" for game in GAMES for what in ("all", "core", "own policy"))]
    if not program:
        return
    host = binding.get_host_cpu_features()
    for name, (cpu, features) in _PROCESSORS.items():
        if not all(host.get(feature) for feature in features):
            continue
        variables = {"NUMBA_CPU_NAME": cpu, "NUMBA_CPU_FEATURES": ",".join(f"+{feature}" for feature in features)}
        line = [sys.executable, "-c", f"import speed; print(*speed.ratios_to_yardstick({str(program)!r}))"]
        printed = subprocess.check_output(line, cwd=Path(__file__).parent, env=os.environ | variables, text=True)
        yield [name, *printed.split()]


def breadth(_: Path | None) -> Rows:
    """Rules and built-in policies other than the defaults."""
    yield ["game", "setting", "all, M games/s", "all, M rounds or turns/s", "core against all"]
    for game, rules in _OTHER_RULES:
        setting = " ".join(f"{key}={value}" for key, value in rules.items())
        yield [game, setting, *_speeds(game, rules=rules)]
    for game, policies in _OTHER_POLICIES.items():
        for policy in policies:
            yield [game, policy, *_speeds(game, policies=policy)]


def _speeds(game: str, **keys: Any) -> list[str]:
    rates = race({metrics: simulator(game, metrics=metrics, **keys) for metrics in ("core", "all")}, turns=2)
    steps = rates["all"] * mean(game, "length", metrics="core", **keys)
    return [f"{rates['all'] / 1e6:.2f}", f"{steps / 1e6:.0f}", f"{rates['core'] / rates['all']:.1f}"]
