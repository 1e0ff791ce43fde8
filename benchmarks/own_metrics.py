"""What an own metric adds to the time of a run."""

import time
from functools import partial
from pathlib import Path
from typing import Any

from measuring import Rows, race, simulator

import tuttugo_sim as ts
from tuttugo_sim.games import fill_or_bust, tuttugo

_SECONDS = 1.5


def long_game(games: Any) -> Any:
    return games.length > 30


def minutes_each(games: Any) -> Any:
    return games.minutes / games.length


def _rate(game: str, games: int, **keys: Any) -> float:
    started = time.perf_counter()
    ts.run(game, games=games, threads=1, **keys)
    return games / (time.perf_counter() - started)


def own_metrics(_: Path | None) -> Rows:
    """All play the same games, so the sample that checks a metric is part of its cost."""
    yield ["game", "metrics", "own metric", "M games/s", "added time"]
    for game in (tuttugo, fill_or_bust):
        for metrics, functions in (("all", [long_game, minutes_each]), ("core", [long_game])):
            games = int(simulator(game.GAME.name, _SECONDS / 4, metrics=metrics)() * _SECONDS)
            lists = {"none": []} | {function.__name__: [game.metric(function)] for function in functions}
            rate_with = partial(_rate, game.GAME.name, games, metrics=metrics)
            rates = race({name: partial(rate_with, own_metrics=each) for name, each in lists.items()}, turns=7)
            for name, rate in rates.items():
                added = "" if name == "none" else f"{rates['none'] / rate - 1:.0%}"
                yield [game.GAME.name, metrics, name, f"{rate / 1e6:.2f}", added]
