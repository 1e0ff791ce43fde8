"""Lends the games of a block to a job's house rules, and says what went wrong there."""

from collections.abc import Callable
from itertools import accumulate

import numpy as np

from ..base.errors import EndlessError, PolicyError
from ..jit.compiling import Array, record
from ..jit.streams import seed_key
from ..plugins.calls import call_under_way
from ..plugins.house.entries import callees
from ..plugins.house.strict import where_it_failed
from ..plugins.house.traced import Refused
from ..plugins.watchdog import Endless, never_returns
from .block import House
from .job import Job

_DRAWS = 1  # a game's memory starts with a count of its random draws


class HouseRules:
    """Those of one job, compiled. Any number of threads can share them."""

    def __init__(self, job: Job) -> None:
        self.job, self.interface = job, job.house_rules[0].interface
        self.callees = tuple(callees(job.house_rules, moment) for moment in self.interface.table._MOMENTS)
        *starts, self.width = accumulate((len(rule.columns(job.rules)) for rule in job.house_rules), initial=_DRAWS)
        self.fixed = self.interface.fixed(job.rules) | {
            "players": job.rules.players,
            "seed_key": seed_key(job.seed),
            "memory_starts": starts,
            "memory_width": self.width,
        }


class Loan:
    """One block's table. Memory has a row for each game, so it has 64 bits and never moves between lanes."""

    def __init__(self, rules: HouseRules, first: int, games: int, alone: bool, log: Array) -> None:
        self._job, self._memory, self._place = rules.job, np.zeros((games, rules.width), np.int64), ""
        places = {"memory": self._memory.ctypes.data, "log": log.ctypes.data, "log_size": len(log)}
        self._table = record(
            rules.interface.table._LAYOUT, first_game=first, in_lanes=not alone, **places, **rules.fixed
        )
        self.shown = House(self._table, rules.callees)

    def run(self, play: Callable[[], None]) -> None:
        try:
            play()
        finally:
            self._place = where_it_failed()

    def call_under_way(self) -> object:
        return call_under_way(self._table)

    def write_memory(self, outcomes: Array) -> None:
        outcomes[:, outcomes.shape[1] + _DRAWS - self._memory.shape[1] :] = self._memory[:, _DRAWS:]

    def failure(self, error: Exception) -> PolicyError:
        table, lane = self._table, self._table.lane
        rule, game = self._job.house_rules[table.rule], int(table.first_game) + int(table.number[lane])
        moment = rule.interface.table._MOMENTS[table.moment[lane]]
        place = self._place or "{}, line {}".format(*rule.code[moment].places[0])
        what = f"failed: {str(error).format(table.culprit)}" if isinstance(error, Refused) else f"raised {error!r}"
        kind, what = (EndlessError, never_returns(error)) if isinstance(error, Endless) else (PolicyError, what)
        return kind(f"{place}: house rule {rule.label}, in {moment}, {what}. {self._job.how_to_see(game)}")
