"""Finds the usual slips with a table before numba does, and those that it would let pass, such as missing brackets."""

import inspect
from collections.abc import Iterator
from typing import Any

from numba.core import ir
from numba.core.ir_utils import get_definition, guard

from ..explaining import Slip
from .memory import MemoryLayout
from .numba_types import MemoryType, TableType
from .table import SEAT_PARAMETERS, Table, cannot_assign

_INDEXING = ("getitem", "static_getitem")
_IN_PLACE = ("sort", "fill", "append", "remove", "pop")
_NO_KEY = "key= cannot be used here. Write a loop, as in `for seat in table.seats`, that keeps the best."


class _Uses:
    """What a function does with its variables."""

    def __init__(self, function: Any) -> None:
        self.steps = [step for block in function.blocks.values() for step in block.body]

    def of(self, variable: ir.Var) -> Iterator[Any]:
        """The steps that read it or a copy of it."""
        same = {variable.name}
        copies = [step for step in self.steps if isinstance(getattr(step, "value", None), ir.Var)]
        copies = [step for step in copies if isinstance(step, ir.Assign)]
        while more := {step.target.name for step in copies if step.value.name in same} - same:
            same |= more
        for step in self.steps:
            read = (
                step.value.list_vars() if _operation(step) else [] if isinstance(step, ir.Assign) else step.list_vars()
            )
            if any(each.name in same for each in read) and not isinstance(step, ir.Del):
                yield step, same


def _operation(step: Any) -> str:
    return str(step.value.op) if isinstance(step, ir.Assign) and isinstance(step.value, ir.Expr) else ""


def _is_called(step: Any, names: set[str]) -> bool:
    return _operation(step) == "call" and step.value.func.name in names


def _is_written_to(step: Any, names: set[str]) -> bool:
    if _operation(step) == "getattr":
        return step.value.attr in _IN_PLACE and step.value.value.name in names
    return isinstance(step, ir.SetItem | ir.StaticSetItem | ir.SetAttr) and step.target.name in names


def _is_indexed(step: Any, names: set[str]) -> bool:
    return (_operation(step) in _INDEXING and step.value.value.name in names) or _is_written_to(step, names)


def _attributes(uses: _Uses, variable: ir.Var) -> Iterator[tuple[Any, str]]:
    for step, names in uses.of(variable):
        if _operation(step) == "getattr":
            yield step, step.value.attr
        elif isinstance(step, ir.SetAttr) and _is_written_to(step, names):
            yield step, step.attr


def _table_slips(uses: _Uses, variable: ir.Var, table: type[Table], memory: MemoryLayout) -> Iterator[tuple[Any, str]]:
    for step, name in _attributes(uses, variable):
        if name in memory.single + memory.per_seat and name not in table._members():
            yield step, f"the table has no '{name}'. Write table.memory.{name}."
        elif isinstance(step, ir.SetAttr):
            yield step, cannot_assign(table, name)
        elif name not in table._members():
            yield step, table._lacks(name)
        elif name == "memory":
            yield from _memory_slips(uses, step.target, memory)
        else:
            found = list(uses.of(step.target))
            yield step, _bracket_slip(found, table, name)
            if name in table._NO_SEATS and any(_is_given_as_seat(uses, table, *each) for each in found):
                yield step, table._NO_SEATS[name]


def _is_given_as_seat(uses: _Uses, table: type[Table], step: Any, names: set[str]) -> bool:
    reads = (each for each in uses.steps if _operation(each) == "getattr" and _is_called(step, {each.target.name}))
    if not inspect.isfunction(method := getattr(table, next((each.value.attr for each in reads), ""), None)):
        return False
    given = [*zip(list(inspect.signature(method).parameters)[1:], step.value.args, strict=False), *step.value.kws]
    return any(parameter in SEAT_PARAMETERS and variable.name in names for parameter, variable in given)


def _bracket_slip(uses: list[Any], table: type[Table], name: str) -> str:
    member, called = getattr(table, name), [_is_called(*each) for each in uses]
    if any(_is_written_to(*each) for each in uses):
        return cannot_assign(table, name)
    if isinstance(member, property):
        return f"table.{name} is not a function. Write it without brackets." if any(called) else ""
    needed = [each.name for each in inspect.signature(member).parameters.values() if each.default is each.empty]
    call = f"table.{name}({', '.join(needed[1:])})"
    return "" if called and all(called) else f"table.{name} is a function. Write {call}, with round brackets."


def _memory_slips(uses: _Uses, variable: ir.Var, memory: MemoryLayout) -> Iterator[tuple[Any, str]]:
    for step, names in uses.of(variable):
        if not isinstance(step, ir.SetAttr) and _is_indexed(step, names):
            yield step, "a memory goes by its name, as in table.memory.pot."
    for step, name in _attributes(uses, variable):
        found = [] if isinstance(step, ir.SetAttr) else list(uses.of(step.target))
        indexed = [_is_indexed(*each) for each in found]
        yield step, memory.fault(name, all(indexed) and bool(indexed) if name in memory.per_seat else any(indexed))


def _has_unusable_key(function: Any, call: Any) -> bool:
    """Only `sorted` takes one, and only one that needs nothing but its argument."""
    if not (key := dict(call.kws).get("key")):
        return False
    callee, made = (guard(get_definition, function, each) for each in (call.func, key))
    is_extreme = isinstance(callee, ir.Global) and callee.name in ("min", "max")
    return is_extreme or (isinstance(made, ir.Expr) and (made.op == "getattr" or bool(getattr(made, "closure", None))))


def refuse_slips(function: Any, argument_types: Any) -> None:
    """`function` is in numba's intermediate form."""
    uses = _Uses(function)
    for step in uses.steps:
        if _operation(step) == "call" and _has_unusable_key(function, step.value):
            raise Slip(_NO_KEY, step.loc)
    for step in uses.steps:
        kind = argument_types[step.value.index] if isinstance(getattr(step, "value", None), ir.Arg) else None
        slips: Any = _table_slips(uses, step.target, kind.table, kind.memory) if isinstance(kind, TableType) else ()
        for place, slip in _memory_slips(uses, step.target, kind.memory) if isinstance(kind, MemoryType) else slips:
            if slip:
                raise Slip(slip, place.loc)
