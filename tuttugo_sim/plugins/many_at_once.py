"""Compiles a busy function of the designer's a second time, as a step, so that it serves many games at once.

That takes a moment, and pays only in a long run. It changes no result: a function that a step cannot hold, as with
lists, stays as it is. One that fails in lanes is put back, and the block is played again.
"""

import threading
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from ..base.arrays import Array
from ..jit.entries import write_call
from ..jit.steps import StepKernel, StepRecord, for_each_game, games_in_play
from ..jit.steps.machine.control import branches, masked
from ..jit.steps.machine.lanes import POOL, Host, current
from ..jit.steps.machine.numbers import Number, negated
from ..jit.steps.machine.values import whole_number
from ..jit.steps.machine.vectors import I1, I64
from ..jit.steps.python.calls import call
from .calls import Source, sources
from .watchdog import leave_loop_if_abandoned
from .window.in_lanes import WindowInLanes
from .window.record import NO_RULE
from .window.window import BaseView

BUSY_CALLS = 5_000_000  # about a twentieth of a second's
_FEW_GAMES = 3  # so many are still served one by one

_compiling = threading.Lock()


class Promoter:
    """Looks after the designer's functions that one job's kernel calls."""

    def __init__(self, callees: Iterable[Array]) -> None:
        slots = {int(slot) for rows in callees for slot in rows[:, 0]}
        self._sources = [sources[slot] for slot in slots if slot in sources]

    def count(self, calls: int) -> None:
        """Notes a block in which they were called so often in all, and compiles again those that are now busy."""
        for source in self._sources:
            source.calls += calls
            if source.calls >= BUSY_CALLS and not source.in_lanes and _compiling.acquire(blocking=False):
                try:
                    _promote(source)
                finally:
                    _compiling.release()

    def demote(self) -> bool:
        """Has them all serve a game at a time from now on. Returns whether any did not."""
        promoted = [source for source in self._sources if source.is_promoted]
        for source in promoted:
            source.slot[0] = source.address
        return bool(promoted)


def _promote(source: Source) -> None:
    if source.in_lanes:  # another thread has just done it, and kernels may be running that code
        return
    source.in_lanes = StepKernel(partial(_serve, source), scalar=False)
    with suppress(Exception):  # which only says what a step cannot do
        source.slot[0] = source.in_lanes.address_for(0, 0, 0, 0)


def _serve(source: Source, *operands: Number) -> None:
    """Writes an entry that does what the source's own does. It raises if the function cannot be a step."""
    builder = current.get().builder
    address, asking, arguments_address, number = operands
    for are_few in branches(Number(builder.ctpop(asking.code)) <= _FEW_GAMES):
        if are_few:
            write_call(builder, I64(source.address), [each.code for each in operands])
        else:
            _serve_all(source, address.code, asking.code, _arguments_at(arguments_address, source.layout), number.code)


def _arguments_at(address: Number, layout: Any) -> list[Any]:
    """The function's parameters, as `packed` wrote them."""
    record = StepRecord(address, layout, read_only=True)
    arguments = []
    for name in layout.names:
        value = getattr(record, name)
        if layout[name].shape:
            value = tuple(value[place] for place in range(value.shape[0]))
        arguments.append(value != 0 if layout[name] == np.bool_ else value)
    return arguments


def _serve_all(source: Source, address: Any, asking: Any, arguments: list[Any], number: Any) -> None:
    """Writes the pass over the pool. The number is a rule's own, or has a bit for each of a policy's seats."""
    lanes = current.get()
    builder = lanes.builder
    is_policy = issubclass(source.use.window, BaseView)
    window: Any = WindowInLanes(source.use, address, I64(NO_RULE) if is_policy else number)
    window._note_call()
    lanes.host = Host(
        follows_numba=True,
        at_each_round=lambda: leave_loop_if_abandoned(window._window),
        stand_in=source.function.as_step,
    )

    def serve() -> None:
        with masked(Number(lanes.mask_of(asking), is_truth=True)):
            if is_policy:
                with masked(call(window._is_asked, Number(number)) != 0):
                    answer = call(source.function.py_func, window, *arguments)
                    with lanes.checking("an answer"):
                        window._game.answer = whole_number(answer)
            else:
                with masked(negated(window._is_called_off())):
                    call(source.function.py_func, window, *arguments)

    games_in_play().set(POOL - Number(builder.ctlz(asking, I1(1))))
    for_each_game(serve)
