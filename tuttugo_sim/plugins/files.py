"""Runs a designer's file and finds its plugins. Whatever it does, standard output stays clean and an answer comes."""

import contextvars
import io
import linecache
import os
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout, suppress
from pathlib import Path
from types import ModuleType
from typing import NoReturn

import numba

from ..base.aliases import Namespace
from ..base.errors import PolicyError
from ..base.files import read_text
from .imports import FreshImports
from .plugin import P
from .watchdog import Endless, watched

_LONGEST_SECONDS = 50
_UNDER_MAIN = 'under `if __name__ == "__main__":`.'

_files_running: contextvars.ContextVar[tuple[Path, ...]] = contextvars.ContextVar("files", default=())
_one_file_at_a_time = threading.Lock()  # running one changes the whole process's modules and streams


def plugins_in(path: Path, sort: type[P]) -> dict[str, P]:
    """A file's plugins of one sort, by the names that the file gives them."""
    found = {name: value for name, value in run_file(path).items() if isinstance(value, sort)}
    if not found:
        naming = sort.naming
        raise PolicyError(f"{path} has no {naming.noun}. Decorate a function with the game's {naming.decorator}.")
    return {name: each.from_file(name, path.as_posix()) for name, each in found.items() if not each.is_part(name)}


def run_file(path: Path) -> Namespace:
    """What a file defines. It is run afresh each time, so that an edit always counts."""
    if path.resolve() in _files_running.get():
        raise PolicyError(f"{path} asks for itself as it is read. Put that call {_UNDER_MAIN}")
    source, imports = read_text(path), FreshImports(path.resolve().parent)
    linecache.cache[str(path)] = (
        len(source),
        None,
        io.StringIO(source, None).readlines(),
        str(path),
    )  # as it was decoded
    module = ModuleType("designers_file")
    defined = vars(module)
    defined.update(__file__=str(path.resolve()), __builtins__=imports.builtins)

    def run() -> None:
        _files_running.set((*_files_running.get(), path.resolve()))
        exec(compile(source, str(path), "exec"), defined)

    turn = nullcontext() if _files_running.get() else _one_file_at_a_time  # a file may ask for another
    with turn, imports.in_force(), _off_the_terminal(), _no_numba_cache():
        sys.modules[module.__name__] = module  # a dataclass looks its module up
        try:
            watched(run, lambda: True, seconds=_LONGEST_SECONDS)
        except (Exception, SystemExit) as error:
            raise PolicyError(_failure(path, error)) from None
    return defined


def _failure(path: Path, error: BaseException) -> str:
    place = getattr(error, "place", "") or path
    match error:
        case Endless():
            advice = f"It should only define things. Put other work {_UNDER_MAIN}"
            return f"{str(error) or path}: the file is still running after {_LONGEST_SECONDS} s. {advice}"
        case SyntaxError() if error.filename in (None, str(path)):
            return f"{path}, line {error.lineno or 1}: {type(error).__name__}: {error.msg}"
        case SystemExit():
            return f"{place}: SystemExit: the file exits as it is read. Put that {_UNDER_MAIN}"
        case PolicyError():
            return f"{place}: {error}"
    return f"{place}: {type(error).__name__}: {error}"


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
    """Sends output to standard error. The descriptor goes too, for what a C library or a child process writes."""
    usual_input, usual_output = sys.stdin, os.dup(1)
    sys.stdin = _NoInput()
    _send_output_to(2)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdin = usual_input
        _send_output_to(usual_output)
        os.close(usual_output)


def _send_output_to(descriptor: int) -> None:
    with suppress(OSError, ValueError):
        if sys.__stdout__:
            sys.__stdout__.flush()
    os.dup2(descriptor, 1)
