"""How many threads to use."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from .limits import THREADS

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
