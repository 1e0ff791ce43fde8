"""Finds the syntax tree of a step, and what can be told from it before it is run."""

import ast
import dis
import linecache
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, lru_cache
from types import CodeType, FunctionType
from typing import Any

from ...sources import syntax_tree

_FUNCTIONS = (ast.FunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.GeneratorExp, ast.ListComp, ast.SetComp)
_LOOPS = (ast.For, ast.While)
# Instructions that depend on what else was compiled with a function, as in a notebook's cell.
_INCIDENTAL = ("PUSH_NULL", "EXTENDED_ARG", "NOP")


class StepError(Exception):
    """A step cannot be compiled to mean what it means in Python."""

    def __init__(self, file: str, line: int, reason: str) -> None:
        super().__init__(f"{file}, line {line}: {reason}")
        self.file = file
        self.line = line
        self.reason = reason
        self.callers: list[str] = []  # the lines in other files that led there, the nearest first

    @property
    def place(self) -> str:
        """The file and line."""
        return f"{self.file}, line {self.line}"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.file, self.line, self.reason)


class Definition:
    """A function's source, ready to be run."""

    def __init__(self, file: str, node: ast.FunctionDef | ast.Lambda) -> None:
        self.file = file
        self.node = node
        self.name = getattr(node, "name", "lambda")
        last: Any = node.body if isinstance(node, ast.Lambda) else None
        statements = node.body if isinstance(node, ast.FunctionDef) else []
        self.body = [*statements, ast.Return(last, lineno=node.lineno)]

    @cached_property
    def is_generator(self) -> bool:
        """Whether it has a `yield`."""
        return any(isinstance(node, ast.Yield) for node in _in_scope(self.body))

    @cached_property
    def nonlocals(self) -> set[str]:
        """The names that it assigns in the function around it."""
        return {name for node in _in_scope(self.body) if isinstance(node, ast.Nonlocal) for name in node.names}

    @cached_property
    def locals(self) -> set[str]:
        """Its own names."""
        return set(self._assignments) - self.nonlocals

    @cached_property
    def variables(self) -> set[str]:
        """The local names that need storage. Any other is only a name for one value, or for a loop's item."""
        nodes = [node for statement in self.body for node in ast.walk(statement)]
        items = assigned_in([node.target for node in _in_scope(self.body) if isinstance(node, ast.For)])
        others = self._assignments - items
        names = {name for name, count in others.items() if count > 1 or name in items}
        names |= {node.target.id for node in nodes if isinstance(node, ast.NamedExpr)}
        names |= {name for node in nodes if isinstance(node, ast.Nonlocal) for name in node.names}
        read = {node.id for node in nodes if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Store)}
        read |= {ast.unparse(node.target) for node in nodes if isinstance(node, ast.AugAssign)}
        return names & self.locals & read

    @cached_property
    def _assignments(self) -> Counter[str]:
        parameters = [node.arg for node in ast.walk(self.node.args) if isinstance(node, ast.arg)]
        return assigned_in(self.body) + Counter(parameters)


inner_definition = cache(Definition)  # one object for every attempt, since its nodes name the slots


def _in_scope(trees: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """All the nodes but those inside an inner function. Of a comprehension, only `:=` assigns outside it."""
    for node in trees:
        yield node
        if isinstance(node, _COMPREHENSIONS):
            yield from (each.target for each in ast.walk(node) if isinstance(each, ast.NamedExpr))
        elif not isinstance(node, _FUNCTIONS):
            yield from _in_scope(ast.iter_child_nodes(node))


def assigned_in(trees: Iterable[ast.AST]) -> Counter[str]:
    """How often each name is assigned."""
    names = Counter[str]()
    for node in _in_scope(trees):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names[node.id] += 1
        elif isinstance(node, ast.FunctionDef | ast.MatchAs) and node.name:
            names[node.name] += 1
    return names


@cache
def jumps_in(node: ast.AST) -> frozenset[type]:
    """The ways in which a game can leave a statement early: ast.Return, ast.Break and ast.Continue.

    A `yield` counts as a `return`, since whatever takes the items may want no more.
    """
    if isinstance(node, ast.Return | ast.Yield):
        return frozenset([ast.Return])
    if isinstance(node, ast.Break | ast.Continue):
        return frozenset([type(node)])
    if isinstance(node, (*_FUNCTIONS, *_COMPREHENSIONS)):
        return frozenset()
    if isinstance(node, _LOOPS):
        return (jumps_among(node.body) & {ast.Return}) | jumps_among(node.orelse)
    return jumps_among(ast.iter_child_nodes(node))


def jumps_among(nodes: Iterable[ast.AST]) -> frozenset[type]:
    """Likewise for any of several."""
    return frozenset().union(*map(jumps_in, nodes))


def always_jumps(statements: list[ast.stmt]) -> bool:
    """Whether no game gets to the end of these statements."""
    last = statements[-1] if statements else None
    if isinstance(last, ast.If):
        return always_jumps(last.body) and always_jumps(last.orelse)
    return isinstance(last, ast.Return | ast.Break | ast.Continue | ast.Raise)


def definition_of(function: FunctionType) -> Definition:
    """The source of a function. A copy that has none of its own is given that as its `definition`."""
    given = vars(function).get("definition")
    if isinstance(given, StepError):
        raise given
    return given or _definition_of(function.__code__, function.__code__.co_filename)


@cache
def _definition_of(code: CodeType, file: str) -> Definition:
    line = code.co_firstlineno
    linecache.checkcache(file)
    text = "".join(linecache.getlines(file))
    if file == "<string>" and "-c" in sys.orig_argv[:-1]:
        text = sys.orig_argv[sys.orig_argv.index("-c") + 1]
    if not text:
        raise StepError(file, line, f"the source of {code.co_name} cannot be read. Write it in a file or a notebook")
    functions, codes = _parsed(text, file)
    found = [
        node
        for node in functions
        if _first_line(node) == line and Definition(file, node).name == code.co_name.strip("<>")
    ]
    if len(found) > 1:
        raise StepError(file, line, "this line has two functions. Give each a line of its own")
    is_rewritten = "@pytest_ar" in code.co_names  # pytest compiles an `assert` in its own way
    compiled = [_instructions(each) for each in codes if each.co_firstlineno == line]
    if not found or not (is_rewritten or _instructions(code) in compiled):
        raise StepError(file, line, "this file has changed since Python read it. Import or run it again")
    return Definition(file, found[0])


def _first_line(node: ast.FunctionDef | ast.Lambda) -> int:
    return min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))


@lru_cache(maxsize=64)
def _parsed(text: str, file: str) -> tuple[list[ast.FunctionDef | ast.Lambda], list[CodeType]]:
    """The functions of a file, as trees and as code."""
    try:
        tree = syntax_tree(text, file)
        codes = [compile(tree, file, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)]
    except SyntaxError:
        return [], []
    for code in codes:  # the list grows
        codes += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return [node for node in ast.walk(tree) if isinstance(node, _FUNCTIONS)], codes


def _instructions(code: CodeType) -> list[Any]:
    """What code does, in a form that is the same however its source was compiled."""
    steps = []
    for each in dis.get_instructions(code):
        if isinstance(each.argval, CodeType):
            steps.append(_instructions(each.argval))
        elif each.opname not in _INCIDENTAL:
            operand = None if each.opcode in dis.hasjrel else each.argval
            steps.append([each.opname.replace("METHOD", "ATTR"), operand])
    return steps
