"""Compiles a house rule and its helpers. Beyond what holds for a policy, a failure has a line and nothing overflows."""

import operator
import random
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir as llvm
from numba import types
from numba.core import cgutils, compiler, compiler_machinery, ir, typed_passes, untyped_passes

from ...jit.lowering import pipeline_with
from ...jit.steps.vectors import I64
from ..compiler import CheckedLower, Helper, jitted
from ..explaining import Slip
from ..thread_words import store_word, word_now
from .numba_types import MemoryType, whole
from .slips import refuse_slips

_CHECKED = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}
_TOO_LARGE = "a whole number has outgrown 64 bits (about 9 × 10^18). Put a ceiling on it with min()"

_places: dict[str, int] = {}  # each file and line that can fail, with its number from 1


def where_it_failed() -> str:
    """On the thread of a failure: the rule's line, and the line of a helper that it led to."""
    known = ["", *_places]
    outer, inner = (known[word_now(name)] for name in ("outer line", "inner line"))
    return outer if inner in (outer, "") else f"{outer} (in {inner})"


class _Lower(CheckedLower):
    def lower_inst(self, instruction: Any) -> None:
        if isinstance(instruction, ir.SetAttr) and isinstance(self.typeof(instruction.target.name), MemoryType):
            whole(self.typeof(instruction.value.name), f"memory.{instruction.attr}")
        if isinstance(instruction, ir.Assign) and _is_global_generator(self.typeof(instruction.target.name)):
            raise Slip("Python's and numpy's random numbers would not repeat with the seed. Use table.random().")
        if not isinstance(instruction, ir.Return):  # any other way out of the function is a failure
            self.builder.ret = partial(self._fail_at, instruction)
        super().lower_inst(instruction)
        self.builder.__dict__.pop("ret", None)

    def _fail_at(self, instruction: Any, status: Any) -> Any:
        place = _places.setdefault(f"{instruction.loc.filename}, line {instruction.loc.line}", len(_places) + 1)
        call: Any = getattr(instruction, "value", None)
        callee = self.typeof(call.func.name) if isinstance(call, ir.Expr) and call.op == "call" else None
        is_passed_on = isinstance(getattr(callee, "dispatcher", None), Helper)
        for name in ["outer line"] if is_passed_on else ["outer line", "inner line"]:
            store_word(self.builder, name, I64(place))
        return type(self.builder).ret(self.builder, status)

    def lower_binop(self, result: Any, expression: Any, operation: Any) -> Any:
        operands = expression.lhs, expression.rhs
        plain = expression.immutable_fn if expression.op == "inplace_binop" else operation
        kinds = [self.typeof(each.name) for each in operands]
        if result == types.int64 and all(isinstance(kind, types.Integer | types.Boolean) for kind in kinds):
            pairs = zip(operands, kinds, strict=True)
            self._check(plain, *(self.context.cast(self.builder, self.loadvar(v.name), k, result) for v, k in pairs))
        return super().lower_binop(result, expression, operation)

    def _check(self, operation: Any, left: Any, right: Any) -> None:
        builder, real = self.builder, llvm.DoubleType()
        if operation in _CHECKED:
            overflows = getattr(builder, f"{_CHECKED[operation]}_with_overflow")(left, right)
            self._raise_if(builder.extract_value(overflows, 1), OverflowError(_TOO_LARGE))
        elif operation in (operator.pow, operator.lshift):
            self._raise_if(cgutils.is_neg_int(builder, right), ValueError("a negative power is not a whole number"))
            base, power = (builder.sitofp(each, real) for each in (left, right))
            factor, base = (real(1), base) if operation is operator.pow else (base, real(2))
            size = builder.fmul(
                factor, builder.call(builder.module.declare_intrinsic("llvm.pow", [real]), [base, power])
            )
            self._raise_if(
                builder.fcmp_ordered(">=", builder.fmul(size, size), real(2.0**126)), OverflowError(_TOO_LARGE)
            )

    def _raise_if(self, condition: Any, error: Exception) -> None:
        with self.builder.if_then(condition, likely=False):
            self.return_exception(type(error), error.args)


def _is_global_generator(kind: Any) -> bool:
    if isinstance(kind, types.Module):
        return kind.pymod in (random, np.random)
    owner = getattr(kind.typing_key, "__self__", None) if isinstance(kind, types.Function) else None
    return isinstance(owner, random.Random | np.random.RandomState)


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "tuttugo_sim_strict_lowering"
    lowering_class = _Lower


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=True)
class _Slips(compiler_machinery.AnalysisPass):  # type: ignore[misc]
    _name = "tuttugo_sim_slips"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        refuse_slips(state.func_ir, state.args)
        return False


class _Compiler(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        pipeline = pipeline_with(_Lowering, self.state)
        pipeline.add_pass_after(_Slips, untyped_passes.InlineClosureLikes)
        pipeline.finalize()
        return [pipeline]


def strictly_jitted(function: Any, options: dict[str, Any], typed_locals: dict[str, Any]) -> Helper:
    return jitted(function, options | {"no_cfunc_wrapper": True}, typed_locals, _Compiler)
