"""Lets a kernel call a designer's function, or a learner, by address.

The kernel therefore stays in the disk cache whatever the function, and parameters stay run-time values.
"""

from typing import Any, NamedTuple

import numpy as np

from ..base.arrays import Record
from ..jit.entries import write_call
from ..jit.steps import StepKernel, StepRecord, array_at, counted_loop, read_flag
from ..jit.steps.machine.lanes import current
from .window.traced import WindowUse


class Callee:
    """`entry(record's address, lanes, arguments' address, a number of the caller's)`, compiled by numba.

    Kernels call it through its `slot`, an array that holds its address, so that a faster entry can take over mid-run.
    """

    def __init__(self, entry: Any, address: int) -> None:
        self.entry = entry
        self.address = address
        self.slot = np.array([address])


class Source(Callee):
    """An entry that calls a designer's function in each lane, with all that it takes to compile that again."""

    def __init__(self, entry: Any, address: int, function: Any, layout: np.dtype[Any], use: WindowUse) -> None:
        super().__init__(entry, address)
        self.function = function  # a `CheckedFunction`
        self.layout = layout  # of its packed arguments
        self.use = use

        # For `many_at_once`.
        self.calls = 0
        self.in_lanes: StepKernel | None = None  # once that has been tried

    @property
    def is_promoted(self) -> bool:
        """Whether the slot holds the entry for many games at once."""
        return bool(self.slot[0] != self.address)


sources: dict[int, Source] = {}  # by the address of its slot


class Entry(NamedTuple):
    """A callee with its arguments."""

    callee: Callee
    arguments: int  # their address

    @property
    def addresses(self) -> tuple[int, int]:
        """Those of the slot and of the arguments."""
        return self.callee.slot.ctypes.data, self.arguments

    @property
    def source(self) -> Source:
        """What it was compiled from, if that is a designer's."""
        return sources[self.addresses[0]]


def call_each(callees: Any, record: Any) -> None:
    """In a step: calls entries for the step's games. A row of `callees` is an entry's addresses and the number."""
    is_from_kernel = isinstance(record, StepRecord)  # a house rule's call of a policy is part of its own
    lanes = current.get()
    with lanes.once_for_all() as asking:
        for row in counted_loop(0, callees.shape[0]):
            slot, arguments, number = (callees[row][place] for place in range(3))
            operands = [record.address.code, asking, arguments.code, number.code]
            record.calls += is_from_kernel
            write_call(lanes.builder, read_flag(array_at(slot, 1)).code, operands)
            record.calls += is_from_kernel


def call_under_way(record: Record) -> object:
    """What tells one call of a designer's function from the next. It is None between them."""
    calls = int(record.calls)
    return (calls, int(record.lane)) if calls % 2 else None
