"""What an own metric returned, as an array with a value for each game."""

import numbers
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from ...base.arrays import Array
from ...base.errors import shown

LARGEST = 1e100  # squares of squares of a difference must stay finite
_ONE_EACH = "It must return a number or a truth value for each game"


@dataclass(eq=False)
class Unusable(Exception):
    """A metric gave no usable values."""

    what: str  # to follow its name in a message
    row: int | None = None  # the first at fault, if not all are
    place: str = ""  # the designer's line
    column: str = ""  # that it asked for, and the games lack


class Raised(Unusable):
    """A metric raised an error, which does not say for which row."""


class Values(NamedTuple):
    """A metric's values for some games."""

    numbers: Array  # truths, 64-bit whole numbers, or floats with NaN for a game that is left out
    are_truths: bool
    rounds_by_place: bool = False  # they differ by rounding when the same games are grouped otherwise


def values_of(returned: Any, games: int, is_share: bool) -> Values:
    """What a metric returned for that many games, checked."""
    values = _converted(_column(returned, games))
    found = values.numbers
    if not games or values.are_truths or not (is_share or found.dtype == float):
        return values
    least, most = (0, 1) if is_share else (-LARGEST, LARGEST)
    if np.fmin.reduce(found) < least or np.fmax.reduce(found) > most:
        row = int(np.argmax((found < least) | (found > most)))
        raise Unusable(_out_of_range(float(found[row]), is_share), row)
    return values


def _out_of_range(value: float, is_share: bool) -> str:
    if np.isinf(value):
        return "gave infinity, which has no mean. After a division by 0, leave the game out: (a / b).where(b != 0)"
    if is_share:
        return f"gave {value:g}, but it is a share: it has that unit, or gave truth values for other games"
    return f"gave {value:g}. The limit is 10^100, of either sign"


def _column(returned: Any, games: int) -> Any:
    if returned is None:
        raise Unusable(f"returned nothing. {_ONE_EACH}: is `return` missing?")
    if isinstance(returned, list | tuple | range | Iterator):  # numpy would make [True, nan] numbers
        returned = np.fromiter(returned, object)
    if not getattr(returned, "shape", ()):
        advice = "as in `return games.length`. The mean is taken for you"
        raise Unusable(f"returned one value for all games, {shown(returned)}. {_ONE_EACH}, {advice}")
    if returned.shape[1:] == (1,):
        returned = returned.iloc[:, 0] if hasattr(returned, "iloc") else returned[:, 0]
    if len(returned.shape) > 1:
        raise Unusable(f"returned a table of shape {returned.shape}. {_ONE_EACH}: choose one column")
    if len(returned) != games:
        advice = "To leave games out, give them NaN, as in games.length.where(games.length > 9)"
        raise Unusable(f"returned {len(returned):,} values for {games:,} games. {_ONE_EACH}. {advice}")
    return returned


def _converted(column: Any) -> Values:
    kind = column.dtype.kind
    if kind in "mMc":  # times and complex numbers
        raise Unusable(f"returned values of type {column.dtype}. {_ONE_EACH}")
    if kind not in "biuf":
        return _one_by_one(np.asarray(column, object), hasattr(column, "iloc"))
    if isinstance(column, np.ma.MaskedArray):
        return Values(np.ma.filled(column.astype(float), np.nan), kind == "b")
    if not isinstance(column.dtype, np.dtype):  # pandas' own, which may hold NA
        return Values(column.to_numpy(float, na_value=np.nan), kind == "b")
    return Values(np.asarray(column, {"b": bool, "i": np.int64}.get(kind, float)), kind == "b")


def _one_by_one(items: Array, is_series: bool) -> Values:
    """Converts Python objects. Truths with gaps come like this, as from `.where`."""
    import pandas as pd

    present = np.flatnonzero(~pd.isna(items))
    given = items[present]
    kinds = set(map(type, given))
    wrong = [kind for kind in kinds if not issubclass(kind, numbers.Real | Decimal | np.bool_)]
    if wrong:
        row = next(row for row in present.tolist() if type(items[row]) in wrong)
        what = "text, " if isinstance(items[row], str | bytes) else ""
        raise Unusable(f"returned {what}{shown(items[row])}. {_ONE_EACH}", row)
    found = np.full(len(items), np.nan)
    found[present] = given
    if kinds:
        return Values(found, kinds <= {bool, np.bool_})
    # Only gaps are left. In a series they were truths, since numbers would have stayed floats.
    return Values(found, is_series and len(items) > 0 and isinstance(items[0], float))
