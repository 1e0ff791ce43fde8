"""Follows a function that runs as plain Python, and so can read any value and not only what numba can."""

import dis
import functools
import io
import pickle
import re
import sys
from functools import partial
from types import CodeType, FunctionType, ModuleType
from typing import Any

from numba.core.dispatcher import Dispatcher
from numba.np.ufunc.dufunc import DUFunc

from ..libraries import NUMERIC, by_name, is_installed, is_library
from ..reading import CallableInCode, Reading, Scope, code_objects
from ..recipes import PLAIN, Recipe, as_it_is

# With these, code can read what no recipe holds.
_WAYS_OUT = re.compile(
    r"open|read(_\w+)?|load(txt)?|(gen)?from(txt|file)|memmap|connect|environ|getenv|input|import_module|__import__"
)
_FROM_GLOBALS = ("globals", "eval", "exec")  # as functions. A DataFrame's `eval` is harmless
_CACHED = type(functools.cache(len))


class PlainReading(Reading):
    def read(self, value: Any, scope: Scope = Scope()) -> Any:  # noqa: B008
        if type(value) in PLAIN or isinstance(value, ModuleType):
            return super().read(value, scope)
        if type(value) is tuple:
            return tuple(self.read(item, scope) for item in value)
        return self._once(id(value), value, partial(self._other, value, scope))

    def _other(self, value: Any, scope: Scope) -> Recipe:
        read = partial(self.read, scope=scope)
        if isinstance(value, CallableInCode) and (function := value.as_helper()):
            return self.helper(function)
        if value is print or by_name(value):
            if _WAYS_OUT.fullmatch(value.__name__):  # under another name, perhaps
                self.unfollowed[value.__name__] = None
            named: Recipe = super()._other(value, scope)
            return named
        if isinstance(value, FunctionType) and not is_installed(value.__code__.co_filename):
            return self.helper(value)
        if isinstance(value, Dispatcher | DUFunc):
            return self._compiled(value, scope)
        if isinstance(value, _CACHED):
            return Recipe(functools.cache, (read(value.__wrapped__),))
        if type(value) in (set, frozenset):  # their order changes from one process to the next
            return Recipe(type(value), (read(tuple(sorted(value, key=repr))),))
        return self._pickled(value, scope) or self._unfollowed(value, scope)

    def _unfollowed(self, value: object, scope: Scope) -> Recipe:
        self.unfollowed[scope.name] = None
        return as_it_is(value, "unfollowed")

    def _compiled(self, value: object, scope: Scope) -> Recipe:
        reading = Reading()
        recipe: Recipe = reading.read(value, scope)
        self.unfollowed |= reading.unfollowed
        return recipe

    def _pickled(self, value: object, scope: Scope) -> Recipe | None:
        packer = _Packer(packed := io.BytesIO())
        try:
            packer.dump(value)
        except Exception:  # a value may refuse in any way
            return None
        if any(each is value for each in packer.held):
            return None
        return Recipe(_unpacked, (packed.getvalue(), self.read(tuple(packer.held), scope)))

    def helper(self, function: Any) -> Recipe:
        bare, filled = self.copy(function)
        members = {name: each for name, each in vars(function).items() if not name.startswith("__")}
        read = {name: self.read(each, Scope(f"{function.__name__}.{name}")) for name, each in members.items()}
        self.unfollowed |= dict.fromkeys(_ways_out(function.__code__))
        return Recipe(_itself, (bare,), _add_members, (read, filled))

    def _globals_read(self, steps: list[dis.Instruction], codes: list[CodeType]) -> list[str]:
        """pandas' `query` and `eval` find a variable by "@name"."""
        texts = (text for code in codes for text in code.co_consts if isinstance(text, str))
        return sorted({*super()._globals_read(steps, codes), *re.findall(r"@(\w+)", " ".join(texts))})

    def _module(self, module: ModuleType, scope: Scope) -> Recipe:
        is_another_package = not is_library(module) and is_installed(getattr(module, "__file__", None) or ".")
        return self._unfollowed(module, scope) if is_another_package else super()._module(module, scope)


def _ways_out(code: CodeType) -> list[str]:
    steps = (step for each in code_objects(code) for step in dis.get_instructions(each))
    return [step.argval for step in steps if step.opcode in dis.hasname and _is_way_out(step.opname, step.argval)]


def _is_way_out(operation: str, name: str) -> bool:
    if operation == "IMPORT_NAME":
        return name.partition(".")[0] not in (*NUMERIC, *sys.stdlib_module_names)
    return bool(_WAYS_OUT.fullmatch(name)) or (operation == "LOAD_GLOBAL" and name in _FROM_GLOBALS)


class _Packer(pickle.Pickler):
    """A pickle only names code. Any that is not a library's is held apart, to be followed."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file, 4)
        self.held: list[object] = []

    def persistent_id(self, value: object) -> int | None:
        if isinstance(value, type | FunctionType):
            if _is_installed(value):
                return None
        elif not isinstance(value, ModuleType | CallableInCode | Dispatcher | DUFunc | _CACHED):
            return None
        self.held.append(value)
        return len(self.held) - 1


def _is_installed(value: Any) -> bool:
    if isinstance(value, FunctionType):
        return is_installed(value.__code__.co_filename)
    module = sys.modules.get(value.__module__)
    return is_library(module) or value.__module__.startswith("pyarrow")  # it holds pandas' text


def _unpacked(packed: bytes, held: tuple[object, ...]) -> Any:
    class Unpacker(pickle.Unpickler):
        def persistent_load(self, place: int) -> object:
            return held[place]

    return Unpacker(io.BytesIO(packed)).load()


def _itself(function: FunctionType) -> FunctionType:
    return function


def _add_members(function: FunctionType, members: dict[str, Any], filled: None) -> None:
    vars(function).update(members)
