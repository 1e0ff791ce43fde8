"""A snapshot of a function that is to be compiled: its pickle, its fingerprint, and what its code shows."""

import dis
import hashlib
import inspect
import uuid
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise
from types import CodeType, FunctionType
from typing import Any

import numpy as np
from numba.core import compiler, ir

from ...base.aliases import Function
from ...base.containers import distinct
from ...base.errors import PolicyError
from ...jit.cache import digest
from ..compiler.pipeline import CheckedFunction, is_global_generator
from ..compiler.statements import Statements
from ..libraries import library_versions
from . import bytecode
from .numba_objects import overloads_of_libraries, reduce_numba_object
from .pickling import CodePickler, pickled_whole, unpickle

_first_overloads: dict[str, bytes] = {}  # of a library's function, as this process first saw each


@dataclass(frozen=True, repr=False)
class Snapshot:
    """A function with every helper and constant that it reads, safe from later edits."""

    fingerprint: str  # of the code and the values. It is the same in any process
    reuse_key: str  # what was compiled or played with one snapshot serves for another only if this is the same
    lines: tuple[tuple[str, int, bytes], ...]  # each function's file and lines, its own first. Only messages use them
    place: str  # the file and line at which the function begins
    parameters: tuple[str, ...]  # after the first
    uses_global_generator: bool  # `random` or `np.random`
    opaque: tuple[str, ...]  # the names of what could change unseen. With any, the `reuse_key` is unique
    first_uses: dict[str, str]  # each name's file and line
    texts: set[str]  # the strings in the code and among the constants
    first_arguments: set[tuple[str, str | None]]  # methods, each with the text that it is given
    pickled: bytes
    aside: list[Any]

    def load(self) -> CheckedFunction:
        """A new copy of the function, which is compiled when it is first called."""
        copy: CheckedFunction = unpickle(self.pickled, self.aside)
        return copy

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
        fields = {use.attribute for use in statements.uses_of(first)}
        return None if "" in fields else fields


def take_snapshot(function: Function) -> Snapshot:
    """A snapshot of a function as it and its globals stand now."""
    pickler = _pickled(function)
    opaque = pickler.opaque
    for name, chooser in overloads_of_libraries(pickler.first_uses):
        _refuse_if_edited(name, chooser)
        opaque.append(name)
    pickled = pickler.file.getvalue()
    fingerprint = hashlib.sha256(pickled).hexdigest()[:24]
    uses_generator = pickler.has_global_generator or any(map(_names_global_generator, pickler.functions))
    codes = [code for each in pickler.functions for code in bytecode.with_inner(each.__code__)]
    return Snapshot(
        fingerprint=fingerprint,
        reuse_key=uuid.uuid4().hex if opaque else digest(fingerprint, uses_generator, library_versions()),
        lines=tuple((code.co_filename, code.co_firstlineno, code.co_linetable) for code in codes),
        place=bytecode.first_line_of(function),
        parameters=tuple(inspect.signature(function).parameters)[1:],
        uses_global_generator=uses_generator,
        opaque=tuple(distinct(opaque)),
        first_uses=pickler.first_uses,
        texts=pickler.texts,
        first_arguments={pair for code in codes for pair in _first_arguments(code)},
        pickled=pickled,
        aside=pickler.aside,
    )


def _copy_function(function: Function) -> CheckedFunction:
    return take_snapshot(function).load()


def _pickled(function: Function) -> CodePickler:
    reduce_other = partial(reduce_numba_object, copy_function=_copy_function)
    return pickled_whole(function, partial(CodePickler, reduce_other=reduce_other))


def _first_arguments(code: CodeType) -> Iterator[tuple[str, str | None]]:
    """Each attribute, with the string that follows it, or with None if a variable or an expression does."""
    for instruction, following in pairwise(dis.get_instructions(code)):
        if instruction.opname not in ("LOAD_METHOD", "LOAD_ATTR"):
            continue
        if following.opname != "LOAD_CONST":
            yield instruction.argval, None
        elif isinstance(following.argval, str):
            yield instruction.argval, following.argval


def _names_global_generator(function: FunctionType) -> bool:
    """Whether a function takes something from `X.random`, or says `random` where that could be Python's or numpy's.

    Seeding those takes two of a policy's draws, so a narrower or a wider rule would change seeded games.
    """
    code = function.__code__
    for instruction, following in pairwise(bytecode.instructions(code)):
        if instruction.opname == "LOAD_ATTR" and instruction.argval == "random" and following.opcode in dis.hasname:
            return True
    names = bytecode.names_in(code)
    values = [*bytecode.globals_of(function, names).values(), *bytecode.closure_of(function).values()]
    says_random = "random" in bytecode.texts_in(code).union(names)
    return any(is_global_generator(value) or (value is np and says_random) for value in values)


def _refuse_if_edited(name: str, chooser: FunctionType) -> None:
    """`chooser` is the designer's overload of the library's function of that name."""
    now = _pickled(chooser).file.getvalue()
    if _first_overloads.setdefault(f"{name} {chooser.__qualname__}", now) != now:
        raise PolicyError(
            f"{bytecode.first_line_of(chooser)}: the overload of {name} has changed, but numba keeps the old one. "
            "Restart Python, or write it as a plain function."
        )
