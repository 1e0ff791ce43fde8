"""Compiles a house rule's moments for a kernel to call."""

from typing import Any

from numba import types

from ...jit.compiling import first
from ...jit.steps import step
from ...jit.steps.machine.lanes import current
from ..calls import Entry
from ..compiler.entries import compile_entry_function, compiled_entry, unpacked
from ..compiler.explain import CodeError, first_unfit_return
from ..compiler.pipeline import CheckedFunction
from ..window.numba_types import compiled_method, opener
from ..window.traced import WindowUse
from .checks import AskingRuleCompiler, HouseRuleCompiler
from .rule import RETURNS_NOTHING, HouseRule
from .table import FORMS, BaseTable

_is_called_off = compiled_method(BaseTable._is_called_off)


def compiled_rule(rule: HouseRule, moment: str) -> Entry:
    """The entry for one of its moments."""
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
