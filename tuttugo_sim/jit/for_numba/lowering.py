"""Two changes, for speed, to how numba *lowers* the solvers' kernels, that is, turns them into LLVM instructions.

- An index is never negative, so array accesses skip Python's counting from the end.
- LLVM optimises for size. It would otherwise unroll loops over a few keeps as if they ran thousands of times.
"""

from typing import Any

from numba import types
from numba.core import compiler, compiler_machinery, lowering, typed_passes


def _with_unsigned_index(signature: Any) -> Any:
    """The types for `array[index]` with the index unsigned, if it is one or more whole numbers."""
    container, index, *rest = signature.args
    if not isinstance(container, types.Array):
        return signature
    if isinstance(index, types.Integer):
        index = types.uint64
    elif isinstance(index, types.BaseTuple) and all(isinstance(part, types.Integer) for part in index):
        index = types.UniTuple(types.uint64, len(index))
    return signature.replace(args=(container, index, *rest))


class _Lower(lowering.Lower):  # type: ignore[misc]
    def setup_function(self, description: Any) -> None:
        super().setup_function(description)
        self.function.attributes.add("optsize")
        if "alwaysinline" not in self.function.attributes:
            self.function.attributes.add("noinline")

    def lower_getitem(self, result: Any, expression: Any, value: Any, index: Any, signature: Any) -> Any:
        return super().lower_getitem(result, expression, value, index, _with_unsigned_index(signature))

    def lower_setitem(self, target: Any, index: Any, value: Any, signature: Any) -> Any:
        return super().lower_setitem(target, index, value, _with_unsigned_index(signature))


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _KernelLowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "tuttugo_sim_kernel_lowering"
    lowering_class = _Lower


class KernelCompiler(compiler.CompilerBase):  # type: ignore[misc]
    """numba's compiler with both changes."""

    def define_pipelines(self) -> list[Any]:
        pipeline = usual_passes(self.state, {typed_passes.NativeLowering: _KernelLowering})
        pipeline.finalize()
        return [pipeline]


def usual_passes(state: Any, replacements: dict[type, Any]) -> Any:
    """numba's usual series of passes, with ours in place of some."""
    pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(state)
    pipeline.passes = [(replacements.get(each, each), description) for each, description in pipeline.passes]
    return pipeline
