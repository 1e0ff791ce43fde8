"""Turns a designer's typed function into instructions, with the checks that numba leaves out.

A failure notes its line, arithmetic is checked, a variable cannot be read before it has a value, recursion has a
limit, and a loop can be left from outside.
"""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

from numba import types
from numba.core import cgutils, ir, lowering

from ..watchdog import leave_if_abandoned
from .arithmetic import Operand, Operation
from .statements import Statements, callee_of, is_vectorized, operation_of
from .thread_state import INNER_LINE, OUTER_LINE, STACK_TOP, WORD, number_of

_DEEPEST_BYTES = 512 * 1024  # of stack: thousands of calls, and well within any thread's
_UNSET = UnboundLocalError(
    "a variable has no value yet. Give it one at the top of the function, before any `if` or loop"
)
_VECTORIZED_FAILED = ArithmeticError("a vectorized function has failed")


class CheckedLower(lowering.Lower):  # type: ignore[misc]
    """numba's lowering, with checks. `metadata` has what it needs of the compiler."""

    builder: Any

    def raise_if(self, condition: Any, error: Exception) -> None:
        """Writes a test that raises `error`."""
        with self.builder.if_then(condition, likely=False):
            self.return_exception(type(error), error.args)

    def call_compiled(self, function: Callable[..., Any], operands: list[Operand]) -> Operand:
        """Writes a call of one of our own functions, which is compiled with the same checks."""
        compiled = self.metadata["compile_builtin"](function, tuple(types.unliteral(each.kind) for each in operands))
        self.context.add_linking_libs([compiled.library])
        pairs = zip(operands, compiled.signature.args, strict=True)
        values = [self.context.cast(self.builder, *operand, kind) for operand, kind in pairs]
        value = self.context.call_internal(self.builder, compiled.fndesc, compiled.signature, values)
        return Operand(value, compiled.signature.return_type)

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
        source = statement.value if isinstance(statement, ir.Assign) else statement
        if isinstance(source, ir.Inst) and not isinstance(source, ir.Del):
            for variable in source.list_vars():
                if variable.name in flags:
                    self.raise_if(builder.load(flags[variable.name]), _UNSET)
        if isinstance(statement, ir.Assign) and statement.target.name in flags:
            is_unset = cgutils.bool_t(operation_of(statement) == "null")
            if isinstance(source, ir.Var) and source.name in flags:
                is_unset = builder.load(flags[source.name])
            builder.store(is_unset, flags[statement.target.name])

    def lower_expr(self, result: Any, expression: Any) -> Any:
        lower_as_usual = partial(super().lower_expr, result, expression)
        function = callee_of(expression, self.typeof)
        if is_vectorized(function):
            return self._call_vectorized(lower_as_usual)
        signature = self.fndesc.calltypes.get(expression)
        if function is None or signature is None:
            return lower_as_usual()
        operation = Operation(self, function, self._operands(expression), signature.return_type)
        checked = operation.checked()
        return lower_as_usual() if checked is None else self.context.cast(self.builder, *checked, result)

    def lower_setitem(self, target: Any, index: Any, value: Any, signature: Any) -> Any:
        self._check_item_fits(target, value)
        return super().lower_setitem(target, index, value, signature)

    def _check_item_fits(self, array: Any, item: Any) -> None:
        """numpy refuses a number that an array of whole numbers cannot hold."""
        kind = self.typeof(array.name)
        if isinstance(kind, types.Array) and isinstance(kind.dtype, types.Integer):
            Operation(self, kind.dtype, [self._operand(item)], kind.dtype).checked()

    def _operand(self, variable: Any) -> Operand:
        return Operand(self.loadvar(variable.name), self.typeof(variable.name))

    def _operands(self, expression: Any) -> list[Operand]:
        if expression.op == "call":
            variables = [*expression.args, *dict(expression.kws).values()]
        else:
            variables = [expression.value] if expression.op == "unary" else [expression.lhs, expression.rhs]
        operands = [self._operand(each) for each in variables]
        if expression.op == "call" and expression.vararg:
            values = cgutils.unpack_tuple(self.builder, self.loadvar(expression.vararg.name))
            operands += map(Operand, values, self.typeof(expression.vararg.name))
        return operands

    def _call_vectorized(self, lower_as_usual: Callable[[], Any]) -> Any:
        """numba's loop over the items ignores a failure, but the line that it notes gives it away."""
        INNER_LINE.store(self.builder, WORD(0))
        value = lower_as_usual()
        self.raise_if(cgutils.is_not_null(self.builder, INNER_LINE.load(self.builder)), _VECTORIZED_FAILED)
        return value

    def _lower_call_RecursiveCall(self, callee: Any, expression: Any, signature: Any) -> Any:
        leave_if_abandoned(self)
        builder = self.builder
        here = builder.ptrtoint(cgutils.alloca_once(builder, WORD), WORD)
        top = STACK_TOP.load(builder)
        with builder.if_then(builder.icmp_unsigned(">", here, top)):
            STACK_TOP.store(builder, here)
        too_deep = RecursionError(f"the recursion of {callee.dispatcher_type.dispatcher.__name__} goes too deep")
        self.raise_if(builder.icmp_unsigned(">", top, builder.add(here, WORD(_DEEPEST_BYTES))), too_deep)
        return super()._lower_call_RecursiveCall(callee, expression, signature)
