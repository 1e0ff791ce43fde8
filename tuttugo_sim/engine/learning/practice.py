"""Makes a player, by having it play."""

import math
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import cycle

from ...base.arrays import Array
from ...base.containers import distinct
from ...base.errors import InputError
from ...base.progress import Progress, tracking
from ...measure.statistics import Estimate
from ...plugins.policy import GAMES, MOST_PRACTICE
from ..jobs.job import Job
from ..jobs.simulation import Simulation
from .brain import Brain, Pupil, beginner
from .player import Player
from .rounds import Rounds, Shard
from .shards import SHARDS, Runner
from .strength import Seating, gain, one_among, shares_of_wins
from .training import Horizon
from .witness import NO_CHOICE_MATTERS, untrained

# The decisions in practice, unless `games` is given. More inputs get more, up to a limit.
_DECISIONS_AN_INPUT, _FEWEST_DECISIONS, _MOST_DECISIONS = 900_000, 15_000_000, 40_000_000
_DECISIONS_TO_A_PLATEAU = 100_000  # before that, no gain may mean that learning has not begun
_DECISIONS_TO_FIRST_TEST = 1_000_000
_EXPLORES = 0.04, 0.3  # the least and the most chance of trying any option
_LOOKS_AHEAD = 0.95, 0.4  # at first and in the end
_GAMES_TO_SETTLE = 600  # times the square of the players
_TEST_GAMES = 2**40  # the number of the first, which practice never reaches
_NO_GAIN, _SURELY_LITTLE = 0.001, 0.005  # shares of the wins
_CLEAR_LOSS = 0.01
_MOST_EXTENSIONS = 2


def practise(jobs: Sequence[Job], most_games: int | None) -> Player:
    """The player that learns in all the learning seats of these jobs, which differ only in who sits where."""
    if not jobs[0].choices_matter:
        return beginner(NO_CHOICE_MATTERS)
    with closing(Runner()) as runner:
        return _Practice(jobs, most_games, runner).player()


