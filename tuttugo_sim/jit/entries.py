"""Calls from one piece of compiled code to another, by address. An *entry* takes whole numbers and returns nothing."""

from collections.abc import Sequence
from typing import Any

from numba import types

from .steps.machine.lanes import Lanes
from .steps.machine.vectors import Code


def address_of_entry(entry: Any) -> int:
    """Where its machine code lies."""
    (result,) = entry.overloads.values()
    return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))


def call_entry(lanes: Lanes, address: Code, operands: Sequence[Code]) -> None:
    """Writes a call of the entry at an address, and passes on what that raises."""
    builder, convention = lanes.builder, lanes.context.call_conv
    takes = (types.int64,) * len(operands)
    entry = builder.inttoptr(address, convention.get_function_type(types.none, takes).as_pointer())
    status, _ = convention.call_function(builder, entry, types.none, takes, operands)
    with builder.if_then(status.is_error, likely=False):
        convention.return_status_propagate(builder, status)
