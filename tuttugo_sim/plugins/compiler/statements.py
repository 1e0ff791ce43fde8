"""Questions about a function in numba's intermediate form, where every statement does one thing."""

import operator
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np
from numba import types
from numba.core import ir
from numba.core.utils import BINOPS_TO_OPERATORS, INPLACE_BINOPS_TO_OPERATORS
from numba.np.ufunc.ufunc_base import UfuncBase

# Other spellings of an operation. For numbers, `a += b` is `a = a + b`.
_SPELLINGS = {function: BINOPS_TO_OPERATORS[symbol[:-1]] for symbol, function in INPLACE_BINOPS_TO_OPERATORS.items()}
_SPELLINGS |= {pow: operator.pow, np.power: operator.pow, operator.abs: abs, operator.inv: operator.invert}
_SPELLINGS |= {np.left_shift: operator.lshift, np.right_shift: operator.rshift}


def operation_of(statement: Any) -> str:
    """What an assignment works out, such as "call" or "getattr". It is empty for any other statement."""
    if isinstance(statement, ir.Assign) and isinstance(statement.value, ir.Expr):
        return str(statement.value.op)
    return ""


def callee_of(expression: Any, type_of: Callable[[str], Any]) -> Any:
    """The operator, library function or numpy type that an expression applies, or None."""
    if expression.op in ("binop", "inplace_binop", "unary"):
        return _SPELLINGS.get(expression.fn, expression.fn)
    return function_of(type_of(expression.func.name)) if expression.op == "call" else None


def function_of(kind: Any) -> Any:
    """The library function or numpy type that a variable of this type holds, in its usual spelling, or None."""
    if isinstance(kind, types.Function):
        return _SPELLINGS.get(kind.typing_key, kind.typing_key)
    return kind.instance_type if isinstance(kind, types.NumberClass) else None


def is_vectorized(function: Any) -> bool:
    """Whether a function was made by numba's `vectorize` or `guvectorize`."""
    return isinstance(function, UfuncBase)


class Use(NamedTuple):
    """A statement that uses a variable: `v.name`, `v[i]`, an assignment to either, `v(...)`, or in some other way."""

    statement: Any
    how: Literal["attribute", "index", "assignment", "call", "other"]
    attribute: str = ""


def _use(statement: Any, names: set[str]) -> Use:
    """`names` are those of the variable and its copies."""
    if isinstance(statement, ir.SetAttr | ir.SetItem | ir.StaticSetItem) and statement.target.name in names:
        return Use(statement, "assignment", getattr(statement, "attr", ""))
    match operation_of(statement):
        case "getattr":
            return Use(statement, "attribute", statement.value.attr)
        case "getitem" | "static_getitem" if statement.value.value.name in names:
            return Use(statement, "index")
        case "call" if statement.value.func.name in names:
            return Use(statement, "call")
    return Use(statement, "other")


def variables_read(statement: Any) -> set[str]:
    """The names of the variables that a statement reads, other than to copy one."""
    source = statement.value if isinstance(statement, ir.Assign) else statement
    if isinstance(source, ir.Inst) and not isinstance(source, ir.Del):
        return {each.name for each in source.list_vars()}
    return set()


class Statements(list[Any]):
    """All the statements of a function."""

    def __init__(self, function: Any) -> None:
        super().__init__(statement for block in function.blocks.values() for statement in block.body)

    def assigning(self, kind: Any) -> list[Any]:
        """The assignments of one kind of value, such as `ir.Arg`."""
        return [each for each in self if isinstance(each, ir.Assign) and isinstance(each.value, kind)]

    def with_copies(self, names: set[str]) -> set[str]:
        """These variables, and all that are copied from them."""
        copies = {each.target.name for each in self.assigning(ir.Var) if each.value.name in names}
        return names if copies <= names else self.with_copies(names | copies)

    def uses_of(self, variable: ir.Var) -> list[Use]:
        """The statements that read a variable or a copy of it."""
        names = self.with_copies({variable.name})
        return [_use(statement, names) for statement in self if names & variables_read(statement)]
