"""Runs a step's syntax tree once, while its kernel is compiled.

Python lets a class take over `+` and `<`, but not `if`, `and` or `=`. So a step is not run by Python but by this
interpreter, which turns those into branches, masks and stores. What it has no method for is refused.
"""

import ast
import builtins
import inspect
import operator
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from types import FunctionType, MethodType
from typing import Any

from ....base.aliases import Namespace
from ...sources import is_own_module
from ..machine import control
from ..machine.lanes import current
from ..machine.numbers import Number, negated, raise_if
from ..machine.storage import Change, Variable
from ..machine.values import Packed, truth_of
from .language import BUILT_INS, OPERATORS, StepError, definition_of, has_return, names_in


def _is_own(function: Any) -> bool:
    """Whether a function is this package's, and so knows that it runs once, while compiling."""
    return isinstance(function, FunctionType) and is_own_module(function.__globals__.get("__name__", ""))


def _call(function: Any, *arguments: Any, **keywords: Any) -> Any:
    """Makes a call for a step. Anyone else's function is a step too, or its effects would happen only once."""
    if isinstance(function, MethodType):
        return _call(function.__func__, function.__self__, *arguments, **keywords)
    if isinstance(function, FunctionType) and not _is_own(function):
        return Interpreter(function, arguments, keywords).run()
    is_value_class = isinstance(function, type) and issubclass(function, Packed | tuple | Exception)
    if is_value_class or is_own_module(getattr(function, "__module__", None) or "") or _is_own(function):
        return function(*arguments, **keywords)
    if function not in BUILT_INS:
        allowed = ", ".join(each.__name__ for each in BUILT_INS)
        raise TypeError(f"a step cannot call {getattr(function, '__name__', 'this')}. Of Python's own it has {allowed}")
    return BUILT_INS[function](*arguments, **keywords)