class _Practice:
    """The making of one player."""

    def __init__(self, jobs: Sequence[Job], most_games: int | None, runner: Runner) -> None:
        self._jobs, self._given_games, self._runner = jobs, most_games, runner
        self._tactics = {job: job.tactics() for job in jobs}
        self._seats = [(job, seat) for job in jobs for seat, names in enumerate(job.learned_decisions) if names]
        self._decisions_a_game = 0.0
        self._tests = 0

    def player(self) -> Player:
        """It is tested each time that its practice has doubled, and stops when that has twice been of no help."""
        names = tuple(distinct(name for job in self._jobs for each in job.learned_decisions for name in each))
        jobs = cycle(self._jobs)
        player, self._decisions_a_game = untrained(
            self._jobs[0], names, lambda brain: self._simulation(next(jobs), brain), self._runner
        )
        if not player.decisions:
            return player
        rounds = self._rounds(player)
        most = self._most_games(rounds)
        tested, quiet_tests = beginner(), 0
        goal = min(math.ceil(_DECISIONS_TO_FIRST_TEST / self._decisions_a_game), math.ceil(most / 32))
        with tracking("Learning to play", most) as progress:
            while player.games < most and quiet_tests < 2:
                player = rounds.up_to(goal if 1.4 * goal < most else most, progress)
                if player.games < most:
                    progress.total = most = self._most_games(rounds)
                    gained = self._gain(player, tested, self._test_games(player))
                    if not gained.reach and not tested.decisions:
                        return beginner(NO_CHOICE_MATTERS)
                    is_quiet = (gained.value or 0) < _NO_GAIN and gained.ends[1] < _SURELY_LITTLE
                    is_quiet &= player.games * rounds.decisions_a_game >= _DECISIONS_TO_A_PLATEAU
                    tested, quiet_tests, goal = player, (quiet_tests + 1) * is_quiet, 2 * goal
            return self._strong_enough(player, rounds, progress)

    def _most_games(self, rounds: Rounds) -> int:
        inputs = len(rounds.player.encoding.inputs)
        decisions = min(max(_DECISIONS_AN_INPUT * inputs, _FEWEST_DECISIONS), _MOST_DECISIONS)
        return self._given_games or min(MOST_PRACTICE, math.ceil(decisions / rounds.decisions_a_game))

    def _strong_enough(self, player: Player, rounds: Rounds, progress: Progress) -> Player:
        """One that clearly loses to a simple way of playing practises further if it may, or else is refused."""
        most = self._given_games or player.games * 2**_MOST_EXTENSIONS
        while True:
            rival, ahead = max(self._simple_rivals(player), key=lambda each: each[1].ends)
            if ahead.ends[0] <= _CLEAR_LOSS:
                return player
            if player.games >= most:
                raise InputError(
                    f"after {player.games:,} games of practice, learned still wins {100 * (ahead.value or 0):.0f} "
                    f"games in 100 fewer than {rival}. Give it more, as in learned({GAMES}={10 * player.games}), or "
                    "name a policy that answers every decision.",
                    "policies",
                )
            progress.total = max(progress.total, min(2 * player.games, most))
            player = rounds.up_to(min(2 * player.games, most), progress)

    def _rounds(self, player: Player) -> Rounds:
        decisions_a_seat = self._decisions_a_game * len(self._jobs) / len(self._seats)
        explores = min(max(3 / decisions_a_seat, _EXPLORES[0]), _EXPLORES[1])
        shards = []
        for number in range(SHARDS):
            pupil = Pupil(self._jobs[0], player.copy(), explores)
            tables = [self._simulation(job, pupil) for job in self._jobs]
            shards.append(Shard(pupil, cycle(tables[number:] + tables[:number]), self._jobs[0].seed + number))
        return Rounds(player, shards, self._decisions_a_game, self._runner, self._horizon)

    def _horizon(self, games: int) -> Horizon:
        """At first the targets come from how games end, or a long game's result would never reach its start.

        Later the player's own estimates have less noise. A large table needs far more games to get there.
        """
        newness = 1 / (1 + (games / (_GAMES_TO_SETTLE * self._jobs[0].rules.players ** 2)) ** 2)
        first, last = _LOOKS_AHEAD
        return Horizon(last + (first - last) * newness, first * newness)

    def _simulation(self, job: Job, brain: Brain) -> Simulation:
        return Simulation(job, self._tactics.get(job), [brain] * job.rules.players)

    def _shares(self, one: Player, others: Player, seatings: Sequence[Seating], games: range) -> Array:
        """What one player wins in each game, at a table of another."""

        def table(job: Job, seat: int) -> Simulation:
            return one_among(job, seat, Brain(job, one), Brain(job, others), self._tactics.get(job))

        return shares_of_wins(self._runner, seatings, table, games)

    def _test_games(self, player: Player) -> range:
        self._tests += 1
        start = _TEST_GAMES + self._tests * 2**30
        return range(start, start + min(max(player.games // 16, int(100_000 / self._decisions_a_game), 100), 50_000))

    def _gain(self, one: Player, others: Player, games: range) -> Estimate:
        """What a seat gains by playing as one player, at a table of another."""
        return gain(self._shares(others, others, self._seats, games), self._shares(one, others, self._seats, games))

    def _simple_rivals(self, player: Player) -> Iterator[tuple[str, Estimate]]:
        """What a seat gains by playing at random, or by the game's default, at a table of this player."""
        yield "random", self._gain(beginner(), player, self._test_games(player))
        default = self._jobs[0].game.built_in[0]
        learning_all = [(job, seat) for job, seat in self._seats if job.seats[seat].is_learned]
        if learning_all and not default.is_learned:
            by_default = []
            for job, seat in learning_all:
                by_default.append((replace(job, policies=(*job.seats[:seat], default, *job.seats[seat + 1 :])), seat))
            games = self._test_games(player)
            before, after = (self._shares(player, player, seats, games) for seats in (learning_all, by_default))
            yield default.name, gain(before, after)
