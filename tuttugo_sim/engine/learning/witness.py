"""Notes the positions in which decisions are made, and what the player thinks of each option."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...base.arrays import Array
from ...measure.columns import LENGTH, WINNERS
from ...plugins.window.position import FACTS, LOCALS, OPTION_SIZE, OPTIONS
from ..jobs.job import Job
from ..jobs.simulation import Simulation
from .brain import Brain, beginner, is_of_seats, locals_at, memory_of
from .encoding import Encoder
from .network import new_weights
from .player import Player
from .records import NOTE_HEAD, WITNESSING
from .shards import Runner

NO_CHOICE_MATTERS = "no choice changed who won"
NO_GAME_ENDS = "no game at random came to an end"

_ROOM = 4_000_000  # numbers, for the positions of one block and again for their options
_MOST_NUMBERS = 20_000_000  # in all the positions of a testimony
_MOST_TURNS = 3_000_000
_FIRST_LOOK = 30_000, 4096  # the decisions that are enough, and the most games


class Testimony(NamedTuple):
    """What a witness has noted of some games. The first five arrays have a row for each position."""

    decision: Array  # its place among those that were noted
    game: Array
    taken: Array  # the place of the option
    option_counts: Array
    numbers: Array  # the facts, and then the local variables
    options: Array  # a row for each option of each position: its chance to win, and then its facts
    fact_count: int
    games: int
    finished: int
    asked: int  # the decisions in all, with any that there was no room to note

    @property
    def first_options(self) -> Array:
        """The row of each position's first option."""
        rows: Array = np.cumsum(self.option_counts) - self.option_counts
        return rows

    @property
    def answers(self) -> Array:
        """The option that was taken in each position. A seat is counted on from the one that decides."""
        answers: Array = self.options[self.first_options + self.taken, 1]
        return answers

    def at(self, place: int) -> Array:
        """The number that each position had at a place in its array. Of the options, only the first's are known."""
        if place < LOCALS:
            return self.options[:, 1 + place - OPTIONS].take(self.first_options)
        return self.numbers[:, place - FACTS if place >= FACTS else self.fact_count + place - LOCALS]


class Witness(Brain):
    """Plays as the player does, and notes some of the decisions."""

    def __init__(self, job: Job, player: Player, noted: Sequence[str]) -> None:
        super().__init__(job, player if player.decisions else replace(player, memory=memory_of(job)))
        self.record.mode = WITNESSING
        self.record.local_room = max(locals_at(job, name) for name in noted)
        self.record.option_size = 1 + OPTION_SIZE
        self._seen = self._lend("seen", np.empty(_ROOM, np.int64))
        self._options_seen = self._lend("options_seen", np.empty(_ROOM, np.int64))
        for number, name in enumerate(noted, 1):
            self._askings[name].noted_as = number

    def testimony(self, runner: Runner, table: Callable[[], Simulation], enough: int, games: range) -> Testimony:
        """Plays the first of these games, a block at each `table()`, until it has noted enough decisions."""
        record = self.record
        blocks: list[tuple[Array, Array]] = []
        played = finished = asked = turns = numbers = 0
        size = 8
        while played < len(games) and asked < enough and turns < _MOST_TURNS and numbers < _MOST_NUMBERS:
            rows = runner.rows(table(), games[played : played + size])
            positions, options = self._take_notes()
            positions[:, 1] += played
            if len(positions):
                blocks.append((positions, options))
            played, asked, numbers = played + len(rows), asked + record.sample_count, numbers + positions.size
            finished, turns = finished + int(np.count_nonzero(rows[:, WINNERS])), turns + int(rows[:, LENGTH].sum())
            if 4 * max(positions.size, options.size) < _ROOM:
                size = played
            record.sample_count = 0
        positions, options = map(np.concatenate, zip(*(blocks or [self._take_notes()]), strict=True))
        decision, game, taken, option_counts = positions[:, :NOTE_HEAD].T
        counts = int(record.fact_count), played, finished, int(asked)
        return Testimony(decision, game, taken, option_counts, positions[:, NOTE_HEAD:], options, *counts)

    def _take_notes(self) -> tuple[Array, Array]:
        record = self.record
        size = NOTE_HEAD + record.fact_count + record.local_room
        positions = self._seen[: record.seen_count * size].reshape(-1, size)
        options = self._options_seen[: record.option_count * record.option_size].reshape(-1, record.option_size)
        record.seen_count = record.option_count = 0
        return positions.copy(), options.copy()


def untrained(
    job: Job, decisions: tuple[str, ...], table: Callable[[Brain], Simulation], runner: Runner
) -> tuple[Player, float]:
    """A network whose inputs are scaled to some games at a `table`, and how many of the decisions a game has.

    It is a beginner if those games show that there is nothing to learn.
    """
    witness = Witness(job, beginner(), decisions)
    enough, most_games = _FIRST_LOOK
    seen = witness.testimony(runner, lambda: table(witness), enough, range(most_games))
    if not seen.asked or not seen.finished:
        return beginner(NO_CHOICE_MATTERS if seen.finished else NO_GAME_ENDS), 0
    encoder = Encoder(len(decisions))
    encoder.add_stretch(seen.numbers[:, : seen.fact_count], FACTS)
    of_options = np.repeat(seen.decision, seen.option_counts)
    for number, name in enumerate(decisions):
        local_numbers = seen.numbers[seen.decision == number, seen.fact_count :]
        encoder.add_stretch(local_numbers[:, : locals_at(job, name)], LOCALS)
        options = seen.options[of_options == number, 1:]
        encoder.add_stretch(options if is_of_seats(job, name) else options[:, :OPTION_SIZE], is_of_options=True)
    encoding = encoder.finish()
    weights = new_weights(encoding.rows, encoder.silent_rows, job.seed)
    return Player(decisions, memory_of(job), encoding, weights), seen.asked / seen.games
