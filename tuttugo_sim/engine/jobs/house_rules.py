"""Sets up the table through which a job's house rules see a block's games, and says what went wrong there."""

from collections.abc import Callable
from itertools import accumulate

import numpy as np

from ...base.errors import PolicyError
from ...jit.compiling import Array, record
from ...jit.steps.lanes import POOL
from ...jit.streams import seed_key
from ...plugins.calls import call_under_way
from ...plugins.compiler.explain import failure_in_play
from ...plugins.house.entries import callees, use_of_seats
from ...plugins.house.traced import ActionRefused
from ..kernel.block import House, Outgrown
from ..kernel.moments import FIRST_MEMORY
from .job import Job


class HouseRules:
    """The house rules of one job, compiled. Any number of threads can share them."""

    def __init__(self, job: Job) -> None:
        interface = job.house_rules[0].interface
        self.job, self.table = job, interface.table
        self.callees = tuple(callees(job.house_rules, moment) for moment in self.table._MOMENTS)
        self.use_of_seats = tuple(use_of_seats(job.house_rules, moment) for moment in self.table._MOMENTS)
        memory_sizes = [len(rule.columns(job.rules)) for rule in job.house_rules]
        *memory_starts, self.memory_size = accumulate(memory_sizes, initial=FIRST_MEMORY)
        self.fixed_fields = interface.fixed(job.rules) | {
            "players": job.rules.players,
            "seed_key": seed_key(job.seed),
            "memory_starts": memory_starts,
        }


class BlockTable:
    """The table's record and the rules' memory for one block of games. The kernel is given `shown`."""

    def __init__(self, rules: HouseRules, first_game: int, scalar: bool, log: Array) -> None:
        self._job = rules.job
        memory = np.zeros((rules.memory_size, POOL), np.int64)
        self._record = record(
            rules.table._LAYOUT,
            first_game=first_game,
            in_lanes=not scalar,
            memory=memory.ctypes.data,
            log=log.ctypes.data,
            log_size=len(log),
            **rules.fixed_fields,
        )
        self.shown = House(self._record, rules.callees, rules.use_of_seats, memory)

    def run(self, play: Callable[[], None]) -> None:
        """Plays the block. It raises `Outgrown` if a rule made an amount too large for a lane, whatever followed."""
        try:
            play()
        except Exception:
            if not self._record.outgrown:
                raise
        if self._record.outgrown:
            raise Outgrown()

    def call_under_way(self) -> object:
        """What tells one call of a house rule from the next. It is None between them."""
        return call_under_way(self._record)

    def failure(self, error: Exception) -> PolicyError:
        """The error to show for one that the call under way has raised."""
        at = self._record
        rule = self._job.house_rules[at.rule]
        moment = rule.interface.table._MOMENTS[at.moment]
        game = int(at.first_game) + int(at.number[at.lane])
        what = f"failed: {str(error).format(at.culprit)}" if isinstance(error, ActionRefused) else ""
        return failure_in_play(error, f"house rule {rule.label}, in {moment},", what, self._job.how_to_see(game))
