"""Compiles a house rule's moments for a kernel to call."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ...base.errors import PolicyError
from ...jit.compiling import Array
from ...jit.memory import first
from ...jit.steps.numbers import Number
from ..calls import Entry, as_entry, compiled_entry
from ..compiler import jitted
from ..explaining import Slip, where_it_returns
from ..parameters import unpacked
from ..recipes import cook
from ..snapshots import Code
from .advice import advice_on
from .numba_types import TableType
from .rule import RETURNS_NOTHING, HouseRule
from .strict import strictly_jitted
from .table import IGNORES_SEATS
from .traced import Use, tracing


def callees(rules: Sequence[HouseRule], moment: str) -> Array:
    """A row for each rule that has this moment: its entry's addresses and its number."""
    rows = [(*entry_for(rule, moment).addresses, number) for number, rule in enumerate(rules) if moment in rule.code]
    return np.array(rows, np.int64).reshape(-1, 3)


def use_of_seats(rules: Sequence[HouseRule], moment: str) -> int:
    uses = (entry_for(rule, moment).function.use for rule in rules if moment in rule.code)
    return max((use.of_seats for use in uses), default=IGNORES_SEATS)


def entry_for(rule: HouseRule, moment: str) -> Entry:
    setting = rule.interface.table, rule.memory, moment
    try:
        return compiled_entry(rule, moment, partial(_entry_point, Use(*setting)), setting)
    except PolicyError as error:
        raise PolicyError(f"{error} {advice_on(str(error), rule)}".rstrip()) from None


def _entry_point(use: Use, code: Code, like: tuple[Any, ...]) -> Any:
    kind, function = TableType(use), cook(code.recipe, {jitted: strictly_jitted})
    function.targetoptions["forceinline"] = True

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.function.attributes.add("optsize")  # as the rule is, which becomes part of it
        with tracing(context, builder, use, handle := cgutils.pack_struct(builder, arguments)) as table:
            table._at.lane, table._at.rule = map(Number, arguments[1:])
            table._at.moment = use.table._MOMENTS.index(use.moment)
        return handle

    table_at = intrinsic(lambda _, address, lane, rule: (kind(types.int64, types.int64, types.int64), emit))

    def entry(address: int, lanes: int, arguments_address: int, rule: int) -> None:
        arguments = unpacked(arguments_address, like)
        while lanes:
            function(table_at(address, first(lanes), rule), *arguments)
            lanes &= lanes - 1

    compiled = as_entry(entry)
    if function.nopython_signatures[-1].return_type != types.none:
        place, _, what = where_it_returns(function, lambda result: result == types.none).rpartition(": ")
        raise Slip(f"{what}. {RETURNS_NOTHING}", place=place)
    compiled.use = use
    return compiled
