"""Fits each seat's chance to win as a turn begins, under the policies in play."""

import math
from itertools import repeat

from ...base.progress import tracking
from ..jobs.simulation import Simulation
from ..learning.brain import TURN, Pupil
from ..learning.player import Player
from ..learning.rounds import Rounds, Shard
from ..learning.shards import SHARDS, Runner
from ..learning.training import Horizon
from ..learning.witness import untrained

_HORIZON = Horizon(0.95, 0.95)  # with less, long games are forecast too timidly


def forecaster(simulation: Simulation, turns: int, runner: Runner) -> Player:
    """The network that has watched about so many turns, of games that no run plays."""
    job = simulation.job
    player, turns_a_game = untrained(job, (TURN,), lambda brain: simulation.watched_by(brain.entries[TURN]), runner)
    if not player.decisions:
        return player
    shards = []
    for number in range(SHARDS):
        pupil = Pupil(job, player.copy(), explores=0)
        table = simulation.watched_by(pupil.entries[TURN])
        shards.append(Shard(pupil, repeat(table), job.seed + number))
    games = math.ceil(turns / turns_a_game)
    with tracking("Fitting the chances to win", games) as progress:
        return Rounds(player, shards, turns_a_game, runner, lambda games: _HORIZON).up_to(games, progress)
