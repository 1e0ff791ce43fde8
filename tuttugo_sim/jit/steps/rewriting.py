"""Python cannot overload `if`, `and` or `=`, so a step's source is rewritten to call `control` for them."""

from __future__ import annotations

import ast
import copy
import inspect
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any

from . import control, numbers

_BUILT_INS: dict[str, Callable[..., Any]] = {
    "min": numbers.least,
    "max": numbers.most,
    "abs": lambda number: numbers.most(number, -number),
    "len": lambda items: items.__len__(),
    "range": control.Range,
}


def _filled(template: str, **parts: Any) -> Any:
    """A statement, in which each of the named `parts` is an expression or a list of statements."""

    class Filler(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> Any:
            return parts.get(node.id, node)

        def visit_Expr(self, node: ast.Expr) -> Any:
            found = self.visit(node.value)
            return found or ast.Pass() if isinstance(found, list) else ast.Expr(found)

    tree = ast.parse(template)
    for node in ast.walk(tree):  # so that errors point at the step's own lines
        vars(node).pop("lineno", None), vars(node).pop("end_lineno", None)
        vars(node).pop("col_offset", None), vars(node).pop("end_col_offset", None)
    return Filler().visit(tree.body[0])


def _without_returns(body: list[ast.stmt]) -> list[ast.stmt]:
    """What follows an `if` that returns moves into its other arm, and the value goes into `_result`."""
    for place, each in enumerate(body):
        before, rest = body[:place], body[place + 1 :]
        if isinstance(each, ast.Return):
            return [*before, _filled("_result = VALUE", VALUE=each.value)] if each.value else before
        if isinstance(each, ast.If) and any(isinstance(node, ast.Return) for node in ast.walk(each)):
            arms = (_without_returns(arm + copy.deepcopy(rest)) for arm in (each.body, each.orelse))
            return [*before, ast.copy_location(ast.If(each.test, *arms), each)]
    return body


def _refused(node: ast.AST) -> str:
    """What would not mean in lanes what it means in Python."""
    match node:
        case ast.Return() | ast.Break() | ast.Continue() | ast.Try() | ast.NamedExpr() | ast.Match():
            return f"{type(node).__name__} here"
        case ast.For(orelse=[_, *_]) | ast.While(orelse=[_, *_]):
            return "a loop's else"
        case ast.AugAssign(ast.Subscript(), _, value) if any(isinstance(each, ast.Call) for each in ast.walk(value)):
            return "a call while changing a list's item. Give its result a name first"
    return ""


def _tests(node: ast.AST, is_test: bool = False) -> Iterator[ast.AST]:
    """The expressions of which only the truth counts."""
    yield from [node] if is_test else []
    passes_on = isinstance(node, ast.BoolOp) or ast.unparse(getattr(node, "func", ast.Pass())) == "rarely"
    negates = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
    for child in ast.iter_child_nodes(node):
        yield from _tests(child, child is getattr(node, "test", None) or negates or (is_test and passes_on))


class _Rewriter(ast.NodeTransformer):
    def __init__(self, step: ast.FunctionDef) -> None:
        self.variables, self.tests = _variables(step), set(_tests(step))

    def visit(self, node: Any) -> Any:
        if refused := _refused(node):
            raise SyntaxError(f"line {node.lineno}: a step cannot use {refused}")
        if isinstance(node, ast.BoolOp) and node not in self.tests:
            node.values = [_filled("_control.only_truth(VALUE)", VALUE=value).value for value in node.values]
        return ast.copy_location(self._rewritten(self.generic_visit(node)), node)

    def _rewritten(self, node: Any) -> Any:
        match node:
            case ast.Name(name, context) if name in self.variables:
                return ast.Attribute(ast.Name("_locals", ast.Load()), name, context)
            case ast.Name(name) if name in _BUILT_INS:
                return _filled(f"_built_ins['{name}']").value
            case ast.AnnAssign(target, _, value) if value:
                return ast.Assign([target], value)
            case ast.If(test, body, otherwise):
                template = "for _taken in _control.branches(TEST):\n if _taken: BODY\n else: OTHERWISE"
                return _filled(template, TEST=test, BODY=body, OTHERWISE=otherwise)
            case ast.For():
                node.iter = _filled("_control.each(ITEMS)", ITEMS=node.iter).value
            case ast.While(test, body):
                return _filled("for _ in _control.repeats(lambda: TEST): BODY", TEST=test, BODY=body)
            case ast.Raise(error):
                return _filled("_control.fail(ERROR)", ERROR=error)
            case ast.IfExp(test, one, other):
                return _filled(
                    "_control.either(TEST, lambda: ONE, lambda: OTHER)", TEST=test, ONE=one, OTHER=other
                ).value
            case ast.UnaryOp(ast.Not(), value):
                return _filled("_control.negated(VALUE)", VALUE=value).value
            case ast.BoolOp(ast.And(), [left, *rest]):
                right = self._rewritten(ast.BoolOp(ast.And(), rest)) if rest[1:] else rest[0]
                return _filled("_control.both(LEFT, lambda: RIGHT)", LEFT=left, RIGHT=right).value
            case ast.BoolOp(ast.Or(), values):
                neither = self._rewritten(ast.BoolOp(ast.And(), [self._negated(value) for value in values]))
                return self._negated(neither)
            case ast.Compare(item, [ast.In() | ast.NotIn() as relation], [items]):
                found = _filled("ITEMS.__contains__(ITEM)", ITEMS=items, ITEM=item).value
                return found if isinstance(relation, ast.In) else self._negated(found)
        return node

    def _negated(self, value: Any) -> Any:
        return self._rewritten(ast.UnaryOp(ast.Not(), value))


def _names(body: Sequence[ast.AST], context: type = ast.expr_context) -> Counter[str]:
    nodes = (node for each in body for node in ast.walk(each))
    return Counter(node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, context))


