"""Works a job's own metrics out for blocks of games."""

import time
from collections.abc import Callable
from functools import partial
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from ..jit.compiling import Array
from ..measure.own_figures import add_values
from ..measure.tally import Tally
from ..plugins.metric.calling import Caller
from ..plugins.metric.independence import check_rows, extremes, regroupings
from ..plugins.metric.values import Unusable, Values
from .frames import Framer
from .job import Job
from .metric_calls import Calls, Raised

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")

_FIRST_ROWS = 1024
_CALL_SECONDS = 1  # a slow function gets so few rows that it is never taken for an endless one
_WINDOW = 4096
_CHECK_GROWTH = 32


class _Pace:
    """What is known of a metric so far. Threads share it, and no figure depends on it."""

    rows = _FIRST_ROWS  # for one call
    checked = 0  # the rows of the largest call that was checked


class Measurer:
    """For one thread at a time. It measures the games that are played into `rows`."""

    def __init__(self, job: Job, callers: list[tuple[Caller, _Pace]], rows: Array) -> None:
        self.rows, self.calls, self._callers, self._framer = rows, Calls(job), callers, Framer(job, rows)

    def add(self, tally: Tally, numbers: range) -> None:
        """This is the last use of those games' rows."""
        games, failures = self._framer.finished_games(numbers.start, len(numbers)), []
        for caller, pace in self._callers:
            done = 0
            while done < len(games):
                part = games.iloc[done : done + pace.rows] if done or pace.rows < len(games) else games
                try:
                    add_values(tally, caller.metric.name, self._paced(caller, pace, part))
                except Unusable as error:
                    failures.append(self.calls.failure(caller, part, error))
                    break
                done += len(part)
        if failures:
            raise min(failures, key=lambda each: each[0])[1]

    def _paced(self, caller: Caller, pace: _Pace, games: "pd.DataFrame") -> Array:
        started = time.perf_counter()
        values = self._in_windows(caller, games) if caller.metric.wobbles else self.calls.call(caller, games).numbers
        pace.rows = max(int(len(games) * _CALL_SECONDS / (time.perf_counter() - started + 1e-9)), 16)
        if len(games) > _CHECK_GROWTH * pace.checked:
            pace.checked = len(games)
            check_rows(partial(self.calls.call, caller), games, values, extremes(values))
        return values

    def _in_windows(self, caller: Caller, games: "pd.DataFrame") -> Array:
        """A game always gets the same place in a table of the same size, and so the same rounding."""
        windows, places = np.divmod(games["game"].to_numpy(), _WINDOW)
        values = np.empty(len(games))
        for rows in np.split(np.arange(len(games)), np.flatnonzero(np.diff(windows)) + 1):
            filled = np.full(_WINDOW, rows[0])
            filled[places[rows]] = rows
            try:
                values[rows] = self.calls.call(caller, games.take(filled).reset_index(drop=True)).numbers[places[rows]]
            except Unusable as error:
                error.row = None if error.row is None else int(filled[error.row])
                raise
        return values

    def sample(self) -> list[Values]:
        """Each metric's values for the first games. With no game finished, only a missing column is an error."""
        games = self._framer.finished_games(0, len(self.rows))
        return [self._sampled(caller, games) for caller, _ in self._callers]

    def _sampled(self, caller: Caller, games: "pd.DataFrame") -> Values:
        try:
            values = self.calls.call(caller, games)
            if not len(games):
                return values
            wobbles = check_rows(partial(self.calls.call, caller), games, values.numbers, regroupings(values.numbers))
        except Unusable as error:
            if len(games) or (isinstance(error, Raised) and error.lacks_column):
                raise self.calls.failure(caller, games, error)[1] from None
            return Values(np.zeros(0), False)
        return values._replace(wobbles=wobbles)


class OwnMetrics:
    """Those of one job. Any number of threads can share them."""

    def __init__(self, job: Job) -> None:
        self._job, self._callers = job, [(Caller(metric), _Pace()) for metric in job.own_metrics]
        self._idle: SimpleQueue[Measurer] = SimpleQueue()

    def measuring(self, task: Callable[[Measurer], T], rows: Array, stop: Array) -> T:
        """An idle measurer keeps the rows that it has, so `rows` must always be of one size."""
        try:
            measurer = self._idle.get_nowait()
        except Empty:
            measurer = Measurer(self._job, self._callers, rows)
        done = measurer.calls.watched(partial(task, measurer), stop)
        self._idle.put(measurer)
        return done
