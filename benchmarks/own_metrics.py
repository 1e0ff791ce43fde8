"""What an own metric adds to the time of a run."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from measuring import race, simulator

from tuttugo_sim.games import fill_or_bust, tuttugo


def long_game(games: Any) -> Any:
    return games.length > 30


def minutes_each(games: Any) -> Any:
    return games.minutes / games.length


def own_metrics(_: Path | None) -> Iterator[list[str]]:
    yield ["game", "metrics", "own metric", "M games/s", "added time"]
    for game in (tuttugo, fill_or_bust):
        for metrics, functions in (("all", [long_game, minutes_each]), ("core", [long_game])):
            lists = {"none": []} | {function.__name__: [game.metric(function)] for function in functions}
            keys = {"seconds": 0.4, "metrics": metrics}
            rates = race({name: simulator(game.GAME.name, own_metrics=each, **keys) for name, each in lists.items()}, 4)
            for name, rate in rates.items():
                added = "" if name == "none" else f"{rates['none'] / rate - 1:.0%}"
                yield [game.GAME.name, metrics, name, f"{rate / 1e6:.2f}", added]
