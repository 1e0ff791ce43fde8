"""Rewrites two forms of Python in simpler ones, so that the interpreter need not know them."""

import ast
from functools import cache
from typing import Any

from ...sources import syntax_tree

Comprehension = ast.GeneratorExp | ast.ListComp | ast.SetComp
SUBJECT = "the subject of the match"  # a name that no code can have


@cache
def as_generator(node: Comprehension) -> ast.FunctionDef:
    """A comprehension as the generator that Python makes of it. Its argument is what the first `for` runs over."""
    body: list[Any] = [ast.Expr(ast.Yield(node.elt))]
    for clause in reversed(node.generators):
        for test in reversed(clause.ifs):
            body = [ast.If(test, body, [])]
        body = [ast.For(clause.target, clause.iter, body, [], None)]
    body[0].iter = ast.Name("_its_items", ast.Load())

    function: Any = syntax_tree("def comprehension(_its_items): pass").body[0]

    named = [each.target.id for each in ast.walk(node) if isinstance(each, ast.NamedExpr)]
    function.body = [ast.Nonlocal(named), *body]
    located: ast.FunctionDef = _on_the_line_of(node, function)
    return located


@cache
def as_ifs(node: ast.Match) -> list[ast.stmt]:
    """A `match` as a chain of `if` on the name SUBJECT."""
    chain: list[Any] = []
    for case in reversed(node.cases):
        test = _test_of(case.pattern)
        if case.guard:
            test = ast.BoolOp(ast.And(), [test, case.guard])
        chain = [_on_the_line_of(case.pattern, ast.If(test, case.body, chain))]
    return chain


def _test_of(pattern: ast.pattern) -> Any:
    subject = ast.Name(SUBJECT, ast.Load())
    match pattern:
        case ast.MatchValue(value):
            return ast.Compare(subject, [ast.Eq()], [value])
        case ast.MatchSingleton(value):
            return ast.Compare(subject, [ast.Is()], [ast.Constant(value)])
        case ast.MatchOr(patterns):
            return ast.BoolOp(ast.Or(), list(map(_test_of, patterns)))
        case ast.MatchAs(None, None):
            return ast.Constant(True)
    raise TypeError(f"`case {ast.unparse(pattern)}` cannot be used here, only values, | and _. Write it with `if`")


def _on_the_line_of(model: Any, node: Any) -> Any:
    return ast.fix_missing_locations(ast.copy_location(node, model))
