"""Runs the expressions of a step's syntax tree. `interpreter` adds its statements and its calls."""

import ast
import inspect
from enum import Enum
from functools import cached_property, partial
from types import MethodType
from typing import Any, NamedTuple

import numpy as np

from ..data.sequences import Series, is_constant, kind_of
from ..data.variables import List
from ..library import methods, operators
from ..library.items import item_of
from ..library.marks import is_library_step
from ..machine.lanes import current
from ..machine.numbers import Number, check, in_words, negated
from ..machine.values import Sentence, Text, is_whole, present, truth_of
from .choices import conditional, short_circuit
from .rewriting import Comprehension, as_generator
from .scope import Scope
from .source import StepError

_INSTEAD = {
    ast.Try: "Test for the case with `if`",
    ast.Global: "What a game changes must be one of its fields",
    ast.Import: "Move it to the top of the file",
    ast.ImportFrom: "Move it to the top of the file",
    ast.DictComp: "Use a list, with a place for each key",
    ast.YieldFrom: "Write a `for` with a `yield` in it",
}


class Spread(NamedTuple):
    """`*items`, where it is known only in play how many they are."""

    items: Any


def _as_plain_data(value: Any) -> Any:
    """A numpy number as Python's. A subclass of a list or a dict is refused, since it may act in ways of its own."""
    for plain in (list, dict, set):
        if isinstance(value, plain) and type(value) is not plain:
            advice = ", and .get(key, 0) for a key that it may lack" if plain is dict else ""
            raise TypeError(
                f"a {type(value).__name__} cannot be used in a game. Write a plain {plain.__name__}{advice}"
            )
    if isinstance(value, np.float32 | np.float16) and current.get().host.follows_numba:
        raise TypeError("numba would work with fewer digits")
    return value.item() if isinstance(value, np.generic) else value


