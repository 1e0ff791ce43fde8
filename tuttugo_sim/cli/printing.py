"""Standard output."""

import json
import os
import shutil
import sys
from typing import Any

import typer

from ..base.text import printable

MISSED_TARGET = 1


def show(text: str) -> None:
    try:
        print(printable(text), flush=True)
    except BrokenPipeError:  # the reader has all it wants, as with `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def show_json(data: dict[str, Any]) -> None:
    show(json.dumps(data, allow_nan=False))


def show_result(result: Any, as_json: bool, judged: bool = False, brief: bool = False) -> None:
    """`judged` lets a missed target set the exit status."""
    if as_json:
        show_json(result.to_json())
    else:
        show(result._text(is_brief=True) if brief else repr(result))
    if judged and result.met is False:
        raise typer.Exit(MISSED_TARGET)


def show_rows(title: str, header: list[str], rows: list[list[str]], *notes: str) -> None:
    from ..reporting.grid import Grid
    from ..reporting.terminal import as_text

    show(as_text([Grid(title, header, rows, notes, len(header))], shutil.get_terminal_size((120, 24)).columns))
