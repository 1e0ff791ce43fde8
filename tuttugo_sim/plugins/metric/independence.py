"""Checks that a game's value depends only on its own row. If it did not, a figure would change with the threads."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

import numpy as np

from ...base.arrays import Array
from .values import Unusable, Values

if TYPE_CHECKING:
    import pandas as pd

_ROUNDING = 16 * np.finfo(float).eps  # of the largest value
_GAMES_TRIED_ALONE = 6
_OWN_ROW_ONLY = (
    "A game's value may depend only on its own row, and not on other rows or on chance: no mean(), rank(), shift(), "
    "cumsum(), len() or random numbers. For the largest of a game's columns, write .max(axis=1)"
)


def extremes(values: Array) -> list[Array]:
    """The highest game alone, and the lowest. These show a rare event's effect on other rows."""
    known = np.nan_to_num(values) if values.dtype == float else values
    return [np.array([row]) for row in {int(known.argmax()), int(known.argmin())}]


def regroupings(values: Array) -> list[Array]:
    """Ways to choose and order the rows of a sample."""
    rows, chance = np.arange(len(values)), np.random.default_rng(0)
    ranked = np.argsort(values, kind="stable")
    repeated = chance.integers(len(rows), size=2 * len(rows) + 3)
    groups = [rows, rows[::-1], rows[1:], *np.array_split(ranked, 3), repeated]
    alone = chance.permutation(rows)[:_GAMES_TRIED_ALONE, None]
    return [*(group for group in groups if len(group)), *extremes(values), *alone]


def check_rows(
    call: Callable[["pd.DataFrame"], Values], games: "pd.DataFrame", values: Array, groups: Iterable[Array]
) -> bool:
    """Measures each group of rows again. Returns whether any value differs by rounding, and raises if by more."""
    differs = False
    for rows in groups:
        before, after = values[rows].astype(float), _regrouped(call, games, rows)
        if np.array_equal(before, after, equal_nan=True):
            continue
        rounding = _ROUNDING * np.fmax.reduce(np.abs(values.astype(float)), initial=0)
        same = np.isclose(before, after, 0, rounding, equal_nan=True)
        if not same.all():
            place = int(same.argmin())
            game = games["game"].iloc[rows[place]]
            others = "alone" if len(rows) == 1 else "in another group"
            both = f"{before[place]:.15g} in one group of games, and {after[place]:.15g} {others}"
            raise Unusable(f"gave game {game} the value {both}. {_OWN_ROW_ONLY}")
        differs = True
    return differs


def _regrouped(call: Callable[["pd.DataFrame"], Values], games: "pd.DataFrame", rows: Array) -> Array:
    try:
        return call(games.take(rows).reset_index(drop=True)).numbers.astype(float)
    except Unusable as error:
        raise Unusable(
            f"{error.what}. It did so only when the same games were grouped otherwise. {_OWN_ROW_ONLY}"
        ) from None
