"""Compiles a designer's function on its own, and lets a kernel call it by address.

The kernel therefore stays in the disk cache whatever the function, and parameters stay run-time values.
"""

import threading
import warnings
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numba
from numba import types

from ..base.errors import PolicyError
from ..base.progress import tell_once
from ..jit.compiling import Array, Record, refuse_without_compiler
from ..jit.steps import counted_loop
from ..jit.steps.lanes import current
from ..jit.steps.vectors import I64
from .explaining import explain
from .parameters import packed
from .plugin import Plugin
from .snapshots import Code

_TAKES = (types.int64,) * 4

_compiled: dict[object, Any] = {}
_arguments: dict[object, Array] = {}
_compiling = threading.Lock()


class Entry(NamedTuple):
    """`function(record's address, lanes, arguments, a number of the caller's)` calls the designer's in each lane."""

    function: Any
    arguments: int  # their address

    @property
    def addresses(self) -> tuple[int, int]:
        (result,) = self.function.overloads.values()
        return result.library.get_pointer_to_function(result.fndesc.llvm_func_name), self.arguments


def as_entry(function: Callable[[int, int, int, int], None]) -> Any:
    return numba.njit(types.none(*_TAKES), nogil=True, no_cfunc_wrapper=True)(function)


def compiled_entry(
    plugin: Plugin,
    occasion: str,
    build: Callable[[Code, tuple[Any, ...]], Any],
    kind: object = None,
    fields: Sequence[str] = (),
) -> Entry:
    """`build` compiles the code for arguments like these. `kind` is all else that it depends on."""
    code, parameters = plugin.code[occasion], plugin.parameters
    arguments = tuple(parameters[name] for name in code.parameters)
    key = plugin.naming, plugin.interface.game, kind, code, numba.typeof(arguments)
    with _compiling:
        if key not in _compiled:
            refuse_without_compiler()
            try:
                with warnings.catch_warnings():
                    warnings.simplefilter("ignore")
                    _compiled[key] = build(code, arguments)
            except Exception as error:
                raise PolicyError(explain(error, code, plugin.subject, fields)) from None
            if unfollowed := ", ".join(code.unfollowed):
                subject = plugin.subject[0].upper() + plugin.subject[1:]
                tell_once(f"{subject} uses {unfollowed}, where an edit cannot be seen: no stored game is reused.")
        return Entry(_compiled[key], _arguments.setdefault(repr(arguments), packed(arguments)).ctypes.data)


def call_each(callees: Any, record: Any) -> None:
    """In a step: calls entries for the step's games. A row of `callees` is an entry's addresses and the number."""
    lanes = current.get()
    builder, convention = lanes.builder, lanes.context.call_conv
    with lanes.once_for_all() as asking:
        for row in counted_loop(0, callees.shape[0]):
            address, arguments, number = (callees[row][place].code for place in range(3))
            entry = builder.inttoptr(address, convention.get_function_type(types.none, _TAKES).as_pointer())
            operands = [builder.ptrtoint(record.start, I64), asking, arguments, number]
            record.calls[0] += 1
            status, _ = convention.call_function(builder, entry, types.none, _TAKES, operands)
            with builder.if_then(status.is_error, likely=False):
                convention.return_status_propagate(builder, status)
            record.calls[0] += 1


def call_under_way(record: Record) -> object:
    """Tells one call from the next, and is None between them."""
    calls = int(record.calls[0])
    return (calls, record.lane) if calls % 2 else None
