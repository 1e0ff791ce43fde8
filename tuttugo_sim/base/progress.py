"""Progress and messages: a bar on a terminal or in a notebook, and an occasional line elsewhere."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from importlib.util import find_spec
from typing import NamedTuple, Protocol

from .bars import Move, notebook_bar, terminal_bar
from .text import printable

_QUIET_SECONDS = 0.5
_REDRAW_SECONDS = 0.1  # Jupyter drops the output of a kernel that sends too many messages
_FIRST_LINE_SECONDS = 5
_LINE_SECONDS = 20
_MOST_DRIFT = 3  # between the recent rate and the rate before. Beyond it, neither says what is to come
_LONGEST_ESTIMATE = 365 * 86400
_current: "ContextVar[Progress | None]" = ContextVar("progress", default=None)
_listener: "ContextVar[Listener | None]" = ContextVar("listener", default=None)

WARNING = "Warning: "  # opens a note that is also told as it comes up


class Listener(Protocol):
    """Takes the messages and the progress of some work in place of the screen, and can call the work off."""

    is_stopped: bool

    def hear(self, message: str) -> None:
        """Takes what would have been printed."""

    def note_progress(self, label: str, share: float) -> None:
        """Takes how much of a piece of the work is done, from 0 to 1."""


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Gives this thread's work a listener."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def stop_if_asked() -> None:
    """Ends the work as Ctrl-C would, if its listener has called it off."""
    listener = _listener.get()
    if listener and listener.is_stopped:
        raise KeyboardInterrupt


def tell(message: str) -> None:
    """Prints a message on standard error. A notebook shows that in red, so there it is kept for warnings."""
    listener = _listener.get()
    if listener:
        listener.hear(message)
        return
    stream = sys.stdout if _in_notebook() and not message.startswith(WARNING) else sys.stderr
    if stream is not None:  # closed, and print would take None for standard output
        with suppress(OSError):
            print(printable(message), file=stream, flush=True)


def warn(message: str) -> None:
    """Tells the user of something that they probably did not mean."""
    tell(WARNING + message)


@cache
def tell_once(message: str) -> None:
    """Prints a message, unless this process has done so before."""
    tell(message)


def duration(seconds: float) -> str:
    """A time in round words, such as "3 hours"."""
    for unit, size in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{max(seconds, 1):.0f} s"


class _Sample(NamedTuple):
    """How much work was done by some time."""

    time: float
    done: float


class Progress:
    """Work done towards `total`. It shows nothing until the work has taken a noticeable time."""

    def __init__(self, label: str, total: float) -> None:
        self.label = label
        self.total = total
        self.done = 0.0
        self._has_a_bar = _is_interactive()
        self._next_showing = time.monotonic() + (_QUIET_SECONDS if self._has_a_bar else _FIRST_LINE_SECONDS)
        self._samples: list[_Sample] = []
        self._screen = ExitStack()
        self._move_bar: Move | None = None

    def advance(self, amount: float) -> None:
        """Counts more work as done, and shows that if it is time to."""
        self.done += amount
        listener = _listener.get()
        if listener:
            listener.note_progress(self.label, self.done / max(self.total, self.done, 1))
            stop_if_asked()
            return
        now = time.monotonic()
        if not self.done:
            return
        self._sample(now)
        if now < self._next_showing:
            return
        if self._has_a_bar:
            self._show_bar(now)
        else:
            self._print_line(now)

    def _sample(self, now: float) -> None:
        """Samples the first work done, as compiling must not count towards the rate, and then as the time doubles."""
        samples = self._samples
        if not samples or now - samples[-1].time > samples[-1].time - samples[0].time:
            samples.append(_Sample(now, self.done))

    def _show_bar(self, now: float) -> None:
        if not self._move_bar:
            bar = notebook_bar if _in_notebook() else terminal_bar
            self._move_bar = self._screen.enter_context(bar(self.label))
        self._move_bar(self.done / max(self.total, self.done), self._time_left(now))
        self._next_showing = now + _REDRAW_SECONDS

    def _print_line(self, now: float) -> None:
        """A line waits a while for an estimate of the time left, and then does without."""
        left = self._time_left(now)
        if left or now >= self._next_showing + _LINE_SECONDS:
            self._next_showing = now + _LINE_SECONDS
            line = f"{self.label}: {self.done / self.total:.0%}"
            tell(f"{line}, {left}" if left else line)

    def skip(self, amount: float) -> None:
        """Takes off work that turns out to be done already, and so says nothing about the rate."""
        self.total -= amount

    def _time_left(self, now: float) -> str:
        """The time left in words. It is empty unless the work goes at a steady rate."""
        if len(self._samples) < 3 or self.done >= self.total:
            return ""
        first, middle = self._samples[0], self._samples[-2]
        if now - first.time < _QUIET_SECONDS:
            return ""
        earlier_rate = (middle.done - first.done) / (middle.time - first.time)
        recent_rate = (self.done - middle.done) / (now - middle.time)
        slower, faster = sorted([earlier_rate, recent_rate])
        if faster >= _MOST_DRIFT * slower:
            return ""
        seconds = (self.total - self.done) / recent_rate
        return f"about {duration(seconds)} left" if seconds < _LONGEST_ESTIMATE else "over a year left"

    def close(self) -> None:
        """Removes the bar, until more work is done."""
        if self._move_bar:
            self._screen.close()
            self._move_bar = None
            self._next_showing = 0


@contextmanager
def tracking(label: str, total: float) -> Iterator[Progress]:
    """Shows the progress of some work. Work inside it, such as solving a policy, has the screen meanwhile."""
    outer = _current.get()
    if outer:
        outer.close()
    progress = Progress(label, total)
    _current.set(progress)
    try:
        yield progress
    finally:
        _current.set(outer)
        progress.close()


def _in_notebook() -> bool:
    """Whether a Jupyter kernel is running. A script may import ipykernel too."""
    return "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")


def _is_interactive() -> bool:
    if _in_notebook():
        return find_spec("ipywidgets") is not None
    return sys.stderr is not None and sys.stderr.isatty()
