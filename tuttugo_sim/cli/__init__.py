"""The command line: parsing and printing only."""

import atexit
import codecs
import gc
import io
import os
import sys
from contextlib import suppress
from typing import NoReturn

from ..base.errors import InputError
from ..base.progress import tell

BAD_INPUT, INTERRUPTED = 2, 130
_PLAIN = {"±": "+/-", "×": "x", "─": "-"}


def _spelt_plainly(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    letters = error.object[error.start : error.end]
    return "".join(_PLAIN.get(letter) or ascii(letter)[1:-1] for letter in letters), error.end


def _leave(status: int) -> NoReturn:
    """At once: a thread may be compiling, or stuck in a designer's policy."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    os._exit(status)


def main() -> None:
    from .commands import app

    atexit.register(gc.freeze)  # a last collection would only delay the prompt
    os.environ.pop("MPLBACKEND", None)  # no window is opened, and matplotlib will not load with one that it lacks
    codecs.register_error("plain", _spelt_plainly)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="plain")
    try:
        app(prog_name="tuttugo-sim")
    except InputError as error:
        tell(f"Error: {error}")
        sys.exit(BAD_INPUT)
    except OSError as error:
        where = f" ({error.filename2 or error.filename})" if error.filename else ""
        tell(f"Error: {error.strerror or error}{where}. Mend that and run the same command: finished work is kept.")
        sys.exit(BAD_INPUT)
    except SystemExit as leaving:
        if leaving.code == INTERRUPTED:
            tell("Interrupted.")
            _leave(INTERRUPTED)
        raise
