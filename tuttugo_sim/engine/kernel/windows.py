"""Leads a designer's compiled code to a kernel's games: one half fills the record in, and the other reads it."""

from functools import cache
from itertools import count
from typing import Any

import numpy as np

from ...base.arrays import Array, Record, address_of, record
from ...jit.steps.data.arguments import pass_argument, step_value
from ...plugins.watchdog import abandoned_address
from ...plugins.window.record import WINDOW
from ...plugins.window.traced import new_scratch
from ...plugins.window.window import Window


class OpenWindow:
    """The `record` for one block, with all that it holds the address of."""

    def __init__(self, state: Array, rule_values: Record, tables: Any, *classes: type[Window] | None) -> None:
        scratch = list(map(new_scratch, classes))
        self._kept = state, rule_values, tables, scratch
        described = np.zeros(WINDOW["tables"].shape, np.int64)
        for row, table in zip(described, tables or (), strict=False):
            numbers: list[int] = []
            pass_argument(table, numbers)
            row[: len(numbers)] = numbers
        self.record = record(
            WINDOW,
            state=state.ctypes.data,
            rules=address_of(rule_values),
            tables=described,
            abandoned=abandoned_address(),
            scratch=[each.ctypes.data for each in scratch],
        )


class TablesFromOutside:
    """A game's tables, as a step in a designer's code sees them."""

    def __init__(self, window: Any, tables_class: Any, rules_class: type) -> None:
        self._window = window
        self._kinds = _kinds_of(tables_class, rules_class)

    def __getattr__(self, name: str) -> Any:
        place, kind = self._kinds[name]
        row = self._window.tables[place]
        return step_value(kind, (row[column].code for column in count()), read_only=True)


@cache
def _kinds_of(tables_class: Any, rules_class: type) -> dict[str, tuple[int, Any]]:
    """The place and the kind of each table, which are the same under any rules."""
    tables = tables_class.of(rules_class())
    return {name: (place, pass_argument(table, [])) for place, (name, table) in enumerate(tables._asdict().items())}
