"""Teaches numba a table and its memory, from the annotations of the table's class.

Each member has two halves: a template, which gives numba its type, and a lowering, which writes its instructions.
"""

import inspect
import operator
from functools import cache
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.datamodel import models
from numba.core.imputils import lower_builtin, lower_getattr_generic, lower_setattr_generic
from numba.core.typing import templates
from numba.extending import register_model

from ...jit.steps.numbers import Number, code_of
from ...jit.steps.vectors import I64
from ..compiler.explain import CodeError, type_in_words
from .dice import Dice, DiceType
from .memory import Memory
from .table import SEAT_PARAMETERS
from .traced import TableUse, tracing

_HANDLE = ir.LiteralStructType([I64] * 3)  # the record's address, the lane and the rule's number


class HandleType(types.Type):  # type: ignore[misc]
    """The type of something through which compiled code reaches one game in a table's record."""

    def __init__(self, use: TableUse, name: str = "") -> None:
        self.use, self.memory_name = use, name
        self.table, self.memory = use.table, use.memory
        super().__init__(f"{type(self).__name__.removesuffix('Type')}[{use.number} {name}]")


class TableType(HandleType):
    """The type of `table`."""


class MemoryType(HandleType):
    """The type of `table.memory`."""


class RowType(HandleType):
    """The type of `table.memory.NAME`, where that has a number for each seat."""


@register_model(TableType)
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
    Dice: DiceType(),
}


def whole_number(kind: Any, what: str, loc: Any = None) -> Any:
    """The type in which a table takes an amount. Any other is refused; one that may be None is checked in play."""
    kind = getattr(kind, "type", kind)
    if not isinstance(kind, types.Integer | types.Boolean):
        advice = " Divide with //, or use int() or round()." if isinstance(kind, types.Float) else ""
        raise CodeError(f"{what} must be a whole number, and is {type_in_words(kind)}.{advice}", loc)
    return types.int64


def _seat(kind: Any, what: str) -> Any:
    if not isinstance(getattr(kind, "type", kind), types.Integer | types.Float):
        raise CodeError(f"{what} must be a seat, and is {type_in_words(kind)}.")
    return whole_number(kind, what)


def _argument_type(action: str, parameter: inspect.Parameter, kind: Any) -> Any:
    what = f"`{parameter.name}` in table.{action}()"
    if parameter.annotation is str and types.unliteral(kind) != types.unicode_type:
        raise CodeError(f"{what} must be a name in quotes, and is {type_in_words(kind)}.")
    is_left_out = parameter.default is None and kind == types.none
    if parameter.annotation is str or is_left_out:
        return kind
    return _seat(kind, what) if parameter.name in SEAT_PARAMETERS else whole_number(kind, what)


def _operand(context: Any, builder: Any, coded: Any, kind: Any, code: Any) -> Any:
    """A name arrives as the number that `coded` makes of it."""
    if isinstance(kind, types.StringLiteral):
        return coded(kind.literal_value)
    if kind == types.unicode_type:
        code = context.compile_internal(builder, lambda name: coded(name), types.int64(kind), [code])
    return None if kind == types.none else Number(code)


