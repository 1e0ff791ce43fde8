"""A job's house rules, compiled and ready for its kernel."""

from itertools import accumulate

import numpy as np

from ...jit.steps.machine.lanes import POOL
from ...plugins import policy_calls
from ...plugins.house.entries import callees
from ...plugins.window.named import memory_name
from ..kernel.block import House
from ..kernel.decisions import mistake_chance
from ..kernel.moments import FIRST_MEMORY
from .job import Job


class HouseRules:
    """The house rules of one job. Any number of threads can share them."""

    def __init__(self, job: Job) -> None:
        self.table = job.house_rules[0].interface.table
        self._callees = tuple(callees(job.house_rules, moment) for moment in self.table._MOMENTS)
        memory_sizes = [len(rule.columns(job.rules)) for rule in job.house_rules]
        *self.memory_starts, self._memory_size = accumulate(memory_sizes, initial=FIRST_MEMORY)
        self.mistakes = [mistake_chance(policy) for policy in job.seats]
        self._answering = {
            name: policy_calls.callees(dict(enumerate(job.seats)), name) for name in job.house_decisions()
        }
        rows = {name: (each[:, 2].sum(), each.ctypes.data, len(each)) for name, each in self._answering.items()}
        for rule, start in zip(job.house_rules, self.memory_starts, strict=True):
            layout = rule.shared_memory
            for place, (name, seat) in enumerate(layout.cells(job.rules.players), start):
                rows.setdefault(memory_name(name, is_by_seat=bool(seat)), (place, 0, 0))
        self.rows = rows

    def for_block(self) -> House:
        """With a new memory, for the kernel that plays one block."""
        return House(self._callees, np.zeros((self._memory_size, POOL), np.int64))
