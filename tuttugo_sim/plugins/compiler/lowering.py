"""Turns a designer's typed function into instructions, with the checks that numba leaves out.

A failure notes its line, arithmetic is checked, a variable cannot be read before it has a value, recursion has a
limit, and a loop can be left from outside.
"""

from functools import cached_property, partial
from typing import Any

from numba import types
from numba.core import cgutils, ir
from numba.core.callconv import RETCODE_USEREXC
from numba.core.unsafe import eh

from ..watchdog import Endless, leave_if_abandoned
from .arithmetic import ArithmeticLower
from .statements import Statements, callee_of, is_vectorized, operation_of, variables_read
from .thread_state import INNER_LINE, OUTER_LINE, STACK_TOP, STOPPED, WORD, number_of

_DEEPEST_BYTES = 512 * 1024  # of stack: thousands of calls, and well within any thread's
_UNSET = "a variable has no value yet. Give it one at the top of the function, before any `if` or loop"
# Plain Python would go on where these are raised, so `except:` must not catch them.
_STOPS = (ArithmeticError, OverflowError, RecursionError, Endless)


class CheckedLower(ArithmeticLower):
    """numba's lowering, with all the checks. `metadata` has what it needs of the compiler."""

    def setup_function(self, description: Any) -> None:
        super().setup_function(description)
        if self.metadata["optimise_for_size"]:
            self.function.attributes.add("optsize")

    def lower_inst(self, statement: Any) -> None:
        if not isinstance(statement, ir.Return):  # any other way out of the function is a failure
            self.builder.ret = partial(self._return_failure, statement)
        if statement.is_terminator and self._jumps_back(statement):
            leave_if_abandoned(self)
        self._check_variables_are_set(statement)
        super().lower_inst(statement)
        self.builder.__dict__.pop("ret", None)

    def _jumps_back(self, terminator: Any) -> bool:
        """Every loop has such a jump."""
        label = next(label for label, block in self.blocks.items() if block.terminator is terminator)
        return any(target <= label for target in terminator.get_targets())

    def _return_failure(self, statement: Any, status: Any) -> Any:
        OUTER_LINE.store(self.builder, number_of(statement.loc))
        if not self._calls_designers_code(statement):  # which has noted its own line
            INNER_LINE.store(self.builder, number_of(statement.loc))
        return type(self.builder).ret(self.builder, status)

    def _calls_designers_code(self, statement: Any) -> bool:
        if operation_of(statement) != "call":
            return False
        is_helper = isinstance(self.typeof(statement.value.func.name), types.Dispatcher)
        return is_helper or is_vectorized(callee_of(statement.value, self.typeof))

    @cached_property
    def _unset_flags(self) -> dict[str, Any]:
        """A flag for each variable that some way through the function leaves without a value. numba would read 0."""
        statements = Statements(self.func_ir)
        unset = statements.with_copies({each.target.name for each in statements if operation_of(each) == "null"})
        return {name: cgutils.alloca_once_value(self.builder, cgutils.false_bit) for name in sorted(unset)}

    def _check_variables_are_set(self, statement: Any) -> None:
        flags, builder = self._unset_flags, self.builder
        for name in variables_read(statement) & flags.keys():
            self.raise_if(builder.load(flags[name]), UnboundLocalError, _UNSET)
        if isinstance(statement, ir.Assign) and statement.target.name in flags:
            is_unset = cgutils.bool_t(operation_of(statement) == "null")
            if isinstance(statement.value, ir.Var) and statement.value.name in flags:
                is_unset = builder.load(flags[statement.value.name])
            builder.store(is_unset, flags[statement.target.name])

    def lower_expr(self, result: Any, expression: Any) -> Any:
        function = callee_of(expression, self.typeof)
        if function is eh.end_try_block:
            with self.builder.if_then(cgutils.is_not_null(self.builder, STOPPED.load(self.builder))):
                self.builder.ret(RETCODE_USEREXC)  # with the exception that was caught
        if not is_vectorized(function):
            return super().lower_expr(result, expression)
        # numba's loop over the items ignores a failure, but the line that it notes gives it away.
        INNER_LINE.store(self.builder, WORD(0))
        value = super().lower_expr(result, expression)
        has_failed = cgutils.is_not_null(self.builder, INNER_LINE.load(self.builder))
        self.raise_if(has_failed, ArithmeticError, "a vectorized function has failed")
        return value

    def return_exception(self, exc_class: Any, *others: Any, **keywords: Any) -> None:
        if exc_class in _STOPS:
            STOPPED.store(self.builder, WORD(1))
        super().return_exception(exc_class, *others, **keywords)

    def _lower_call_RecursiveCall(self, callee: Any, expression: Any, signature: Any) -> Any:
        leave_if_abandoned(self)
        builder = self.builder
        here = builder.ptrtoint(cgutils.alloca_once(builder, WORD), WORD)
        top = STACK_TOP.load(builder)
        with builder.if_then(builder.icmp_unsigned(">", here, top)):
            STACK_TOP.store(builder, here)
        too_deep = f"the recursion of {callee.dispatcher_type.dispatcher.__name__} goes too deep"
        self.raise_if(
            builder.icmp_unsigned(">", top, builder.add(here, WORD(_DEEPEST_BYTES))), RecursionError, too_deep
        )
        return super()._lower_call_RecursiveCall(callee, expression, signature)
