"""Follows a designer's function to every helper and constant that it reads, and writes a recipe for them all.

A value is fixed by a library's version, or is taken apart down to plain data, or is noted as unfollowed.
"""

import builtins
import dis
import inspect
import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import partial
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np
from numba.core.extending import _Intrinsic

from . import extensions
from .compiler import jitted, print_aside
from .constants import bytecode, constant
from .decorated import decorated, numba_type
from .libraries import by_name
from .recipes import PLAIN, Recipe, as_it_is

_DATA = (int, float, complex, str, tuple, list, np.ndarray, np.generic)


class CallableInCode(ABC):
    """Something of ours that a designer's function may call as it would a helper."""

    @abstractmethod
    def as_helper(self) -> Callable[..., Any] | None: ...


class Scope(NamedTuple):
    """Where a value was met."""

    name: str = ""
    attributes: tuple[str, ...] = ()  # those that might be taken from a module
    in_python: bool = False  # in a function that runs as Python while numba compiles


class Reading:
    def __init__(self) -> None:
        self.unfollowed: dict[str, None] = {}  # the names of whatever might change without the recipe changing
        self.codes: list[CodeType] = []
        self.first_uses: dict[str, str] = {}  # each name's file and line
        self.uses_global_generator = False
        self._known: dict[object, tuple[object, Recipe]] = {}  # keeps each value alive, so that its id stays its own

    def read(self, value: Any, scope: Scope = Scope()) -> Any:  # noqa: B008
        if type(value) in PLAIN:
            return value
        self._note_generator(value, scope)
        if isinstance(value, ModuleType):
            return self._once((id(value), scope[1:]), value, partial(self._module, value, scope))
        if callable(value):
            key = id(value), scope.in_python and isinstance(value, FunctionType)
            return self._once(key, value, partial(self._other, value, scope))
        return self._other(value, scope)

    def _once(self, key: object, value: object, write: Callable[[], Recipe]) -> Recipe:
        if key not in self._known:
            recipe = Recipe(object)  # stands in for it wherever it leads back to itself
            self._known[key] = value, recipe
            vars(recipe).update(vars(write()))
        return self._known[key][1]

    def _other(self, value: Any, scope: Scope) -> Any:
        read = partial(self.read, scope=scope)
        if isinstance(value, CallableInCode) and (function := value.as_helper()):
            return self.helper(function)
        if named := by_name(print_aside if value is print else value):
            return named
        if isinstance(value, FunctionType | _Intrinsic):
            return self._function(value, scope)
        found = decorated(value, read, self.copy) or numba_type(value, read) or constant(value, read)
        if found is None or (scope.in_python and isinstance(value, list)):
            self.unfollowed[scope.name] = None
            return as_it_is(value, "unfollowed")
        return found

    def _function(self, value: Any, scope: Scope) -> Recipe:
        if extension := extensions.recipe(value, partial(self.copy, in_python=True)):
            self.unfollowed[value.__name__] = None  # it runs as Python, and so could read a file
            return extension
        if scope.in_python:
            bare, filled = self.copy(value, in_python=True)
            return Recipe(extensions.also_compiled, (bare,), _nothing_more, (filled,))
        return self.helper(value)

    def helper(self, function: Any) -> Recipe:
        bare, filled = self.copy(function)
        return Recipe(jitted, (bare, {}, {}), _nothing_more, (filled,))

    def copy(self, function: Any, in_python: bool = False) -> tuple[Recipe, Recipe]:
        codes = list(code_objects(function.__code__))
        names = sorted({name for code in codes for name in code.co_names})
        texts = [text for code in codes for text in code.co_consts if isinstance(text, str) and text.isidentifier()]
        scope, visible = Scope("", (*names, *texts), in_python), function.__builtins__ | function.__globals__
        self.codes += codes
        steps = [step for code in codes for step in dis.get_instructions(code) if step.opcode in dis.hasname]
        for step in steps:
            line = step.positions and step.positions.lineno
            self.first_uses.setdefault(step.argval, f"{function.__code__.co_filename}, line {line}")
        if "objmode" in names:
            self.unfollowed["objmode"] = None
        for name in names:  # attributes too: seeding takes two draws, so a narrower rule would change seeded games
            self._note_generator(visible.get(name), scope)

        def read_all(values: dict[str, Any]) -> dict[str, Any]:
            return {name: self.read(value, scope._replace(name=name)) for name, value in values.items()}

        defaults = self.read(function.__defaults__, scope._replace(name=f"a default of {function.__name__}"))
        bare = Recipe(_bare, (bytecode(function.__code__), defaults, read_all(function.__kwdefaults__ or {})))
        cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        enclosed = read_all({name: cell.cell_contents for name, cell in cells if not _is_empty(cell)})
        loaded = read_all({name: visible[name] for name in self._globals_read(steps, codes) if name in visible})
        return bare, Recipe(_fill, (bare, loaded, enclosed))

    def _globals_read(self, steps: list[dis.Instruction], codes: list[CodeType]) -> list[str]:
        return sorted({step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")})

    def _module(self, module: ModuleType, scope: Scope) -> Recipe:
        if library := by_name(module):  # a constant that was put into it counts as well
            members = {name: each for name in scope.attributes if isinstance(each := vars(module).get(name), _DATA)}
        else:
            members = {name: getattr(module, name) for name in scope.attributes if hasattr(module, name)}
        read = {name: self.read(each, scope._replace(name=f"{scope.name}.{name}")) for name, each in members.items()}
        if library:
            return Recipe(library.make, library.parts, later=(read,), shown=library.shown)
        return Recipe(_module, (scope.name,), _add_members, (read,))

    def _note_generator(self, value: Any, scope: Scope) -> None:
        owner = getattr(value, "__self__", value) if callable(value) else value
        is_generator = owner is random or owner is np.random or isinstance(owner, random.Random | np.random.RandomState)
        self.uses_global_generator |= is_generator or (value is np and "random" in scope.attributes)


def code_objects(code: CodeType) -> Iterator[CodeType]:
    yield code
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from code_objects(inner)


def _is_empty(cell: CellType) -> bool:
    return cell == CellType()


def _bare(code: CodeType, defaults: tuple[Any, ...] | None, named_defaults: dict[str, Any]) -> Any:
    """It belongs to no module: numba finds a recursive function only under a real module's name, or under none."""
    # numba finds only positional defaults.
    if 0 < len(named_defaults) == code.co_kwonlyargcount and not code.co_flags & inspect.CO_VARARGS:
        names = code.co_varnames[code.co_argcount :][: len(named_defaults)]
        code = code.replace(co_argcount=code.co_argcount + len(names), co_kwonlyargcount=0)
        defaults = (*(defaults or ()), *(named_defaults[name] for name in names))
    cells = tuple(CellType() for _ in code.co_freevars)
    return FunctionType(code, {"__builtins__": vars(builtins)}, None, defaults, cells)


def _fill(function: Any, loaded: dict[str, Any], enclosed: dict[str, Any]) -> None:
    function.__globals__.update(loaded)
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        if name in enclosed:
            cell.cell_contents = enclosed[name]


def _module(name: str) -> ModuleType:
    return ModuleType(name)


def _add_members(module: ModuleType, members: dict[str, Any]) -> None:
    vars(module).update(members)


def _nothing_more(made: object, filled: None) -> None:
    pass
