"""How many threads to use, and how to wait for them."""

import os
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from .limits import THREADS

T = TypeVar("T")

_chosen: ContextVar[int] = ContextVar("threads", default=0)


def thread_count() -> int:
    """The user's choice, or else the cores that this process may use."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return _chosen.get() or usable or 1


@contextmanager
def using_threads(threads: object) -> Iterator[None]:
    """Holds for playing and for any solving that a policy sets off. None leaves the count as it is."""
    token = _chosen.set(_chosen.get() if threads is None else THREADS.read("threads", threads))
    try:
        yield
    finally:
        _chosen.reset(token)


def interruptibly(task: Callable[[], T]) -> T:
    """Runs `task` on another thread, since Ctrl-C would wait for a kernel on this one."""
    pool = ThreadPoolExecutor(1)
    future = pool.submit(task)
    pool.shutdown(wait=False)
    return first_done([future]).result()


def first_done(futures: Collection[Future[T]]) -> Future[T]:
    # On Windows only a wait with a time-out can be interrupted.
    while not (done := wait(futures, 0.2, FIRST_COMPLETED).done):
        pass
    return done.pop()
