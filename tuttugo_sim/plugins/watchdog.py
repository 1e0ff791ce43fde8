"""Gets out of a designer's code that does not return.

It runs on a thread of its own, which Python need not wait for, and its loops ask whether that thread is abandoned.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

LONGEST_CALL_SECONDS = 20
_LOOK_SECONDS = 0.05
_TRIES = 50  # to reach a loop. Code that is stuck in a library has none, and is left behind

_abandoned = np.zeros(1, np.uint64)  # a thread's number, or 0


class Endless(Exception):
    """Its message is the file and line of the loop, if that is known."""


def never_returns(error: Endless) -> str:
    place = f", and was still in the loop at {error}" if str(error) else ""
    return f"gave no answer in {LONGEST_CALL_SECONDS} seconds{place}"


def leave_if_abandoned(lower: Any) -> None:
    """Writes the check into the function that numba is lowering."""
    builder, word = lower.builder, ir.IntType(64)
    abandoned = builder.load_atomic(builder.inttoptr(word(_abandoned.ctypes.data), word.as_pointer()), "monotonic", 8)
    with builder.if_then(builder.icmp_unsigned("!=", abandoned, word(0)), likely=False):
        kind = ir.FunctionType(lower.context.get_value_type(types.ulong), [])
        thread = builder.call(cgutils.get_or_insert_function(builder.module, kind, "PyThread_get_thread_ident"), [])
        with builder.if_then(builder.icmp_unsigned("==", abandoned, builder.zext(thread, word))):
            lower.return_exception(Endless, (f"{lower.loc.filename}, line {lower.loc.line}",))


def watched(task: Callable[[], None], doing: Callable[[], object], is_called_off: Callable[[], object]) -> None:
    """`doing` tells one call of the designer's code from the next, and is None between them."""
    done, last, looks = Future[None](), None, 0
    thread = threading.Thread(target=_run, args=(task, done), daemon=True)
    thread.start()
    try:
        # Looks are counted, not seconds, so that a laptop may sleep.
        while looks * _LOOK_SECONDS < LONGEST_CALL_SECONDS and not (looks and is_called_off()):
            thread.join(_LOOK_SECONDS)
            if done.done():
                return done.result()
            now = doing()
            last, looks = now, looks + 1 if now is not None and now == last else 0
    finally:
        _abandon(thread, done)
    if done.done():
        return done.result()
    raise Endless("")


def _run(task: Callable[[], None], done: Future[None]) -> None:
    try:
        task()
        done.set_result(None)
    except BaseException as error:
        done.set_exception(error)


def _abandon(thread: threading.Thread, done: Future[None]) -> None:
    """Other threads may be abandoned at the same time, so this one is named again and again."""
    for _ in range(_TRIES):
        if done.done():
            break
        _abandoned[0] = thread.ident or 0
        thread.join(_LOOK_SECONDS / 5)
        _abandoned[0] = 0