class Expressions:
    """Has a method for each kind of node, such as `_Name`, which writes the node's code and returns its value."""

    _file: str
    _place: str | None  # of a step that is not a designer's: "" if it is unchecked, or else its caller's
    _scope: Scope

    def _call(self, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        raise NotImplementedError

    def _inner_function(self, node: ast.FunctionDef | ast.Lambda) -> Any:
        raise NotImplementedError

    def _run(self, node: Any, *more: Any) -> Any:
        """Runs one node, and gives any error its line."""
        lanes = current.get()
        outer_path = lanes.path
        lanes.path = (outer_path, node)
        try:
            with lanes.checking(f"{self._file}, line {node.lineno}" if self._place is None else self._place):
                value = getattr(self, f"_{type(node).__name__}", self._refuse)(node, *more)
            return _as_plain_data(value)
        except StepError as error:
            if isinstance(node, ast.Call) and error.file != self._file and not self._place:
                error.callers.append(f"{self._file}, line {node.lineno}")
                error.add_note(f"called from {error.callers[-1]}")
            raise
        except Exception as error:
            if self._place:
                raise
            raise StepError(self._file, node.lineno, str(error)) from error
        finally:
            lanes.path = outer_path

    def _refuse(self, node: ast.AST, *_: Any) -> None:
        first_line = ast.unparse(node).splitlines()[0]
        instead = _INSTEAD.get(type(node), "Write it with `if`, `for` and assignments")
        raise TypeError(f"`{first_line}` cannot be used in a game. {instead}")

    def _truth(self, node: ast.expr) -> Any:
        """Runs a test. Only its truth counts, so the operands of its `and` and `or` may have any types."""
        if isinstance(node, ast.BoolOp):
            return self._run(node, True)
        return truth_of(self._run(node))

    def _operate(self, operator: ast.AST, left: Any, right: Any) -> Any:
        function, operands = operators.function_for(operator, left, right)
        try:
            return self._call(function, *operands)
        except ArithmeticError as error:  # of constants, in code that perhaps no game reaches
            check(True, type(error), str(error))
            return 0

    # Names and constants.

    def _Constant(self, node: ast.Constant) -> Any:
        return node.value

    def _Name(self, node: ast.Name) -> Any:
        return self._scope.read(node.id)

    def _NamedExpr(self, node: ast.NamedExpr) -> Any:
        value = self._run(node.value)
        self._scope.write(node.target.id, value)
        return value

    def _JoinedStr(self, node: ast.JoinedStr) -> str | Sentence:
        parts = [""]
        for part in map(self._run, node.values):
            if isinstance(part, str):
                parts[-1] += part
            else:
                parts += [part, ""]
        return parts[0] if len(parts) == 1 else Sentence(parts)

    def _FormattedValue(self, node: ast.FormattedValue) -> Any:
        value = present(self._run(node.value))
        if is_constant(value) and node.conversion == -1:
            return format(value, self._run(node.format_spec) if node.format_spec else "")
        if node.format_spec or node.conversion != -1 or not (isinstance(value, Number | Text) or kind_of(value)):
            raise TypeError("an f-string can hold only numbers, texts and lists, each as it is: {name}")
        return value

    def _Attribute(self, node: ast.Attribute) -> Any:
        owner = present(self._run(node.value))
        member = inspect.getattr_static(type(owner), node.attr, None)
        if isinstance(member, property):
            return self._call(member.fget, owner)
        if is_library_step(member):
            return getattr(owner, node.attr)
        if isinstance(member, cached_property):
            raise TypeError(f"{node.attr} is a cached_property. What a game remembers must be a field")
        if isinstance(owner, Enum):
            return getattr(owner, node.attr)
        is_ours = self._place is not None and hasattr(owner, node.attr) and isinstance(owner, Series)
        method = None if is_ours else methods.method_of(owner, node.attr)
        if method:
            return MethodType(method, owner)
        if is_whole(owner):
            raise TypeError(f"{ast.unparse(node.value)} is a number, which has no '{node.attr}' in a game")
        return getattr(owner, node.attr)

    # Sequences.

    def _Subscript(self, node: ast.Subscript) -> Any:
        return self._item(self._run(node.value), self._run(node.slice))

    def _item(self, owner: Any, index: Any) -> Any:
        return self._call(item_of, present(owner), present(index))

    def _Slice(self, node: ast.Slice) -> slice:
        return slice(*(part and self._run(part) for part in (node.lower, node.upper, node.step)))

    def _Tuple(self, node: ast.Tuple) -> Any:
        items = self._items(node.elts)
        if any(isinstance(item, Spread) for item in items):
            return self._call(tuple, self._list_of(items))
        return tuple(items)

    def _List(self, node: ast.List) -> Any:
        return self._list_of(self._items(node.elts))

    def _list_of(self, items: list[Any]) -> Any:
        made = List.new()
        for item in items:
            if isinstance(item, Spread):
                self._call(methods.extend, made, item.items)
            else:
                made.push(item)
        return made

    def _Set(self, node: ast.Set) -> Any:
        return self._call(set, self._only_read(node))

    def _Dict(self, node: ast.Dict) -> dict[Any, Any]:
        table = {}
        for key_node, value in zip(node.keys, node.values, strict=True):
            key = self._run(key_node) if key_node else Spread(value)
            if not is_constant(key) or isinstance(key, Spread):
                raise TypeError("the keys of a dict must be constants. Use a list, with a place for each key")
            table[key] = self._run(value)
        return table

    def _only_read(self, node: ast.expr) -> Any:
        """Runs an expression whose items are only read. A tuple then does for a display, and costs less."""
        if isinstance(node, ast.List | ast.Set):
            return self._Tuple(ast.Tuple(node.elts))
        return self._run(node)

    def _items(self, nodes: list[ast.expr]) -> list[Any]:
        items: list[Any] = []
        for node in nodes:
            if not isinstance(node, ast.Starred):
                items.append(self._run(node))
                continue
            spread = self._run(node.value)
            if isinstance(spread, tuple | list | range):
                items += spread
            else:  # a copy, since a later item may change it
                lanes = current.get()
                lanes.path = (lanes.path, node)
                items.append(Spread(self._call(tuple, spread)))
        return items

    def _GeneratorExp(self, node: Comprehension) -> Any:
        return self._call(self._inner_function(as_generator(node)), self._run(node.generators[0].iter))

    def _ListComp(self, node: ast.ListComp) -> Any:
        return self._call(list, self._GeneratorExp(node))

    def _SetComp(self, node: ast.SetComp) -> Any:
        return self._call(set, self._GeneratorExp(node))

    # Calls and operators.

    def _Lambda(self, node: ast.Lambda) -> Any:
        return self._inner_function(node)

    def _Call(self, node: ast.Call) -> Any:
        function = self._run(node.func)
        arguments = self._items(node.args)
        keywords: dict[str, Any] = {}
        for keyword in node.keywords:
            value = self._run(keyword.value)
            keywords |= {keyword.arg: value} if keyword.arg else value
        if function is super:
            return super(*arguments or (self._scope.read("__class__"), self._scope.first_argument()))
        if not callable(function):
            raise TypeError(f"{ast.unparse(node.func)} is {in_words(function)}. Write it without round brackets")
        return self._call(function, *arguments, **keywords)

    def _UnaryOp(self, node: ast.UnaryOp) -> Any:
        if isinstance(node.op, ast.Not):
            return negated(self._truth(node.operand))
        return operators.unary(node.op, self._run(node.operand))

    def _BinOp(self, node: ast.BinOp) -> Any:
        return self._operate(node.op, self._run(node.left), self._run(node.right))

    def _IfExp(self, node: ast.IfExp) -> Any:
        truth = self._truth(node.test)
        return conditional(truth, lambda taken: self._perhaps(self._run, node.body if taken else node.orelse))

    def _BoolOp(self, node: ast.BoolOp, as_truth: bool = False) -> Any:
        evaluate = self._truth if as_truth else self._run

        def from_operand(place: int) -> Any:
            value = evaluate(node.values[place])
            if place == len(node.values) - 1:
                return value
            return short_circuit(value, partial(self._perhaps, from_operand, place + 1), isinstance(node.op, ast.And))

        return from_operand(0)

    def _Compare(self, node: ast.Compare) -> Any:
        def from_relation(place: int, left: Any) -> Any:
            relation, is_last = node.ops[place], place == len(node.ops) - 1
            evaluate = self._only_read if is_last and isinstance(relation, ast.In | ast.NotIn) else self._run
            right = evaluate(node.comparators[place])
            holds = self._operate(relation, left, right)
            if is_last:
                return holds
            return short_circuit(holds, partial(self._perhaps, from_relation, place + 1, right), is_and=True)

        return from_relation(0, self._run(node.left))

    def _perhaps(self, evaluate: Any, *arguments: Any) -> Any:
        """Runs a part of an expression that some games skip. What `:=` assigns there may have no value afterwards."""
        assigned = self._scope.assigned
        value = evaluate(*arguments)
        self._scope.assigned = assigned
        return value
