"""Works a job's own metrics out for blocks of games, and says what went wrong there."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from ..base.errors import EndlessError, PolicyError
from ..jit.compiling import Array
from ..measure.own_figures import add_values
from ..measure.tally import Tally
from ..plugins.metric.calling import Caller, missing_column, nearest_column, within_time
from ..plugins.metric.independence import check_rows, extremes, regroupings
from ..plugins.metric.metric import OwnMetric
from ..plugins.metric.values import Unusable, Values
from ..plugins.watchdog import Endless, never_returns
from .block import Stopped
from .frames import Framer
from .job import Job

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")

_FIRST_ROWS = 1024
_CALL_SECONDS = 1  # a slow function gets so few rows that it is never taken for an endless one
_WINDOW = 4096
_CHECK_GROWTH = 32


class _Raised(Unusable):
    """The function raised an error at `place`."""

    def __init__(self, what: str, place: str, lacks_column: bool = False) -> None:
        super().__init__(what)
        self.place, self.lacks_column = place, lacks_column


class _Pace:
    """What is known of a metric so far. Threads share it, and no figure depends on it."""

    rows = _FIRST_ROWS  # for one call
    checked = 0  # the rows of the largest call that was checked


class Measurer:
    """For one thread at a time. It measures the games that are played into `rows`."""

    def __init__(self, job: Job, callers: list[tuple[Caller, _Pace]], rows: Array) -> None:
        self.rows, self._job, self._callers, self._framer = rows, job, callers, Framer(job, rows)
        self._stop = np.zeros(1)
        self._calling, self._calls = callers[0][0], 0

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
                    failures.append(self._failure(caller, part, error))
                    break
                done += len(part)
        if failures:
            raise min(failures, key=lambda each: each[0])[1]

    def _paced(self, caller: Caller, pace: _Pace, games: "pd.DataFrame") -> Array:
        started = time.perf_counter()
        values = self._in_windows(caller, games) if caller.metric.wobbles else self._call(caller, games).numbers
        pace.rows = max(int(len(games) * _CALL_SECONDS / (time.perf_counter() - started + 1e-9)), 16)
        if len(games) > _CHECK_GROWTH * pace.checked:
            pace.checked = len(games)
            check_rows(partial(self._call, caller), games, values, extremes(values))
        return values

    def _in_windows(self, caller: Caller, games: "pd.DataFrame") -> Array:
        """A game always gets the same place in a table of the same size, and so the same rounding."""
        windows, places = np.divmod(games["game"].to_numpy(), _WINDOW)
        values = np.empty(len(games))
        for rows in np.split(np.arange(len(games)), np.flatnonzero(np.diff(windows)) + 1):
            filled = np.full(_WINDOW, rows[0])
            filled[places[rows]] = rows
            try:
                values[rows] = self._call(caller, games.take(filled).reset_index(drop=True)).numbers[places[rows]]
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
            values = self._call(caller, games)
            if not len(games):
                return values
            wobbles = check_rows(partial(self._call, caller), games, values.numbers, regroupings(values.numbers))
        except Unusable as error:
            if len(games) or (isinstance(error, _Raised) and error.lacks_column):
                raise self._failure(caller, games, error)[1] from None
            return Values(np.zeros(0), False)
        return values._replace(wobbles=wobbles)

    def watched(self, task: Callable[[], T], stop: Array) -> T:
        """Every use of it must be within such a task."""
        self._stop = stop
        try:
            return within_time(task, lambda: self._calls if self._calls % 2 else None, lambda: self._stop[0])
        except Endless as error:
            message = f"{self._calling.home}: {self._calling.metric.subject} {never_returns(error)}."
            raise Stopped if self._stop[0] else EndlessError(message, OwnMetric.naming.key) from None

    def _call(self, caller: Caller, games: "pd.DataFrame") -> Values:
        if self._stop[0]:
            raise Stopped
        self._calling, self._calls = caller, self._calls + 1
        try:
            return caller.values(games.reset_index(drop=True) if len(games) and games.index[0] else games)
        except (Unusable, Endless):
            raise
        except (Exception, SystemExit) as error:
            if column := missing_column(error, list(games.columns)):
                raise _Raised(self._lack(column, list(games.columns)), caller.place(error), True) from None
            raise _Raised(f"raised {type(error).__name__}: {str(error)[:500]}", caller.place(error)) from None
        finally:
            self._calls += 1

    def _lack(self, column: str, columns: list[str]) -> str:
        job, what = self._job, f"needs the column '{column}', which"
        if job.core and column in (*replace(job, core=False).columns().names, "minutes"):
            return f"{what} is not recorded with --metrics core (in a file, metrics = core). Use --metrics all"
        hint = nearest_column(column, columns) or "A house rule's memory is there only while that rule is in force. "
        only = " With --metrics core there are no others" if job.core else ""
        return f"{what} these games do not have. {hint}The columns are {', '.join(columns)}.{only}"

    def _failure(self, caller: Caller, games: "pd.DataFrame", error: Unusable) -> tuple[int, PolicyError]:
        """The first game at fault, or -1, and the error."""
        row, place = error.row, caller.home
        if isinstance(error, _Raised):
            row, error = (None, error) if error.lacks_column else self._first_to_fail(caller, games, error)
            place = getattr(error, "place", place)
        game = -1 if row is None else int(games["game"].iloc[row])
        where = "" if row is None else f" That was in game {game}. {self._job.how_to_see(game)}"
        message = f"{place}: {caller.metric.subject} {str(error).rstrip('.')}".removesuffix("?") + "."
        return game, PolicyError(message + where, OwnMetric.naming.key)

    def _first_to_fail(self, caller: Caller, games: "pd.DataFrame", error: Unusable) -> tuple[int, Unusable]:
        sound, failing = 0, len(games)  # counts of first rows
        while failing - sound > 1:
            middle = (sound + failing) // 2
            try:
                self._call(caller, games.iloc[sound:middle])
                sound = middle
            except Unusable as earlier:
                failing, error = middle, earlier
        return sound, error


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
        done = measurer.watched(partial(task, measurer), stop)
        self._idle.put(measurer)
        return done
