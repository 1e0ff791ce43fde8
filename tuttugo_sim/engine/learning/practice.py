"""Makes a player, by having it play."""

import math
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import cycle

import numpy as np

from ...base.containers import distinct
from ...base.errors import InputError
from ...base.progress import Progress, tracking
from ...plugins.policy import GAMES, MOST_PRACTICE
from ...plugins.window.memory import MemoryLayout
from ...plugins.window.position import FACTS, LOCALS, OPTION_SIZE
from ..jobs.job import Job
from ..jobs.simulation import Simulation
from .brain import Brain, Looker, Pupil, beginner, locals_at
from .encoding import Encoder
from .network import new_weights
from .player import Player
from .rounds import Rounds, Shard
from .shards import SHARDS, Runner
from .strength import Gain, gain

NO_CHOICE_MATTERS = "no choice changed who won"
NO_GAME_ENDS = "no game at random came to an end"

_DECISIONS_LOOKED_AT = 30_000
_MOST_GAMES_LOOKED_AT = 4096
# The decisions in practice, unless `games` is given. More inputs get more, up to a limit.
_DECISIONS_AN_INPUT, _FEWEST_DECISIONS, _MOST_DECISIONS = 900_000, 15_000_000, 40_000_000
_DECISIONS_TO_A_PLATEAU = 100_000  # before that, no gain may mean that learning has not begun
_DECISIONS_TO_FIRST_TEST = 1_000_000
_EXPLORES = 0.04, 0.3  # the least and the most chance of trying any option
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
        player = self._untrained()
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
                    gained = self._gain(tested, player)
                    if gained == (0, 0) and not tested.decisions:
                        return beginner(NO_CHOICE_MATTERS)
                    is_quiet = gained.value < _NO_GAIN and gained.value + 2 * gained.error < _SURELY_LITTLE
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
            rival, ahead = max(self._simple_rivals(player), key=lambda each: each[1].value - 2 * each[1].error)
            if ahead.value - 2 * ahead.error <= _CLEAR_LOSS:
                return player
            if player.games >= most:
                raise InputError(
                    f"after {player.games:,} games of practice, learned still wins {100 * ahead.value:.0f} games in "
                    f"100 fewer than {rival}. Give it more, as in learned({GAMES}={10 * player.games}), or name a "
                    "policy that answers every decision.",
                    "policies",
                )
            progress.total = max(progress.total, min(2 * player.games, most))
            player = rounds.up_to(min(2 * player.games, most), progress)

    def _untrained(self) -> Player:
        """A network whose inputs are scaled to some games at random."""
        memory = MemoryLayout.joined(rule.shared_memory for rule in self._jobs[0].house_rules)
        names = tuple(distinct(name for job in self._jobs for each in job.learned_decisions for name in each))
        looker = Looker(self._jobs[0], names, memory)
        games = finished = 0
        for job in cycle(self._jobs):
            block = range(games, max(2 * games, 8))
            simulation = self._simulation(job, [looker] * job.rules.players)
            (winners,) = self._runner.each(partial(self._runner.winners, simulation), [block])
            games, finished = block.stop, finished + int(np.count_nonzero(winners))
            if looker.record.sample_count >= _DECISIONS_LOOKED_AT or games >= _MOST_GAMES_LOOKED_AT:
                break
        if not looker.record.sample_count or not finished:
            return beginner(NO_CHOICE_MATTERS if finished else NO_GAME_ENDS)
        self._decisions_a_game = looker.record.sample_count / games

        decisions, facts, of_options, local_facts = looker.seen()
        encoder = Encoder(len(names))
        encoder.add_stretch(facts, FACTS)
        for number, name in enumerate(names):
            is_of_seats = self._jobs[0].decisions[name] == "choose_seat"
            encoder.add_stretch(local_facts[decisions == number, : locals_at(self._jobs[0], name)], LOCALS)
            encoder.add_stretch(of_options[decisions == number, : None if is_of_seats else OPTION_SIZE], 0, True)
        encoding = encoder.finish()
        return Player(names, memory, encoding, new_weights(encoding.rows, encoder.silent_rows, self._jobs[0].seed))

    def _rounds(self, untrained: Player) -> Rounds:
        decisions_a_seat = self._decisions_a_game * len(self._jobs) / len(self._seats)
        explores = min(max(3 / decisions_a_seat, _EXPLORES[0]), _EXPLORES[1])
        shards = []
        for number in range(SHARDS):
            pupil = Pupil(self._jobs[0], untrained.copy(), explores)
            tables = [self._simulation(job, [pupil] * job.rules.players) for job in self._jobs]
            shards.append(Shard(pupil, cycle(tables[number:] + tables[:number]), self._jobs[0].seed + number))
        return Rounds(untrained, shards, self._decisions_a_game, self._runner)

    def _simulation(self, job: Job, brains: Sequence[Brain]) -> Simulation:
        return Simulation(job, self._tactics.get(job), brains)

    def _table(self, player: Player, others: Player, job: Job, seat: int) -> Simulation:
        brains = [Brain(job, others)] * job.rules.players
        brains[seat] = Brain(job, player)
        return self._simulation(job, brains)

    def _test_games(self, player: Player) -> range:
        self._tests += 1
        start = _TEST_GAMES + self._tests * 2**30
        return range(start, start + min(max(player.games // 16, int(100_000 / self._decisions_a_game), 100), 50_000))

    def _gain(self, old: Player, new: Player) -> Gain:
        tables = partial(self._table, old, old), partial(self._table, new, old)
        return gain(self._runner, self._seats, *tables, self._test_games(new))

    def _simple_rivals(self, player: Player) -> Iterator[tuple[str, Gain]]:
        """What a seat gains by playing at random, or by the game's default, at a table of this player."""
        usual = partial(self._table, player, player)
        at_random = partial(self._table, beginner(), player)
        yield "random", gain(self._runner, self._seats, usual, at_random, self._test_games(player))

        default = self._jobs[0].game.built_in[0]
        learning_all = [(job, seat) for job, seat in self._seats if job.seats[seat].is_learned]
        if learning_all and not default.is_learned:

            def by_default(job: Job, seat: int) -> Simulation:
                changed = replace(job, policies=(*job.seats[:seat], default, *job.seats[seat + 1 :]))
                return usual(changed, seat)

            yield default.name, gain(self._runner, learning_all, usual, by_default, self._test_games(player))
