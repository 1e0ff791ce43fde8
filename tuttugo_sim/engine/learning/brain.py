"""A learned player at one job's table."""

from dataclasses import replace

import numpy as np

from ...base.limits import MOST_LOCALS
from ...jit.compiling import Array, record
from ...plugins.window.memory import MemoryLayout
from ...plugins.window.named import memory_name
from ..jobs.house_rules import memory_places
from ..jobs.job import Job
from ..jobs.learner_limits import local_variables
from ..kernel.windows import address_of
from .encoding import Encoder
from .entry import ASKING, BRAIN, LOOKING, PLAYING, PRACTISING, UNPRACTISED, entry_for
from .network import new_weights
from .player import Player
from .training import SAMPLE, Notes

_DOUBT = 0.15  # the most noise that is added to a logit, so that options which are nearly as good get tried
_MOST_SAMPLES = 200_000  # in one block
_MOST_ROWS = 40 * _MOST_SAMPLES
_MOST_SEEN = 4_000_000  # numbers


def beginner(why_no_more: str = "") -> Player:
    """The player that makes every decision at random."""
    encoder = Encoder(0)
    encoder.add_stretch(np.zeros((0, 0), np.int64))
    return Player((), MemoryLayout(), encoder.finish(), new_weights(0, [], 0), why_no_more=why_no_more)


def locals_at(job: Job, decision: str) -> int:
    """How many numbers in local variables the learner is shown at a decision."""
    return min(len(local_variables(job.game, job.house_rules, decision)), MOST_LOCALS)


class Brain:
    """What the entry reads, for a player in a job's games. Threads can share one that only plays."""

    def __init__(self, job: Job, player: Player) -> None:
        self.player = player
        self._kept: list[object] = []  # all whose addresses the entry has
        self.record = record(BRAIN, mode=PLAYING, single_memories=len(player.memory.single))
        places = memory_places(job)
        names = [memory_name(name, name in player.memory.per_seat) for name in player.memory.names]
        self._lend("memory_places", np.array([places.get(name, 0) for name in names], np.int64))
        self._lend("weights", player.weights)
        self._lend("inputs", player.encoding.inputs)
        self._lend("starts", player.encoding.starts)

        self.entries = {}  # by decision: the addresses that a kernel calls
        for name, form in job.decisions.items():
            number = player.decisions.index(name) if name in player.decisions else UNPRACTISED
            fields = address_of(self.record), number, form == "choose_seat", locals_at(job, name)
            asking = np.array([fields], ASKING)
            self._kept.append(asking)
            self.entries[name] = entry_for(job.game.interface.view, asking).addresses

    def _lend(self, name: str, array: Array) -> Array:
        self._kept.append(array)
        self.record[name], self.record[f"{name}_size"] = array.ctypes.data, len(array)
        return array


class Looker(Brain):
    """Plays at random, and notes the facts that it sees."""

    def __init__(self, job: Job, decisions: tuple[str, ...], memory: MemoryLayout) -> None:
        super().__init__(job, replace(beginner(), decisions=decisions, memory=memory))
        self.record.mode = LOOKING
        self._seen = self._lend("seen", np.zeros(_MOST_SEEN, np.int64))

    def seen(self) -> tuple[Array, Array, Array, Array]:
        """A row for each decision that it has noted: its number, the position's facts, the option's and the locals."""
        _, facts, of_option = self._seen[:3]
        rows = self._seen[: self.record.seen_count].reshape(-1, 3 + facts + of_option + MOST_LOCALS)
        return rows[:, 0], rows[:, 3 : 3 + facts], rows[:, 3 + facts : -MOST_LOCALS], rows[:, -MOST_LOCALS:]


class Pupil(Brain):
    """Plays with weights that are being trained, sometimes tries another option, and notes what it took."""

    def __init__(self, job: Job, player: Player, explores: float) -> None:
        super().__init__(job, player)
        self.record.mode, self.record.explores = PRACTISING, int(explores * 2**16)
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
