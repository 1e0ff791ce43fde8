"""A snapshot of a function that is to be compiled: its pickle, its fingerprint, and what its code shows."""

import dis
import hashlib
import inspect
import random
import uuid
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import pairwise
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
from numba.core import compiler, ir

from ...base.errors import PolicyError
from ...jit.cache import digest
from ..compiler.pipeline import CheckedFunction, Compiler
from ..compiler.statements import Statements, operation_of
from ..libraries import is_library_module, library_versions
from . import bytecode
from .numba_objects import overloads_of_libraries, reduce_numba_object
from .pickling import CodePickler, unpickle

_first_overloads: dict[str, bytes] = {}  # of a library's function, as this process first saw each


@dataclass(frozen=True)
class Snapshot:
    """A function with every helper and constant that it reads, safe from later edits."""

    fingerprint: str  # of the code and the values. It is the same in any process
    reuse_key: str  # what was compiled or played with one snapshot serves for another only if this is the same
    lines: tuple[tuple[str, int, bytes], ...]  # each function's file and lines, its own first. Only messages use them
    parameters: tuple[str, ...]  # after the first
    uses_global_generator: bool  # `random` or `np.random`
    opaque: tuple[str, ...]  # the names of what could change unseen. With any, the `reuse_key` is unique
    first_uses: dict[str, str] = field(compare=False)  # each name's file and line
    texts: frozenset[str] = field(compare=False)  # the strings in the code and among the constants
    first_arguments: frozenset[tuple[str, str | None]] = field(compare=False)  # methods, each with the text it is given
    pickled: bytes = field(compare=False, repr=False)
    aside: tuple[Any, ...] = field(compare=False, repr=False)

    @property
    def place(self) -> str:
        """The file and line at which the function begins."""
        file, line, _ = self.lines[0]
        return f"{file}, line {line}"

    def load(self, pipeline: type[Compiler] = Compiler) -> CheckedFunction:
        """A new copy of the function, which `pipeline` compiles when it is first called."""
        return unpickle(self.pickled, self.aside, pipeline)

    def texts_given_to(self, methods: Collection[str]) -> set[str]:
        """The strings that the code may pass to these methods. One in a variable could be any word that it holds."""
        given = {text for method, text in self.first_arguments if method in methods}
        words = {text for text in self.texts if text.isidentifier()} if None in given else set()
        return {text for text in given if text is not None} | words

    @cached_property
    def fields_read(self) -> set[str] | None:
        """The attributes that the function takes from its first argument. None if it uses that in any other way."""
        statements = Statements(compiler.run_frontend(self.load().py_func, inline_closures=True))
        first = next(each.target for each in statements.assigning(ir.Arg) if each.value.index == 0)
        uses = [use.statement for use in statements.uses_of(first)]
        if all(operation_of(each) == "getattr" for each in uses):
            return {each.value.attr for each in uses}
        return None


def take_snapshot(function: Callable[..., Any]) -> Snapshot:
    """A snapshot of a function as it and its globals stand now."""
    pickler = _pickled(function)
    steps = [(each, bytecode.instructions(each.__code__)) for each in pickler.functions]
    first_uses: dict[str, str] = {}
    for each, instructions in steps:
        for instruction in instructions:
            if instruction.opcode in dis.hasname and instruction.positions:
                first_uses.setdefault(
                    instruction.argval, f"{each.__code__.co_filename}, line {instruction.positions.lineno}"
                )
    opaque = tuple(dict.fromkeys([*pickler.opaque, *_unedited_overloads(set(first_uses))]))
    fingerprint = hashlib.sha256(pickler.file.getvalue()).hexdigest()[:24]
    uses_generator = any(map(_names_global_generator, pickler.functions))
    codes = [code for each in pickler.functions for code in bytecode.with_inner(each.__code__)]
    return Snapshot(
        fingerprint=fingerprint,
        reuse_key=uuid.uuid4().hex if opaque else digest(fingerprint, uses_generator, library_versions()),
        lines=tuple((code.co_filename, code.co_firstlineno, code.co_linetable) for code in codes),
        parameters=tuple(inspect.signature(function).parameters)[1:],
        uses_global_generator=uses_generator,
        opaque=opaque,
        first_uses=first_uses,
        texts=frozenset(_texts(pickler)),
        first_arguments=frozenset(pair for _, instructions in steps for pair in _first_arguments(instructions)),
        pickled=pickler.file.getvalue(),
        aside=tuple(pickler.aside),
    )


