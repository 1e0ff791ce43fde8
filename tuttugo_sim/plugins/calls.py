"""Compiles a designer's function on its own, and lets a kernel call it by address.

The kernel therefore stays in the disk cache whatever the function, and parameters stay run-time values.
"""

import threading
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import types

from ..base.arrays import Array, Record
from ..base.errors import PolicyError
from ..base.progress import tell_once
from ..jit.compiling import address_of_entry, refuse_without_compiler
from ..jit.entries import write_call
from ..jit.steps import StepKernel, StepRecord, array_at, counted_loop, read_flag
from ..jit.steps.machine.lanes import current
from .compiler.explain import why_not_compiled
from .compiler.pipeline import CheckedFunction, Compiler, compiler_in_use
from .parameters import packed
from .plugin import Plugin
from .window.traced import WindowUse

ENTRY_TAKES = (types.int64,) * 4


@dataclass(eq=False)
class Source:
    """A designer's function with the entry that calls it, and all that it takes to compile that again."""

    function: CheckedFunction
    layout: np.dtype[Any]  # of its packed arguments
    use: WindowUse
    entry: Any

    # For `many_at_once`.
    calls: int = 0
    is_settled: bool = False  # whether that has been tried
    in_lanes: StepKernel | None = None  # kept, since the slot may hold its address

    @property
    def slot(self) -> Array:
        """Where kernels find the entry to call."""
        return _slot_of(self.entry)

    @property
    def is_promoted(self) -> bool:
        """Whether that is the one for many games at once."""
        return bool(self.slot[0] != address_of_entry(self.entry))


_compiled: dict[object, Source] = {}
sources: dict[int, Source] = {}  # by the address of its slot
_slots: dict[Any, Array] = {}  # by entry
_packed_arguments: dict[str, Array] = {}  # kept for good, since kernels hold their addresses
_compiling = threading.Lock()


class Entry(NamedTuple):
    """`function(record's address, lanes, arguments, a number of the caller's)` calls the designer's in each lane."""

    function: Any
    arguments: int  # their address

    @property
    def addresses(self) -> tuple[int, int]:
        """Those of the function's slot and of its arguments."""
        return _slot_of(self.function).ctypes.data, self.arguments

    @property
    def source(self) -> Source:
        """What it was compiled from, if that is a designer's."""
        return sources[self.addresses[0]]


def _slot_of(entry: Any) -> Array:
    """An array that holds an entry's address. Kernels call through it, so a faster entry can take over in mid-run."""
    return _slots.setdefault(entry, np.array([address_of_entry(entry)]))


def compile_entry_function(function: Callable[[int, int, int, int], None]) -> Any:
    """Compiles the loop over lanes that stands between a kernel and a designer's function."""
    return numba.njit(types.none(*ENTRY_TAKES), nogil=True, no_cfunc_wrapper=True)(function)


def compiled_entry(
    plugin: Plugin,
    occasion: str,
    use: WindowUse,
    build: Callable[[WindowUse, CheckedFunction, Any], Any],
    compiler: type[Compiler],
) -> Entry:
    """The entry for one of a pinned plugin's functions. It is compiled once for all parameters of the same types.

    `build(use, function, its arguments' type)` compiles it.
    """
    snapshot, parameters = plugin.code[occasion], plugin.parameters
    arguments = tuple(parameters[name] for name in snapshot.parameters)
    kind = numba.typeof(arguments)
    key = compiler, use.window, use.occasion, use.memory, snapshot.reuse_key, snapshot.lines, kind
    with _compiling:
        if key not in _compiled:
            refuse_without_compiler()
            usual = compiler_in_use.set(compiler)
            try:
                with warnings.catch_warnings(action="ignore"):
                    function = snapshot.load()
                    function.inline_into_callers()  # so that what it never reads of the game costs nothing
                    source = Source(function, packed(arguments).dtype, use, build(use, function, kind))
            except Exception as error:
                files = [file for file, _, _ in snapshot.lines]
                place, reason = why_not_compiled(error, files, snapshot.first_uses)
                message = f"{place or snapshot.place}: {plugin.subject} cannot be compiled: {reason}"
                raise PolicyError(f"{message} {plugin.hint_for(reason)}".rstrip()) from None
            finally:
                compiler_in_use.reset(usual)
            _compiled[key] = sources[source.slot.ctypes.data] = source
            if snapshot.opaque:
                opaque = ", ".join(snapshot.opaque)
                tell_once(f"No stored game is reused: {plugin.subject} uses {opaque}, where an edit cannot be seen.")
        packed_arguments = _packed_arguments.setdefault(repr(arguments), packed(arguments))
        return Entry(_compiled[key].entry, packed_arguments.ctypes.data)


def call_each(callees: Any, record: Any) -> None:
    """In a step: calls entries for the step's games. A row of `callees` is an entry's addresses and the number."""
    is_from_kernel = isinstance(record, StepRecord)  # a house rule's call of a policy is part of its own
    lanes = current.get()
    with lanes.once_for_all() as asking:
        for row in counted_loop(0, callees.shape[0]):
            slot, arguments, number = (callees[row][place] for place in range(3))
            operands = [record.address.code, asking, arguments.code, number.code]
            record.calls += is_from_kernel
            write_call(lanes.builder, read_flag(array_at(slot, 1)).code, operands)
            record.calls += is_from_kernel


def call_under_way(record: Record) -> object:
    """What tells one call of a designer's function from the next. It is None between them."""
    calls = int(record.calls)
    return (calls, int(record.lane)) if calls % 2 else None
