"""Works a job's own metrics out from outcome rows, always on the designer's machine."""

import difflib
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from ...base import names
from ...base.arrays import Array
from ...base.errors import EndlessError, PolicyError
from ...measure.own_figures import add_values
from ...measure.tally import Tally
from ...plugins.capture.bytecode import first_line_of
from ...plugins.metric.calling import call_metric
from ...plugins.metric.independence import check_rows, extremes, regroupings
from ...plugins.metric.metric import OwnMetric
from ...plugins.metric.values import Raised, Unusable, Values
from ...plugins.watchdog import Endless, watched
from ..kernel.block import Stopped
from .frames import OutcomeFrames
from .job import Job

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")

_CALL_SECONDS = 1  # a slow function gets so few rows that it is never taken for an endless one
_FEWEST_ROWS = 16
_WINDOW = 4096  # rows in each frame, for a metric that rounds by place
_CHECK_GROWTH = 32  # a call is checked for independence if it is this many times the largest that was


@dataclass
class _CallSizes:
    """How many rows a metric's calls have. Threads share it, and no figure depends on it."""

    next: int = 1024
    checked: int = 0  # the largest that was checked for independence


class OwnMetrics:
    """The own metrics of one job. Any number of threads can share them."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._sizes = {metric: _CallSizes() for metric in job.own_metrics}
        self._idle: SimpleQueue[Measurer] = SimpleQueue()  # kept, since their frames take long to build

    def measuring(self, task: Callable[["Measurer"], T], stop: Array) -> T:
        """Runs `task` with a measurer to itself."""
        try:
            measurer = self._idle.get_nowait()
        except Empty:
            columns = self._job.columns()
            measurer = Measurer(self._job, self._sizes, columns.new_rows(columns.rows_in_a_block))
        done = measurer.watched(partial(task, measurer), stop)
        self._idle.put(measurer)
        return done

    def add(self, tally: Tally, first_game: int, rows: Array, stop: Array) -> None:
        """Adds to a tally the values of games that were played elsewhere."""
        measurer = Measurer(self._job, self._sizes, rows.copy())
        measurer.watched(lambda: measurer.add(tally, range(first_game, first_game + len(rows))), stop)

    def sample(self, rows: Array, stop: Array) -> list[Values]:
        """Each metric's values for the first games, tried in several groupings."""
        measurer = Measurer(self._job, self._sizes, rows)
        games = measurer.frames.finished_games(range(len(rows)))
        return measurer.watched(lambda: [measurer.sample(metric, games) for metric in self._sizes], stop)


