"""Ends the program without taking Python's modules apart one by one, which would only delay the prompt."""

import atexit
import os
import sys
from collections.abc import Callable


def run_and_leave(main: Callable[[], None]) -> None:
    """Runs a program's `main`. After the threads and the other exit handlers have finished, the process just ends."""
    statuses: list[object] = []
    atexit.register(_leave, statuses)  # the first to be registered runs last
    try:
        main()
    except SystemExit as leaving:
        statuses.append(leaving.code)
        raise


def _leave(statuses: list[object]) -> None:
    if statuses == [0]:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(0)
