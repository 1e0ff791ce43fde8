"""A learned player at one job's table."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from ...base.arrays import Array, address_of, record
from ...base.limits import MOST_LOCALS
from ...plugins.window.memory import MemoryLayout
from ...plugins.window.named import memory_name
from ..jobs.house_rules import memory_places
from ..jobs.job import Job
from ..jobs.learner_limits import local_variables
from .encoding import Encoder
from .lines import Line, as_numbers
from .network import new_weights
from .player import Player
from .records import ASKING, BRAIN, PRACTISING, UNPRACTISED
from .training import SAMPLE, Notes

TURN = "\nturn"  # stands among the decisions for the start of a turn, which a spectator is shown

_DOUBT = 0.15  # the most noise that is added to a logit, so that options which are nearly as good get tried
_MOST_SAMPLES = 200_000  # in one block
_MOST_ROWS = 40 * _MOST_SAMPLES


def beginner(why_no_more: str = "") -> Player:
    """The player that makes every decision at random."""
    encoder = Encoder(0)
    encoder.add_stretch(np.zeros((0, 0), np.int64))
    return Player((), MemoryLayout(), encoder.finish(), new_weights(0, [], 0), why_no_more=why_no_more)


def locals_at(job: Job, decision: str) -> int:
    """How many numbers in local variables the learner is shown at a decision."""
    return min(len(local_variables(job.game, job.house_rules, decision)), MOST_LOCALS)


def is_of_seats(job: Job, decision: str) -> bool:
    """Whether a decision's options are seats."""
    return job.decisions.get(decision) == "choose_seat"


def memory_of(job: Job) -> MemoryLayout:
    """All that a job's house rules remember."""
    return MemoryLayout.joined(rule.shared_memory for rule in job.house_rules)


class Brain:
    """What the entry reads, for a player in a job's games. Threads can share one that only plays."""

    def __init__(self, job: Job, player: Player, mistakes: float = 0) -> None:
        """`mistakes` is the chance that it makes a decision at random."""
        from .entry import entry_for  # which needs numba

        self.player = player
        self._kept: list[object] = []  # all whose addresses the entry has
        self.record = record(BRAIN, single_memories=len(player.memory.single), explores=int(mistakes * 2**16))
        places = memory_places(job)
        names = [memory_name(name, name in player.memory.per_seat) for name in player.memory.names]
        self._lend("memory_places", np.array([places.get(name, 0) for name in names], np.int64))
        self._lend("weights", player.weights)
        self._lend("inputs", player.encoding.inputs)
        self._lend("starts", player.encoding.starts)
        self._askings = {}
        self.entries = {}  # by decision: the addresses that a kernel calls
        for name in (*job.decisions, TURN):
            self._askings[name] = asking = record(
                ASKING,
                brain=address_of(self.record),
                decision=player.decisions.index(name) if name in player.decisions else UNPRACTISED,
                is_of_seats=is_of_seats(job, name),
                local_count=locals_at(job, name),
                is_watched=name == TURN,
            )
            entry = entry_for(job.game.interface.view, asking)
            self._kept.append(entry)
            self.entries[name] = entry.addresses

    def at_random(self, decision: str) -> Self:
        """Has it make that decision at random."""
        self._askings[decision].decision = UNPRACTISED
        return self

    def following(self, decision: str, lines: Sequence[Line]) -> Self:
        """Has it make that decision by a rule of thumb."""
        numbers = as_numbers(lines)
        self._kept.append(numbers)
        self._askings[decision].lines, self._askings[decision].lines_size = numbers.ctypes.data, len(numbers)
        return self

    def _lend(self, name: str, array: Array) -> Array:
        self._kept.append(array)
        self.record[name], self.record[f"{name}_size"] = array.ctypes.data, len(array)
        return array


class Pupil(Brain):
    """Plays with weights that are being trained, sometimes tries another option, and notes what it took."""

    def __init__(self, job: Job, player: Player, explores: float) -> None:
        super().__init__(job, player, explores)
        self.record.mode = PRACTISING
        self.record.doubt = int(_DOUBT * 2**16)
        self._samples = self._lend("samples", np.empty(_MOST_SAMPLES, SAMPLE))
        self._rows = self._lend("rows", np.empty(_MOST_ROWS, np.int32))
        self._values = np.empty(_MOST_ROWS, np.float32)
        self.record["values"] = self._values.ctypes.data
        self._players = job.rules.players

    def take_notes(self) -> Notes:
        """Those since the last call."""
        record = self.record
        notes = Notes(
            self._samples[: record.sample_count], self._rows, self._values, self._players, bool(record.is_full)
        )
        record.sample_count = record.row_count = record.is_full = 0
        return notes
