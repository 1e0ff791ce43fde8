"""Decorators for ordinary numba code, such as the solvers'.

`@kernel` marks a function that Python calls, and `@inlined` one that only kernels call. Neither can allocate, so a
kernel is handed its arrays, often as the fields of one record.
"""

import pickle
import sys
from collections.abc import Sequence
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import caching, serialize
from numba.core.compiler import CompileResult
from numba.extending import register_jitable

from ..base.aliases import Function
from ..base.errors import InputError
from . import cache
from .lowering import KernelCompiler
from .sources import is_own_module

F = TypeVar("F", bound=Function)

# Without numba's runtime (NRT), compiled code counts no references, and an exception leaks nothing.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def inlined(function: F) -> F:
    """A helper for kernels. Called from Python it is plain Python."""
    options = {"forceinline": True, "no_cpython_wrapper": True, "pipeline_class": KernelCompiler}
    return cast(F, register_jitable(**options, **_OPTIONS)(function))


def kernel(function: F) -> F:
    """An entry point with short loops. No index in it or its helpers may be negative."""
    return _cached(function, pipeline_class=KernelCompiler)


def numeric_kernel(function: F, built_from: Sequence[str] = ()) -> F:
    """An entry point with long plain loops, which LLVM may vectorise and unroll.

    `built_from` names the modules whose code it is handed, since its own module does not import them.
    """
    return _cached(function, built_from)


def refuse_without_compiler(*_: object) -> None:
    """Raises if numba is switched off. It then also stands in for every kernel."""
    if numba.config.DISABLE_JIT:
        raise InputError("NUMBA_DISABLE_JIT is set, but games can only be played or solved in compiled code. Unset it.")


def _cached(function: F, built_from: Sequence[str] = (), **options: Any) -> F:
    """Compile on first use, keep the result on disk, and run without the GIL."""
    if numba.config.DISABLE_JIT:
        return cast(F, refuse_without_compiler)
    compiled = numba.njit(nogil=True, **_OPTIONS, **options)(function)
    modules = sorted({function.__module__, *built_from})
    if all(map(is_own_module, modules)):  # an edit to other code would go unnoticed
        compiled._cache = _SourceKeyedCache(function, modules)
    return cast(F, compiled)


def address_of_entry(entry: Any) -> int:
    """Where the machine code of a function with one signature lies."""
    (result,) = entry.overloads.values()
    return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))


class _SourceKeyedCache(caching.NullCache):  # type: ignore[misc]
    """Stands in for numba's cache, which needs a writable folder at import and misses edits in other files."""

    def __init__(self, function: Function, modules: Sequence[str]) -> None:
        self.function = function
        self.modules = modules

    def name(self, signature: Any, codegen: Any) -> str:
        """That of the kernel's entry in the cache."""
        toolchain = (sys.version, numba.__version__, np.__version__, numba.config.BOUNDSCHECK)
        processor = codegen.magic_tuple()
        code = cache.code_digest(*self.modules)
        key = cache.digest(self.function.__module__, code, str(signature), processor, toolchain)
        return f"kernels/{self.function.__name__}-{key}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        """The kernel for these argument types, or None to have it compiled.

        numba's own method first loads all of numba's implementations, which takes longer than a short run.
        """
        stored = cache.load(self.name(signature, context.codegen()))
        if stored is not None:
            return CompileResult._rebuild(context, *pickle.loads(stored))
        cache.before_compiling()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        """Stores a kernel that has just been compiled."""
        cache.save(self.name(signature, compiled.codegen), serialize.dumps(compiled._reduce()))
