"""Runs a designer's file. Whatever it does, standard output stays clean and the caller gets an answer."""

import contextvars
import ctypes
import io
import os
import sys
import tempfile
import threading
import traceback
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import Path
from typing import Any, NoReturn

import numba

from ..base.errors import PolicyError
from ..base.files import read_text
from .imports import importing_afresh
from .libraries import is_installed

_LONGEST_SECONDS = 50
_WAIT_SECONDS = 0.2  # on Windows only a wait with a time-out can be interrupted
_running: contextvars.ContextVar[tuple[Path, ...]] = contextvars.ContextVar("files", default=())


def run_file(path: Path) -> dict[str, Any]:
    """What the file defines. It is run afresh each time, so that an edit always counts."""
    if path.resolve() in _running.get():
        raise PolicyError(f'{path} asks for itself as it is read. Put that call under `if __name__ == "__main__":`.')
    source, ended = read_text(path), Future[BaseException | None]()
    defined: dict[str, Any] = {"__name__": "designers_file", "__file__": str(path)}

    def run() -> None:
        _running.set((*_running.get(), path.resolve()))
        try:
            exec(compile(source, str(path), "exec"), defined)
            ended.set_result(None)
        except BaseException as error:
            ended.set_result(error)

    with importing_afresh(path.resolve().parent) as defined["__builtins__"], _off_the_terminal(), _no_numba_cache():
        thread = threading.Thread(target=contextvars.copy_context().run, args=[run], daemon=True)
        _wait_for(thread, ended, path)
    if error := ended.result():
        raise PolicyError(_failure(path, error)) from None
    return defined


def _wait_for(thread: threading.Thread, ended: Future[Any], path: Path) -> None:
    thread.start()
    try:
        if not any(wait([ended], _WAIT_SECONDS).done for _ in range(int(_LONGEST_SECONDS / _WAIT_SECONDS))):
            stack = traceback.extract_stack(sys._current_frames().get(thread.ident or 0))
            raise PolicyError(
                f"{_place(path, stack)}: the file is still running after {_LONGEST_SECONDS} s. It should only define "
                'things. Put other work under `if __name__ == "__main__":`.'
            )
    finally:
        if not ended.done():
            end_thread(thread.ident or 0)


class _Abandoned(BaseException):
    """Ends plain Python that nobody waits for any more."""


def end_thread(number: int) -> None:
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(number), ctypes.py_object(_Abandoned))


def _failure(path: Path, error: BaseException) -> str:
    place = _place(path, traceback.extract_tb(error.__traceback__))
    if isinstance(error, SyntaxError) and error.filename in (None, str(path)):
        return f"{path}, line {error.lineno or 1}: {type(error).__name__}: {error.msg}"
    if isinstance(error, SystemExit):
        return f'{place}: SystemExit: the file exits as it is read. Put that under `if __name__ == "__main__":`.'
    return f"{place}: {error}" if isinstance(error, PolicyError) else f"{place}: {type(error).__name__}: {error}"


def _place(path: Path, stack: Iterable[traceback.FrameSummary]) -> str:
    """The file's line, and the line of the designer's module that it led to."""
    own = [frame for frame in stack if not frame.filename.startswith("<") and not is_installed(frame.filename)]
    line = next((frame.lineno for frame in reversed(own) if frame.filename == str(path)), 1)
    deeper = f" (in {own[-1].filename}, line {own[-1].lineno})" if own and own[-1].filename != str(path) else ""
    return f"{path}, line {line}{deeper}"


@contextmanager
def _no_numba_cache() -> Iterator[None]:
    """With `cache=True`, a constant could be worked out by code that has missed an edit in another file."""
    usual = numba.config.CACHE_DIR
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as numba.config.CACHE_DIR:
        try:
            yield
        finally:
            numba.config.CACHE_DIR = usual


class _NoInput(io.TextIOBase):
    def read(self, size: int | None = -1, /) -> NoReturn:
        raise EOFError("the file reads standard input, which it cannot have. Use a parameter or a constant.")

    readline = read


@contextmanager
def _off_the_terminal() -> Iterator[None]:
    """The descriptor is redirected too, for what a C library or a child process writes."""
    _flush()
    stdin, sys.stdin, stdout = sys.stdin, _NoInput(), os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        _flush()
        sys.stdin = stdin
        os.dup2(stdout, 1)
        os.close(stdout)


def _flush() -> None:
    with suppress(OSError, ValueError):
        if sys.__stdout__:
            sys.__stdout__.flush()
