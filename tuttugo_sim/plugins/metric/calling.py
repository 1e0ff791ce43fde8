"""Calls an own metric's function, and says in the designer's terms what went wrong."""

import difflib
import re
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from ...base import names
from ...base.text import one_line
from ..libraries import is_installed
from ..recipes import cook
from ..running import end_thread
from ..watchdog import Endless, watched
from .metric import OwnMetric
from .values import Values, values_of

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")

_NOT_A_FILE = re.compile(r"^<frozen|\.(pyx|pxi|pxd|in)$")  # or one of Cython's, which is not there
_NAMED_BY_PANDAS = re.compile(r"'(?:DataFrame|Series|Pandas)' object has no attribute '(\w+)'|^name '(\w+)' is not def")


class Caller:
    """A fresh copy of a metric's function. Any number of threads can share it."""

    def __init__(self, metric: OwnMetric) -> None:
        self.metric, self._function = metric, cook(metric.snapshot.recipe)
        self.home = "{}, line {}".format(*metric.snapshot.places[0])

    def values(self, games: "pd.DataFrame") -> Values:
        """`games` cannot be written to. Most functions never try, so only one that fails is given a copy."""
        import pandas as pd

        with np.errstate(all="ignore"):
            try:  # before pandas 3, `games` is itself a copy, which the next metric will get too
                returned = self._function(games.copy(deep=pd.__version__.startswith("2.")), **self.metric.given)
            except Endless:
                raise
            except Exception:
                returned = self._function(games.copy(), **self.metric.given)
            return values_of(returned, len(games), self.metric.is_share)

    def place(self, error: BaseException) -> str:
        return _own_line(traceback.extract_tb(error.__traceback__)) or self.home


def _own_line(stack: Iterable[traceback.FrameSummary]) -> str:
    own = [each for each in stack if not _NOT_A_FILE.search(each.filename) and not is_installed(each.filename)]
    return f"{own[-1].filename}, line {own[-1].lineno}" if own else ""


def within_time(task: Callable[[], T], doing: Callable[[], object], is_called_off: Callable[[], object]) -> T:
    """As `watched`, for plain Python."""
    answers: list[T] = []
    running: list[int] = []

    def run() -> None:
        running.append(threading.get_ident())
        try:
            answers.append(task())
        finally:
            running.clear()

    try:
        watched(run, doing, is_called_off)
    except Endless as error:
        frames = [frame for thread, frame in sys._current_frames().items() if thread in running]
        raise Endless(_own_line(traceback.extract_stack(frames[0])) if frames else str(error)) from None
    finally:
        for thread in running[:]:
            end_thread(thread)
    return answers[0]


def missing_column(error: BaseException, columns: Sequence[str]) -> str | None:
    """The name that pandas did not find, if that is what the error says."""
    import pandas as pd

    if isinstance(error, AttributeError | pd.errors.UndefinedVariableError):
        match, owner = _NAMED_BY_PANDAS.search(str(error)), getattr(error, "obj", None)
        is_one_column = isinstance(owner, pd.Series) and columns[0] not in owner.index  # and not one row
        return match[1] or match[2] if match and not is_one_column else None
    if isinstance(error, KeyError) and is_installed(traceback.extract_tb(error.__traceback__)[-1].filename):
        text = str(error.args[0]) if error.args and isinstance(error.args[0], str) else ""
        quoted = [name for name in re.findall(r"(?<!dtype=)'([^']+)'(?=[,\]])", text) or [text] if name not in columns]
        return one_line(quoted[0]) if quoted and quoted[0] else None
    return None


def nearest_column(name: str, columns: Sequence[str]) -> str:
    """As a sentence, or nothing."""
    if guess := names.find(name, columns) or names.meant(name, columns):
        return f"Did you mean '{guess}'? "
    return "".join(f"The nearest is '{each}'. " for each in difflib.get_close_matches(name, columns, 1))
