"""Gets out of a designer's code that does not return.

The code runs on a thread of its own, which Python need not wait for. Compiled loops ask whether their thread has been
abandoned, and plain Python is sent an exception.
"""

import contextvars
import ctypes
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any, TypeVar

import numpy as np
from llvmlite import ir

from ..base.arrays import Array
from ..base.errors import EndlessError, PolicyError
from ..jit.instructions import call_by_name
from ..jit.steps import lane_number, raise_if
from ..jit.steps.machine.lanes import current
from .compiler.thread_state import place_of, place_of_failure
from .libraries import nested_place, place_in

T = TypeVar("T")

LONGEST_CALL_SECONDS = 20
_POLL_SECONDS = 0.05
_TRIES = 50  # to reach a loop. Code that is stuck in a library has none, and is left behind

_C_LONG = ir.IntType(8 * ctypes.sizeof(ctypes.c_ulong))

_abandoned = np.zeros(1, np.uint64)  # a thread's number, or 0


class Endless(Exception):
    """A call gave no answer in time. The message is the file and line of the loop, if that is known."""

    def in_words(self) -> str:
        """What happened, to follow the name of a plugin."""
        where = f", and was still in the loop at {self}" if str(self) else ""
        return f"gave no answer in {LONGEST_CALL_SECONDS} seconds{where}"


def abandoned_address() -> int:
    """Where compiled code finds the number of the thread that has been abandoned."""
    return _abandoned.ctypes.data


@contextmanager
def _if_abandoned(builder: Any, address: Any) -> Iterator[None]:
    """Code written inside runs if this thread has been abandoned."""
    word = ir.IntType(64)
    abandoned = builder.load_atomic(builder.inttoptr(address, word.as_pointer()), "monotonic", 8)
    with builder.if_then(builder.icmp_unsigned("!=", abandoned, word(0)), likely=False):
        thread = call_by_name(builder, "PyThread_get_thread_ident", _C_LONG)
        with builder.if_then(builder.icmp_unsigned("==", abandoned, builder.zext(thread, word))):
            yield


def leave_if_abandoned(lower: Any) -> None:
    """Writes into the function that numba is lowering: raise `Endless` if this thread has been abandoned."""
    with _if_abandoned(lower.builder, ir.IntType(64)(abandoned_address())):
        lower.return_exception(Endless, (place_of(lower.loc),))


def leave_loop_if_abandoned(window: Any) -> None:
    """Likewise into a loop of a step. The record is told the lane of a game that is still in that loop."""
    lanes = current.get()
    places = [loop.place for loop in lanes.loops if loop.place] or [lanes.checked_at]
    with _if_abandoned(lanes.builder, window.abandoned.code), lanes.uncut(), lanes.one_by_one():
        window.lane = lane_number()
        raise_if(True, Endless(nested_place(places[0], places[-1])))


def watched(
    task: Callable[[], T], current_call: Callable[[], object], stop: Array | None = None, seconds: float = 0
) -> T:
    """Runs `task`. It raises `Endless` if one call of the designer's code takes too long, or lasts after `stop` is set.

    `current_call` tells one such call from the next, and is None between them. An error that `task` raises gets a
    `place`: the designer's line at which it failed, if there is one.
    """
    done = Future[T]()
    thread = threading.Thread(target=contextvars.copy_context().run, args=(_run, task, done), daemon=True)
    thread.start()
    try:
        last_call, polls = None, 0  # polls are counted, not seconds, so that a laptop may sleep
        while thread.is_alive() and polls * _POLL_SECONDS < (seconds or LONGEST_CALL_SECONDS):
            if polls and stop is not None and stop[0]:
                break
            thread.join(_POLL_SECONDS)
            call = current_call()
            polls = polls + 1 if call is not None and call == last_call else 0
            last_call = call
    finally:
        stack = _end(thread)
    if stack:
        raise Endless(place_in(stack))
    return done.result()


def failure_in_play(error: Exception, subject: str, what: str = "", then: str = "") -> PolicyError:
    """The error to show for one that came out of `watched`. `what` says what happened, if `error` itself does not."""
    place = getattr(error, "place", "")
    if isinstance(error, Endless):
        what = error.in_words()
    message = f"{subject} {what or f'raised {error!r}'}. {then}".rstrip()
    kind = EndlessError if isinstance(error, Endless) else PolicyError
    return kind(f"{place}: {message}" if place else message)


def _run(task: Callable[[], T], done: Future[T]) -> None:
    try:
        done.set_result(task())
    except BaseException as error:
        vars(error)["place"] = place_of_failure() or place_in(traceback.extract_tb(error.__traceback__))
        done.set_exception(error)


def _end(thread: threading.Thread) -> traceback.StackSummary | None:
    """Ends a thread, if it can. Returns its stack unless it had ended or was in a compiled loop."""
    number = thread.ident or 0
    for _ in range(_TRIES):  # other threads may be abandoned at the same time, so this one is named again and again
        if thread.is_alive():
            _abandoned[0] = number
            thread.join(_POLL_SECONDS / 5)
            _abandoned[0] = 0
    if not thread.is_alive():
        return None
    stack = traceback.extract_stack(sys._current_frames().get(number))
    # Plain Python gets this at its next instruction, and `except Exception` does not catch it.
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(number), ctypes.py_object(GeneratorExit))
    return stack
