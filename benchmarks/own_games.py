"""Games a second of the example games."""

from pathlib import Path

from measuring import TWO_THREADS, Rows, Speed, mean, race, simulator, yardstick

_PIG = "examples/pig.py"
_OTHERS = {"examples/dive.py": "by_the_odds", "examples/standoff.py": "strongest"}


def own_games(program: Path | None) -> Rows:
    """Each with its written policy. The yardstick's Pig holds at 20, as `hold_at` does."""
    yield ["game", "what", "M games/s", "M turns/s", "against the yardstick"]
    rivals: dict[str, Speed] = {}
    if program:
        rivals["yardstick"] = yardstick(program, "pig")
    for metrics in ("core", "all"):
        rivals[metrics] = simulator(_PIG, policies=["hold_at"], metrics=metrics)
    rivals[f"all, {TWO_THREADS}"] = simulator(_PIG, policies=["hold_at"], threads=2)
    rates = race(rivals)
    turns = mean(_PIG, "length", policies=["hold_at"])
    for name, rate in rates.items():
        against_yardstick = f"{rate / rates['yardstick']:.2f}" if program else ""
        yield [_PIG, name, f"{rate / 1e6:.2f}", f"{rate * turns / 1e6:.0f}", against_yardstick]

    for game, policy in _OTHERS.items():
        rate = race({"all": simulator(game, policies=[policy])}, turns=3)["all"]
        turns = mean(game, "length", policies=[policy])
        yield [game, "all", f"{rate / 1e6:.2f}", f"{rate * turns / 1e6:.0f}", ""]
