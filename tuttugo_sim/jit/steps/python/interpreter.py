"""Runs a step's syntax tree once, while its kernel is compiled.

Python lets a class take over `+` and `<`, but not `if`, `and` or `=`. So a step is not run by Python but by this
interpreter, which turns those into branches, masks and stores. What it has no method for is refused.

Games in lanes cannot jump. A game that returns, breaks or continues sets a flag, and what it must skip is masked.
"""

import ast
import builtins
import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from ...sources import is_own_function
from ..data.sequences import kind_of
from ..data.variables import Variable, cannot_change
from ..library import methods, operators
from ..library.items import unpack
from ..machine import control
from ..machine.lanes import current
from ..machine.numbers import CULPRIT, Number, check, negated, raise_if
from ..machine.storage import Change
from ..machine.values import Packed, Sentence, is_whole, present
from .choices import short_circuit
from .expressions import Expressions
from .iteration import Body, HasLeft, for_each
from .rewriting import SUBJECT, as_ifs
from .scope import Scope
from .source import Definition, always_jumps, assigned_in, jumps_among, jumps_in

MOST_CULPRITS = 8  # numbers in an error's message
_LONG_ARM = 30  # syntax nodes


class Interpreter(Expressions):
    """One call of a step. The method for a statement returns True if nothing can follow it."""

    def __init__(self, definition: Definition, scope: Scope, place: str | None) -> None:
        self._definition = definition
        self._file = definition.file
        self._scope = scope
        self._place = place
        self._open_branches = 0  # and loops, that are decided only when the kernel runs
        self._flags: dict[type, Variable] = {}  # by kind of jump, where something must test for it
        self._result = Variable("its result")
        self._has_several_results = False
        self._only_result = None  # from a `return` outside any such branch
        self._taker: tuple[Body, HasLeft] | None = None  # of a generator's items

    def run(self, taker: tuple[Body, HasLeft] | None = None) -> Any:
        """Writes the step's code, and returns its result."""
        self._taker = taker
        self._block(self._definition.body)
        return self._result.get() if self._has_several_results else self._only_result

    # Branches, loops and jumps.

    def _block(self, statements: Sequence[ast.stmt]) -> bool:
        for place, statement in enumerate(statements):
            rest = statements[place + 1 :]
            if jumps_in(statement) and isinstance(statement, ast.If):
                return bool(self._run(statement, rest))
            if jumps_in(statement) and not always_jumps([statement]):
                return self._skipping(rest, statement, partial(self._run, statement))
            if self._run(statement):
                return True
        return False

    def _skipping(self, rest: Sequence[ast.stmt], statement: ast.stmt, run: Callable[[], bool]) -> bool:
        """Runs a statement, and then the rest of its block for the games that have not jumped out of it."""
        jumps = jumps_in(statement)
        with self._flagging(jumps):
            return run() or (bool(rest) and self._branch(negated(self._has_jumped(jumps)), rest, None))

    @contextmanager
    def _flagging(self, jumps: frozenset[type]) -> Iterator[None]:
        """Jumps of these kinds set flags in the code that is written inside."""
        outer = dict(self._flags)
        for jump in (ast.Return, ast.Break, ast.Continue):
            if jump in jumps and jump not in outer:
                self._flags[jump] = Variable(jump)
                self._flags[jump].set(False)
        yield
        self._flags = outer

    def _has_jumped(self, jumps: frozenset[type]) -> Any:
        has_jumped: Any = False
        for jump, flag in self._flags.items():
            if jump in jumps:
                has_jumped = flag.get() | has_jumped
        if self._taker and ast.Return in jumps:
            has_jumped = self._taker[1]() | has_jumped
        return has_jumped

    def _If(self, node: ast.If, rest: Sequence[ast.stmt] = ()) -> bool:
        test = node.test
        is_rare = False
        match test:
            case ast.Call(ast.Name("rarely") as function, [argument], []) if self._run(function) is control.rarely:
                test = argument
                is_rare = True
        truth = self._truth(test)
        is_known = isinstance(truth, bool) and not is_rare
        if not rest or is_known or always_jumps(node.body) or always_jumps(node.orelse):
            # The rest moves into the arms, where it is written only once and needs no flag.
            return self._branch(truth, [*node.body, *rest], [*node.orelse, *rest], is_rare)
        return self._skipping(rest, node, partial(self._branch, truth, node.body, node.orelse, is_rare))

    def _branch(
        self, truth: Any, body: Sequence[ast.stmt], otherwise: Sequence[ast.stmt] | None, is_rare: bool = False
    ) -> bool:
        """An `if`. With None for `otherwise`, the games that fail the test have jumped."""
        scope = self._scope
        if isinstance(truth, bool) and not is_rare:
            arm = body if truth else otherwise
            return arm is None or self._block(arm)
        arms = {True: body, False: otherwise}
        long_arms = [taken for taken, arm in arms.items() if arm and current.get().checked_at and _is_long(arm)]
        assigned, values = scope.assigned, scope.values
        after_arms = []
        self._open_branches += 1
        for taken in control.branches(truth, is_rare, long_arms):
            arm = arms[taken]
            scope.assigned, scope.values = assigned, dict(values)
            if arm is not None and not self._block(arm):
                after_arms.append(scope.without_values(assigned_in(arm)))
        self._open_branches -= 1
        scope.assigned = frozenset.intersection(*after_arms) if after_arms else assigned
        scope.values = values
        return not after_arms

    def _Match(self, node: ast.Match) -> bool:
        self._scope.values[SUBJECT] = self._run(node.subject)
        return self._block(as_ifs(node))

    def _For(self, node: ast.For) -> None:
        items = self._only_read(node.iter) if isinstance(node.iter, ast.List) else self._run(node.iter)
        with self._loop(node) as (play_round, has_left):
            for_each(items, lambda item: play_round(partial(self._assign, node.target, item)), has_left)

    def _While(self, node: ast.While) -> bool:
        with self._loop(node) as (play_round, has_left):

            def test() -> Any:
                return short_circuit(negated(has_left()), partial(self._truth, node.test), is_and=True)

            for _ in control.while_loop(test, "" if self._place else current.get().checked_at):
                play_round(lambda: None)
        is_endless = isinstance(node.test, ast.Constant) and node.test.value
        return bool(is_endless) and ast.Break not in jumps_among(node.body)

    @contextmanager
    def _loop(self, node: ast.For | ast.While) -> Iterator[tuple[Callable[[Callable[[], None]], None], HasLeft]]:
        """Yields a function that writes a round, given how it begins, and the test for having left the loop."""
        scope, outer_flags = self._scope, self._flags
        self._flags = {jump: flag for jump, flag in outer_flags.items() if jump is ast.Return}
        leaving = jumps_among(node.body) - {ast.Continue}
        # A loop may not run at all, and each round may be the first.
        before = scope.assigned = scope.without_values(assigned_in([node]))

        def play_round(begin: Callable[[], None]) -> None:
            begin()
            self._block(node.body)
            scope.assigned = before

        self._open_branches += 1
        with self._flagging(leaving):
            yield play_round, partial(self._has_jumped, leaving)
            has_left = self._has_jumped(leaving)
        self._open_branches -= 1
        self._flags, scope.assigned = outer_flags, before
        if node.orelse:
            self._branch(negated(has_left), node.orelse, [])

    def _Break(self, node: ast.stmt) -> bool:
        if type(node) in self._flags:
            self._flags[type(node)].set(True)
        return True

    _Continue = _Break

    def _Return(self, node: ast.Return) -> bool:
        value = self._run(node.value) if node.value else None
        if self._open_branches or self._has_several_results:
            self._has_several_results = True
            self._result.set(value)
        else:
            self._only_result = value
        return self._Break(node)

    def _Yield(self, node: ast.Yield) -> None:
        assert self._taker
        self._taker[0](self._run(node.value) if node.value else None)

    def _Raise(self, node: ast.Raise) -> bool:
        error = self._run(node.exc) if node.exc else None
        if isinstance(error, type):
            error = error()
        if not isinstance(error, Exception):
            raise TypeError('a game raises an error with a text, as in `raise ValueError("why")`')
        _raise(error)
        return True

    def _Assert(self, node: ast.Assert) -> None:
        for fails in control.branches(negated(self._truth(node.test))):
            if fails:
                _raise(AssertionError(self._perhaps(self._run, node.msg or ast.copy_location(_text(node.test), node))))

    def _Expr(self, node: ast.Expr) -> None:
        value = self._run(node.value)
        if isinstance(node.value, ast.Attribute) and callable(value):
            raise TypeError(f"this does nothing without its round brackets. Write {ast.unparse(node)}(...)")

    def _Pass(self, node: ast.stmt) -> None:
        pass

    _Nonlocal = _Pass

    # Assignments.

    def _FunctionDef(self, node: ast.FunctionDef) -> None:
        if node.decorator_list:
            raise TypeError("an inner function cannot have a decorator. Move it to the top of the file")
        self._scope.write(node.name, self._inner_function(node))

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
        start = present(read())
        stores = lanes.stores
        amount = present(self._run(node.value))
        if kind_of(start) not in ("", "tuple"):  # Python changes it in place
            self._call(methods.change_in_place, start, node.op, amount)
            return
        unchanged_by_zero = ast.BitOr if isinstance(start, Packed) else ast.Add | ast.Sub | ast.BitOr | ast.BitXor
        are_numbers = isinstance(start, Packed | Number) and (isinstance(amount, Packed) or is_whole(amount))
        # A list applies a change to its item as it is now, so the amount must have assigned nothing.
        is_stale = isinstance(node.target, ast.Subscript) and lanes.stores != stores
        if are_numbers and isinstance(node.op, unchanged_by_zero) and not is_stale:
            write(Change(start, operators.OF_NUMBERS[type(node.op)], amount))
        else:
            write(self._operate(node.op, start, amount))

    def _Delete(self, node: ast.Delete) -> None:
        for target in node.targets:
            if not isinstance(target, ast.Subscript) or isinstance(target.slice, ast.Slice):
                raise TypeError("`del` can take only one item out of a list: del items[place]")
            self._call(methods.pop, present(self._run(target.value)), self._run(target.slice))

    def _assign(self, target: ast.expr, value: Any) -> None:
        if not isinstance(target, ast.Tuple | ast.List):
            _, write = self._accessors(target)
            write(value)
            return
        stars = [place for place, member in enumerate(target.elts) if isinstance(member, ast.Starred)]
        items = self._call(unpack, present(value), len(target.elts), *stars)
        for member, item in zip(target.elts, items, strict=True):
            self._assign(member.value if isinstance(member, ast.Starred) else member, item)

    def _accessors(self, target: ast.expr) -> tuple[Callable[[], Any], Callable[[Any], None]]:
        """The functions that read and write a name, a field or an item."""
        if isinstance(target, ast.Name):
            write = partial(self._scope.write, target.id, is_certain=not self._open_branches)
            return partial(self._run, target), write
        assert isinstance(target, ast.Attribute | ast.Subscript)
        owner = present(self._run(target.value))
        if isinstance(target, ast.Attribute):
            member = inspect.getattr_static(type(owner), target.attr, None)
            if isinstance(member, property) and member.fset:
                return partial(self._call, member.fget, owner), partial(self._call, member.fset, owner)
            if not is_own_function(type(owner).__setattr__):
                raise TypeError(f"{ast.unparse(target)} cannot be assigned. What a game changes must be a field")
            return partial(getattr, owner, target.attr), partial(setattr, owner, target.attr)
        index = present(self._run(target.slice))
        if not is_own_function(getattr(type(owner), "__setitem__", None)):
            raise cannot_change(owner)
        if isinstance(index, slice):
            return partial(self._item, owner, index), partial(self._call, methods.assign_slice, owner, index)
        return partial(self._item, owner, index), partial(owner.__setitem__, index)


