"""The numba pipeline, and the dispatcher, with which every function of a designer's is compiled."""

import random
from collections.abc import Callable
from contextvars import ContextVar
from functools import cache
from typing import Any, ClassVar

import numpy as np
from numba import types
from numba.core import compiler, ir, typed_passes, untyped_passes
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.registry import CPUDispatcher

from ...base.aliases import Function
from ...jit.for_numba.lowering import usual_passes
from .arithmetic import WITH_OVERFLOW, needs_array_check
from .builtins import print_aside
from .exact import ARRAY_CHECKS
from .explain import CodeError
from .lowering import CheckedLower
from .narrowing import check_narrowing
from .sort_keys import write_out_calls_with_keys
from .statements import Statements, callee_of, function_of, is_vectorized, operation_of


class Compiler(compiler.CompilerBase):  # type: ignore[misc]
    """Compiles with checks. A sort of plugin that has mistakes of its own to look for makes a subclass."""

    optimise_for_size: ClassVar[bool] = False
    no_global_generator: ClassVar[str] = ""  # why `random` and `np.random` are refused, if they are

    def check_untyped(self, statements: Statements) -> None:
        """Raises `CodeError` for a mistake that shows before types are inferred."""
        for statement in statements.assigning(ir.Const | ir.Global | ir.FreeVar):
            if _is_too_large(statement.value.value):
                raise CodeError("a whole number is beyond 64 bits (about 9 × 10^18). Write it as 1e19.", statement.loc)

    def check_typed(self, statement: Any, type_of: Callable[[str], Any]) -> None:
        """Raises `CodeError` for a mistake that shows once each variable has a type."""
        is_map = operation_of(statement) == "call" and callee_of(statement.value, type_of) is map
        if is_map and function_of(type_of(statement.value.args[0].name)) in WITH_OVERFLOW | ARRAY_CHECKS:
            raise CodeError("map() would not check this for overflow. Write a comprehension.", statement.loc)
        check_narrowing(statement, type_of)
        if self.no_global_generator and isinstance(statement, ir.Assign):
            kind = type_of(statement.target.name)
            if is_global_generator(function_of(kind) or getattr(kind, "pymod", None)):
                raise CodeError(self.no_global_generator, statement.loc)

    def define_pipelines(self) -> list[Any]:
        self.state.metadata.update(optimise_for_size=self.optimise_for_size, compile_exact=_compile_exact)
        ours = {typed_passes.NopythonRewrites: _fuse_array_operations, typed_passes.NativeLowering: _Lowering}
        pipeline = usual_passes(self.state, ours)
        pipeline.add_pass_after(_write_out_calls_with_keys, untyped_passes.WithLifting)
        pipeline.add_pass_after(_check_untyped, untyped_passes.InlineClosureLikes)
        pipeline.add_pass_after(_compile_inner_functions_alike, untyped_passes.MakeFunctionToJitFunction)
        pipeline.add_pass_after(_check_typed, typed_passes.NopythonTypeInference)
        pipeline.finalize()
        return [pipeline]


# That of the plugin which is being compiled. Each `CheckedFunction` that is made meanwhile takes it.
compiler_in_use = ContextVar("compiler", default=Compiler)


class CheckedFunction(CPUDispatcher):  # type: ignore[misc]
    """A designer's function as numba calls it: compiled on first use, with its indices checked.

    It casts numbers as its `declared` signatures say, but takes any array, since a view's are read-only.
    """

    declared: tuple[Any, ...] = ()

    def __init__(self, function: Any, typed_locals: Any = None, **options: Any) -> None:
        options |= {"nopython": True, "boundscheck": True}
        super().__init__(function, typed_locals or {}, options, pipeline_class=compiler_in_use.get())

    @staticmethod
    def as_step(function: Any) -> Any:
        """What a step calls in place of a function that a checked one names."""
        if function is print_aside:
            raise TypeError("it prints")
        if not isinstance(function, CheckedFunction):
            return function
        if function.declared or function.locals or function.targetoptions.keys() & {"error_model", "fastmath"}:
            raise TypeError("it has numba's own types or errors")
        return function.py_func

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


def _is_too_large(constant: object) -> bool:
    if isinstance(constant, tuple | frozenset):
        return any(map(_is_too_large, constant))
    return isinstance(constant, int) and not -(2**63) <= constant < 2**63


def is_global_generator(value: object) -> bool:
    """Whether this is `random` or `np.random`, or a function of either."""
    owner = getattr(value, "__self__", value) if callable(value) else value
    return owner is random or owner is np.random or isinstance(owner, random.Random | np.random.RandomState)


@cache
def _compile_exact(function: Function, kinds: tuple[Any, ...]) -> Any:
    checked = CheckedFunction(function)
    checked.inline_into_callers()
    checked.compile(kinds)
    return checked.overloads[kinds]


def _as_pass(work: Callable[[Any], None]) -> Any:
    """Makes a pass of a function that takes the compiler's state."""

    @register_pass(mutates_CFG=True, analysis_only=False)
    class Pass(FunctionPass):  # type: ignore[misc]
        _name = f"tuttugo_sim{work.__name__}"

        def __init__(self) -> None:  # numba's is abstract
            super().__init__()

        def run_pass(self, state: Any) -> bool:
            work(state)
            return True

    return Pass


@_as_pass
def _write_out_calls_with_keys(state: Any) -> None:
    write_out_calls_with_keys(state.func_ir)


@_as_pass
def _check_untyped(state: Any) -> None:
    state.pipeline.check_untyped(Statements(state.func_ir))


@_as_pass
def _check_typed(state: Any) -> None:
    for statement in Statements(state.func_ir):
        state.pipeline.check_typed(statement, state.typemap.get)


@_as_pass
def _compile_inner_functions_alike(state: Any) -> None:
    """numba would compile a lambda that is passed on, as to `sorted` or `map`, without the checks."""
    for statement in Statements(state.func_ir).assigning(ir.Global):
        value = statement.value.value
        if type(value) is CPUDispatcher and "<locals>" in value.py_func.__code__.co_qualname:
            statement.value.value = CheckedFunction(value.py_func)


@_as_pass
def _fuse_array_operations(state: Any) -> None:
    """numba joins operations on arrays into one loop, which would hide from the lowering those that need a check."""
    for statement in filter(operation_of, Statements(state.func_ir)):
        function = callee_of(statement.value, state.typemap.get)
        if is_vectorized(function) or needs_array_check(function, state.typemap[statement.target.name]):
            return
    typed_passes.NopythonRewrites().run_pass(state)


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "tuttugo_sim_checked_lowering"
    lowering_class = CheckedLower
