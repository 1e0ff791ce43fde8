"""Compiles a house rule's moments for a kernel to call."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numba import types

from ...base.arrays import Array
from ...jit.native import first
from ...jit.steps import step
from ...jit.steps.machine.lanes import current
from ..calls import Entry, compile_entry_function, compiled_entry
from ..compiler.explain import CodeError, first_unfit_return
from ..compiler.pipeline import CheckedFunction
from ..parameters import unpacked
from ..window.numba_types import compiled_method, opener
from ..window.traced import WindowUse
from .checks import AskingRuleCompiler, HouseRuleCompiler
from .rule import RETURNS_NOTHING, HouseRule
from .table import FORMS, REMEMBER, BaseTable

_is_called_off = compiled_method(BaseTable._is_called_off)


def uses_of(rule: HouseRule) -> list[WindowUse]:
    """What each moment of a pinned rule does with its table. This compiles it."""
    return [entry_for(rule, moment).source.use for moment in rule.code]


def decisions_of(rule: HouseRule) -> list[tuple[str, str]]:
    """The name of each decision that a pinned rule can ask, and the method that does."""
    return [decision for use in uses_of(rule) for decision in use.decisions.items()]


def only_measures(rule: HouseRule) -> bool:
    """Whether a pinned rule does nothing but remember."""
    return all(use.actions <= {REMEMBER} for use in uses_of(rule))


def callees(rules: Sequence[HouseRule], moment: str) -> Array:
    """A row for each rule that has this moment: its entry's addresses and its number."""
    rows = [(*entry_for(rule, moment).addresses, number) for number, rule in enumerate(rules) if moment in rule.code]
    return np.array(rows, np.int64).reshape(-1, 3)


def entry_for(rule: HouseRule, moment: str) -> Entry:
    """The compiled entry for a moment. It is called with a window's record, and the rule's number."""
    use = WindowUse(rule.interface.table, moment, rule.memory)
    compiler = AskingRuleCompiler if rule.code[moment].first_uses.keys() & FORMS else HouseRuleCompiler
    return compiled_entry(rule, moment, use, _entry_point, compiler)


@step
def _clear_locals(window: Any) -> None:
    for place in range(len(window.locals)):
        window.locals[place] = 0


def _entry_point(use: WindowUse, function: CheckedFunction, kind: Any) -> Any:
    def begin_call(table: Any) -> None:
        current.get().builder.function.attributes.add("optsize")  # as the rule is, which becomes part of it
        if use.decisions:
            _clear_locals(table._window)

    table_at = opener(use, begin_call)

    def entry(address: int, lanes: int, arguments_address: int, rule: int) -> None:
        arguments = unpacked(arguments_address, kind)
        while lanes:
            table = table_at(address, first(lanes), rule)
            if not _is_called_off(table):
                function(table, *arguments)
            lanes &= lanes - 1

    compiled = compile_entry_function(entry)
    if function.nopython_signatures[-1].return_type != types.none:
        location, returned = first_unfit_return(function, lambda kind: kind == types.none)
        raise CodeError(f"it returns {returned}. {RETURNS_NOTHING}", location)
    return compiled
