"""Compiles a designer's functions so that a slip is an error: never a wrong number, and never a crash."""

import operator
import sys
from typing import Any

import numba
from numba import types
from numba.core import cgutils, compiler, compiler_machinery, lowering, typed_passes
from numba.core.errors import TypingError
from numba.core.registry import CPUDispatcher
from numba.extending import overload

from ..jit.lowering import pipeline_with
from .thread_words import load_word, store_word
from .watchdog import leave_if_abandoned

_DEEPEST_BYTES = 512 * 1024  # of stack: thousands of calls, and well within any thread's


class Helper(CPUDispatcher):  # type: ignore[misc]
    """Casts numbers as its `declared` signatures say, but takes any array, since a view's are read-only."""

    declared: tuple[Any, ...] = ()

    def get_call_template(self, args: Any, kws: Any) -> Any:
        given = tuple(self.fold_argument_types(args, kws)[1])
        fitting = [each for each in self.declared if _array_items(each.args) == _array_items(given)] or self.declared
        self._can_compile = True
        for signature in fitting:
            pairs = zip(signature.args, given, strict=True)
            self.compile(
                signature.return_type(*(new if _is_number(new) and _is_number(old) else old for new, old in pairs))
            )
        self._can_compile = not fitting
        return super().get_call_template(args, kws)


def _is_number(kind: Any) -> bool:
    return isinstance(kind, types.Number | types.Boolean)


def _array_items(kinds: tuple[Any, ...]) -> list[Any]:
    return [getattr(kind, "dtype", None) for kind in kinds]


def jitted(function: Any, options: dict[str, Any], typed_locals: dict[str, Any], pipeline: Any = None) -> Helper:
    checked = options | {"nopython": True, "boundscheck": True}
    return Helper(function, typed_locals, checked, pipeline_class=pipeline or _Compiler)


class CheckedLower(lowering.Lower):  # type: ignore[misc]
    def lower_inst(self, instruction: Any) -> None:
        if instruction.is_terminator:
            label = next(label for label, block in self.blocks.items() if block.terminator is instruction)
            if any(target <= label for target in instruction.get_targets()):  # every loop has such a jump
                leave_if_abandoned(self)
        super().lower_inst(instruction)

    def lower_binop(self, result: Any, expression: Any, operation: Any) -> Any:
        """numba would call a number and text unequal, so that `view.card == "BONUS"` is silently never true."""
        kinds = [types.unliteral(self.typeof(each.name)) for each in (expression.lhs, expression.rhs)]
        if operation in (operator.eq, operator.ne) and types.unicode_type in kinds and any(map(_is_number, kinds)):
            raise TypingError("a number is compared with text", self.loc)
        return super().lower_binop(result, expression, operation)

    def _lower_call_RecursiveCall(self, callee: Any, expression: Any, signature: Any) -> Any:
        leave_if_abandoned(self)
        builder, word = self.builder, cgutils.intp_t
        here, top = builder.ptrtoint(cgutils.alloca_once(builder, word), word), load_word(builder, "stack top")
        with builder.if_then(builder.icmp_unsigned(">", here, top)):
            store_word(builder, "stack top", here)
        with builder.if_then(builder.icmp_unsigned(">", top, builder.add(here, word(_DEEPEST_BYTES))), likely=False):
            name = callee.dispatcher_type.dispatcher.__name__
            reason = f"{self.loc.filename}, line {self.loc.line}: the recursion of {name} goes too deep"
            self.return_exception(RecursionError, (reason,))
        return super()._lower_call_RecursiveCall(callee, expression, signature)


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "tuttugo_sim_helper_lowering"
    lowering_class = CheckedLower


class _Compiler(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        return [pipeline_with(_Lowering, self.state)]


@overload(any)  # type: ignore[untyped-decorator]
def _compiled_any(items: Any) -> Any:
    def compiled(items: Any) -> bool:
        for item in items:  # noqa: SIM110
            if item:
                return True
        return False

    return compiled if isinstance(items, types.IterableType) else None


@overload(all)  # type: ignore[untyped-decorator]
def _compiled_all(items: Any) -> Any:
    def compiled(items: Any) -> bool:
        for item in items:  # noqa: SIM110
            if not item:
                return False
        return True

    return compiled if isinstance(items, types.IterableType) else None


def print_aside(*values: object, **options: Any) -> None:
    """The designer's `print`. Standard output is for results."""
    options.setdefault("file", sys.stderr)
    print(*values, **options)


def _print_all(values: tuple[object, ...]) -> None:
    print_aside(*values)


@overload(print_aside)  # type: ignore[untyped-decorator]
def _compiled_print(*values: Any) -> Any:
    def compiled(*values: Any) -> None:
        with numba.objmode():
            _print_all(values)

    return compiled
