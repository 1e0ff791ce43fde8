"""Pickles a function that is to be compiled, by value, with every helper and constant that it reads.

Each value is of one of three kinds. A library's version fixes it, or it is taken apart down to plain data, or it is
*opaque*: it is handed over as it is, and nothing that was played with it is ever reused.
"""

import builtins
import collections
import enum
import importlib
import inspect
import io
import marshal
import operator
import pickle
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba.core.dispatcher import Dispatcher
from numba.core.withcontexts import WithContext

from ...base.aliases import Function, Namespace
from ...base.errors import PolicyError
from ..compiler.builtins import print_aside
from ..compiler.pipeline import CheckedFunction, is_global_generator
from ..libraries import is_library_module, library_name
from . import CallableInCode, bytecode

# How to make a value again, as `object.__reduce__` says it.
Reduced = tuple[Any, ...]


@dataclass(frozen=True, eq=False)
class Aside:
    """A value that is kept beside the pickle. The pickle holds only `description`, which must change with it."""

    value: Any
    description: object = None


class Opaque(Aside):
    """A value that is kept beside the pickle, and could change unseen."""


def as_it_is(value: Aside) -> Reduced:
    """The value that was kept beside the pickle."""
    return _first, (value,)


def filled_later(make: Function, arguments: Any, fill: Callable[[Any, Any], object], state: Any) -> Reduced:
    """`fill(make(*arguments), state)`. Only `state` may lead back to the value itself."""
    return make, arguments, state, None, None, fill


def described_by(description: object, make: Function, arguments: Any) -> Reduced:
    """`make(*arguments)`. The description is pickled too, only so that it counts in the fingerprint."""
    return filled_later(make, arguments, _first, (description,))


class CodePickler(pickle.Pickler):
    """Pickles functions so that they come out as `CheckedFunction`. Of a module it takes only `attributes`.

    The same code and values give the same bytes in any process, whatever their file and lines.
    """

    def __init__(
        self, attributes: Iterable[str], reduce_other: Callable[[Any], Reduced | None] = lambda value: None
    ) -> None:
        self.file = io.BytesIO()
        super().__init__(self.file, protocol=4)
        self._attributes, self._reduce_other = sorted(attributes), reduce_other
        self.aside: list[Any] = []
        self.opaque: list[str] = []  # the names of the opaque values
        self.functions: list[FunctionType] = []
        self.texts: set[str] = set()  # the strings in the code and among the constants
        self.first_uses: dict[str, str] = {}  # each name's file and line
        self.has_global_generator = False

    def persistent_id(self, value: object) -> object:
        if type(value) is str:  # pickle writes one object once, so equal strings must be one object
            return sys.intern(value)
        if isinstance(value, Opaque):
            kind = "objmode" if isinstance(value.value, WithContext) else f"a {type(value.value).__name__}"
            self.opaque.append(getattr(value.value, "__name__", kind))
        if isinstance(value, Aside):
            self.aside.append(value.value)
            return len(self.aside) - 1, value.description
        return None

    def reducer_override(self, value: Any) -> Any:
        """Called for all but plain data. A dict is always ours, since `constant` has set the designer's aside."""
        self.has_global_generator |= is_global_generator(value)
        if value is _import or isinstance(value, slice | complex | type(...) | np.dtype):
            return NotImplemented
        if isinstance(value, ModuleType):
            return self._module(value)
        if isinstance(value, CallableInCode):
            value = value.as_helper() or value
        name = library_name(print_aside if value is print else value)
        if name:
            return _import, name
        return self._reduce_other(value) or self._designers(value)

    def constant(self, value: Any) -> Any:
        """A value of the designer's, ready to be pickled. numba reads a global tuple, but not a global list."""
        if isinstance(value, str):
            self.texts.add(value)
        if isinstance(value, tuple | list) and not hasattr(value, "_fields"):
            return tuple(map(self.constant, value))
        if type(value) in (dict, set, frozenset):  # compiled code that reads one is refused
            return Aside(value, type(value).__name__)
        return Opaque(value) if type(value) is bytearray else value

    def _constants(self, values: Namespace) -> Namespace:
        return {name: self.constant(value) for name, value in values.items()}

    def _function(self, function: Any) -> Reduced:
        self.functions.append(function)
        self.texts |= bytecode.texts_in(function.__code__)
        self.first_uses = bytecode.names_in(function.__code__) | self.first_uses
        code = Aside(marshal.dumps(function.__code__), bytecode.behaviour_of(function.__code__))
        defaults = self.constant(function.__defaults__ or ()), self._constants(function.__kwdefaults__ or {})
        variables = self._constants(bytecode.globals_of(function)), self._constants(bytecode.closure_of(function))
        return filled_later(_new_function, (code, *defaults), fill_function, variables)

    def _module(self, module: ModuleType) -> Reduced:
        if not is_library_module(module):
            members = {name: getattr(module, name) for name in self._attributes if hasattr(module, name)}
            own_name = Aside(module.__name__.rpartition(".")[2])  # only messages use it
            return filled_later(_new_module, (own_name,), _fill_module, self._constants(members))
        # The module itself is used. What is taken from it still counts, since anything can be put into it.
        members = {}
        for name in self._attributes:
            member = vars(module).get(name)
            if isinstance(member, int | float | complex | str | tuple | list | np.ndarray | np.generic):
                members[name] = self.constant(member)
            elif isinstance(member, WithContext | Dispatcher) and not library_name(member):  # such as `objmode`
                members[name] = Opaque(member)
        return described_by(members, _import, (module.__name__,))

    def _designers(self, value: Any) -> Reduced:
        """A function, or a kind of data that compiled code can read, is taken apart. Anything else is opaque."""
        match value:
            case FunctionType():
                return self._function(value)
            case enum.Enum() if value.name in type(value).__members__:
                return operator.getitem, (type(value), value.name)
            case tuple() if hasattr(value, "_fields"):
                return type(value), tuple(map(self.constant, value))
            case np.ndarray() if not value.dtype.hasobject and not hasattr(value, "_mask"):
                return _array, (value.dtype, value.shape, value.tobytes())
            case np.generic() if not value.dtype.hasobject:
                return operator.getitem, (np.asarray(value), ())
            case type() if issubclass(value, enum.Enum):
                members = tuple((name, self.constant(member.value)) for name, member in value.__members__.items())
                return enum.IntEnum if issubclass(value, enum.IntEnum) else enum.Enum, (value.__name__, members)
            case type() if issubclass(value, tuple) and hasattr(value, "_fields"):
                return _named_tuple, (value.__name__, value._fields, self.constant(value.__new__.__defaults__))
            case type() if issubclass(value, BaseException):  # compiled code can only raise it
                return as_it_is(Aside(value, (value.__name__, issubclass(value, Exception))))
        return as_it_is(Opaque(value))


