"""Shows the learner the variables that a house rule reads after a decision, since they are part of the position.

Before each call that may ask, the rule is made to copy those variables into the window's record.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
from numba import types
from numba.core import analysis, ir
from numba.extending import intrinsic, overload

from ...base.limits import LOCAL_LIST_ITEMS, MOST_LOCALS
from ...jit.for_numba.native import flat_array
from ...jit.steps.machine.vectors import I64
from ..compiler.statements import Statements, operation_of
from ..window.record import WINDOW
from .table import FORMS

_LOCALS_START = WINDOW.fields["locals"][1]  # type: ignore[index]
_ROOM = types.int64[::1]
_SCALARS = types.Integer | types.Boolean | types.Float


def show_variables(function: Any, table: ir.Var) -> None:
    """Adds that copying to numba's intermediate form of a function that has the table."""
    statements = Statements(function)
    asking = {id(statement) for statement in _calls_that_may_ask(statements, table)}
    of_numbers = {each.target.name for each in statements if _may_give_numbers(each)}
    of_numbers -= statements.with_copies({table.name} | {each.target.name for each in statements if _is_code(each)})
    graph = analysis.compute_cfg_from_blocks(function.blocks)
    usage = analysis.compute_use_defs(function.blocks)
    live_on_entry = analysis.compute_live_map(graph, function.blocks, usage.usemap, usage.defmap)
    set_on_entry = _surely_set(graph, usage.defmap)
    for label, block in function.blocks.items():
        live = {name for following, _ in graph.successors(label) for name in live_on_entry[following]}
        for place in reversed(range(len(block.body))):
            statement = block.body[place]
            live -= _assigned([statement])
            if id(statement) in asking:
                has_value = set_on_entry.get(label, set()) | _assigned(block.body[:place])
                names = sorted(name for name in live & has_value & of_numbers if not name.startswith("$"))
                block.body[place:place] = _showing(function, block.scope, table, names, statement.loc)
            live |= {each.name for each in statement.list_vars()} - _assigned([statement])
            live |= {each.name for each in getattr(getattr(statement, "value", None), "list_vars", list)()}


def _calls_that_may_ask(statements: Statements, table: ir.Var) -> Iterator[Any]:
    for statement, how, attribute in statements.uses_of(table):
        if attribute in FORMS:
            yield from (use.statement for use in statements.uses_of(statement.target) if use.how == "call")
        elif how == "other" and operation_of(statement) == "call":  # of a helper
            yield statement


def _may_give_numbers(statement: Any) -> bool:
    return isinstance(statement, ir.Assign) and not _is_code(statement)


def _is_code(statement: Any) -> bool:
    is_global = isinstance(statement, ir.Assign) and isinstance(statement.value, ir.Global | ir.FreeVar)
    return operation_of(statement) == "make_function" or (is_global and callable(statement.value.value))


def _assigned(statements: list[Any]) -> set[str]:
    return {each.target.name for each in statements if isinstance(each, ir.Assign)}


def _surely_set(graph: Any, assigned_in: dict[int, set[str]]) -> dict[int, set[str]]:
    """By block: the variables that have a value on every path to it."""
    found: dict[int, set[str]] = {graph.entry_point(): set()}
    waiting = [graph.entry_point()]
    while waiting:
        label = waiting.pop()
        at_end = found[label] | assigned_in[label]
        for following, _ in graph.successors(label):
            if following not in found or not found[following] <= at_end:
                found[following] = found.get(following, at_end) & at_end
                waiting.append(following)
    return found


def _showing(function: Any, scope: Any, table: ir.Var, names: list[str], loc: Any) -> Iterator[Any]:
    for name in names:
        callee, result = scope.make_temp(loc), scope.make_temp(loc)
        shower = _shower(function.func_id.func_qualname, name.partition(".")[0])
        yield ir.Assign(ir.Global("show", shower, loc), callee, loc)
        yield ir.Assign(ir.Expr.call(callee, [table, ir.Var(scope, name, loc)], (), loc), result, loc)


@cache
def _shower(function: str, variable: str) -> Any:
    """The compiled function of (table, value) that copies one variable."""

    def emit(context: Any, builder: Any, signature: Any, codes: Any) -> Any:
        table, kind = signature.args
        places, size = table.use.local_places, _size_of(kind)
        start = sum(map(len, places.values()))
        place = places.setdefault((function, variable, size), range(start, start + size))
        if place and place.stop <= MOST_LOCALS:
            address = builder.add(builder.extract_value(codes[0], 0), I64(_LOCALS_START + 8 * place.start))
            room = flat_array(context, builder, _ROOM, address, I64(size))
            context.compile_internal(builder, _copy_whole, types.none(kind, _ROOM), [codes[1], room])
        return context.get_dummy_value()

    return intrinsic(lambda context, table, value: (types.none(table, value), emit))


def _size_of(kind: Any) -> int:
    """How many numbers show a value of this type."""
    if isinstance(kind, _SCALARS):
        return 1
    if isinstance(kind, types.Optional):
        return 1 + _size_of(kind.type)
    if isinstance(kind, types.BaseTuple):
        return sum(map(_size_of, kind))
    is_flat = isinstance(kind, types.IterableType) and not isinstance(kind, types.IteratorType | types.UnicodeType)
    return 2 + LOCAL_LIST_ITEMS if is_flat and isinstance(kind.iterator_type.yield_type, _SCALARS) else 0


def _copy_whole(value: object, room: object) -> None:
    _copy(value, room)


def _copy(value: object, room: object) -> None:
    """Writes the numbers that show a value: a list's are its length, its sum and its first items."""


@overload(_copy, strict=False)  # type: ignore[untyped-decorator]
def _compiled_copy(value: Any, room: Any) -> Any:
    def scalar(value: Any, room: Any) -> None:
        room[0] = np.int64(min(max(value * scale, -(2**62)), 2**62)) if value == value else 0

    def optional(value: Any, room: Any) -> None:
        room[0] = value is None
        if value is not None:
            _copy(_unless_none(value), room[1:])

    def of_tuple(value: Any, room: Any) -> None:
        _copy(value[0], room)
        _copy(value[1:], room[first_size:])

    def of_list(value: Any, room: Any) -> None:
        room[: 2 + LOCAL_LIST_ITEMS] = 0
        for item in value:
            if room[0] < LOCAL_LIST_ITEMS:
                _copy(item, room[2 + room[0] :])
                room[1] += room[2 + room[0]]
            room[0] += 1

    if not _size_of(value):
        return lambda value, room: None
    if isinstance(value, _SCALARS):
        scale = 1000 if isinstance(value, types.Float) else 1
        return scalar
    if isinstance(value, types.BaseTuple):
        first_size = _size_of(value[0])
        return of_tuple
    return optional if isinstance(value, types.Optional) else of_list


@intrinsic  # type: ignore[untyped-decorator]
def _unless_none(context: Any, value: Any) -> Any:
    return value.type(value.type), lambda context, builder, signature, codes: codes[0]
