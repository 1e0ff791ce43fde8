"""What `mistakes` cost."""

from pathlib import Path

from measuring import Rows, mean, race, simulator

_POLICIES = (("tuttugo", "likeliest"), ("fill-or-bust", "threshold"), ("fill-or-bust", "strategy_card"))


def mistakes(_: Path | None) -> Rows:
    """They change a game's length, so tosses are counted as well as games."""
    yield ["game", "policy, with mistakes=0.3", "metrics", "games/s against none", "tosses/s against none"]
    for game, name in _POLICIES:
        specs = name, f"{name}(mistakes=0.3)"
        plain, erring = (mean(game, "tosses", policies=each) or mean(game, "length", policies=each) for each in specs)
        for metrics in ("all", "core"):
            rates = race({each: simulator(game, 0.15, policies=each, metrics=metrics) for each in specs}, turns=25)
            ratio = rates[specs[1]] / rates[name]
            yield [game, name, metrics, f"{ratio:.2f}", f"{ratio * erring / plain:.2f}"]
