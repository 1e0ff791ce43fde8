"""A fingerprint of a function that runs as plain Python.

Such a function can read anything, so this never decides whether a result is reused. It only shows that the code, or a
value that it holds, has been edited.
"""

import hashlib
import io
import pickle
import re
import sys
from types import FunctionType, ModuleType
from typing import Any

from ...base.aliases import Function
from ..libraries import is_installed, library_name
from . import CallableInCode, bytecode
from .pickling import Reduced, described_by

# Where a decorator keeps the function that it wraps.
_WRAPPED = ("py_func", "__wrapped__", "fget")


def fingerprint_of(function: Function) -> str:
    """The same in any process for the same code and values, whatever their file and lines."""
    file = io.BytesIO()
    try:
        _Describer(file, protocol=4).dump(function)
    except Exception:  # a value may refuse in any way
        return bytecode.behaviour_of(function.__code__)
    return hashlib.sha256(file.getvalue()).hexdigest()[:24]


class _Describer(pickle.Pickler):
    """Pickles the designer's code by value and installed code by name. Nothing ever loads what it writes."""

    def persistent_id(self, value: Any) -> object:
        if type(value) is str:  # pickle writes one object once, so equal strings must be one object
            return sys.intern(value)
        if type(value) in (set, frozenset):  # their order changes from one process to the next
            return sorted(value, key=repr)
        return None

    def reducer_override(self, value: Any) -> Any:
        if library_name(value):
            return NotImplemented if value is _description else (_description, library_name(value))
        if isinstance(value, CallableInCode):
            value = value.as_helper()
        if isinstance(value, ModuleType | type):
            return _described(_members_or_name(value))
        if isinstance(value, FunctionType):
            return _described(_parts_or_name(value))
        for name in _WRAPPED:
            if isinstance(getattr(value, name, None), FunctionType):
                return _described(getattr(value, name))
        try:
            reduced = value.__reduce_ex__(4)
        except Exception:  # as for a lock or an open file
            return _described(type(value))
        return _described(reduced) if isinstance(reduced, str) else reduced


def _description(*_: object) -> None:
    """Stands where a pickle names what makes a value."""


def _described(parts: object) -> Reduced:
    return described_by(parts, _description, ())


def _members_or_name(owner: ModuleType | type) -> object:
    module = owner if isinstance(owner, ModuleType) else sys.modules.get(owner.__module__)
    file = getattr(module, "__file__", None)
    if is_installed(file) if file else getattr(module, "__name__", "") in sys.builtin_module_names:
        return owner.__name__
    return {
        name: member
        for name, member in vars(owner).items()
        if not name.startswith("__") or isinstance(member, FunctionType)
    }


def _parts_or_name(function: FunctionType) -> object:
    code, closure = function.__code__, bytecode.closure_of(function)
    if is_installed(code.co_filename):
        return function.__qualname__, closure
    # pandas' `query` and `eval` find a variable by "@name".
    quoted = re.findall(r"@(\w+)", " ".join(bytecode.texts_in(code)))
    global_values = bytecode.globals_of(function, quoted)
    global_values.pop("__file__", None)
    return bytecode.behaviour_of(code), function.__defaults__, function.__kwdefaults__, global_values, closure