def _result(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    """What a traced member gave, as numba holds a value of that type."""
    if kind == types.none:
        return context.get_dummy_value()
    if isinstance(kind, types.RangeType):
        start, stop = (code_of(bound, False) for bound in value.bounds)
        return cgutils.pack_struct(builder, [start, stop, I64(1)])
    if isinstance(kind, DiceType):
        faces, length = value
        array = context.make_array(kind)(context, builder)
        shape, size = [code_of(length, False)], I64(8)
        context.populate_array(array, data=faces.start, shape=shape, strides=[size], itemsize=size, meminfo=None)
        return array._getvalue()
    return code_of(value, False, as_truth=kind == types.boolean)


@cache
def _action(method: Any) -> Any:
    """The template that types a call of a table's method."""
    with_self = inspect.signature(method)
    form = with_self.replace(parameters=list(with_self.parameters.values())[1:])

    class Template(templates.AbstractTemplate):  # type: ignore[misc]
        key, prefer_literal = method, True

        def generic(self, args: Any, kws: Any) -> Any:
            try:
                given = form.bind(*args, **kws).arguments
            except TypeError as error:
                raise CodeError(f"{error}. Write table.{method.__name__}({', '.join(form.parameters)}).") from None
            kinds = [
                _argument_type(method.__name__, parameter, given.get(name, types.none))
                for name, parameter in form.parameters.items()
            ]
            return templates.signature(_RESULTS[form.return_annotation], *kinds, recvr=self.this).replace(pysig=form)

    @lower_builtin(method, TableType, types.VarArg(types.Any))  # type: ignore[untyped-decorator]
    def call(context: Any, builder: Any, signature: Any, codes: Any) -> Any:
        with tracing(context, builder, signature.args[0].use, codes[0]) as table:
            coded = signature.args[0].table._coded
            pairs = zip(signature.args[1:], codes[1:], strict=True)
            given = [_operand(context, builder, coded, kind, code) for kind, code in pairs]
            return _result(context, builder, signature.return_type, getattr(table, method.__name__)(*given))

    return Template


def _member_type(kind: TableType, name: str) -> Any:
    if name not in kind.table._members():
        return None
    member = getattr(kind.table, name)
    if not isinstance(member, property):
        return types.BoundFunction(_action(member), kind)
    result = member.fget.__annotations__["return"]
    return MemoryType(kind.use) if result is Memory else _RESULTS[result]


@templates.infer_getattr
class _TableMembers(templates.AttributeTemplate):  # type: ignore[misc]
    key = TableType

    def generic_resolve(self, kind: TableType, name: str) -> Any:
        return _member_type(kind, name)


@lower_getattr_generic(TableType)  # type: ignore[untyped-decorator]
def _read_table(context: Any, builder: Any, kind: TableType, handle: Any, name: str) -> Any:
    result = _member_type(kind, name)
    if isinstance(result, MemoryType):
        return handle
    with tracing(context, builder, kind.use, handle) as table:
        return _result(context, builder, result, getattr(table, name))


@templates.infer_getattr
class _Memories(templates.AttributeTemplate):  # type: ignore[misc]
    key = MemoryType

    def generic_resolve(self, kind: MemoryType, name: str) -> Any:
        if name in kind.memory.per_seat:
            return RowType(kind.use, name)
        return types.int64 if name in kind.memory.single else None


@lower_getattr_generic(MemoryType)  # type: ignore[untyped-decorator]
def _recall(context: Any, builder: Any, kind: MemoryType, handle: Any, name: str) -> Any:
    if name in kind.memory.per_seat:
        return handle
    with tracing(context, builder, kind.use, handle) as table:
        return table._recall(kind.memory.single.index(name)).code


@lower_setattr_generic(MemoryType)  # type: ignore[untyped-decorator]
def _remember(context: Any, builder: Any, signature: Any, codes: Any, name: str) -> None:
    with tracing(context, builder, signature.args[0].use, codes[0]) as table:
        table._remember(signature.args[0].memory.single.index(name), Number(codes[1]))


@templates.infer_global(operator.getitem)
@templates.infer_global(operator.setitem)
class _BySeat(templates.AbstractTemplate):  # type: ignore[misc]
    def generic(self, args: Any, kws: Any) -> Any:
        row = args[0]
        if not isinstance(row, RowType):
            return None
        seat = whole_number(args[1], "a seat")
        if len(args) == 2:
            return templates.signature(types.int64, row, seat)
        return templates.signature(types.none, row, seat, whole_number(args[2], f"memory.{row.memory_name}[seat]"))


@lower_builtin(operator.getitem, RowType, types.int64)  # type: ignore[untyped-decorator]
@lower_builtin(operator.setitem, RowType, types.int64, types.int64)  # type: ignore[untyped-decorator]
def _by_seat(context: Any, builder: Any, signature: Any, codes: Any) -> Any:
    row = signature.args[0]
    with tracing(context, builder, row.use, codes[0]) as table:
        seat, *value = map(Number, codes[1:])
        cell = table._cell_for_seat(len(row.memory.single), row.memory.per_seat.index(row.memory_name), seat)
        found = table._remember(cell, *value) if value else table._recall(cell)
        return _result(context, builder, signature.return_type, found)
