"""What the commands write to standard output."""

import json
import os
import sys

from ..base.aliases import Json
from ..base.text import printable


def show(text: str) -> None:
    """Prints text, without its control characters."""
    try:
        print(printable(text), flush=True)
    except BrokenPipeError:  # the reader has all it wants, as with `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def show_json(data: Json) -> None:
    """Prints data as one line of JSON."""
    show(json.dumps(data, allow_nan=False))


def show_table(title: str, header: list[str], rows: list[list[str]], *notes: str) -> None:
    """Prints a table of text, as wide as the terminal."""
    from ..reporting.output.terminal import as_text
    from ..reporting.text_table import TextTable

    show(as_text([TextTable(title, header, rows, notes, len(header))]))
