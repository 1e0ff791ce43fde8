"""The command line: parsing and printing only."""

import codecs
import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress

from ..base.errors import InputError
from ..base.progress import tell
from .commands import INTERRUPTED, app

BAD_INPUT = 2
_OBJECTS_BETWEEN_COLLECTIONS = 200_000  # at the usual 700, a quarter of a short command goes on looking for garbage
_IN_ASCII = {"±": "+/-", "×": "x", "─": "-"}


def main() -> None:
    """Sets the process up, and runs its command."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    os.environ.pop("MPLBACKEND", None)  # no window is opened, and matplotlib will not load with one that it lacks
    codecs.register_error("in_ascii", _in_ascii)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="in_ascii")
    status = run_command()
    if status == INTERRUPTED:
        tell("Interrupted.")
        with suppress(OSError):
            sys.stdout.flush()
        os._exit(status)  # at once: a thread may be compiling, or stuck in a designer's policy
    sys.exit(status)


def run_command(words: Sequence[str] | None = None) -> str | int | None:
    """Runs a command, by default that of this process, and returns its exit status."""
    try:
        app(words, prog_name="tuttugo-sim")
    except SystemExit as leaving:  # which is how click ends every command
        return leaving.code
    except InputError as error:
        tell(f"Error: {error}")
    except OSError as error:
        where = f" ({error.filename2 or error.filename})" if error.filename else ""
        tell(f"Error: {error.strerror or error}{where}. Mend that and run the same command: finished work is kept.")
    return BAD_INPUT


def _in_ascii(error: UnicodeError) -> tuple[str, int]:
    """Stands in for the characters that the terminal's encoding lacks."""
    assert isinstance(error, UnicodeEncodeError)
    characters = error.object[error.start : error.end]
    return "".join(_IN_ASCII.get(each) or ascii(each)[1:-1] for each in characters), error.end
