"""Calls an own metric's function, and finds in the designer's terms what went wrong."""

import re
import traceback
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ...base.text import one_line
from ..libraries import is_installed, place_in
from .metric import OwnMetric
from .values import Raised, Unusable, Values, values_of

if TYPE_CHECKING:
    import pandas as pd

_NAMED_BY_PANDAS = re.compile(r"'(?:DataFrame|Series|Pandas)' object has no attribute '(\w+)'|^name '(\w+)' is not def")
_QUOTED_IN_A_LIST = re.compile(r"(?<!dtype=)'([^']+)'(?=[,\]])")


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
            what = f"raised {type(error).__name__}: {str(error)[:500]}"
            place = place_in(traceback.extract_tb(error.__traceback__))
            raise Raised(what, place=place, column=_missing_column(error, list(games.columns))) from None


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
