"""Lends the games of a block to a job's house rules, and says what went wrong there."""

from collections.abc import Callable
from itertools import accumulate

import numpy as np

from ..base.errors import EndlessError, PolicyError
from ..jit.compiling import Array, record
from ..jit.steps.lanes import POOL
from ..jit.streams import seed_key
from ..plugins.calls import call_under_way
from ..plugins.house.entries import callees, use_of_seats
from ..plugins.house.strict import where_it_failed
from ..plugins.house.traced import Refused
from ..plugins.watchdog import Endless, never_returns
from .job import Job
from .kernel.block import House, Outgrown
from .kernel.moments import FIRST_MEMORY


class HouseRules:
    """Those of one job, compiled. Any number of threads can share them."""

    def __init__(self, job: Job) -> None:
        self.job, self.interface = job, job.house_rules[0].interface
        self.callees = tuple(callees(job.house_rules, moment) for moment in self.interface.table._MOMENTS)
        self.use_of_seats = tuple(use_of_seats(job.house_rules, moment) for moment in self.interface.table._MOMENTS)
        sizes = (len(rule.columns(job.rules)) for rule in job.house_rules)
        *starts, self.width = accumulate(sizes, initial=FIRST_MEMORY)
        self.fixed = self.interface.fixed(job.rules) | {
            "players": job.rules.players,
            "seed_key": seed_key(job.seed),
            "memory_starts": starts,
        }


class Loan:
    """One block's table."""

    def __init__(self, rules: HouseRules, first: int, alone: bool, log: Array) -> None:
        self._job, self._place, memory = rules.job, "", np.zeros((rules.width, POOL), np.int64)
        places = {"memory": memory.ctypes.data, "log": log.ctypes.data, "log_size": len(log)}
        self._table = record(
            rules.interface.table._LAYOUT, first_game=first, in_lanes=not alone, **places, **rules.fixed
        )
        self.shown = House(self._table, rules.callees, rules.use_of_seats, memory)

    def run(self, play: Callable[[], None]) -> None:
        try:
            play()
        except Exception:
            self._place = where_it_failed()
            if not self._table.outgrown:
                raise
        if self._table.outgrown:
            raise Outgrown()

    def call_under_way(self) -> object:
        return call_under_way(self._table)

    def failure(self, error: Exception) -> PolicyError:
        table, lane = self._table, self._table.lane
        rule, game = self._job.house_rules[table.rule], int(table.first_game) + int(table.number[lane])
        moment = rule.interface.table._MOMENTS[table.moment]
        place = self._place or "{}, line {}".format(*rule.code[moment].places[0])
        what = f"failed: {str(error).format(table.culprit)}" if isinstance(error, Refused) else f"raised {error!r}"
        kind, what = (EndlessError, never_returns(error)) if isinstance(error, Endless) else (PolicyError, what)
        return kind(f"{place}: house rule {rule.label}, in {moment}, {what}. {self._job.how_to_see(game)}")
