"""The part of Python that a step may use: its syntax, its operators and its built-in functions."""

import ast
import inspect
import operator
import textwrap
from collections import Counter
from collections.abc import Iterable
from functools import cache, partial, reduce
from types import FunctionType
from typing import Any, NamedTuple

from ....base.aliases import Function
from ..machine.control import Range
from ..machine.numbers import extreme, negated
from ..machine.values import truth_of, whole_number

_STATEMENTS = "Assign AnnAssign AugAssign Expr Pass If For While Return Raise Assert"
_VALUES = "Constant JoinedStr FormattedValue Name Attribute Subscript Tuple List Starred"
_OPERATIONS = "Call UnaryOp BinOp BoolOp Compare IfExp"
_ALLOWED = f"{_STATEMENTS} {_VALUES} {_OPERATIONS}".split()  # the names of their classes in `ast`


class StepError(Exception):
    """A step cannot be compiled to mean what it means in Python."""

    def __init__(self, file: str, line: int, reason: str) -> None:
        super().__init__(f"{file}, line {line}: {reason}")
        self.file = file
        self.line = line


class Definition(NamedTuple):
    """A step's source, ready to be run."""

    signature: inspect.Signature
    body: list[ast.stmt]  # it ends in a `return`
    variables: set[str]  # the local names that need storage. Any other is only a name for one value


@cache
def definition_of(function: FunctionType) -> Definition:
    """Parses and checks a function."""
    file = function.__code__.co_filename
    lines, first_line = inspect.getsourcelines(function.__code__)
    tree = ast.parse(textwrap.dedent("".join(lines))).body[0]
    ast.increment_lineno(tree, first_line - 1)
    if not isinstance(tree, ast.FunctionDef) or tree.name != function.__code__.co_name:
        raise StepError(file, first_line, "a step must be written with `def`")
    for node in _nodes(tree.body):
        if isinstance(node, ast.stmt | ast.expr) and (reason := _why_refused(node)):
            raise StepError(file, node.lineno, reason)
    signature = inspect.signature(function, follow_wrapped=False)
    end = ast.Return(None, lineno=tree.body[-1].lineno)
    return Definition(signature, [*tree.body, end], _variables(tree.body, signature.parameters))


def _why_refused(node: ast.AST) -> str:
    if type(node).__name__ not in _ALLOWED:
        first_line = ast.unparse(node).splitlines()[0]
        return f"a step cannot use `{first_line}`. Write it with `if`, `for` and assignments"
    if isinstance(node, ast.For | ast.While) and (node.orelse or has_return(node)):
        return "a step's loop cannot have a `return` or an `else`. Set a variable, and test it afterwards"
    return ""


def has_return(statement: ast.AST) -> bool:
    """Whether there is a `return` anywhere in a statement."""
    return any(isinstance(node, ast.Return) for node in ast.walk(statement))


def _nodes(trees: Iterable[ast.AST]) -> list[ast.AST]:
    return [node for tree in trees for node in ast.walk(tree)]


def names_in(trees: Iterable[ast.AST], use: type = ast.expr_context) -> Counter[str]:
    """How often each name occurs or, if `use` is ast.Store, is assigned."""
    return Counter(node.id for node in _nodes(trees) if isinstance(node, ast.Name) and isinstance(node.ctx, use))


def _variables(body: list[ast.stmt], parameters: Iterable[str]) -> set[str]:
    """The names that are assigned in several places, or in an arm of an `if` that they outlive."""
    counters = names_in([node.target for node in _nodes(body) if isinstance(node, ast.For)])
    assignments = names_in(body, ast.Store) + Counter(list(parameters)) - counters
    variables = {name for name, count in assignments.items() if count > 1 or name in counters}
    uses = names_in(body)
    for node in _nodes(body):
        if isinstance(node, ast.If):
            for arm in (node.body, node.orelse):
                used_outside = uses - names_in(arm)
                variables |= names_in(arm, ast.Store).keys() & assignments.keys() & used_outside.keys()
    return variables


# Operators and built-in functions.


def _contains(item: Any, items: Any) -> Any:
    if not isinstance(items, tuple | list):
        return truth_of(items.__contains__(item))  # Python's own `in` would insist on a plain bool
    found = False
    for candidate in items:
        found = found | truth_of(item == candidate)
    return found


def _is(left: Any, right: Any) -> bool:
    if left is not None and right is not None:
        raise TypeError("in a step, `is` can only compare with None. Write `==`")
    return left is right


def _min_or_max(instruction: str, *values: Any, **options: Any) -> Any:
    if options:
        raise TypeError("in a step, min() and max() take no keyword")
    return reduce(partial(extreme, instruction), values[0] if len(values) == 1 else values)


BUILT_INS: dict[Any, Function] = {
    min: partial(_min_or_max, "smin"),
    max: partial(_min_or_max, "smax"),
    abs: lambda number: extreme("smax", number, -number),
    len: lambda items: items.__len__(),  # Python's own `len` would insist on a plain int
    int: whole_number,
    bool: truth_of,
    range: Range,
    enumerate: enumerate,
}

# Most are Python's own, which do the sum for constants and call a `Number`'s methods for the rest.
OPERATORS: dict[type, Function] = {
    ast.UAdd: lambda number: number + 0,
    ast.USub: operator.neg,
    ast.Invert: operator.invert,
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.MatMult: operator.matmul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Is: _is,
    ast.IsNot: lambda left, right: not _is(left, right),
    ast.In: _contains,
    ast.NotIn: lambda item, items: negated(_contains(item, items)),
}
