"""Plays the parts of a tally that the metrics of drama and skill need, or finds them in the cache."""

from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace

from ...jit import cache
from ...measure.drama import CHANCES, MISTAKES_OF_RIVALS, SKILL, WAITS
from ...measure.tally import Tally
from ..jobs.job import Job
from ..learning.brain import Brain
from ..learning.players import players_of, simulation_of
from ..learning.shards import Runner
from ..learning.strength import every_seat, one_among, shares_of_wins
from .forecast import forecaster
from .watching import tally_chances, tally_waits

MOST_GAMES = 200_000
_MOST_TURNS = {WAITS: 4_000_000, CHANCES: 3_000_000, SKILL: 1_500_000}
_FEWEST_GAMES = 64
_TURNS_TO_FIT = 800_000, 1_500_000  # the fewest and the most


def further_tally(job: Job, part: str, games: int, turns_a_game: float) -> Tally:
    """That part for the first of a job's `games`: as many as it can afford, up to MOST_GAMES."""
    count = min(games, MOST_GAMES, max(int(_MOST_TURNS[part] / turns_a_game), _FEWEST_GAMES))
    job = replace(job, core=part == SKILL, own_metrics=())
    if part == SKILL:
        job = job.with_learners()
        job.check()

    def play() -> Tally:
        with closing(Runner()) as runner:
            return _PLAYS[part](job, range(count), turns_a_game, runner).as_part(part)

    return cache.kept(f"drama/{cache.digest(job.digest, part, count, turns_a_game)}", play)


def _waits(job: Job, games: range, turns_a_game: float, runner: Runner) -> Tally:
    return tally_waits(simulation_of(job), games, runner)


def _chances(job: Job, games: range, turns_a_game: float, runner: Runner) -> Tally:
    fewest, most = _TURNS_TO_FIT
    simulation = simulation_of(job)
    fitted = forecaster(simulation, int(min(max(len(games) * turns_a_game, fewest), most)), runner)
    return tally_chances(simulation, fitted, games, runner) if fitted.decisions else Tally()


def _skill(job: Job, games: range, turns_a_game: float, runner: Runner) -> Tally:
    """Each game is played with a careless player in one seat, and again with a careful one."""
    player = players_of(job)[0]
    if not (player and player.decisions):
        return Tally(Counter({"no choice": 1}))
    careful, careless = Brain(job, player), Brain(job, player, MISTAKES_OF_RIVALS)
    before = shares_of_wins(runner, every_seat(job), lambda job, seat: one_among(job, seat, careless, careless), games)
    after = shares_of_wins(runner, every_seat(job), lambda job, seat: one_among(job, seat, careful, careless), games)
    gains = after - before
    return Tally(Counter({"games": len(gains), "gain": int(gains.sum()), "gain*gain": int((gains**2).sum())}))


_PLAYS: dict[str, Callable[[Job, range, float, Runner], Tally]] = {WAITS: _waits, CHANCES: _chances, SKILL: _skill}
