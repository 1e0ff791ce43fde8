"""A house rule's memory: where each number lies, and how plain Python reaches it."""

from typing import TYPE_CHECKING, Any, NamedTuple

from ...base import names
from ...base.errors import PolicyError

if TYPE_CHECKING:
    from .table import Table


class MemoryLayout(NamedTuple):
    """The single numbers come first, and then a number for each seat under each of the other names."""

    single: tuple[str, ...] = ()
    per_seat: tuple[str, ...] = ()

    def cells(self, players: int) -> list[tuple[str, int | None]]:
        """Each number's name and seat."""
        by_seat = [(name, seat) for name in self.per_seat for seat in range(1, players + 1)]
        return [*((name, None) for name in self.single), *by_seat]

    def fault(self, name: str, indexed: bool) -> str:
        """What is wrong with using `name` with or without a seat, if anything."""
        if name not in self.single + self.per_seat:
            declaring = f'Declare it in the decorator: {"memory_per_seat" if indexed else "memory"}=["{name}"].'
            return f"the rule has no memory '{name}'. {names.suggestion(name, self.single + self.per_seat, declaring)}"
        if indexed and name in self.single:
            return f'memory.{name} is one number. For one to each seat, declare memory_per_seat=["{name}"].'
        if not indexed and name in self.per_seat:
            return f"memory.{name} has a number for each seat. Write table.memory.{name}[seat]."
        return ""


class Memory:
    """`memory.NAME` and `memory.NAME[seat]`, as the rule declares them."""

    _table: "Table"
    _layout: MemoryLayout

    def __init__(self, table: "Table", layout: MemoryLayout) -> None:
        vars(self).update(_table=table, _layout=layout)

    def _place(self, name: str) -> int:
        if fault := self._layout.fault(name, indexed=False):
            raise PolicyError(fault)
        return self._layout.single.index(name)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name in self._layout.per_seat:
            return _BySeat(self._table, len(self._layout.single), self._layout.per_seat.index(name))
        return self._table._recall(self._place(name))

    def __setattr__(self, name: str, value: int) -> None:
        self._table._remember(self._place(name), value)

    def __repr__(self) -> str:
        return repr({name: getattr(self, name) for name in self._layout.single + self._layout.per_seat})


class _BySeat:
    __iter__ = None  # compiled code could not do it

    def __init__(self, table: "Table", singles: int, row: int) -> None:
        self._table, self._row = table, (singles, row)

    def __getitem__(self, seat: int) -> int:
        return self._table._recall(self._table._place_for_seat(*self._row, seat))

    def __setitem__(self, seat: int, value: int) -> None:
        self._table._remember(self._table._place_for_seat(*self._row, seat), value)

    def __repr__(self) -> str:
        return repr({seat: self[seat] for seat in self._table.seats})
