"""Recipes for the kinds of data that compiled code can read."""

import collections
import enum
import marshal
import operator
import pickle
from collections.abc import Callable
from types import CodeType
from typing import Any

import numpy as np

from .recipes import Recipe, as_it_is

Read = Callable[[Any], Any]

_WHAT_CODE_DOES = (
    "code consts names varnames freevars cellvars argcount posonlyargcount kwonlyargcount flags exceptiontable"
)


def constant(value: Any, read: Read) -> Any:
    """None for a value of any other kind. `read` gives the recipe of a value inside this one."""
    match value:
        case enum.Enum() if value.name in type(value).__members__:
            return Recipe(operator.getitem, (read(type(value)), value.name))
        case tuple() if hasattr(value, "_fields"):
            return Recipe(operator.call, (read(type(value)), *map(read, value)))
        case tuple() | list():  # numba reads a global tuple, but not a global list
            return tuple(map(read, value))
        case slice():
            return Recipe(slice, read((value.start, value.stop, value.step)))
        case np.dtype():
            return Recipe(pickle.loads, (pickle.dumps(value),))
        case np.ndarray() | np.generic() if not value.dtype.hasobject and not hasattr(value, "_mask"):
            array = Recipe(_array, (read(value.dtype), value.shape, np.asarray(value).tobytes()))
            return array if isinstance(value, np.ndarray) else Recipe(operator.getitem, (array, ()))
        case type():
            return _class(value, read)
    return None


def _array(dtype: np.dtype[Any], shape: tuple[int, ...], content: bytes) -> Any:
    return np.ndarray(shape, dtype, content).copy()


def _class(kind: Any, read: Read) -> Recipe | None:
    if issubclass(kind, enum.Enum):
        members = tuple((name, read(member.value)) for name, member in kind.__members__.items())
        return Recipe(enum.IntEnum if issubclass(kind, enum.IntEnum) else enum.Enum, (kind.__name__, members))
    if issubclass(kind, tuple) and hasattr(kind, "_fields"):
        return Recipe(_named_tuple, read((kind.__name__, kind._fields, kind.__new__.__defaults__)))
    if issubclass(kind, BaseException):  # compiled code can only raise it
        return as_it_is(kind, (kind.__name__, issubclass(kind, Exception)))
    return None


def _named_tuple(name: str, fields: tuple[str, ...], defaults: tuple[Any, ...] | None) -> Any:
    return collections.namedtuple(name, fields, rename=True, defaults=defaults)


def bytecode(code: CodeType) -> Recipe:
    """Described without its name and its place in the file, so that a new comment changes nothing."""
    return Recipe(marshal.loads, (marshal.dumps(code),), shown=_what_it_does(code))


def _what_it_does(part: Any) -> Any:
    if isinstance(part, CodeType):
        return tuple(_what_it_does(getattr(part, f"co_{name}")) for name in _WHAT_CODE_DOES.split())
    if isinstance(part, frozenset):
        return {"set": tuple(map(_what_it_does, sorted(part, key=repr)))}
    if isinstance(part, slice):
        return {"slice": (part.start, part.stop, part.step)}
    return tuple(map(_what_it_does, part)) if isinstance(part, tuple) else part