class Measurer:
    """Measures the games that are played into `rows`. It serves one thread at a time."""

    _metric: OwnMetric  # the last that was called
    _stop: Array

    def __init__(self, job: Job, sizes: dict[OwnMetric, _CallSizes], rows: Array) -> None:
        self.rows, self.frames = rows, OutcomeFrames(job, rows)
        self._job, self._sizes = job, sizes
        self._call_under_way: object = None

    def watched(self, task: Callable[[], T], stop: Array) -> T:
        """Runs a task that calls metrics, under a watch for one that never returns."""
        self._stop = stop
        try:
            return watched(task, lambda: self._call_under_way, stop)
        except Endless as error:
            if stop[0]:
                raise Stopped from None
            message = f"{first_line_of(self._metric.function)}: {self._metric.subject} {error.in_words()}."
            raise EndlessError(message, OwnMetric.naming.key) from None

    def add(self, tally: Tally, numbers: range) -> None:
        """Adds to a tally the values of the games in the first rows. This is the last use of those rows."""
        games = self.frames.finished_games(numbers)
        failures: dict[int, PolicyError] = {}
        for metric, sizes in self._sizes.items():
            done = 0
            while done < len(games):
                part = games if len(games) <= sizes.next and not done else games.iloc[done : done + sizes.next]
                try:
                    add_values(tally, metric.name, self._values(metric, sizes, part))
                except Unusable as error:
                    failures.setdefault(*self._failure(metric, part, error))
                    break
                done += len(part)
        if failures:
            raise failures[min(failures)]

    def sample(self, metric: OwnMetric, games: "pd.DataFrame") -> Values:
        """A metric's values, checked for independence. With no games, only a missing column is an error."""
        try:
            values = self._call(metric, games)
            if games.empty:
                return values
            differs = check_rows(partial(self._call, metric), games, values.numbers, regroupings(values.numbers))
        except Unusable as error:
            if games.empty and not error.column:
                return Values(np.zeros(0), are_truths=False)
            raise self._failure(metric, games, error)[1] from None
        return values._replace(rounds_by_place=differs)

    def _values(self, metric: OwnMetric, sizes: _CallSizes, games: "pd.DataFrame") -> Array:
        started = time.perf_counter()
        values = self._in_windows(metric, games) if metric.rounds_by_place else self._call(metric, games).numbers
        seconds = time.perf_counter() - started + 1e-9
        sizes.next = max(int(len(games) * _CALL_SECONDS / seconds), _FEWEST_ROWS)
        if len(games) > _CHECK_GROWTH * sizes.checked:
            sizes.checked = len(games)
            check_rows(partial(self._call, metric), games, values, extremes(values))
        return values

    def _in_windows(self, metric: OwnMetric, games: "pd.DataFrame") -> Array:
        """Gives a game the same place in a frame of the same size every time, and so the same rounding."""
        windows, places = np.divmod(games["game"].to_numpy(), _WINDOW)
        values = np.empty(len(games))
        for rows in np.split(np.arange(len(games)), np.flatnonzero(np.diff(windows)) + 1):
            filled = np.full(_WINDOW, rows[0])
            filled[places[rows]] = rows
            try:
                values[rows] = self._call(metric, games.take(filled).reset_index(drop=True)).numbers[places[rows]]
            except Unusable as error:
                if error.row is not None:
                    error.row = int(filled[error.row])
                raise
        return values

    def _call(self, metric: OwnMetric, games: "pd.DataFrame") -> Values:
        if self._stop[0]:
            raise Stopped
        if len(games) and games.index[0]:
            games = games.reset_index(drop=True)
        self._metric, self._call_under_way = metric, object()
        try:
            return call_metric(metric, games)
        finally:
            self._call_under_way = None

    def _failure(self, metric: OwnMetric, games: "pd.DataFrame", error: Unusable) -> tuple[int, PolicyError]:
        """The first game at fault, or -1 if all are, and the error to show."""
        row = error.row
        if isinstance(error, Raised) and not error.column:
            row, error = self._first_to_fail(metric, games, error)
        what = _why_missing(self._job, error.column, list(games.columns)) if error.column else error.what
        message = f"{error.place or first_line_of(metric.function)}: {metric.subject} {what}"
        if not message.endswith((".", "?")):
            message += "."
        game = -1
        if row is not None:
            game = int(games["game"].iloc[row])
            message += f" That was in game {game}. {self._job.how_to_see(game)}"
        return game, PolicyError(message, OwnMetric.naming.key)

    def _first_to_fail(self, metric: OwnMetric, games: "pd.DataFrame", error: Unusable) -> tuple[int, Unusable]:
        """The first row for which a metric fails, found by halving, and how it fails there."""
        sound, failing = 0, len(games)  # counts of first rows
        while failing - sound > 1:
            middle = (sound + failing) // 2
            try:
                self._call(metric, games.iloc[sound:middle])
                sound = middle
            except Unusable as earlier:
                failing, error = middle, earlier
        return sound, error


def _why_missing(job: Job, column: str, columns: list[str]) -> str:
    needs = f"needs the column '{column}', which"
    if job.core and column in (*replace(job, core=False).columns().names, "minutes"):
        return f"{needs} is not recorded with --metrics core (in a file, metrics = core). Use --metrics all"
    sentences = [f"{needs} these games do not have."]
    guess = names.find(column, columns) or names.meant(column, columns)
    if guess:
        sentences.append(f"Did you mean '{guess}'?")
    else:
        sentences += [f"The nearest is '{each}'." for each in difflib.get_close_matches(column, columns, 1)]
        sentences.append("A house rule's memory is there only while that rule is in force.")
    sentences.append(f"The columns are {', '.join(columns)}.")
    if job.core:
        sentences.append("With --metrics core there are no others")
    return " ".join(sentences)