class Interpreter:
    """One call of a step. `_If` and the like each run one kind of syntax node.

    The method for an expression returns its value. That for a statement returns True if nothing can follow it.
    """

    def __init__(self, function: FunctionType, arguments: Iterable[Any], keywords: Namespace) -> None:
        self._definition = definition_of(function)
        self._code = function.__code__
        self._is_checked = not _is_own(function)
        cells = zip(self._code.co_freevars, function.__closure__ or (), strict=True)
        closure = {name: cell.cell_contents for name, cell in cells}
        self._outer_names = ChainMap(closure, function.__globals__, vars(builtins))
        self._variables = {name: Variable() for name in self._definition.variables}
        self._values: Namespace = {}  # of the local names that need no storage
        self._assigned: frozenset[str] = frozenset()  # the local names that have a value on every path to here
        self._open_branches = 0  # that are decided only when the kernel runs
        self._returns_nothing: set[bool] = set()  # for each `return` in such a branch
        self._result = Variable()
        self._only_result = None  # from a `return` outside any such branch
        self._arguments = self._definition.signature.bind(*arguments, **keywords)
        self._arguments.apply_defaults()

    def run(self) -> Any:
        """Writes the step's code, and returns its result."""
        for name, value in self._arguments.arguments.items():
            self._bind(name, value)
        self._block(self._definition.body)
        return self._result.get() if self._returns_nothing else self._only_result

    def _run(self, node: Any, *more: Any) -> Any:
        """Runs one node, and gives any error its line."""
        lanes = current.get()
        file = self._code.co_filename
        outer = lanes.checked_at
        lanes.checked_at = f"{file}, line {node.lineno}" if self._is_checked else ""
        try:
            return getattr(self, f"_{type(node).__name__}")(node, *more)
        except StepError as error:
            if isinstance(node, ast.Call) and error.file != file:
                error.add_note(f"called from {file}, line {node.lineno}")
            raise
        except Exception as error:
            raise StepError(file, node.lineno, str(error)) from error
        finally:
            lanes.checked_at = outer

    # Branches and loops.

    def _block(self, statements: list[ast.stmt]) -> bool:
        for place, statement in enumerate(statements):
            if isinstance(statement, ast.If) and has_return(statement):
                # Games that have returned must skip the rest of the step, so that moves into the arms.
                self._run(statement, statements[place + 1 :])
                return True
            if self._run(statement):
                return True
        return False

    def _If(self, node: ast.If, rest: Iterable[ast.stmt] = ()) -> bool:
        test = node.test
        is_rare = False
        match test:
            case ast.Call(ast.Name() as function, [argument], []) if self._run(function) is control.rarely:
                test = argument
                is_rare = True
        truth = self._truth(test)
        is_open = is_rare or isinstance(truth, Number)
        before = self._assigned
        after_arms = []
        self._open_branches += is_open
        for taken in control.branches(truth, one_by_one=is_rare):
            self._assigned = before
            if not self._block([*(node.body if taken else node.orelse), *rest]):
                after_arms.append(self._assigned)
        self._open_branches -= is_open
        if after_arms:
            self._assigned = frozenset.intersection(*after_arms)
        return not after_arms

    def _For(self, node: ast.For) -> None:
        items = self._run(node.iter)
        if isinstance(items, control.Range):
            items = control.counted_loop(*items.bounds)
        elif not isinstance(items, tuple | list | enumerate):
            raise TypeError("a step loops over a range or a tuple. For a list, write `for i in range(len(items))`")
        for name in names_in([node.target]):
            if name not in self._variables and name in self._assigned:
                raise TypeError(f"{name} is already the variable of an outer loop")
        before = self._assigned  # a loop may not run at all, and each round may be the first
        for item in items:
            self._assign(node.target, item)
            self._block(node.body)
            self._assigned = before

    def _While(self, node: ast.While) -> None:
        before = self._assigned
        for _ in control.while_loop(partial(self._truth, node.test)):
            self._block(node.body)
        self._assigned = before

    def _Return(self, node: ast.Return) -> bool:
        value = self._run(node.value) if node.value else None
        if not self._open_branches:
            self._only_result = value
            return True
        self._returns_nothing.add(value is None)
        if len(self._returns_nothing) > 1:
            raise TypeError("a step must return a value on every path, or on none")
        if value is not None:
            self._result.set(value)
        return True

    def _Raise(self, node: ast.Raise) -> bool:
        error = self._run(node.exc) if node.exc and not node.cause else None
        if not isinstance(error, Exception) or not all(isinstance(each, str | int) for each in error.args):
            raise TypeError('a step raises an error with a fixed text, as in `raise ValueError("why")`')
        raise_if(True, error)
        return True

    def _Assert(self, node: ast.Assert) -> None:
        message = [ast.literal_eval(node.msg)] if node.msg else []
        raise_if(negated(self._truth(node.test)), AssertionError(*message))

    def _Expr(self, node: ast.Expr) -> None:
        self._run(node.value)

    def _Pass(self, node: ast.Pass) -> None:
        pass

    # Assignments.

    def _Assign(self, node: ast.Assign) -> None:
        value = self._run(node.value)
        for target in node.targets:
            self._assign(target, value)

    def _AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value:
            self._assign(node.target, self._run(node.value))

    def _AugAssign(self, node: ast.AugAssign) -> None:
        lanes = current.get()
        read, write = self._accessors(node.target)
        start = read()
        stores = lanes.stores
        amount = self._run(node.value)
        change = Change(start, OPERATORS[type(node.op)], amount)
        unchanged_by_zero = ast.BitOr if isinstance(start, Packed) else ast.Add | ast.Sub | ast.BitOr | ast.BitXor
        # A list applies a change to its item as it is now, so the amount must have assigned nothing.
        is_stale = isinstance(node.target, ast.Subscript) and lanes.stores != stores
        write(change if isinstance(node.op, unchanged_by_zero) and not is_stale else change.result())

    def _assign(self, target: ast.expr, value: Any) -> None:
        if not isinstance(target, ast.Tuple | ast.List):
            _, write = self._accessors(target)
            write(value)
            return
        if not isinstance(value, tuple | list) or len(value) != len(target.elts):
            raise TypeError(f"a tuple of {len(target.elts)} values is needed here")
        for member, item in zip(target.elts, value, strict=True):
            self._assign(member, item)

    def _accessors(self, target: ast.expr) -> tuple[Callable[[], Any], Callable[[Any], None]]:
        """The functions that read and write a name, a field or an item."""
        if isinstance(target, ast.Name):
            return partial(self._run, target), partial(self._bind, target.id)
        if isinstance(target, ast.Attribute):
            owner = self._run(target.value)
            if _is_own(type(owner).__setattr__):
                return partial(getattr, owner, target.attr), partial(setattr, owner, target.attr)
        if isinstance(target, ast.Subscript):
            owner = self._run(target.value)
            index = self._run(target.slice)
            if _is_own(getattr(type(owner), "__setitem__", None)):
                return partial(operator.getitem, owner, index), partial(operator.setitem, owner, index)
        raise TypeError(f"a step cannot assign to {ast.unparse(target)}, only to variables and the game's own data")

    def _bind(self, name: str, value: Any) -> None:
        if isinstance(value, Iterator):
            raise TypeError(f"{name} cannot hold an iterator. Write it in the `for` itself")
        if name in self._variables:
            self._variables[name].set(value)
        else:
            self._values[name] = value
        self._assigned |= {name}

    # Expressions.

    def _Constant(self, node: ast.Constant) -> Any:
        return node.value

    def _JoinedStr(self, node: ast.JoinedStr) -> str:
        return "".join(map(self._run, node.values))

    def _FormattedValue(self, node: ast.FormattedValue) -> str:
        value = self._run(node.value)
        if not isinstance(value, str | int) or node.format_spec or node.conversion != -1:
            raise TypeError("a step's f-string can hold only constants, as they are")
        return format(value)

    def _Name(self, node: ast.Name) -> Any:
        name = node.id
        if name not in self._code.co_varnames and name in self._outer_names:
            return self._outer_names[name]
        if name not in self._assigned:
            raise NameError(f"{name} may have no value here. Give it one before the `if` or the loop")
        return self._variables[name].get() if name in self._variables else self._values[name]

    def _Attribute(self, node: ast.Attribute) -> Any:
        owner = self._run(node.value)
        member = inspect.getattr_static(type(owner), node.attr, None)
        if isinstance(member, property):
            return _call(member.fget, owner)
        return getattr(owner, node.attr)

    def _Subscript(self, node: ast.Subscript) -> Any:
        return self._run(node.value)[self._run(node.slice)]

    def _Tuple(self, node: ast.Tuple) -> Any:
        return tuple(self._items(node.elts))

    def _List(self, node: ast.List) -> Any:
        return self._items(node.elts)

    def _items(self, nodes: list[ast.expr]) -> list[Any]:
        items: list[Any] = []
        for node in nodes:
            if isinstance(node, ast.Starred):
                items.extend(self._run(node.value))
            else:
                items.append(self._run(node))
        return items

    def _Call(self, node: ast.Call) -> Any:
        function = self._run(node.func)
        arguments = self._items(node.args)
        keywords: dict[Any, Any] = {keyword.arg: self._run(keyword.value) for keyword in node.keywords}
        return _call(function, *arguments, **keywords)

    def _UnaryOp(self, node: ast.UnaryOp) -> Any:
        if isinstance(node.op, ast.Not):
            return negated(self._truth(node.operand))
        return OPERATORS[type(node.op)](self._run(node.operand))

    def _BinOp(self, node: ast.BinOp) -> Any:
        return OPERATORS[type(node.op)](self._run(node.left), self._run(node.right))

    def _IfExp(self, node: ast.IfExp) -> Any:
        truth = self._truth(node.test)
        return control.conditional(truth, lambda taken: self._run(node.body if taken else node.orelse))

    def _BoolOp(self, node: ast.BoolOp, as_truth: bool = False) -> Any:
        evaluate = self._truth if as_truth else self._run

        def from_operand(place: int) -> Any:
            value = evaluate(node.values[place])
            if place == len(node.values) - 1:
                return value
            return control.short_circuit(value, partial(from_operand, place + 1), isinstance(node.op, ast.And))

        return from_operand(0)

    def _Compare(self, node: ast.Compare) -> Any:
        def from_relation(place: int, left: Any) -> Any:
            right = self._run(node.comparators[place])
            holds = OPERATORS[type(node.ops[place])](left, right)
            if place == len(node.ops) - 1:
                return holds
            return control.short_circuit(holds, partial(from_relation, place + 1, right), is_and=True)

        return from_relation(0, self._run(node.left))

    def _truth(self, node: ast.expr) -> Any:
        """Runs a test. Only its truth counts, so the operands of its `and` and `or` may have any types."""
        if isinstance(node, ast.BoolOp):
            return self._run(node, True)
        return truth_of(self._run(node))