def _variables(definition: ast.FunctionDef) -> set[str]:
    """A name that is given one value, and is not used outside its `if`, stays an ordinary Python name."""
    nodes = list(ast.walk(definition))
    stores = _names([definition], ast.Store)
    loops = [node for node in nodes if isinstance(node, ast.For)]
    counters = _names([loop.target for loop in loops])
    for name in counters:
        own = [loop for loop in loops if name in _names([loop.target])]
        if stores[name] > counters[name] or _names(own)[name] != _names([definition])[name]:
            raise SyntaxError(f"{definition.name}: the loop's variable {name} cannot be changed, or used outside it")
    stores.subtract(counters)
    stores.update(node.arg for node in nodes if isinstance(node, ast.arg))
    arms = (arm for node in nodes if isinstance(node, ast.If) for arm in (node.body, node.orelse))
    outliving = {
        name for arm in arms for name in _names(arm, ast.Store) if _names(arm)[name] < _names([definition])[name]
    }
    return {name for name, count in stores.items() if count > 1 or (count and name in outliving)}


@cache
def rewritten(function: Callable[..., Any]) -> Callable[..., Any]:
    assert not getattr(function, "__closure__", None), "a step cannot use another function's variables"
    lines, first_line = inspect.getsourcelines(function)
    step: Any = ast.increment_lineno(ast.parse(textwrap.dedent("".join(lines))), first_line - 1).body[0]
    step.body, step.decorator_list = _without_returns(step.body), []
    rewriter = _Rewriter(step)
    given = [_filled(f"_locals.{each.arg} = {each.arg}") for each in step.args.args if each.arg in rewriter.variables]
    result = ast.Return(rewriter.visit(ast.Name("_result", ast.Load())))
    step.body = [_filled("_locals, _result = _control.Locals(), None"), *given, *map(rewriter.visit, step.body), result]
    maker = _filled(f"def _make(_control, _built_ins):\n STEP\n return {step.name}", STEP=[step])
    made: dict[str, Any] = {}
    tree = ast.fix_missing_locations(ast.Module([maker], []))
    exec(compile(tree, inspect.getfile(function), "exec"), function.__globals__, made)
    return made["_make"](control, _BUILT_INS)  # type: ignore[no-any-return]
