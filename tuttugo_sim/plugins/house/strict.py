"""Compiles a house rule and its helpers. Beyond what holds for a policy, a failure has a line and nothing overflows."""

import math
import operator
from functools import cached_property, partial
from typing import Any

from llvmlite import ir as llvm
from numba import types
from numba.core import cgutils, compiler, compiler_machinery, ir, typed_passes, untyped_passes

from ...jit.lowering import pipeline_with
from ...jit.steps.vectors import I1, I64
from ..compiler import CheckedLower, Helper, jitted
from ..thread_words import store_word, word_now
from .slips import refuse_slips
from .typed_slips import refuse_typed_slips

_CHECKED = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}
_TOO_LARGE = "a whole number has outgrown 64 bits (about 9 × 10^18). Put a ceiling on it with min()"
_UNSET = "a variable has no value yet. Give it one at the top of the function, before any `if` or loop"
_ROUNDING = (int, round, math.floor, math.ceil, math.trunc)

_places: dict[str, int] = {}  # each file and line that can fail, with its number from 1


def where_it_failed() -> str:
    """On the thread of a failure: the rule's line, and the line of a helper that it led to."""
    known = ["", *_places]
    outer, inner = (known[word_now(name)] for name in ("outer line", "inner line"))
    return outer if inner in (outer, "") else f"{outer} (in {inner})"


class _Lower(CheckedLower):
    def setup_function(self, description: Any) -> None:
        """Loops over a few seats or dice gain nothing from unrolling, which would take LLVM seconds."""
        super().setup_function(description)
        self.function.attributes.add("optsize")

    @cached_property
    def _is_unset(self) -> dict[str, Any]:
        """A flag for each variable that some way through the function leaves without a value. numba would read 0."""
        steps = [step for block in self.blocks.values() for step in block.find_insts(ir.Assign)]
        names = {step.target.name for step in steps if getattr(step.value, "op", "") == "null"}
        copies = [(step.target.name, step.value.name) for step in steps if isinstance(step.value, ir.Var)]
        while more := {copy for copy, original in copies if original in names} - names:
            names |= more
        return {name: cgutils.alloca_once_value(self.builder, cgutils.false_bit) for name in sorted(names)}

    def _check_that_it_is_set(self, instruction: Any) -> None:
        flags, builder, is_assignment = self._is_unset, self.builder, isinstance(instruction, ir.Assign)
        source = instruction.value if is_assignment else instruction
        for variable in source.list_vars() if isinstance(source, ir.Inst) and not isinstance(source, ir.Del) else ():
            if variable.name in flags:
                self._raise_if(builder.load(flags[variable.name]), UnboundLocalError(_UNSET))
        if is_assignment and instruction.target.name in flags:
            copied = flags.get(source.name) if isinstance(source, ir.Var) else None
            is_unset = builder.load(copied) if copied else I1(getattr(source, "op", "") == "null")
            builder.store(is_unset, flags[instruction.target.name])

    def lower_call(self, result: Any, expression: Any) -> Any:
        """Making a whole number of too large a decimal one would give any number at all."""
        function, kinds = self.typeof(expression.func.name), [self.typeof(each.name) for each in expression.args]
        if getattr(function, "typing_key", None) in _ROUNDING and kinds == [types.float64]:
            number = self.loadvar(expression.args[0].name)
            square = self.builder.fmul(number, number)
            self._raise_if(self.builder.fcmp_unordered(">=", square, number.type(2.0**126)), OverflowError(_TOO_LARGE))
        return super().lower_call(result, expression)

    def lower_inst(self, instruction: Any) -> None:
        refuse_typed_slips(instruction, self.typeof)
        if not isinstance(instruction, ir.Return):  # any other way out of the function is a failure
            self.builder.ret = partial(self._fail_at, instruction)
        self._check_that_it_is_set(instruction)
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
    return jitted(function, options | {"no_cfunc_wrapper": True, "no_cpython_wrapper": True}, typed_locals, _Compiler)
