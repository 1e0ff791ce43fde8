"""Calls in a step. A function's code is written out wherever it is called, so nothing can call itself."""

import ast
import builtins
import inspect
import sys
from collections import ChainMap
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from enum import EnumType
from functools import cache
from types import FunctionType, MethodType
from typing import Any

from ...sources import is_own_function, is_own_module
from ..data.sequences import is_constant
from ..data.shapes import Widened
from ..library.built_ins import BUILT_INS, can_be_worked_out, refusal_of
from ..library.marks import is_library_step
from ..library.reals import OF_REALS
from ..machine.control import masked
from ..machine.lanes import current
from ..machine.numbers import Number
from ..machine.storage import Cell
from ..machine.values import Packed
from .expressions import Spread
from .interpreter import Interpreter
from .iteration import Generator
from .scope import Scope
from .source import Definition, StepError, definition_of, inner_definition

_LIBRARIES = (*sys.stdlib_module_names, "numpy", "numba", "scipy", "pandas")
_MOST_OPEN = 8  # calls of one function at once, as in a sum of sums
_MOST_ATTEMPTS = 200


def call(function: Any, /, *arguments: Any, **keywords: Any) -> Any:
    """Makes a call for a step. Anyone else's function is a step too, or its effects would happen only once."""
    function = current.get().host.stand_in(function)
    if isinstance(function, MethodType):
        return call(function.__func__, function.__self__, *arguments, **keywords)
    if isinstance(function, Step):
        return function(*arguments, **keywords)
    module = getattr(function, "__module__", None) or ""
    is_own = is_own_function(function) or is_own_module(module)
    if is_library_step(function) or (isinstance(function, FunctionType) and not is_own and not _is_library(module)):
        return Step.of(function)(*arguments, **keywords)
    built_ins = BUILT_INS | OF_REALS if current.get().host.follows_numba else BUILT_INS
    if function in built_ins and not (can_be_worked_out(function) and is_constant([arguments, keywords])):
        return call(built_ins[function], *arguments, **keywords)
    if any(isinstance(argument, Spread) for argument in arguments):
        raise _cannot_spread()
    if isinstance(function, EnumType):
        if not is_constant(list(arguments)):
            raise TypeError(f"{function.__name__}() cannot be called in play. An IntEnum's members equal their numbers")
        return function(*arguments)
    is_value_class = isinstance(function, type) and function is not tuple
    if is_own or (is_value_class and issubclass(function, Packed | tuple | Exception)):
        return function(*arguments, **keywords)
    if can_be_worked_out(function) and is_constant([arguments, keywords]):
        return function(*arguments, **keywords)
    raise refusal_of(function)


def _is_library(module: str) -> bool:
    return module.partition(".")[0] in _LIBRARIES and module != "__main__"


def _cannot_spread() -> TypeError:
    return TypeError("it is not known how many these items are, so they cannot be spread with *. Pass the list")


@dataclass(frozen=True, eq=False)
class Step:
    """A function that the interpreter can run."""

    definition: Definition
    signature: inspect.Signature
    outer: Scope | Mapping[str, Any]
    place: str | None  # None if it is checked at its own lines, "" if it is unchecked, or else its caller's

    @classmethod
    def of(cls, function: FunctionType) -> "Step":
        """The step for a Python function."""
        cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        closure = {name: cell.cell_contents for name, cell in cells}
        outer = ChainMap(closure, function.__globals__, vars(builtins))
        place = "" if is_own_function(function) else None
        if is_library_step(function):
            place = current.get().checked_at
        return cls(definition_of(function), _signature_of(function), outer, place)

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        """Writes its code, and returns its result."""
        bound = self._bound(arguments, keywords)
        if self.definition.is_generator:
            return Generator(lambda *taker: self._run(bound, taker))
        if self.place is None and not current.get().checked_at:
            return self._run_until_shapes_fit(bound)
        return self._run(bound)

    def _bound(self, arguments: tuple[Any, ...], keywords: Mapping[str, Any]) -> dict[str, Any]:
        try:
            bound = self.signature.bind(*arguments, **keywords)
        except TypeError as error:
            name = self.definition.name.strip("_")
            parameters = ", ".join(each for each in self.signature.parameters if each != "self")
            raise TypeError(f"{error}. Write {name}({parameters})") from None
        bound.apply_defaults()
        for name, value in bound.arguments.items():
            takes_many = self.signature.parameters[name].kind == inspect.Parameter.VAR_POSITIONAL
            given = value if takes_many else [value]
            if takes_many and len(given) == 1 and isinstance(given[0], Spread):
                bound.arguments[name] = given[0].items
            elif any(isinstance(each, Spread) for each in given):
                raise _cannot_spread()
        return bound.arguments

    def _run(self, arguments: Mapping[str, Any], taker: Any = None) -> Any:
        lanes = current.get()
        outer_path, outer_calls, outer_scopes = lanes.path, lanes.open_calls, lanes.open_scopes
        if outer_calls.count(self.definition.node) >= _MOST_OPEN:
            raise TypeError(f"{self.definition.name} calls itself, and a game cannot use recursion. Write a loop")
        lanes.path = (outer_path, self.definition.node)
        lanes.open_calls = (*outer_calls, self.definition.node)
        own_line = f"{self.definition.file}, line {self.definition.node.lineno}"
        try:
            with lanes.checking(own_line if self.place is None else self.place):
                scope = Scope(self.definition, self.outer)
                if self.place is None:
                    lanes.open_scopes = (*outer_scopes, scope)
                for name, value in arguments.items():
                    scope.write(name, value)
                return _Call(self.definition, scope, self.place).run(taker)
        finally:
            lanes.path, lanes.open_calls, lanes.open_scopes = outer_path, outer_calls, outer_scopes

    def _run_until_shapes_fit(self, arguments: Mapping[str, Any]) -> Any:
        """Runs a checked step that the package's own code calls. Its lists last until it returns."""
        lanes = current.get()
        for _ in range(_MOST_ATTEMPTS):
            try:
                with lanes.attempt(), lanes.uncut(), _only_games_in_play():
                    Cell(int, lanes.lists_in_use).set(0, masked=False)
                    return self._run(arguments)
            except (StepError, Widened) as error:
                if not isinstance(error.__cause__ or error, Widened):
                    raise
                failure = error
        raise failure


def _only_games_in_play() -> Any:
    """A loop would otherwise wait for the idle lanes, which hold any numbers."""
    lanes = current.get()
    if not lanes.cursor.is_vector:
        return nullcontext()
    lane = Number(lanes.places_in_vector()) + Number(lanes.cursor.lane)
    return masked(lane < Cell(int, lanes.in_play).get())


@cache
def _signature_of(function: FunctionType) -> inspect.Signature:
    return inspect.signature(function, follow_wrapped=False)


class _Call(Interpreter):
    """The interpreter, with calls and inner functions."""

    _call = staticmethod(call)

    def _inner_function(self, node: ast.FunctionDef | ast.Lambda) -> Step:
        given = node.args
        parameters = []
        positional = [*given.posonlyargs, *given.args]
        defaults = [None] * (len(positional) - len(given.defaults)) + given.defaults
        if given.vararg or given.kwonlyargs or given.kwarg:
            raise TypeError("an inner function can have only plain parameters. Move it to the top of the file")
        for each, default in zip(positional, defaults, strict=True):
            value = self._run(default) if default else inspect.Parameter.empty
            parameters.append(inspect.Parameter(each.arg, inspect.Parameter.POSITIONAL_OR_KEYWORD, default=value))
        return Step(inner_definition(self._file, node), inspect.Signature(parameters), self._scope, self._place)
