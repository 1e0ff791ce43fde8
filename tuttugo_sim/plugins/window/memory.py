"""A house rule's memory: the whole numbers that it keeps through a game, and where each lies."""

import keyword
from collections.abc import Iterable
from typing import Any, NamedTuple, Self

from ...base import limits, names
from ...base.errors import PolicyError, shown
from .named import memory_name


class MemoryLayout(NamedTuple):
    """Where each number lies. The single ones come first, and then one for each seat under each of the other names."""

    single: tuple[str, ...] = ()
    per_seat: tuple[str, ...] = ()

    @classmethod
    def declared(cls, single: object, per_seat: object) -> Self:
        """The layout for what a decorator was given."""
        layout = cls(_checked_names("memory", single), _checked_names("memory_per_seat", per_seat))
        if len(layout.names) > limits.MOST_MEMORIES:
            raise PolicyError(f"a rule declares {len(layout.names)} memories. The limit is {limits.MOST_MEMORIES}.")
        for name in layout.names:
            if layout.names.count(name) > 1:
                raise PolicyError(f"the memory '{name}' is declared twice.")
        return layout

    @classmethod
    def joined(cls, layouts: Iterable["MemoryLayout"]) -> Self:
        """The layout with the names of them all."""
        listed = list(layouts)
        single = sorted({name for each in listed for name in each.single})
        per_seat = sorted({name for each in listed for name in each.per_seat})
        return cls(tuple(single), tuple(per_seat))

    @property
    def names(self) -> tuple[str, ...]:
        """All that are declared."""
        return self.single + self.per_seat

    def cells(self, players: int) -> list[tuple[str, int | None]]:
        """Each number's name and seat, in order."""
        by_seat = [(name, seat) for name in self.per_seat for seat in range(1, players + 1)]
        return [*((name, None) for name in self.single), *by_seat]

    def problem_with(self, name: str, has_seat: bool) -> str:
        """What is wrong with using `name` with or without a seat, if anything."""
        if name not in self.names:
            declaring = f'Declare it in the decorator: {"memory_per_seat" if has_seat else "memory"}=["{name}"].'
            return f"the rule has no memory '{name}'. {names.suggestion(name, self.names, declaring)}"
        if has_seat and name in self.single:
            return f'memory.{name} is one number. For one to each seat, declare memory_per_seat=["{name}"].'
        if not has_seat and name in self.per_seat:
            return f"memory.{name} has a number for each seat. Write table.memory.{name}[seat]."
        return ""


def _checked_names(key: str, given: object) -> tuple[str, ...]:
    listed = [given] if isinstance(given, str) else given
    if not isinstance(listed, list | tuple) or not all(map(_is_name, listed)):
        raise PolicyError(f'{key} = {shown(given)} must be a list of names that begin with a letter: ["pot", "paid"].')
    return tuple(listed)


def _is_name(name: object) -> bool:
    return isinstance(name, str) and name.isidentifier() and not name.startswith("_") and not keyword.iskeyword(name)


class Memory:
    """`table.memory`: it has `NAME` and `NAME[seat]`, as the rule declares them."""

    _table: Any
    _layout: MemoryLayout

    def __init__(self, table: Any, layout: MemoryLayout) -> None:
        vars(self).update(_table=table, _layout=layout)

    def _cell_of(self, name: str) -> int:
        problem = self._layout.problem_with(name, has_seat=False)
        if problem:
            raise PolicyError(problem)
        return self._layout.single.index(name)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name in self._layout.per_seat:
            return _BySeat(self._table, len(self._layout.single), self._layout.per_seat.index(name))
        return self._table._recall(self._cell_of(name))

    def __setattr__(self, name: str, value: int) -> None:
        self._table._remember(self._cell_of(name), value)

    def __repr__(self) -> str:
        return repr({name: getattr(self, name) for name in self._layout.names})


class _BySeat:
    __iter__ = None  # compiled code could not do it

    def __init__(self, table: Any, singles: int, row: int) -> None:
        self._table, self._singles, self._row = table, singles, row

    def __getitem__(self, seat: int) -> Any:
        return self._table._recall(self._table._cell_for_seat(self._singles, self._row, seat))

    def __setitem__(self, seat: int, value: int) -> None:
        self._table._remember(self._table._cell_for_seat(self._singles, self._row, seat), value)

    def __repr__(self) -> str:
        return repr({seat: self[seat] for seat in self._table.seats})


class SharedMemory:
    """`view.memory`: it has `RULE_NAME` and `RULE_NAME[seat]`, for every house rule of an experiment."""

    def __init__(self, view: Any, layout: MemoryLayout) -> None:
        self._view, self._layout = view, layout

    def __getattr__(self, name: str) -> Any:
        if name in self._layout.per_seat:
            return _SharedBySeat(self._view, memory_name(name, is_by_seat=True))
        return self._view._shared(memory_name(name, is_by_seat=False))


class _SharedBySeat:
    def __init__(self, view: Any, name: str) -> None:
        self._view, self._name = view, name

    def __getitem__(self, seat: int) -> Any:
        return self._view._shared(self._name, seat)