def _is_long(statements: Sequence[ast.stmt]) -> bool:
    """Whether running them for nobody would cost more than a test that the processor often guesses wrongly."""
    nodes = [node for each in statements for node in ast.walk(each) if isinstance(node, ast.stmt | ast.expr)]
    return len(nodes) > _LONG_ARM or any(isinstance(node, ast.Call) for node in nodes)


def _text(node: ast.expr) -> ast.Constant:
    return ast.Constant(ast.unparse(node))


def _raise(error: Exception) -> None:
    """Makes the kernel raise the error. A checked one gets its line, and the numbers in its message."""
    if not current.get().checked_at:
        raise_if(True, error)
        return
    parts = [part for each in error.args for part in (each.parts if isinstance(each, Sentence) else [each])]
    texts = []
    culprits: list[Any] = []
    for part in parts:
        if isinstance(part, Number) and len(culprits) < MOST_CULPRITS:
            culprits.append(part)
            texts.append(CULPRIT)
        else:
            texts.append(str(part) if isinstance(part, str | int) else "...")
    kind = type(error)
    if vars(builtins).get(kind.__name__) is not kind:  # a kernel is cached, and a designer's class cannot be
        kind = RuntimeError
        texts.insert(0, f"{type(error).__name__}: ")
    check(True, kind, "".join(texts), *culprits)
