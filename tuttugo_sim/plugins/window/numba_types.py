"""Teaches numba a window and a table's memory, from the annotations of the window's class.

Each member has two halves: a template, which gives numba its type, and a lowering, which writes its instructions.
"""

import inspect
import operator
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any, get_args

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.datamodel import models
from numba.core.imputils import lower_builtin, lower_getattr_generic, lower_setattr_generic
from numba.core.typing import templates
from numba.extending import intrinsic, overload, register_model

from ...base.fields import BySeat
from ...base.limits import MOST_OPTIONS
from ...jit.for_numba.native import flat_array
from ...jit.steps import StepArray
from ...jit.steps.machine.numbers import Number, code_of
from ...jit.steps.machine.vectors import I64
from ..compiler.explain import CodeError, type_in_words
from .array_types import NUMBERS, BySeatType, ListedType, NumbersType
from .arrays import Numbers
from .named import add_decision, letter_at
from .traced import WindowUse, tracing
from .window import BaseView

SEAT_PARAMETERS = ("seat", "source", "target")  # the names that they have in a window's methods
_ROOM = types.int64[::1]
_HANDLE = ir.LiteralStructType([I64] * 3)  # the record's address, the lane and the rule's number


class HandleType(types.Type):  # type: ignore[misc]
    """The type of something through which compiled code reaches one game. `path` leads to it from the window."""

    def __init__(self, use: WindowUse, *path: str) -> None:
        self.use, self.path = use, path
        super().__init__(f"{self.noun}[{use.number} {'.'.join(path)}]")

    @property
    def noun(self) -> str:
        """What messages call it."""
        return self.path[0] if self.path else self.use.window._NOUN

    def type_of(self, name: str) -> Any:
        """The type of its attribute, or None if it has no such one."""


class WindowType(HandleType):
    """The type of `view` or `table`."""

    def type_of(self, name: str) -> Any:
        if name not in self.use.window._members():
            return None
        member = getattr(self.use.window, name)
        if not isinstance(member, property):
            return types.BoundFunction(_action(self.noun, member), self)
        return MemoryType(self.use, name) if name == "memory" else _type_for(self.use.window._result_of(name))


class MemoryType(HandleType):
    """The type of `table.memory`."""

    def type_of(self, name: str) -> Any:
        if name in self.use.memory.per_seat:
            return RowType(self.use, *self.path, name)
        return types.int64 if name in self.use.memory.single else None


class RowType(HandleType):
    """The type of `table.memory.NAME`, where that has a number for each seat."""


@register_model(WindowType)
@register_model(MemoryType)
@register_model(RowType)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: HandleType) -> None:
        super().__init__(manager, kind, _HANDLE)


_RESULTS: dict[Any, Any] = {
    None: types.none,
    int: types.int64,
    bool: types.boolean,
    float: types.float64,
    range: types.range_state64_type,
    Numbers: NUMBERS,
    BySeat: BySeatType(),
    list[int]: ListedType(),
}


def _type_for(annotation: Any) -> Any:
    """numba's type for what a member gives."""
    return _RESULTS.get(annotation) or types.UniTuple(types.int64, len(get_args(annotation)))


def whole_number(kind: Any, what: str, loc: Any = None) -> Any:
    """The type in which a table takes an amount. Any other is refused; one that may be None is checked in play."""
    kind = getattr(kind, "type", kind)
    if not isinstance(kind, types.Integer | types.Boolean):
        advice = " Divide with //, or use int() or round()." if isinstance(kind, types.Float) else ""
        raise CodeError(f"{what} must be a whole number, and is {type_in_words(kind)}.{advice}", loc)
    return types.int64


