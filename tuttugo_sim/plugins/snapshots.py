"""Snapshots of a designer's function together with every helper and constant that it reads.

numba freezes globals when it compiles and never looks again. So each run takes a fresh snapshot, and
compiled code is reused only for a snapshot with the same fingerprint.
"""

import enum
import hashlib
import inspect
import random
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np

from ..jit.cache import digest

_LIBRARIES = {"numpy", "numba", "scipy", "tuttugo_sim"}
_snapshots: dict[object, "Code"] = {}


@dataclass(frozen=True)
class Code:
    fingerprint: str
    function: Any  # a numba dispatcher over the snapshot
    parameters: tuple[str, ...]
    uses_global_generator: bool


def snapshot(function: Callable[..., Any]) -> Code:
    reading = _Reading()
    fingerprint = digest(reading.describe_function(function))
    key = fingerprint, *reading.places  # the places keep line numbers in messages true
    if key not in _snapshots:
        parameters = tuple(inspect.signature(function).parameters)[1:]
        _snapshots[key] = Code(fingerprint, _copy_function(function, {}), parameters, reading.random)
    return _snapshots[key]


def _code_objects(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _code_objects(constant)


def _names(function: Any) -> list[str]:
    """Every global and attribute name in a function."""
    return sorted({name for code in _code_objects(function.__code__) for name in code.co_names})


def _members(namespace: Any, names: list[str]) -> dict[str, Any]:
    return {name: namespace[name] for name in names if name in namespace}


def _cells(function: Any) -> list[Any]:
    return [cell.cell_contents if cell != CellType() else None for cell in function.__closure__ or ()]


def _own_function(value: Any) -> Any:
    """The Python function behind one of the designer's helpers, or None for anything else."""
    if isinstance(value, ModuleType | type):
        return None
    if isinstance(functions := getattr(value, "functions", None), dict):  # one policy calling another
        return next(iter(functions.values()), None)
    function = getattr(value, "py_func", value)
    return function if isinstance(function, FunctionType) and _is_own(function.__module__) else None


def _is_own(module_name: str | None) -> bool:
    root = (module_name or "").partition(".")[0]
    return root not in _LIBRARIES and (root not in sys.stdlib_module_names or root == "__main__")


class _Reading:
    """Describes a function as plain data, without its position in the file."""

    def __init__(self) -> None:
        self.seen: list[Any] = []
        self.places: list[tuple[str, int]] = []
        self.random = False

    def describe_function(self, function: Any) -> object:
        if function in self.seen:
            return self.seen.index(function)
        self.seen.append(function)
        self.places.append((function.__code__.co_filename, function.__code__.co_firstlineno))
        names = _names(function)
        read = _members(function.__globals__, names), _cells(function), function.__defaults__
        return self.describe([function.__code__, *read], names)

    def describe(self, value: Any, names: list[str]) -> object:
        owner = getattr(value, "__self__", value)
        self.random |= owner is random or owner is np.random or isinstance(owner, random.Random | np.random.RandomState)
        self.random |= value is np and "random" in names
        if function := _own_function(value):
            return self.describe_function(function)
        if isinstance(value, CodeType):
            return value.co_code.hex(), value.co_names, value.co_varnames, self.describe(value.co_consts, names)
        if isinstance(value, ModuleType):
            fresh = _is_own(value.__name__) and (value, names) not in self.seen
            self.seen.append((value, names))
            return self.describe(_members(vars(value), names), names) if fresh else value.__name__
        if isinstance(value, dict):
            return [(repr(key), self.describe(item, names)) for key, item in value.items()]
        if isinstance(value, list | tuple):
            return getattr(value, "_fields", ()), [self.describe(item, names) for item in value]
        return _describe_constant(value)


def _describe_constant(value: Any) -> object:
    if isinstance(value, np.ndarray):
        return str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).hexdigest()
    if isinstance(value, enum.EnumMeta):
        return repr(list(value))
    if isinstance(value, set | frozenset):
        return sorted(map(repr, value))
    if callable(value) and hasattr(value, "__qualname__"):
        return getattr(value, "__module__", ""), value.__qualname__, getattr(value, "_fields", ())
    return repr(value)


def _copy_function(function: Any, copies: dict[Any, Any]) -> Any:
    if function not in copies:
        namespace: dict[str, Any] = {"__name__": "policy_snapshot", "__builtins__": function.__builtins__}
        cells = tuple(CellType() for _ in function.__closure__ or ())
        copy = FunctionType(function.__code__, namespace, function.__name__, function.__defaults__, cells)
        # Bounds are checked, so that a slip in a policy is an error and not a wrong number.
        copies[function] = numba.njit(boundscheck=True)(copy)
        names = _names(function)
        namespace |= {
            name: _copy(value, names, copies) for name, value in _members(function.__globals__, names).items()
        }
        for cell, value in zip(cells, _cells(function), strict=True):
            cell.cell_contents = _copy(value, names, copies)
    return copies[function]


def _copy(value: Any, names: list[str], copies: dict[Any, Any]) -> Any:
    if function := _own_function(value):
        return _copy_function(function, copies)
    if isinstance(value, ModuleType) and _is_own(value.__name__):
        if (key := (value, *names)) not in copies:
            copies[key] = module = ModuleType(f"policy_snapshot_{value.__name__}")
            vars(module).update(
                {name: _copy(each, names, copies) for name, each in _members(vars(value), names).items()}
            )
        return copies[key]
    if isinstance(value, list):  # numba reads a global tuple, but not a global list
        return tuple(_copy(item, names, copies) for item in value)
    return value.copy() if isinstance(value, np.ndarray) else value