def copy_function(function: Callable[..., Any], pipeline: type[Compiler]) -> CheckedFunction:
    """A checked copy of a function as it and its globals stand now."""
    pickler = _pickled(function)
    return unpickle(pickler.file.getvalue(), tuple(pickler.aside), pipeline)


def _pickled(function: Callable[..., Any]) -> CodePickler:
    """Compiled code can take from a module only what some code or string spells out, and a module can be passed on.

    So the pickle is made again until its modules have every attribute that is spelt out anywhere in it.
    """
    attributes: set[str] = set()
    while True:
        pickler = CodePickler(attributes, partial(reduce_numba_object, copy_function=copy_function))
        try:
            pickler.dump(function)
        except RecursionError:
            raise PolicyError(f"{function.__name__} reads a list that holds itself, or is nested too deeply.") from None
        spelt = _texts(pickler).union(*(bytecode.names_in(each.__code__) for each in pickler.functions))
        if spelt <= attributes:
            return pickler
        attributes |= spelt


def _texts(pickler: CodePickler) -> set[str]:
    return pickler.texts.union(*(bytecode.texts_in(each.__code__) for each in pickler.functions))


def _first_arguments(instructions: list[dis.Instruction]) -> list[tuple[str, str | None]]:
    """Each attribute, with the string that follows it, or with None if a variable or an expression does."""
    found: list[tuple[str, str | None]] = []
    for instruction, following in pairwise(instructions):
        if instruction.opname not in ("LOAD_METHOD", "LOAD_ATTR"):
            continue
        if following.opname != "LOAD_CONST":
            found.append((instruction.argval, None))
        elif isinstance(following.argval, str):
            found.append((instruction.argval, following.argval))
    return found


def _names_global_generator(function: FunctionType) -> bool:
    """Whether a function names `random` or `np.random`, or anything taken from them.

    Seeding those takes two of a policy's draws, so a narrower or a wider rule would change seeded games.
    """
    names = bytecode.names_in(function.__code__)
    spelt = names | bytecode.texts_in(function.__code__)
    values = [function.__defaults__, *(function.__kwdefaults__ or {}).values()]
    values += [*bytecode.globals_of(function, names).values(), *bytecode.closure_of(function).values()]
    seen = set()
    for value in values:  # the list grows
        owner = getattr(value, "__self__", value) if callable(value) else value
        if owner is random or owner is np.random or isinstance(owner, random.Random | np.random.RandomState):
            return True
        if value is np and "random" in spelt:
            return True
        if id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, tuple | list):
            values += value
        elif isinstance(value, ModuleType) and not is_library_module(value):
            values += [vars(value).get(name) for name in spelt]
    return False


def _unedited_overloads(names: set[str]) -> list[str]:
    """Those of the names that the designer has overloaded in a library. An edit to such an overload is refused."""
    overloads = overloads_of_libraries(names)
    for name, choosers in overloads.items():
        for chooser in choosers:
            now = _pickled(chooser).file.getvalue()
            if _first_overloads.setdefault(f"{name} {chooser.__qualname__}", now) != now:
                raise PolicyError(
                    f"{chooser.__code__.co_filename}, line {chooser.__code__.co_firstlineno}: the overload of {name} "
                    "has changed, but numba keeps the old one. Restart Python, or write it as a plain function."
                )
    return list(overloads)