def _argument_type(action: str, parameter: inspect.Parameter, kind: Any) -> Any:
    what = f"`{parameter.name}` in {action}()"
    if parameter.annotation is str and types.unliteral(kind) != types.unicode_type:
        raise CodeError(f"{what} must be a name in quotes, and is {type_in_words(kind)}.")
    is_left_out = parameter.default is None and kind == types.none
    if parameter.annotation is str or is_left_out:
        return kind
    if parameter.annotation == Iterable[int]:
        return _options_type(what, kind)
    if parameter.kind == parameter.VAR_POSITIONAL:
        return types.Tuple([whole_number(each, f"a seat in {action}()") for each in kind])
    if parameter.name in SEAT_PARAMETERS and not isinstance(getattr(kind, "type", kind), types.Integer | types.Float):
        raise CodeError(f"{what} must be a seat, and is {type_in_words(kind)}.")
    return whole_number(kind, what)


def _options_type(what: str, kind: Any) -> Any:
    each = f"each of the {what}"
    if isinstance(kind, types.BaseTuple) and len(kind):
        return types.Tuple([whole_number(item, each) for item in kind])
    if not isinstance(kind, types.RangeType | types.List | types.Array | ListedType):
        raise CodeError(f"{what} must be a range, a tuple or a list of numbers, and is {type_in_words(kind)}.")
    whole_number(kind.iterator_type.yield_type, each)
    return kind


def _call(name: str, context: Any, builder: Any, signature: Any, codes: Any) -> Any:
    """Writes the call of a method."""
    owner, *kinds = signature.args
    with tracing(builder, owner, codes[0]) as traced:
        given = list(map(partial(_operand, context, builder, owner.use.window._coded_in_play), kinds, codes[1:]))
        method = getattr(traced, name)
        if "others" in inspect.signature(method).parameters:  # numba has made one tuple of those
            given += given.pop()
        return _result(context, builder, signature.return_type, method(*given))


@overload(letter_at, strict=False)  # type: ignore[untyped-decorator]
def _compiled_letter(name: Any, place: Any) -> Any:
    from numba.cpython.unicode import _get_code_point  # slow to import

    return lambda name, place: np.int64(_get_code_point(name, place))


def _operand(context: Any, builder: Any, coded: Any, kind: Any, code: Any) -> Any:
    """An argument as a step has it. A name that is known only in play arrives as the number that `coded` makes."""
    if isinstance(kind, types.StringLiteral):
        return kind.literal_value
    if kind == types.unicode_type:
        return Number(context.compile_internal(builder, coded, types.int64(kind), [code]))
    if isinstance(kind, types.BaseTuple):
        return tuple(map(Number, cgutils.unpack_tuple(builder, code, len(kind))))
    if isinstance(kind, types.IterableType):
        room = cgutils.alloca_once(builder, I64, MOST_OPTIONS)
        array = flat_array(context, builder, _ROOM, room, I64(MOST_OPTIONS))
        count = context.compile_internal(builder, _copy_options, types.int64(kind, _ROOM), [code, array])
        return StepArray(np.int64, room, [Number(count)])
    return None if kind == types.none else Number(code)


def _copy_options(options: Any, room: Any) -> int:
    """Copies as many as fit, and returns how many there are. The table refuses too many before it reads any."""
    for place, option in enumerate(options):
        if place == len(room):
            break
        room[place] = option
    return len(options)


