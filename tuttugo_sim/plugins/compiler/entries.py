"""Compiles a designer's function on its own, into an entry that a kernel can call."""

import threading
import warnings
from collections.abc import Callable
from typing import Any

import numba
from numba import types

from ...base.arrays import Array
from ...base.errors import PolicyError
from ...base.progress import tell_once
from ...jit.for_numba.kernels import address_of_entry, refuse_without_compiler
from ...jit.for_numba.native import Call, native
from ..calls import Entry, Source, sources
from ..parameters import packed
from ..plugin import Plugin
from ..window.traced import WindowUse
from .explain import why_not_compiled
from .pipeline import CheckedFunction, Compiler, compiler_in_use

_compiled: dict[object, Source] = {}
_packed_arguments: dict[str, Array] = {}  # kept for good, since kernels hold their addresses
_compiling = threading.Lock()


def compile_entry_function(function: Callable[[int, int, int, int], None]) -> Any:
    """Compiles the loop over lanes that stands between a kernel and a designer's function."""
    return numba.njit(types.none(*[types.int64] * 4), nogil=True, no_cfunc_wrapper=True)(function)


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
                    entry = build(use, function, kind)
            except Exception as error:
                files = [file for file, _, _ in snapshot.lines]
                place, reason = why_not_compiled(error, files, snapshot.first_uses)
                message = f"{place or snapshot.place}: {plugin.subject} cannot be compiled: {reason}"
                raise PolicyError(f"{message} {plugin.hint_for(reason)}".rstrip()) from None
            finally:
                compiler_in_use.reset(usual)
            source = Source(entry, address_of_entry(entry), function, packed(arguments).dtype, use)
            _compiled[key] = sources[source.slot.ctypes.data] = source
            if snapshot.opaque:
                opaque = ", ".join(snapshot.opaque)
                tell_once(f"No stored game is reused: {plugin.subject} uses {opaque}, where an edit cannot be seen.")
        packed_arguments = _packed_arguments.setdefault(repr(arguments), packed(arguments))
        return Entry(_compiled[key], packed_arguments.ctypes.data)


def unpacked(address: int, kind: Any) -> tuple[Any, ...]:
    """The arguments that `packed` wrote at `address`. `kind` is numba's type for them."""
    raise NotImplementedError("only compiled code has use for an address")


@native(unpacked, lambda address, kind: kind.instance_type)
def _unpacked(call: Call) -> Any:
    pointer = call.builder.inttoptr(call.number(0), call.context.get_data_type(call.result).as_pointer())
    return call.context.unpack_value(call.builder, call.result, pointer)
