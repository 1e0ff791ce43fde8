"""Gets out of a designer's code that does not return.

The code runs on a thread of its own, which Python need not wait for. Compiled loops ask whether their thread has been
abandoned, and plain Python is sent an exception.
"""

import ctypes
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

import numpy as np
from llvmlite import ir
from numba import types

from .compiler.thread_state import call_c, place_of, place_of_failure

T = TypeVar("T")

LONGEST_CALL_SECONDS = 20
_POLL_SECONDS = 0.05
_TRIES = 50  # to reach a loop. Code that is stuck in a library has none, and is left behind

_abandoned = np.zeros(1, np.uint64)  # a thread's number, or 0


class Endless(Exception):
    """A call gave no answer in time. The message is the file and line of the loop, if that is known."""

    def in_words(self) -> str:
        """What happened, to follow the name of a plugin."""
        where = f", and was still in the loop at {self}" if str(self) else ""
        return f"gave no answer in {LONGEST_CALL_SECONDS} seconds{where}"


class _Ended(BaseException):
    """Ends plain Python that nobody waits for any more."""


def end_python_thread(number: int) -> None:
    """Ends a thread that runs plain Python, at its next instruction."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(number), ctypes.py_object(_Ended))


def leave_if_abandoned(lower: Any) -> None:
    """Writes into the function that numba is lowering: raise `Endless` if this thread has been abandoned."""
    builder, word = lower.builder, ir.IntType(64)
    address = builder.inttoptr(word(_abandoned.ctypes.data), word.as_pointer())
    abandoned = builder.load_atomic(address, "monotonic", 8)
    with builder.if_then(builder.icmp_unsigned("!=", abandoned, word(0)), likely=False):
        thread = call_c(builder, "PyThread_get_thread_ident", lower.context.get_value_type(types.ulong))
        with builder.if_then(builder.icmp_unsigned("==", abandoned, builder.zext(thread, word))):
            lower.return_exception(Endless, (place_of(lower.loc),))


def watched(task: Callable[[], T], current_call: Callable[[], object], is_stopped: Callable[[], object]) -> T:
    """Runs `task`, and raises `Endless` if one call of the designer's code in it takes too long.

    `current_call` tells one such call from the next, and is None between them. An error that `task` raises gets a
    `place`: the line at which compiled code failed, if it did.
    """
    done = Future[T]()
    thread = threading.Thread(target=_run, args=(task, done), daemon=True)
    thread.start()
    try:
        _wait(thread, current_call, is_stopped)
    finally:
        _abandon(thread, done)
    if not done.done():
        raise Endless("")
    return done.result()


def _run(task: Callable[[], T], done: Future[T]) -> None:
    try:
        done.set_result(task())
    except BaseException as error:
        vars(error)["place"] = place_of_failure()
        done.set_exception(error)


def _wait(thread: threading.Thread, current_call: Callable[[], object], is_stopped: Callable[[], object]) -> None:
    """Returns when the thread has ended, or is not worth waiting for."""
    last_call, polls = None, 0  # polls are counted, not seconds, so that a laptop may sleep
    while thread.is_alive() and polls * _POLL_SECONDS < LONGEST_CALL_SECONDS:
        if polls and is_stopped():
            return
        thread.join(_POLL_SECONDS)
        call = current_call()
        is_same_call = call is not None and call == last_call
        polls = polls + 1 if is_same_call else 0
        last_call = call


def _abandon(thread: threading.Thread, done: Future[Any]) -> None:
    """Other threads may be abandoned at the same time, so this one is named again and again."""
    for _ in range(_TRIES):
        if done.done():
            break
        _abandoned[0] = thread.ident or 0
        thread.join(_POLL_SECONDS / 5)
        _abandoned[0] = 0
