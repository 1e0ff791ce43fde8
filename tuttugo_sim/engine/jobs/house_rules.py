"""A job's house rules, compiled and ready for its kernel."""

from itertools import accumulate

import numpy as np

from ...base.arrays import aligned
from ...jit.steps.machine.lanes import POOL
from ...plugins import policy_calls
from ...plugins.house.entries import callees
from ...plugins.policy import Lineup
from ...plugins.window.named import memory_name
from ..kernel.block import House
from ..kernel.decisions import mistake_chance
from ..kernel.moments import FIRST_MEMORY
from .job import Job


class HouseRules:
    """The house rules of one job, and the seats that they ask. Any number of threads can share them."""

    def __init__(self, job: Job, seats: Lineup) -> None:
        self.table = job.house_rules[0].interface.table
        rare = self.table._RARE_MOMENTS
        left_out = () if any(moment in rule.code for rule in job.house_rules for moment in rare) else rare
        self.callees = tuple(
            None if moment in left_out else callees(job.house_rules, moment) for moment in self.table._MOMENTS
        )
        *self.memory_starts, self._memory_size = _memory_starts(job)
        self.mistakes = list(map(mistake_chance, seats))
        self._answering = {name: policy_calls.callees(dict(enumerate(seats)), name) for name in job.house_decisions}
        # The rows of the table in `named.py`.
        self.rows = {name: (each[:, 2].sum(), each.ctypes.data, len(each)) for name, each in self._answering.items()}
        self.rows |= {name: (place, 0, 0) for name, place in memory_places(job).items()}

    def for_block(self) -> House:
        """With a new memory, for the kernel that plays one block."""
        return House(self.callees, aligned(8 * self._memory_size * POOL).view(np.int64).reshape(-1, POOL))


def _memory_starts(job: Job) -> list[int]:
    """Where each rule's memory starts, and then where the last one's ends."""
    return list(accumulate((len(rule.columns(job.rules)) for rule in job.house_rules), initial=FIRST_MEMORY))


def memory_places(job: Job) -> dict[str, int]:
    """Where each memory starts, by its `memory_name`."""
    places: dict[str, int] = {}
    for rule, start in zip(job.house_rules, _memory_starts(job), strict=False):
        for place, (name, seat) in enumerate(rule.shared_memory.cells(job.rules.players), start):
            places.setdefault(memory_name(name, is_by_seat=bool(seat)), place)
    return places
