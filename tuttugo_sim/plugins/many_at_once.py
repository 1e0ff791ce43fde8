"""Compiles a busy function of the designer's a second time, as a step, so that it serves many games at once.

That takes a moment, and pays only in a long run. It changes no result: a function that a step cannot hold, as with
real numbers or lists, stays as it is. One that fails in lanes is put back, and the block is played again.
"""

import threading
from collections.abc import Iterable
from typing import Any

from numba import types
from numba.extending import intrinsic

from ..base.arrays import Array
from ..jit.entries import address_of_entry, call_entry
from ..jit.steps import for_each_game, games_in_play
from ..jit.steps.data.arrays import step_value
from ..jit.steps.machine.control import branches, masked
from ..jit.steps.machine.lanes import POOL, Host, Lanes, current, writing
from ..jit.steps.machine.numbers import Number, negated
from ..jit.steps.machine.values import whole_number
from ..jit.steps.machine.vectors import I1, I64
from ..jit.steps.python.calls import call
from .calls import ENTRY_TAKES, Source, compile_entry_function, sources
from .compiler.builtins import print_aside
from .compiler.pipeline import CheckedFunction
from .parameters import unpacked_at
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
            if source.calls >= BUSY_CALLS and not source.is_settled and _compiling.acquire(blocking=False):
                try:
                    source.is_settled = True
                    _promote(source)
                finally:
                    _compiling.release()

    def demote(self) -> bool:
        """Has them all serve a game at a time from now on. Returns whether any did not."""
        promoted = [source for source in self._sources if source.is_promoted]
        for source in promoted:
            source.slot[0] = address_of_entry(source.entry)
        return bool(promoted)


def _promote(source: Source) -> None:
    try:
        source.lanes_entry = compile_in_lanes(source)
    except Exception:  # numba wraps the reason, which only says what a step cannot do
        return
    source.slot[0] = address_of_entry(source.lanes_entry)


def compile_in_lanes(source: Source) -> Any:
    """An entry that does what the source's own does. It raises if the function cannot be a step."""

    def emit(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        with writing(Lanes(context, builder, scalar=False)) as lanes:
            asking = Number(builder.ctpop(operands[1]))
            for are_few in branches(asking <= _FEW_GAMES):
                if are_few:
                    call_entry(lanes, I64(address_of_entry(source.entry)), operands)
                else:
                    _serve_all(source, *operands)
        return context.get_dummy_value()

    body = intrinsic(lambda _, address, lanes, arguments, number: (types.none(*ENTRY_TAKES), emit))
    return compile_entry_function(lambda address, lanes, arguments, number: body(address, lanes, arguments, number))


def _serve_all(source: Source, address: Any, asking: Any, arguments_address: Any, number: Any) -> None:
    """Writes the pass over the pool. The number is a rule's own, or has a bit for each of a policy's seats."""
    lanes = current.get()
    builder = lanes.builder
    is_policy = issubclass(source.use.window, BaseView)
    window: Any = WindowInLanes(source.use, address, I64(NO_RULE) if is_policy else number)
    window._note_call()
    lanes.host = Host(at_each_round=lambda: leave_loop_if_abandoned(window._window), stand_in=_as_step)
    arguments = step_value(source.kind, unpacked_at(lanes.context, builder, arguments_address, source.kind), True)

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


def _as_step(function: Any) -> Any:
    """What a step calls in place of a helper of the designer's."""
    if function is print_aside:
        raise TypeError("it prints")
    if not isinstance(function, CheckedFunction):
        return function
    if function.declared or function.locals or "error_model" in function.targetoptions:
        raise TypeError("it has numba's own types or errors")
    return function.py_func