def _result(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    """What a traced member gave, as numba holds a value of that type."""
    if kind == types.none:
        return context.get_dummy_value()
    if isinstance(kind, types.RangeType):
        start, stop = (code_of(bound, False) for bound in (value.start, value.stop))
        return cgutils.pack_struct(builder, [start, stop, I64(1)])
    if isinstance(kind, NumbersType | ListedType):
        return flat_array(context, builder, NUMBERS, value.start, code_of(value.shape[0], False))
    if isinstance(kind, types.UniTuple):
        return cgutils.pack_array(builder, [code_of(item, False) for item in value])
    return code_of(value, False, as_truth=kind == types.boolean)


@cache
def _action(noun: str, method: Any) -> Any:
    """The template that types a call of a window's method."""
    with_self = inspect.signature(method)
    form = with_self.replace(parameters=list(with_self.parameters.values())[1:])

    class Template(templates.AbstractTemplate):  # type: ignore[misc]
        key, prefer_literal = method, True

        def generic(self, args: Any, kws: Any) -> Any:
            try:
                given = {"others": ()} | form.bind(*args, **kws).arguments
            except TypeError as error:
                raise CodeError(f"{error}. Write {noun}.{method.__name__}({', '.join(form.parameters)}).") from None
            if "decision" in given:
                _note_decision(self.this.use, given["decision"], method.__name__)
            kinds = [
                _argument_type(f"{noun}.{method.__name__}", parameter, given.get(name, types.none))
                for name, parameter in form.parameters.items()
            ]
            return templates.signature(_type_for(form.return_annotation), *kinds, recvr=self.this).replace(pysig=form)

    lower_builtin(method, WindowType, types.VarArg(types.Any))(partial(_call, method.__name__))
    return Template


def _note_decision(use: WindowUse, kind: Any, form: str) -> None:
    if kind == types.unicode_type:
        raise CodeError(f'write the name of the decision in the call itself, as in table.{form}(seat, "spend").')
    try:
        add_decision(use.decisions, getattr(kind, "literal_value", None), form)
    except TypeError as error:
        raise CodeError(f"{error}.") from None


def opener(use: WindowUse, begin: Callable[[Any], None] = lambda window: None) -> Any:
    """The compiled function of (record's address, lane, rule) that gives the window. `begin` adds to its code."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        handle = cgutils.pack_struct(builder, arguments)
        with tracing(builder, signature.return_type, handle) as window:
            window._window.lane = Number(arguments[1])
            window._window.games_shown += 1
            window._note_call()
            begin(window)
        return handle

    signature = WindowType(use)(types.int64, types.int64, types.int64)
    return intrinsic(lambda typing_context, address, lane, rule: (signature, emit))


def compiled_method(method: Any) -> Any:
    """A window's method that is not for the designer, as a compiled function of the window and perhaps a number."""
    result = _type_for(method.__annotations__["return"])
    emit = partial(_call, method.__name__)
    if method.__code__.co_argcount == 1:
        return intrinsic(lambda typing_context, window: (result(window), emit))
    return intrinsic(lambda typing_context, window, number: (result(window, types.int64), emit))


@templates.infer_getattr
class _Attributes(templates.AttributeTemplate):  # type: ignore[misc]
    key = HandleType

    def generic_resolve(self, kind: HandleType, name: str) -> Any:
        return kind.type_of(name)


@lower_getattr_generic(HandleType)  # type: ignore[untyped-decorator]
def _read(context: Any, builder: Any, kind: HandleType, handle: Any, name: str) -> Any:
    result = kind.type_of(name)
    if isinstance(result, HandleType):
        return handle
    with tracing(builder, kind, handle) as traced:
        return _result(context, builder, result, getattr(traced, name))


@lower_setattr_generic(MemoryType)  # type: ignore[untyped-decorator]
def _remember(context: Any, builder: Any, signature: Any, codes: Any, name: str) -> None:
    _refuse_change_by_a_policy(signature.args[0])
    with tracing(builder, signature.args[0], codes[0]) as memory:
        setattr(memory, name, Number(codes[1]))


@templates.infer_global(operator.getitem)
@templates.infer_global(operator.setitem)
class _BySeat(templates.AbstractTemplate):  # type: ignore[misc]
    def generic(self, args: Any, kws: Any) -> Any:
        row = args[0]
        if not isinstance(row, RowType):
            return None
        seat = whole_number(args[1], "a seat")
        if len(args) == 2:
            return types.int64(row, seat)
        _refuse_change_by_a_policy(row)
        return types.none(row, seat, whole_number(args[2], f"memory.{row.path[-1]}[seat]"))


def _refuse_change_by_a_policy(kind: HandleType) -> None:
    if issubclass(kind.use.window, BaseView):
        raise CodeError("a policy can only read view.memory. Have the house rule remember what was answered.")


lower_builtin(operator.getitem, RowType, types.int64)(partial(_call, "__getitem__"))
lower_builtin(operator.setitem, RowType, types.int64, types.int64)(partial(_call, "__setitem__"))
