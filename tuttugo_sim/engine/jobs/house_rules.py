"""Sets up the table through which a job's house rules see a block's games, and says what went wrong there."""

from itertools import accumulate

import numpy as np

from ...base.errors import PolicyError
from ...jit.compiling import Array, Record, record
from ...jit.steps.machine.lanes import POOL
from ...jit.streams import seed_key
from ...plugins.compiler.explain import failure_in_play
from ...plugins.house.entries import callees, use_of_seats
from ...plugins.house.traced import ActionRefused
from ..kernel.block import House
from ..kernel.moments import FIRST_MEMORY
from .job import Job


class HouseRules:
    """The house rules of one job, compiled. Any number of threads can share them."""

    def __init__(self, job: Job) -> None:
        interface = job.house_rules[0].interface
        self._job, self._table = job, interface.table
        self._callees = tuple(callees(job.house_rules, moment) for moment in self._table._MOMENTS)
        self._use_of_seats = tuple(use_of_seats(job.house_rules, moment) for moment in self._table._MOMENTS)
        memory_sizes = [len(rule.columns(job.rules)) for rule in job.house_rules]
        *self._memory_starts, self._memory_size = accumulate(memory_sizes, initial=FIRST_MEMORY)
        self._fixed_fields = interface.fixed(job.rules)

    def for_block(self, first_game: int, scalar: bool, log: Array) -> House:
        """A new record and a new memory, for the kernel that plays one block."""
        memory = np.zeros((self._memory_size, POOL), np.int64)
        table = record(
            self._table._LAYOUT,
            players=self._job.rules.players,
            seed_key=seed_key(self._job.seed),
            first_game=first_game,
            in_lanes=not scalar,
            memory=memory.ctypes.data,
            memory_starts=self._memory_starts,
            log=log.ctypes.data,
            log_size=len(log),
            **self._fixed_fields,
        )
        return House(table, self._callees, self._use_of_seats, memory)

    def failure(self, table: Record, error: Exception) -> PolicyError:
        """The error to show for one that the call under way at a table has raised."""
        rule, moment = self._job.house_rules[table.rule], self._table._MOMENTS[table.moment]
        game = int(table.first_game) + int(table.number[table.lane])
        what = f"failed: {str(error).format(table.culprit)}" if isinstance(error, ActionRefused) else ""
        return failure_in_play(error, f"house rule {rule.label}, in {moment},", what, self._job.how_to_see(game))
