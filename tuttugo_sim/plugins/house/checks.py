"""Finds the usual mistakes with a table before numba does, and those that it lets pass, such as missing brackets."""

import inspect
from collections.abc import Callable
from typing import Any

from numba.core import ir
from numba.core.ir_utils import build_definitions

from ..compiler.builtins import print_aside
from ..compiler.explain import CodeError
from ..compiler.pipeline import Compiler
from ..compiler.statements import Statements, Use, callee_of, operation_of
from ..window.memory import MemoryLayout
from ..window.numba_types import SEAT_PARAMETERS, HandleType, MemoryType, WindowType, whole_number
from .local_variables import show_variables
from .table import BaseTable

_IN_PLACE = ("sort", "fill", "append", "remove", "pop")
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
        for argument in statements.assigning(ir.Arg):
            kind = self.state.args[argument.value.index]
            if isinstance(kind, WindowType):
                _check_table(statements, argument.target, kind.use.window, kind.use.memory)
            elif isinstance(kind, MemoryType):
                _check_memory(statements, argument.target, kind.use.memory)

    def check_typed(self, statement: Any, type_of: Callable[[str], Any]) -> None:
        """Refuses a memory that is not whole, and printing the table."""
        super().check_typed(statement, type_of)
        if isinstance(statement, ir.SetAttr) and isinstance(type_of(statement.target.name), MemoryType):
            whole_number(type_of(statement.value.name), f"memory.{statement.attr}", statement.loc)
        is_print = operation_of(statement) == "call" and callee_of(statement.value, type_of) is print_aside
        if is_print and any(isinstance(type_of(each.name), HandleType) for each in statement.value.args):
            raise CodeError(_NO_PRINTING, statement.loc)


class AskingRuleCompiler(HouseRuleCompiler):
    """For a rule that may ask for a decision, and so has to show its variables."""

    def check_untyped(self, statements: Statements) -> None:
        super().check_untyped(statements)
        for argument in statements.assigning(ir.Arg):
            if isinstance(self.state.args[argument.value.index], WindowType):
                show_variables(self.state.func_ir, argument.target)
                self.state.func_ir._definitions = build_definitions(self.state.func_ir.blocks)
        self.state.typingctx.refresh()  # so that it knows the functions that do the showing


def _check_table(statements: Statements, variable: ir.Var, table: Any, memory: MemoryLayout) -> None:
    members = [use for use in statements.uses_of(variable) if use.attribute]
    no_seats: dict[str, str] = {}  # the variables that hold such a member, each with what was meant
    for statement, how, name in members:
        if name in memory.names and name not in table._members():
            raise CodeError(f"the table has no '{name}'. Write table.memory.{name}.", statement.loc)
        if how == "assignment":
            raise CodeError(table._cannot_assign(name), statement.loc)
        if name not in table._members():
            raise CodeError(table._lacks(name), statement.loc)
        if name in table._NO_SEATS:
            no_seats |= dict.fromkeys(statements.with_copies({statement.target.name}), table._NO_SEATS[name])
    for statement, _, name in members:
        uses = statements.uses_of(statement.target)
        if name == "memory":
            _check_memory(statements, statement.target, memory)
            continue
        problem = _misuse_of_member(uses, table, name, no_seats)
        if problem:
            raise CodeError(problem, statement.loc)


def _misuse_of_member(uses: list[Use], table: type[BaseTable], name: str, no_seats: dict[str, str]) -> str:
    member, ways = getattr(table, name), {use.how for use in uses}
    if "assignment" in ways or any(use.attribute in _IN_PLACE for use in uses):
        return table._cannot_assign(name)
    if isinstance(member, property):
        return f"table.{name} is not a function. Write it without brackets." if "call" in ways else ""
    _, *parameters = inspect.signature(member).parameters.values()
    if ways != {"call"}:
        needed = ", ".join(each.name for each in parameters if each.default is each.empty and each.name != "others")
        return f"table.{name} is a function. Write table.{name}({needed}), with round brackets."
    for use in uses:
        call = use.statement.value
        for parameter, given in (*zip((each.name for each in parameters), call.args, strict=False), *call.kws):
            if parameter in SEAT_PARAMETERS and given.name in no_seats:
                return no_seats[given.name]
    return ""


def _check_memory(statements: Statements, variable: ir.Var, memory: MemoryLayout) -> None:
    for statement, how, name in statements.uses_of(variable):
        if how == "other":
            continue
        if not name:
            raise CodeError("a memory goes by its name, as in table.memory.pot.", statement.loc)
        uses = statements.uses_of(statement.target) if how == "attribute" else []
        indexed = [use.how in ("index", "assignment") for use in uses]
        problem = memory.problem_with(name, has_seat=any(indexed) and (all(indexed) or name not in memory.per_seat))
        if problem:
            raise CodeError(problem, statement.loc)
