"""Compiles a designer's function on its own, and lets a kernel call it by address.

The kernel therefore stays in the disk cache whatever the function, and parameters stay run-time values.
"""

import threading
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numba
from numba import types

from ..base.errors import PolicyError
from ..base.progress import tell_once
from ..jit.compiling import Array, Record, refuse_without_compiler
from ..jit.steps import StepRecord, counted_loop
from ..jit.steps.machine.lanes import current
from ..jit.steps.machine.vectors import I64
from .compiler.explain import why_not_compiled
from .compiler.pipeline import CheckedFunction, Compiler, compiler_in_use
from .parameters import packed
from .plugin import Plugin

_TAKES = (types.int64,) * 4

_compiled: dict[object, Any] = {}
_packed_arguments: dict[str, Array] = {}  # kept for good, since kernels hold their addresses
_compiling = threading.Lock()


class Entry(NamedTuple):
    """`function(record's address, lanes, arguments, a number of the caller's)` calls the designer's in each lane."""

    function: Any
    arguments: int  # their address

    @property
    def addresses(self) -> tuple[int, int]:
        """Those of the function and of its arguments."""
        (result,) = self.function.overloads.values()
        return result.library.get_pointer_to_function(result.fndesc.llvm_func_name), self.arguments


def compile_entry_function(function: Callable[[int, int, int, int], None]) -> Any:
    """Compiles the loop over lanes that stands between a kernel and a designer's function."""
    return numba.njit(types.none(*_TAKES), nogil=True, no_cfunc_wrapper=True)(function)


def compiled_entry(
    plugin: Plugin,
    occasion: str,
    build: Callable[[CheckedFunction, Any], Any],
    compiler: type[Compiler],
    variety: object,
) -> Entry:
    """The entry for one of a pinned plugin's functions. It is compiled once for all parameters of the same types.

    `build(function, its arguments' type)` compiles it, and `variety` is all else that the result depends on.
    """
    snapshot, parameters = plugin.code[occasion], plugin.parameters
    arguments = tuple(parameters[name] for name in snapshot.parameters)
    kind = numba.typeof(arguments)
    key = compiler, variety, snapshot.reuse_key, snapshot.lines, kind
    with _compiling:
        if key not in _compiled:
            refuse_without_compiler()
            usual = compiler_in_use.set(compiler)
            try:
                with warnings.catch_warnings(action="ignore"):
                    function = snapshot.load()
                    function.inline_into_callers()  # so that what it never reads of the game costs nothing
                    _compiled[key] = build(function, kind)
            except Exception as error:
                files = [file for file, _, _ in snapshot.lines]
                place, reason = why_not_compiled(error, files, snapshot.first_uses)
                message = f"{place or snapshot.place}: {plugin.subject} cannot be compiled: {reason}"
                raise PolicyError(f"{message} {plugin.hint_for(reason)}".rstrip()) from None
            finally:
                compiler_in_use.reset(usual)
            if snapshot.opaque:
                opaque = ", ".join(snapshot.opaque)
                tell_once(f"No stored game is reused: {plugin.subject} uses {opaque}, where an edit cannot be seen.")
        return Entry(_compiled[key], _packed_arguments.setdefault(repr(arguments), packed(arguments)).ctypes.data)


def call_each(callees: Any, record: Any) -> None:
    """In a step: calls entries for the step's games. A row of `callees` is an entry's addresses and the number."""
    is_from_kernel = isinstance(record, StepRecord)  # a house rule's call of a policy is part of its own
    lanes = current.get()
    builder, convention = lanes.builder, lanes.context.call_conv
    with lanes.once_for_all() as asking:
        for row in counted_loop(0, callees.shape[0]):
            address, arguments, number = (callees[row][place].code for place in range(3))
            entry = builder.inttoptr(address, convention.get_function_type(types.none, _TAKES).as_pointer())
            operands = [builder.ptrtoint(record.start, I64), asking, arguments, number]
            record.calls += is_from_kernel
            status, _ = convention.call_function(builder, entry, types.none, _TAKES, operands)
            with builder.if_then(status.is_error, likely=False):
                convention.return_status_propagate(builder, status)
            record.calls += is_from_kernel


def call_under_way(record: Record) -> object:
    """What tells one call of a designer's function from the next. It is None between them."""
    calls = int(record.calls)
    return (calls, int(record.lane)) if calls % 2 else None
