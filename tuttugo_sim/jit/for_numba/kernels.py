"""Has numba compile a kernel, and keeps the result in the cache."""

import pickle
import sys
import threading
from collections.abc import Sequence
from typing import Any

import numba
import numpy as np
from numba.core import caching, serialize
from numba.core.compiler import CompileResult
from numba.extending import register_jitable

from ...base.aliases import Function
from ...base.errors import InputError
from .. import cache
from ..compiling import helpers
from ..sources import is_own_module
from . import neurons, reals  # noqa: F401  They teach numba their functions.
from .lowering import KernelCompiler

# Without numba's runtime (NRT), compiled code counts no references, and an exception leaks nothing.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_INLINED = _OPTIONS | {"forceinline": True, "pipeline_class": KernelCompiler}


_taught: set[Function] = set()
_teaching = threading.RLock()


def numba_kernel(function: Function, has_long_loops: bool, built_from: tuple[str, ...] = ()) -> Any:
    """A function that is compiled on first use, is kept on disk, and runs without the GIL.

    `built_from` names the modules whose code it is handed, since its own module does not import them.
    """
    refuse_without_compiler()
    _teach_helpers()
    pipeline = None if has_long_loops else KernelCompiler
    compiled = numba.njit(nogil=True, pipeline_class=pipeline, **_OPTIONS)(function)
    modules = sorted({function.__module__, *built_from})
    if all(map(is_own_module, modules)):  # an edit to other code would go unnoticed
        compiled._cache = _SourceKeyedCache(function, modules)
    return compiled


def _teach_helpers() -> None:
    """Tells numba of the helpers that have been marked since the last call."""
    with _teaching:
        for helper, is_inlined in list(helpers.items()):
            if helper not in _taught:
                _taught.add(helper)
                options = _INLINED if is_inlined else {}
                register_jitable(no_cpython_wrapper=True, **options)(helper)


def refuse_without_compiler() -> None:
    """Raises if numba is switched off."""
    if numba.config.DISABLE_JIT:
        raise InputError("NUMBA_DISABLE_JIT is set, but this can only be done in compiled code. Unset it.")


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
