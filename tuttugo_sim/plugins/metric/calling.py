"""Calls an own metric's function, and finds in the designer's terms what went wrong."""

import re
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from ...base.text import one_line
from ..libraries import is_installed
from ..watchdog import Endless, end_python_thread, watched
from .metric import OwnMetric
from .values import Unusable, Values, values_of

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")

_CYTHON_FILE = re.compile(r"\.(pyx|pxi|pxd|in)$")  # a traceback names it, but it is not there
_NAMED_BY_PANDAS = re.compile(r"'(?:DataFrame|Series|Pandas)' object has no attribute '(\w+)'|^name '(\w+)' is not def")
_QUOTED_IN_A_LIST = re.compile(r"(?<!dtype=)'([^']+)'(?=[,\]])")


class Raised(Unusable):
    """The function raised an error at `place`. If that was for want of a column, `column` names it."""

    def __init__(self, error: BaseException, columns: Sequence[str]) -> None:
        super().__init__(f"raised {type(error).__name__}: {str(error)[:500]}")
        self.place = _last_own_line(traceback.extract_tb(error.__traceback__))
        self.column = _missing_column(error, columns)


def call_metric(metric: OwnMetric, games: "pd.DataFrame") -> Values:
    """A metric's values for some games. Any failure is raised as `Unusable`."""
    with np.errstate(all="ignore"):
        try:
            try:
                returned = metric.function(games.copy(deep=False), **metric.given)
            except Exception:  # `games` cannot be written to. Few functions try, so only one that fails gets a copy
                returned = metric.function(games.copy(), **metric.given)
            return values_of(returned, len(games), metric.is_share)
        except Unusable:
            raise
        except (Exception, SystemExit) as error:
            raise Raised(error, list(games.columns)) from None


def first_line_of(metric: OwnMetric) -> str:
    """The file and line at which a metric's function begins."""
    code = metric.function.__code__
    return f"{code.co_filename}, line {code.co_firstlineno}"


def watched_python(task: Callable[[], T], current_call: Callable[[], object], is_stopped: Callable[[], object]) -> T:
    """As `watched`, for plain Python."""
    running: list[int] = []  # the task's thread, until the task is over

    def run() -> T:
        running.append(threading.get_ident())
        try:
            return task()
        finally:
            running.clear()

    try:
        return watched(run, current_call, is_stopped)
    except Endless:
        frames = [frame for thread, frame in sys._current_frames().items() if thread in running]
        if not frames:
            raise
        raise Endless(_last_own_line(traceback.extract_stack(frames[0]))) from None
    finally:
        for thread in running[:]:
            end_python_thread(thread)


def _last_own_line(stack: Iterable[traceback.FrameSummary]) -> str:
    own = [each for each in stack if not _CYTHON_FILE.search(each.filename) and not is_installed(each.filename)]
    return f"{own[-1].filename}, line {own[-1].lineno}" if own else ""


def _missing_column(error: BaseException, columns: Sequence[str]) -> str:
    """The name that pandas did not find, if that is what the error says."""
    import pandas as pd

    if isinstance(error, AttributeError | pd.errors.UndefinedVariableError):
        match = _NAMED_BY_PANDAS.search(str(error))
        owner = getattr(error, "obj", None)
        is_one_column = isinstance(owner, pd.Series) and columns[0] not in owner.index  # and not one row
        if match and not is_one_column:
            return match[1] or match[2]
    elif isinstance(error, KeyError) and error.args and isinstance(error.args[0], str):
        raised_in = traceback.extract_tb(error.__traceback__)[-1].filename
        asked = _QUOTED_IN_A_LIST.findall(error.args[0]) or [error.args[0]]
        missing = [name for name in asked if name not in columns]
        if missing and is_installed(raised_in):
            return one_line(missing[0])
    return ""