def pickled_whole(value: Any, new_pickler: Callable[[set[str]], CodePickler]) -> CodePickler:
    """The pickler that has taken a function or a class, with all the attributes of modules that it could reach.

    Compiled code can take from a module only what some code or string spells out, and a module can be passed on. So
    the pickle is made again until its modules have every attribute that is spelt out anywhere in it.
    """
    attributes: set[str] = set()
    while True:
        pickler = new_pickler(attributes)
        try:
            pickler.dump(value)
        except RecursionError:
            raise PolicyError(f"{value.__name__} reads a list that holds itself, or is nested too deeply.") from None
        spelt = pickler.texts.union(pickler.first_uses)
        if spelt <= attributes:
            return pickler
        attributes |= spelt


def unpickle(pickled: bytes, aside: Sequence[Any]) -> Any:
    """A new copy of what was pickled."""

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, key: Any) -> Any:
            return key if isinstance(key, str) else aside[key[0]]

    unpickler = Unpickler(io.BytesIO(pickled))
    copy = unpickler.load()
    for each in unpickler.memo.copy().values():  # only now has every function got its globals
        if isinstance(each, CheckedFunction):
            each.compile_declared()
    return copy


def _import(module: str, name: str = "") -> Any:
    imported = importlib.import_module(module)
    return getattr(imported, name) if name else imported


def _first(value: Any, description: object = None) -> Any:
    return value


def _new_function(marshalled: bytes, defaults: tuple[Any, ...], keyword_defaults: Namespace) -> CheckedFunction:
    code: CodeType = marshal.loads(marshalled)
    if 0 < len(keyword_defaults) == code.co_kwonlyargcount and not code.co_flags & inspect.CO_VARARGS:
        # numba finds only positional defaults.
        names = code.co_varnames[code.co_argcount :][: len(keyword_defaults)]
        code = code.replace(co_argcount=code.co_argcount + len(names), co_kwonlyargcount=0)
        defaults += tuple(keyword_defaults[name] for name in names)
    cells = tuple(CellType() for _ in code.co_freevars)
    # It belongs to no module: numba finds a recursive function only under a real module's name, or under none.
    function = FunctionType(code, {"__builtins__": vars(builtins)}, None, defaults or None, cells)
    return CheckedFunction(function)


def fill_function(made: Any, variables: tuple[Namespace, Namespace]) -> None:
    """Gives a new function its globals, and the variables of the functions around it."""
    function, (global_values, enclosed) = getattr(made, "py_func", made), variables
    function.__globals__.update(global_values)
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        if name in enclosed:
            cell.cell_contents = enclosed[name]


def _new_module(name: str) -> ModuleType:
    return ModuleType(name)


def _fill_module(module: ModuleType, members: Namespace) -> None:
    vars(module).update(members)


def _array(dtype: np.dtype[Any], shape: tuple[int, ...], content: bytes) -> Any:
    return np.ndarray(shape, dtype, content).copy()


def _named_tuple(name: str, fields: tuple[str, ...], defaults: tuple[Any, ...] | None) -> Any:
    return collections.namedtuple(name, fields, rename=True, defaults=defaults)
