"""The names of one call of a step."""

from collections.abc import Iterable, Mapping
from typing import Any

from ..data.shapes import Slot, slot_here
from ..data.variables import Variable
from ..machine.lanes import current
from ..machine.numbers import check, negated
from .source import Definition


class Scope:
    """The local names of a call, and the way to those of the functions around it and of its module."""

    def __init__(self, definition: Definition, outer: "Scope | Mapping[str, Any]") -> None:
        self._definition = definition
        self._outer = outer
        self.values: dict[str, Any] = {}  # of the names that need no storage
        self.assigned: frozenset[str] = frozenset()  # the names that have a value on every path to here

        # A name that is read where it may have no value gets a flag, from the next attempt on.
        self._flag_slots = {name: slot_here(("has a value", name)) for name in definition.locals}
        self._flags = {name: Variable(("flag", name)) for name in sorted(definition.locals) if self._needs_flag(name)}
        for flag in self._flags.values():
            flag.set(False)
        self._variables = {name: Variable(name) for name in sorted(definition.variables | self._flags.keys())}

    def _needs_flag(self, name: str) -> bool:
        slot: Slot = self._flag_slots[name]
        return slot.use() is not None

    def read(self, name: str) -> Any:
        """The value of a name."""
        if name not in self._definition.locals and name not in self.values:
            if isinstance(self._outer, Scope):
                return self._outer.read(name)
            if name not in self._outer:
                raise NameError(f"'{name}' is not defined", name=name)
            return self._outer[name]
        if name in self._definition.locals and name not in self.assigned:
            reason = f"{name} has no value here. Give it one before the `if` or the loop"
            if not current.get().checked_at:
                raise NameError(reason)
            self._flag_slots[name].widen(bool)
            check(negated(self._flags[name].get()), UnboundLocalError, reason)
        return self._variables[name].get() if name in self._variables else self.values[name]

    def first_argument(self) -> Any:
        """That of a method: its `self`."""
        return self.read(self._definition.node.args.args[0].arg)

    def write(self, name: str, value: Any, is_certain: bool = False) -> None:
        """Assigns a name. If every game of the call is certain to get here, its earlier values no longer count."""
        if name in self._definition.nonlocals and isinstance(self._outer, Scope):
            assigned = self._outer.assigned  # this call may not come to pass
            self._outer.write(name, value)
            self._outer.assigned = assigned
            return
        if name in self._definition.nonlocals:
            raise TypeError(f"{name} would outlast the game. Declare it as a field")
        if name in self._variables:
            if is_certain and current.get().checked_at:
                self._variables[name] = Variable(name)
            self._variables[name].set(value)
        else:
            self.values[name] = value
        if name in self._flags:
            self._flags[name].set(True)
        self.assigned |= {name}

    def without_values(self, names: Iterable[str]) -> frozenset[str]:
        """The names that are assigned, less any of these that has no storage, and so does not outlast a branch."""
        return self.assigned - (set(names) - self._variables.keys())
