"""Calls own metrics under a watch, and says what went wrong there."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from ..base import names
from ..base.errors import EndlessError, PolicyError
from ..jit.compiling import Array
from ..plugins.metric.calling import Caller, missing_column, nearest_column, within_time
from ..plugins.metric.metric import OwnMetric
from ..plugins.metric.values import Unusable, Values
from ..plugins.watchdog import Endless, never_returns
from .job import Job
from .kernel.block import Stopped

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")


class Raised(Unusable):
    """The function raised an error at `place`."""

    def __init__(self, what: str, place: str, lacks_column: bool = False) -> None:
        super().__init__(what)
        self.place, self.lacks_column = place, lacks_column


class Calls:
    """Those of one thread."""

    def __init__(self, job: Job) -> None:
        self._job, self._stop, self._calls = job, np.zeros(1), 0
        self._calling: Caller

    def watched(self, task: Callable[[], T], stop: Array) -> T:
        """Every call must be made within such a task."""
        self._stop = stop
        try:
            return within_time(task, lambda: self._calls if self._calls % 2 else None, lambda: self._stop[0])
        except Endless as error:
            message = f"{self._calling.home}: {self._calling.metric.subject} {never_returns(error)}."
            raise Stopped if self._stop[0] else EndlessError(message, OwnMetric.naming.key) from None

    def call(self, caller: Caller, games: "pd.DataFrame") -> Values:
        if self._stop[0]:
            raise Stopped
        self._calling, self._calls = caller, self._calls + 1
        try:
            return caller.values(games.reset_index(drop=True) if len(games) and games.index[0] else games)
        except (Unusable, Endless):
            raise
        except (Exception, SystemExit) as error:
            if column := missing_column(error, list(games.columns)):
                raise Raised(self._lack(column, list(games.columns)), caller.place(error), True) from None
            raise Raised(f"raised {type(error).__name__}: {str(error)[:500]}", caller.place(error)) from None
        finally:
            self._calls += 1

    def _lack(self, column: str, columns: list[str]) -> str:
        job, what = self._job, f"needs the column '{column}', which"
        if job.core and column in (*replace(job, core=False).columns().names, "minutes"):
            return f"{what} is not recorded with --metrics core (in a file, metrics = core). Use --metrics all"
        memory = "A house rule's memory is there only while that rule is in force. "
        hint = nearest_column(column, columns) + ("" if names.meant(column, columns) else memory)
        only = " With --metrics core there are no others" if job.core else ""
        return f"{what} these games do not have. {hint}The columns are {', '.join(columns)}.{only}"

    def failure(self, caller: Caller, games: "pd.DataFrame", error: Unusable) -> tuple[int, PolicyError]:
        """The first game at fault, or -1, and the error."""
        row, place = error.row, caller.home
        if isinstance(error, Raised):
            row, error = (None, error) if error.lacks_column else self._first_to_fail(caller, games, error)
            place = getattr(error, "place", place)
        game = -1 if row is None else int(games["game"].iloc[row])
        where = "" if row is None else f" That was in game {game}. {self._job.how_to_see(game)}"
        message = f"{place}: {caller.metric.subject} {error}"
        message += "" if message.endswith((".", "?")) else "."
        return game, PolicyError(message + where, OwnMetric.naming.key)

    def _first_to_fail(self, caller: Caller, games: "pd.DataFrame", error: Unusable) -> tuple[int, Unusable]:
        sound, failing = 0, len(games)  # counts of first rows
        while failing - sound > 1:
            middle = (sound + failing) // 2
            try:
                self.call(caller, games.iloc[sound:middle])
                sound = middle
            except Unusable as earlier:
                failing, error = middle, earlier
        return sound, error
