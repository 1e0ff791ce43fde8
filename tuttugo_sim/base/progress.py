"""Progress and messages: a bar on a terminal or in a notebook, and an occasional line elsewhere."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from importlib.util import find_spec

from .bars import NotebookBar, TerminalBar
from .text import printable

_QUIET_SECONDS = 0.5
_FIRST_LINE_SECONDS = 5
_LINE_SECONDS = 20
_MOST_DRIFT = 3  # between the recent rate and the rate before. Beyond it, neither says what is to come
_LONGEST_ESTIMATE = 365 * 86400
_current: "ContextVar[Progress | None]" = ContextVar("progress", default=None)


WARNING = "Warning: "  # opens a note that is also told as it comes up


def tell(message: str) -> None:
    """On standard error. A notebook shows that in red, so there it is kept for warnings."""
    stream = sys.stdout if _in_notebook() and not message.startswith(WARNING) else sys.stderr
    if stream is not None:  # closed, and print would take None for standard output
        with suppress(OSError):
            print(printable(message), file=stream, flush=True)


@cache
def tell_once(message: str) -> None:
    tell(message)


def duration(seconds: float) -> str:
    for unit, size in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{max(seconds, 1):.0f} s"


class Progress:
    """Work done towards `total`. It shows nothing until the work has taken a noticeable time."""

    def __init__(self, label: str, total: float) -> None:
        self.label, self.total, self.done = label, total, 0.0
        self._started = time.monotonic()
        self._next_line = self._started + _FIRST_LINE_SECONDS
        self._steps: list[tuple[float, float]] = []  # time and work done: at the first step, and as the time doubles
        self._bar: NotebookBar | TerminalBar | None = None

    def advance(self, amount: float) -> None:
        self.done += amount
        now = time.monotonic()
        # The clock starts at the first step, as compiling must not count towards the rate.
        if now - self._steps[-1][0] > self._steps[-1][0] - self._steps[0][0] if self._steps else amount:
            self._steps.append((now, self.done))
        if now - self._started < _QUIET_SECONDS or not self.done:
            return
        if _interactive():
            self._bar = self._bar or (NotebookBar if _in_notebook() else TerminalBar)(self.label)
            self._bar.show(self.done, self.total, self._time_left(now))
        elif now >= self._next_line and ((left := self._time_left(now)) or now >= self._next_line + _LINE_SECONDS):
            self._next_line = now + _LINE_SECONDS
            tell(f"{self.label}: {self.done / self.total:.0%}{f', {left}' if left else ''}")

    def skip(self, amount: float) -> None:
        """Work that turns out to be done already, and so says nothing about the rate."""
        self.total -= amount

    def leave_out(self, seconds: float) -> None:
        """Time that went on something else."""
        self._next_line += seconds
        self._steps = [(at + seconds, done) for at, done in self._steps]

    def _time_left(self, now: float) -> str:
        """Empty unless the work goes at a steady rate."""
        if len(self._steps) < 3 or now - self._steps[0][0] < _QUIET_SECONDS or self.done >= self.total:
            return ""
        (start, first), (since, before) = self._steps[0], self._steps[-2]
        earlier, recent = (before - first) / (since - start), (self.done - before) / (now - since)
        if not 0 < max(earlier, recent) < _MOST_DRIFT * min(earlier, recent):
            return ""
        seconds = (self.total - self.done) / recent
        return f"about {duration(seconds)} left" if seconds < _LONGEST_ESTIMATE else "over a year left"

    def close(self) -> None:
        if self._bar:
            self._bar.close()
            self._bar = None


@contextmanager
def tracking(label: str, total: float) -> Iterator[Progress]:
    """Work inside other work, such as solving a policy, has the screen to itself meanwhile."""
    progress, outer, started = Progress(label, total), _current.get(), time.monotonic()
    if outer:
        outer.close()
    _current.set(progress)
    try:
        yield progress
    finally:
        _current.set(outer)
        progress.close()
        if outer:
            outer.leave_out(time.monotonic() - started)


def _in_notebook() -> bool:
    """A script may import ipykernel too, so ask whether a kernel is running."""
    return "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")


def _interactive() -> bool:
    if _in_notebook():
        return find_spec("ipywidgets") is not None
    return sys.stderr is not None and sys.stderr.isatty()
