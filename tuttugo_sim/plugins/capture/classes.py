"""A snapshot of a designer's class whose methods are to be compiled as steps, from their source."""

import builtins
import enum
import hashlib
import marshal
import uuid
from dataclasses import dataclass
from types import CellType, FunctionType
from typing import Any

from numba.core.dispatcher import Dispatcher

from ...base.aliases import Namespace
from ...base.containers import distinct
from ...base.fields import Field
from ...jit.cache import digest
from ...jit.steps import StepError
from ...jit.steps.python.source import definition_of
from ..compiler.builtins import print_aside
from ..libraries import library_versions
from . import bytecode
from .pickling import Aside, CodePickler, Reduced, fill_function, filled_later, pickled_whole, unpickle


@dataclass(frozen=True, repr=False, eq=False)
class ClassSnapshot:
    """A class with every helper and constant that its methods read, safe from later edits."""

    fingerprint: str  # of the code and the values. It is the same in any process
    reuse_key: str  # what was compiled or played with one snapshot serves for another only if this is the same
    lines: tuple[tuple[str, int, str], ...]  # each function's file and lines. Only messages use them
    opaque: tuple[str, ...]  # the names of what could change unseen. With any, the `reuse_key` is unique
    pickled: bytes
    aside: list[Any]

    def load(self) -> Any:
        """A new copy of the class."""
        return unpickle(self.pickled, self.aside)


def take_class_snapshot(owner: type) -> ClassSnapshot:
    """A snapshot of a class as it and its globals stand now."""
    pickler = pickled_whole(owner, _ClassPickler)
    pickled = pickler.file.getvalue()
    fingerprint = hashlib.sha256(pickled).hexdigest()[:24]
    codes = [code for each in pickler.functions for code in bytecode.with_inner(each.__code__)]
    return ClassSnapshot(
        fingerprint=fingerprint,
        reuse_key=uuid.uuid4().hex if pickler.opaque else digest(fingerprint, library_versions()),
        lines=tuple((code.co_filename, code.co_firstlineno, code.co_linetable.hex()) for code in codes),
        opaque=tuple(distinct(pickler.opaque)),
        pickled=pickled,
        aside=pickler.aside,
    )


class _SortedSet(tuple[Any, ...]):
    """A set, in an order that is the same in any process."""


class _ClassPickler(CodePickler):
    """Pickles classes too, keeps lists, dicts and sets as they are, and gives each function its source."""

    def constant(self, value: Any) -> Any:
        if type(value) in (list, tuple):
            return type(value)(map(self.constant, value))
        if type(value) is dict:
            return {self.constant(key): self.constant(item) for key, item in value.items()}
        if type(value) in (set, frozenset):
            return _SortedSet(sorted(value, key=repr))
        return super().constant(value)

    def reducer_override(self, value: Any) -> Any:
        match value:
            case _SortedSet():
                return frozenset, (tuple(value),)
            case range():
                return NotImplemented
            case Dispatcher():
                return self._function(value.py_func)
            case property():
                return property, (value.fget, value.fset)
            case staticmethod() | classmethod():
                return type(value), (value.__func__,)
        if value is print or value is print_aside:
            return getattr, (builtins, "print")
        if getattr(type(value), "__get__", None) is Field.__get__:  # its description is kept apart
            return Field, ("",)
        return super().reducer_override(value)

    def _designers(self, value: Any) -> Reduced:
        if type(value) is not type or issubclass(value, tuple | BaseException | enum.Enum):
            return super()._designers(value)
        members = {name: each for name, each in vars(value).items() if not name.startswith("__") and name != "_place"}
        return filled_later(type, (value.__name__, value.__bases__, {}), _fill_class, self._constants(members))

    def _function(self, function: Any) -> Reduced:
        _, (code, *defaults), variables, *_ = super()._function(function)
        try:
            definition: Any = definition_of(function)
        except StepError as error:  # which matters only if the function is called
            definition = error
        return filled_later(_new_function, (code, Aside(definition), *defaults), fill_function, variables)


def _fill_class(made: type, members: Namespace) -> None:
    for name, member in members.items():
        setattr(made, name, member)


def _new_function(marshalled: bytes, definition: Any, defaults: tuple[Any, ...], keyword_defaults: Namespace) -> Any:
    code = marshal.loads(marshalled)
    cells = tuple(CellType() for _ in code.co_freevars)
    function = FunctionType(code, {"__builtins__": vars(builtins)}, None, defaults or None, cells)
    function.__kwdefaults__ = keyword_defaults or None
    vars(function)["definition"] = definition
    return function
