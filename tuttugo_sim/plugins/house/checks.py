"""Finds the usual mistakes with a table before numba does, and those that it lets pass, such as missing brackets."""

import inspect
from collections.abc import Callable, Iterator
from typing import Any

from numba.core import ir
from numba.core.ir_utils import get_definition, guard

from ..compiler.builtins import print_aside
from ..compiler.explain import CodeError
from ..compiler.pipeline import Compiler
from ..compiler.statements import Statements, Use, callee_of, operation_of
from .memory import MemoryLayout
from .numba_types import HandleType, MemoryType, TableType, whole_number
from .table import SEAT_PARAMETERS, BaseTable

_IN_PLACE = ("sort", "fill", "append", "remove", "pop")
_NO_KEY = "key= cannot be used here. Write a loop, as in `for seat in table.seats`, that keeps the best."
_NO_PRINTING = "a game in play can print only numbers, such as table.players. To see it all, use the rule's try_on."


class HouseRuleCompiler(Compiler):
    """The designer's pipeline, with the checks that a house rule and its helpers get besides."""

    optimise_for_size = True  # loops over a few seats or dice gain nothing from unrolling, which takes LLVM seconds
    no_global_generator = (
        "Python's and numpy's random numbers would not repeat with the seed. Use table.random(), which is from 0 up "
        "to 1: a die is 1 + int(table.random() * 6)."
    )

    def check_untyped(self, statements: Statements) -> None:
        """Refuses the wrong use of a table or a memory that is an argument."""
        super().check_untyped(statements)
        for statement in statements:
            if operation_of(statement) == "call" and _has_unusable_key(self.state.func_ir, statement.value):
                raise CodeError(_NO_KEY, statement.loc)
        for argument in statements.assigning(ir.Arg):
            kind = self.state.args[argument.value.index]
            if isinstance(kind, TableType):
                _check_table(statements, argument.target, kind.table, kind.memory)
            elif isinstance(kind, MemoryType):
                _check_memory(statements, argument.target, kind.memory)

    def check_typed(self, statement: Any, type_of: Callable[[str], Any]) -> None:
        """Refuses a memory that is not whole, and printing the table."""
        super().check_typed(statement, type_of)
        if isinstance(statement, ir.SetAttr) and isinstance(type_of(statement.target.name), MemoryType):
            whole_number(type_of(statement.value.name), f"memory.{statement.attr}", statement.loc)
        is_print = operation_of(statement) == "call" and callee_of(statement.value, type_of) is print_aside
        if is_print and any(isinstance(type_of(each.name), HandleType) for each in statement.value.args):
            raise CodeError(_NO_PRINTING, statement.loc)


def _check_table(statements: Statements, variable: ir.Var, table: type[BaseTable], memory: MemoryLayout) -> None:
    for statement, name in _attributes(statements, variable):
        if name in memory.names and name not in table._members():
            raise CodeError(f"the table has no '{name}'. Write table.memory.{name}.", statement.loc)
        if isinstance(statement, ir.SetAttr):
            raise CodeError(table._cannot_assign(name), statement.loc)
        if name not in table._members():
            raise CodeError(table._lacks(name), statement.loc)
        if name == "memory":
            _check_memory(statements, statement.target, memory)
        elif problem := _misuse_of_member(statements, list(statements.uses_of(statement.target)), table, name):
            raise CodeError(problem, statement.loc)


def _misuse_of_member(statements: Statements, uses: list[Use], table: type[BaseTable], name: str) -> str:
    member = getattr(table, name)
    if any(map(_is_written_to, uses)):
        return table._cannot_assign(name)
    if isinstance(member, property):
        if any(map(_is_called, uses)):
            return f"table.{name} is not a function. Write it without brackets."
    elif not uses or not all(map(_is_called, uses)):
        needed = [each.name for each in inspect.signature(member).parameters.values() if each.default is each.empty]
        return f"table.{name} is a function. Write table.{name}({', '.join(needed[1:])}), with round brackets."
    if name in table._NO_SEATS and any(_is_given_as_seat(statements, table, use) for use in uses):
        return table._NO_SEATS[name]
    return ""


def _check_memory(statements: Statements, variable: ir.Var, memory: MemoryLayout) -> None:
    for use in statements.uses_of(variable):
        if _is_indexed(use) and not isinstance(use.statement, ir.SetAttr):
            raise CodeError("a memory goes by its name, as in table.memory.pot.", use.statement.loc)
    for statement, name in _attributes(statements, variable):
        uses = [] if isinstance(statement, ir.SetAttr) else list(statements.uses_of(statement.target))
        indexed = [_is_indexed(use) for use in uses]
        has_seat = any(indexed) and (all(indexed) or name not in memory.per_seat)
        if problem := memory.problem_with(name, has_seat):
            raise CodeError(problem, statement.loc)


def _attributes(statements: Statements, variable: ir.Var) -> Iterator[tuple[Any, str]]:
    """The statements that read or set an attribute of a variable, each with the attribute's name."""
    for use in statements.uses_of(variable):
        if operation_of(use.statement) == "getattr":
            yield use.statement, use.statement.value.attr
        elif isinstance(use.statement, ir.SetAttr) and _is_written_to(use):
            yield use.statement, use.statement.attr


def _is_called(use: Use) -> bool:
    return operation_of(use.statement) == "call" and use.statement.value.func.name in use.names


def _is_written_to(use: Use) -> bool:
    statement = use.statement
    if operation_of(statement) == "getattr":
        return statement.value.attr in _IN_PLACE
    return isinstance(statement, ir.SetItem | ir.StaticSetItem | ir.SetAttr) and statement.target.name in use.names


def _is_indexed(use: Use) -> bool:
    if operation_of(use.statement) in ("getitem", "static_getitem"):
        return use.statement.value.value.name in use.names
    return _is_written_to(use)


def _is_given_as_seat(statements: Statements, table: type[BaseTable], use: Use) -> bool:
    if operation_of(use.statement) != "call":
        return False
    call = use.statement.value
    for statement in statements:
        if operation_of(statement) == "getattr" and statement.target.name == call.func.name:
            method = getattr(table, statement.value.attr, None)
            parameters = list(inspect.signature(method).parameters)[1:] if inspect.isfunction(method) else []
            given = dict(zip(parameters, call.args, strict=False)) | dict(call.kws)
            return any(given[name].name in use.names for name in SEAT_PARAMETERS if name in given)
    return False


def _has_unusable_key(function: Any, call: Any) -> bool:
    """Only `sorted` takes a key, and only one that needs nothing but its argument."""
    keywords = dict(call.kws)
    if "key" not in keywords:
        return False
    callee, key = guard(get_definition, function, call.func), guard(get_definition, function, keywords["key"])
    if isinstance(callee, ir.Global) and callee.name in ("min", "max"):
        return True
    return isinstance(key, ir.Expr) and (key.op == "getattr" or bool(getattr(key, "closure", None)))
