"""A job's house rules, compiled and ready for its kernel."""

from itertools import accumulate

import numpy as np

from ...jit.steps.machine.lanes import POOL
from ...plugins.house.entries import callees
from ..kernel.block import House
from ..kernel.moments import FIRST_MEMORY
from .job import Job


class HouseRules:
    """The house rules of one job. Any number of threads can share them."""

    def __init__(self, job: Job) -> None:
        self.table = job.house_rules[0].interface.table
        self._callees = tuple(callees(job.house_rules, moment) for moment in self.table._MOMENTS)
        memory_sizes = [len(rule.columns(job.rules)) for rule in job.house_rules]
        *self.memory_starts, self._memory_size = accumulate(memory_sizes, initial=FIRST_MEMORY)

    def for_block(self) -> House:
        """With a new memory, for the kernel that plays one block."""
        return House(self._callees, np.zeros((self._memory_size, POOL), np.int64))
