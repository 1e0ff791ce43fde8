"""How many threads to use, and how to wait for them."""

import os
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from .limits import THREADS
from .progress import stop_if_asked

T = TypeVar("T")

_chosen: ContextVar[int] = ContextVar("threads", default=0)


def thread_count() -> int:
    """The user's choice, or else the cores that this process may use."""
    if _chosen.get():
        return _chosen.get()
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def using_threads(threads: object) -> Iterator[None]:
    """Sets the threads for playing, and for any solving that a policy sets off. None leaves them as they are."""
    count = _chosen.get() if threads is None else THREADS.read("threads", threads)
    token = _chosen.set(count)
    try:
        yield
    finally:
        _chosen.reset(token)


def first_done(futures: Collection[Future[T]], meanwhile: Callable[[], object] = lambda: None) -> Future[T]:
    """The first of the futures that is done. It waits for one, calling `meanwhile`, and Ctrl-C can end the wait."""
    while True:
        stop_if_asked()
        meanwhile()
        done, _ = wait(futures, 0.2, FIRST_COMPLETED)  # on Windows only a wait with a time-out can be interrupted
        for future in futures:
            if future in done:
                return future
