"""What house rules cost."""

import runpy
from pathlib import Path

from measuring import Rows, command, mean, race, simulator, yardstick

import tuttugo_sim as ts
from tuttugo_sim.plugins.compiler import entries

_HERE = Path(__file__).resolve().parent
_FILE = _HERE.parent / "experiments" / "house_rules.py"
_RULES = {
    "tuttugo": {
        "rob_the_richest": "at a steal",
        "rising_stakes": "every round",
        "three_strikes": "every round, for every seat",
    },
    "fill-or-bust": {
        "jackpot": "at a BUST and a success",
        "breather": "twice a turn",
        "cursed_face": "every toss",
    },
}
_SWEPT = {"tuttugo": "rob_the_richest.amount", "fill-or-bust": "jackpot.percent"}


def house_rules(program: Path | None) -> Rows:
    """The rules change a game's length, so rounds or turns are counted."""
    yield ["game", "house rule", "called", "M rounds or turns/s", "against none", "against the yardstick"]
    defined = runpy.run_path(str(_FILE))
    for game, called in _RULES.items():
        keys = {"none": {}} | {name: {"house_rules": [defined[name]]} for name in called}
        rivals = {name: simulator(game, **each) for name, each in keys.items()}
        rates = race(rivals | ({"yardstick": yardstick(program, game)} if program else {}))
        steps = {name: rate * mean(game, "length", **keys.get(name, {})) for name, rate in rates.items()}
        for name in keys:
            ratios = (f"{steps[name] / steps[other]:.2f}" if other in steps else "" for other in ("none", "yardstick"))
            yield [game, name, called.get(name, ""), f"{steps[name] / 1e6:.0f}", *ratios]


def _compiled_by_a_sweep(game: str, parameter: str) -> int:
    entries._compiled.clear()
    spec, values = f"{_FILE}:{parameter.partition('.')[0]}", range(1, 21)
    ts.sweep(game, house_rules=[spec], sweep={f"house_rule.{parameter}": values}, games=100)
    return len(entries._compiled)


def house_compiling(_: Path | None) -> Rows:
    """A rule is compiled in every process that uses it. The kernels that call it are in the cache."""
    yield ["house rule", "added to a command, s", "functions compiled to sweep 20 values"]
    for game, parameter in _SWEPT.items():
        name, line = parameter.partition(".")[0], ("run", game, "--games", 100)
        lines = line, (*line, "--house-rule", f"{_FILE}:{name}")
        plain, housed = (min(command(*each).seconds for _ in range(2)) for each in lines)
        yield [name, f"{housed - plain:.1f}", str(_compiled_by_a_sweep(game, parameter))]
