"""Practice, a round at a time, in shards that learn side by side."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from ...base.progress import Progress
from ..jobs.simulation import Simulation
from .brain import Pupil
from .player import Player
from .shards import SHARDS, Runner
from .training import Horizon, Trainer

_FIRST_GAME = 2**41  # beyond those of any run
_DECISIONS_A_ROUND = 24_000  # in each shard
_GAMES_A_ROUND = 8, 8192  # the fewest and the most
_MOST_PASSES = 8  # over the decisions of a short round
_RATE = 0.002
_ROUNDS_AT_FULL_RATE = 40


class Shard:
    """One of the copies of the network, which plays its own games and learns from them."""

    def __init__(self, pupil: Pupil, tables: Iterator[Simulation], seed: int) -> None:
        self.weights = pupil.player.weights
        self._pupil, self._tables = pupil, tables
        self._trainer = Trainer(self.weights, seed)

    def play_and_learn(self, runner: Runner, games: range, horizon: Horizon, rate: float) -> int:
        """Returns how many decisions there were."""
        winners = runner.winners(next(self._tables), games)
        notes = self._pupil.take_notes()
        passes = min(max(_DECISIONS_A_ROUND // (2 * len(notes.samples) + 1), 1), _MOST_PASSES)
        self._trainer.train(self.weights, notes, winners, horizon, rate, passes)
        return len(notes.samples)


class Rounds:
    """Practice, a round at a time. In a round each shard plays and learns, and then all take their mean weights."""

    def __init__(
        self,
        untrained: Player,
        shards: list[Shard],
        decisions_a_game: float,
        runner: Runner,
        horizon: Callable[[int], Horizon],
    ) -> None:
        """`horizon` gives that for so many games of practice."""
        self._horizon = horizon
        self.player = untrained.copy()  # a running mean, which has less noise
        self._shards, self.decisions_a_game, self._runner = shards, decisions_a_game, runner
        self._full_rounds = 0.0  # the first rounds are short, and count for less
        self._rounds = 0

    def up_to(self, games: int, progress: Progress) -> Player:
        """The player after so many games in all."""
        while self.player.games < games:
            before = self.player.games
            self._play_one(games - before)
            progress.advance(self.player.games - before)
        return self.player.copy()

    def _play_one(self, most_games: int) -> None:
        """Adds up to so many games to the player's practice."""
        self._rounds += 1
        share = min(self._rounds / 64, 1)
        fewest, most = _GAMES_A_ROUND
        size = min(max(int(share * min(_DECISIONS_A_ROUND / self.decisions_a_game, most)), fewest), most)
        games = range(_FIRST_GAME + self.player.games, 2**62)[: min(SHARDS * size, most_games)]
        parts = [games[number * size : (number + 1) * size] for number in range(SHARDS)]
        rate = _RATE / math.sqrt(1 + self._full_rounds / _ROUNDS_AT_FULL_RATE)
        horizon = self._horizon(self.player.games)

        def work(number: int) -> int:
            return self._shards[number].play_and_learn(self._runner, parts[number], horizon, rate)

        decisions = sum(self._runner.each(work, [number for number in range(SHARDS) if parts[number]]))
        self.decisions_a_game = max(0.8 * self.decisions_a_game + 0.2 * decisions / len(games), 1e-3)
        self._full_rounds += share
        mean = sum(shard.weights for shard in self._shards) / np.float32(SHARDS)
        for shard in self._shards:
            shard.weights[:] = mean
        self.player.weights[:] += (mean - self.player.weights) * np.float32(8 / (self._rounds + 7))
        self.player = replace(self.player, games=self.player.games + len(games))
