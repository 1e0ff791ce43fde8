"""Numbers for the names of decisions and of memories, by which compiled code finds them in a job's table.

A designer's function is compiled once for every job, so it cannot know which of them a job has, or where.
"""

import threading
from collections.abc import Mapping, Sequence

import numpy as np

from ...base.arrays import Array
from ...base.limits import MOST_DECISIONS

ROW_SIZE = 3
_LONGEST_NAME = 60

_names: list[str] = []
_adding = threading.Lock()


def number_for(name: str) -> int:
    """The name's number in this process."""
    with _adding:
        if name not in _names:
            _names.append(name)
        return _names.index(name)


def name_for(number: int) -> str:
    """The name that has this number."""
    return _names[number]


def memory_name(name: str, is_by_seat: bool) -> str:
    """What a memory is called in the table, which no decision can be."""
    return f"\n{name}{'[]' * is_by_seat}"


def table_of(rows: Mapping[str, Sequence[int]]) -> Array:
    """A row for each name that has a number by now. It is 0 for those that are not given."""
    numbers = list(map(number_for, rows))
    table = np.zeros((len(_names), ROW_SIZE), np.int64)
    for number, row in zip(numbers, rows.values(), strict=True):
        table[number, : len(row)] = row
    return table


def add_decision(decisions: dict[str, str], name: object, form: str) -> None:
    """Notes that the method `form` asks a decision. Raises a `TypeError` if it cannot."""
    if not (isinstance(name, str) and name.isprintable() and 0 < len(name) <= _LONGEST_NAME):
        raise TypeError(f'{form}() needs a seat, and then a short name in quotes, as in {form}(seat, "spend")')
    known = decisions.setdefault(name, form)
    if known != form:
        raise TypeError(f"'{name}' is asked by {known}() too. Give each kind of decision a name of its own")
    if len(decisions) > MOST_DECISIONS:
        raise TypeError(f"a game can have at most {MOST_DECISIONS} decisions")


def letter_at(name: str, place: int) -> int:
    """A letter's number, for a window's `_coded_in_play`. Indexing text would take numba seconds to compile."""
    return ord(name[place])
