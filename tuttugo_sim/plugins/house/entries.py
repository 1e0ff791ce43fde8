"""Compiles a house rule's moments for a kernel to call."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ...jit.compiling import Array
from ...jit.memory import first
from ...jit.steps.machine.numbers import Number
from ..calls import Entry, compile_entry_function, compiled_entry
from ..compiler.explain import CodeError, first_unfit_return
from ..compiler.pipeline import CheckedFunction
from ..parameters import unpacked
from .checks import HouseRuleCompiler
from .numba_types import TableType
from .rule import RETURNS_NOTHING, HouseRule
from .table import IGNORES_SEATS
from .traced import TableUse, tracing


def callees(rules: Sequence[HouseRule], moment: str) -> Array:
    """A row for each rule that has this moment: its entry's addresses and its number."""
    rows = [(*entry_for(rule, moment).addresses, number) for number, rule in enumerate(rules) if moment in rule.code]
    return np.array(rows, np.int64).reshape(-1, 3)


def use_of_seats(rules: Sequence[HouseRule], moment: str) -> int:
    """The most that any rule does at this moment with the amounts that a table has by seat."""
    uses = [entry_for(rule, moment).function.use for rule in rules if moment in rule.code]
    return max((use.of_seats for use in uses), default=IGNORES_SEATS)


def entry_for(rule: HouseRule, moment: str) -> Entry:
    """The compiled entry for a moment. It is called with a table's record, and the rule's number."""
    variety = rule.interface.table, rule.memory, moment
    return compiled_entry(rule, moment, partial(_entry_point, TableUse(*variety)), HouseRuleCompiler, variety)


def _entry_point(use: TableUse, function: CheckedFunction, kind: Any) -> Any:
    def begin_call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        """Notes in the record whose call this is, for a message if it fails, and returns the table."""
        builder.function.attributes.add("optsize")  # as the rule is, which becomes part of it
        handle = cgutils.pack_struct(builder, arguments)
        with tracing(context, builder, signature.return_type, handle) as table:
            table._at.lane, table._at.rule = map(Number, arguments[1:])
            table._at.moment = use.table._MOMENTS.index(use.moment)
        return handle

    signature = TableType(use)(types.int64, types.int64, types.int64)
    table_at = intrinsic(lambda typing_context, address, lane, rule: (signature, begin_call))

    def entry(address: int, lanes: int, arguments_address: int, rule: int) -> None:
        arguments = unpacked(arguments_address, kind)
        while lanes:
            function(table_at(address, first(lanes), rule), *arguments)
            lanes &= lanes - 1

    compiled = compile_entry_function(entry)
    if function.nopython_signatures[-1].return_type != types.none:
        location, returned = first_unfit_return(function, lambda kind: kind == types.none)
        raise CodeError(f"it returns {returned}. {RETURNS_NOTHING}", location)
    compiled.use = use
    return compiled
