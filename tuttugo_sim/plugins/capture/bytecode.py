"""What a function's bytecode says: the names and texts in it, the variables that it reads, and what it does."""

import dis
import inspect
import marshal
from collections.abc import Iterable, Iterator
from functools import lru_cache
from types import CellType, CodeType, FunctionType
from typing import Any

from ...base.aliases import Namespace
from ...jit.cache import digest

_FLAGS_THAT_MATTER = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS | inspect.CO_GENERATOR


def first_line_of(function: Any) -> str:
    """The file and line at which a function begins."""
    return f"{function.__code__.co_filename}, line {function.__code__.co_firstlineno}"


def with_inner(code: CodeType) -> Iterator[CodeType]:
    """A function's code, and that of the functions and comprehensions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from with_inner(constant)


@lru_cache(maxsize=64)
def instructions(code: CodeType) -> list[dis.Instruction]:
    """Those of a function and of all that is inside it."""
    return [instruction for each in with_inner(code) for instruction in dis.get_instructions(each)]


def names_in(code: CodeType) -> dict[str, str]:
    """The globals and attributes that a function names, each with the file and line of its first use."""
    places: dict[str, str] = {}
    for each in instructions(code):
        if each.opcode in dis.hasname and each.positions:
            places.setdefault(each.argval, f"{code.co_filename}, line {each.positions.lineno}")
    return places


def texts_in(code: CodeType) -> set[str]:
    """The strings in a function's code, also those in a tuple."""
    constants = [each.argval for each in instructions(code) if each.opcode in dis.hasconst]
    for constant in constants:  # the list grows
        if isinstance(constant, tuple):
            constants += constant
    return {each for each in constants if isinstance(each, str)}


def globals_of(function: Any, further: Iterable[str] = ()) -> Namespace:
    """The globals and built-ins that a function loads, and any `further` ones, as they stand."""
    loads = instructions(function.__code__)
    names = {each.argval for each in loads if each.opname in ("LOAD_GLOBAL", "LOAD_NAME")}.union(further)
    visible = function.__builtins__ | function.__globals__
    return {name: visible[name] for name in sorted(names) if name in visible}


def closure_of(function: FunctionType) -> Namespace:
    """The variables of enclosing functions that a function reads, as they stand."""
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    return {name: cell.cell_contents for name, cell in cells if cell != CellType()}


def behaviour_of(code: Any) -> str:
    """A digest of what code does, without its name, docstring, file and lines, so that a comment changes nothing."""
    if not isinstance(code, CodeType):  # one of its constants. This form is the same in any process, even for a set
        return marshal.dumps(code, 2).hex()
    steps = []
    for each in dis.get_instructions(code):
        operand = behaviour_of(code.co_consts[each.arg or 0]) if each.opcode in dis.hasconst else each.arg
        steps.append((each.opname, operand))
    arguments = code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount, code.co_flags & _FLAGS_THAT_MATTER
    names = code.co_names, code.co_varnames, code.co_freevars, code.co_cellvars
    return digest(steps, arguments, names, code.co_exceptiontable.hex())
