"""What a function's bytecode says: the names and texts in it, the variables that it reads, and what it does."""

import dis
import inspect
from collections.abc import Iterable, Iterator
from types import CellType, CodeType, FunctionType
from typing import Any

from ...jit.cache import digest

_FLAGS_THAT_MATTER = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS | inspect.CO_GENERATOR


def with_inner(code: CodeType) -> Iterator[CodeType]:
    """A function's code, and that of the functions and comprehensions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from with_inner(constant)


def instructions(code: CodeType) -> list[dis.Instruction]:
    """Those of a function and of all that is inside it."""
    return [instruction for each in with_inner(code) for instruction in dis.get_instructions(each)]


def names_in(code: CodeType) -> set[str]:
    """The globals and attributes that a function names."""
    return {name for each in with_inner(code) for name in each.co_names}


def texts_in(value: object) -> set[str]:
    """The strings in a constant, a sequence or a function's code."""
    if isinstance(value, CodeType):
        value = [each.argval for each in instructions(value) if each.opcode in dis.hasconst]
        value = [each for each in value if not isinstance(each, CodeType)]
    if isinstance(value, tuple | list):
        return {text for item in value for text in texts_in(item)}
    return {value} if isinstance(value, str) else set()


def globals_of(function: Any, further: Iterable[str] = ()) -> dict[str, Any]:
    """The globals and built-ins that a function loads, and any `further` ones, as they stand."""
    loads = instructions(function.__code__)
    names = {each.argval for each in loads if each.opname in ("LOAD_GLOBAL", "LOAD_NAME")}.union(further)
    visible = function.__builtins__ | function.__globals__
    return {name: visible[name] for name in sorted(names) if name in visible}


def closure_of(function: FunctionType) -> dict[str, Any]:
    """The variables of enclosing functions that a function reads, as they stand."""
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    return {name: cell.cell_contents for name, cell in cells if cell != CellType()}


def behaviour_of(code: CodeType) -> str:
    """A digest of what code does, without its name, docstring, file and lines, so that a comment changes nothing."""
    steps = []
    for instruction in dis.get_instructions(code):
        is_constant = instruction.opcode in dis.hasconst
        steps.append((instruction.opname, _described(instruction.argval) if is_constant else instruction.arg))
    arguments = code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount, code.co_flags & _FLAGS_THAT_MATTER
    names = code.co_names, code.co_varnames, code.co_freevars, code.co_cellvars
    keywords = [each for each in code.co_consts if isinstance(each, tuple)]  # of calls, which `dis` may not show
    return digest(steps, arguments, names, _described(tuple(keywords)), code.co_exceptiontable.hex())


def _described(constant: object) -> object:
    if isinstance(constant, CodeType):
        return behaviour_of(constant)
    if isinstance(constant, tuple):
        return [_described(item) for item in constant]
    if isinstance(constant, frozenset):  # its order changes from one process to the next
        return {"set": _described(tuple(sorted(constant, key=repr)))}
    return hex(constant) if type(constant) is int else repr(constant)
