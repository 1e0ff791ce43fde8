"""The numba pipeline, and the dispatcher, with which every function of a designer's is compiled."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, ClassVar

from numba import types
from numba.core import compiler, ir, typed_passes, untyped_passes
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.registry import CPUDispatcher

from .arithmetic import can_outgrow, needs_array_check
from .explain import CodeError
from .lowering import CheckedLower
from .statements import Statements, callee_of, is_vectorized, operation_of


class Compiler(compiler.CompilerBase):  # type: ignore[misc]
    """Compiles with checks. A sort of plugin that has mistakes of its own to look for makes a subclass."""

    optimise_for_size: ClassVar[bool] = False

    def check_untyped(self) -> None:
        """Raises `CodeError` for a mistake that shows in `self.state` before types are inferred."""
        for statement in Statements(self.state.func_ir).assigning(ir.Const | ir.Global | ir.FreeVar):
            if not all(-(2**63) <= number < 2**63 for number in _whole_numbers_in(statement.value.value)):
                raise CodeError("a whole number is beyond 64 bits (about 9 × 10^18). Write it as 1e19.", statement.loc)

    def check_typed(self) -> None:
        """Raises `CodeError` for a mistake that shows once each variable has a type."""
        type_of = self.state.typemap.__getitem__
        for statement in Statements(self.state.func_ir):
            is_map = operation_of(statement) == "call" and callee_of(statement.value, type_of) is map
            if is_map and can_outgrow(getattr(type_of(statement.value.args[0].name), "typing_key", None)):
                raise CodeError("map() would not check this for overflow. Write a comprehension.", statement.loc)

    def define_pipelines(self) -> list[Any]:
        self.state.compiler = self
        self.state.metadata.update(optimise_for_size=self.optimise_for_size, compile_builtin=_compile_builtin)
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        ours = {typed_passes.NopythonRewrites: _FuseArrayOperations, typed_passes.NativeLowering: _Lowering}
        pipeline.passes = [(ours.get(each, each), description) for each, description in pipeline.passes]
        pipeline.add_pass_after(_CheckUntyped, untyped_passes.InlineClosureLikes)
        pipeline.add_pass_after(_CompileInnerFunctionsAlike, untyped_passes.MakeFunctionToJitFunction)
        pipeline.add_pass_after(_CheckTyped, typed_passes.NopythonTypeInference)
        pipeline.finalize()
        return [pipeline]


class CheckedFunction(CPUDispatcher):  # type: ignore[misc]
    """A designer's function as numba calls it: compiled on first use, by `pipeline`, with its indices checked.

    It casts numbers as its `declared` signatures say, but takes any array, since a view's are read-only.
    """

    declared: tuple[Any, ...] = ()

    def __init__(self, function: Any, pipeline: type[Compiler], typed_locals: Any = None, **options: Any) -> None:
        options |= {"nopython": True, "boundscheck": True}
        super().__init__(function, typed_locals or {}, options, pipeline_class=pipeline)

    def get_call_template(self, args: Any, kws: Any) -> Any:
        given = tuple(self.fold_argument_types(args, kws)[1])
        fitting = [each for each in self.declared if _item_types(each.args) == _item_types(given)] or self.declared
        self._can_compile = True
        for signature in fitting:
            arguments = map(_declared_if_number, signature.args, given)
            self.compile(signature.return_type(*arguments))
        self._can_compile = not fitting
        return super().get_call_template(args, kws)

    def compile_declared(self) -> None:
        """Compiles the declared signatures, as numba's decorator does."""
        for signature in self.declared:
            self.compile(signature)
        self._can_compile = not self.declared

    def inline_into_callers(self) -> None:
        """For a function that only compiled code calls, and only directly."""
        self.targetoptions.update(forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)


def _item_types(kinds: tuple[Any, ...]) -> list[Any]:
    return [getattr(kind, "dtype", None) for kind in kinds]


def _declared_if_number(declared: Any, given: Any) -> Any:
    are_numbers = all(isinstance(kind, types.Number | types.Boolean) for kind in (declared, given))
    return declared if are_numbers else given


def _whole_numbers_in(constant: object) -> Iterator[int]:
    if isinstance(constant, int):
        yield constant
    elif isinstance(constant, tuple | frozenset):
        for item in constant:
            yield from _whole_numbers_in(item)


@cache
def _compile_builtin(function: Callable[..., Any], kinds: tuple[Any, ...]) -> Any:
    checked = CheckedFunction(function, Compiler)
    checked.inline_into_callers()
    checked.compile(kinds)
    return checked.overloads[kinds]


class _Pass(FunctionPass):  # type: ignore[misc]
    def __init__(self) -> None:  # numba's is abstract
        super().__init__()


@register_pass(mutates_CFG=False, analysis_only=True)
class _CheckUntyped(_Pass):
    _name = "tuttugo_sim_check_untyped"

    def run_pass(self, state: Any) -> bool:
        state.compiler.check_untyped()
        return False


@register_pass(mutates_CFG=False, analysis_only=True)
class _CheckTyped(_Pass):
    _name = "tuttugo_sim_check_typed"

    def run_pass(self, state: Any) -> bool:
        state.compiler.check_typed()
        return False


@register_pass(mutates_CFG=False, analysis_only=False)
class _CompileInnerFunctionsAlike(_Pass):
    """numba would compile a lambda that is passed on, as to `sorted` or `map`, without the checks."""

    _name = "tuttugo_sim_inner_functions"

    def run_pass(self, state: Any) -> bool:
        for statement in Statements(state.func_ir).assigning(ir.Global):
            value = statement.value.value
            if type(value) is CPUDispatcher and "<locals>" in value.py_func.__code__.co_qualname:
                statement.value.value = CheckedFunction(value.py_func, type(state.compiler))
        return True


@register_pass(mutates_CFG=True, analysis_only=False)
class _FuseArrayOperations(typed_passes.NopythonRewrites):  # type: ignore[misc]
    """numba joins operations on arrays into one loop, which would hide from the lowering those that need a check."""

    _name = "tuttugo_sim_array_fusion"

    def run_pass(self, state: Any) -> bool:
        type_of = state.typemap.__getitem__
        for statement in filter(operation_of, Statements(state.func_ir)):
            function = callee_of(statement.value, type_of)
            if is_vectorized(function) or needs_array_check(function, type_of(statement.target.name)):
                return False
        return bool(super().run_pass(state))


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "tuttugo_sim_checked_lowering"
    lowering_class = CheckedLower
