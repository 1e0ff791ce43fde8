"""The references in a designer's summary, such as {minutes: players=4}."""

import re
from contextlib import AbstractContextManager
from typing import NamedTuple

from ..base import names
from ..base.errors import InputError, add_once, concerning, shown
from ..engine.definition.descriptor import Descriptor
from .goals.targets import Quantity, read_quantity

_BRACES = re.compile(r"(\{\{|\}\}|\{[^{}]*\}|[{}])")
# All up to a comma that comes before a key, outside brackets and quotes.
_ITEM = re.compile(r"""(?:"[^"]*"|(?<==)\s*'[^']*'|\([^()]*\)|[^,]|,(?![^=,("]+=|\s*$))+""")
_FORM = "Write {metric} or {metric: key=value, key=value}, and {{ or }} for a brace itself."
_SEAT = "seat"
MOST_REFERENCES = 200


class Reference(NamedTuple):
    """A figure that a summary asks for."""

    text: str  # as it was typed
    quantity: Quantity
    where: dict[str, str]  # the keys and values that name its run, as they were typed


def _reference(game: Descriptor, text: str) -> Reference:
    metric, _, items = map(str.strip, text[1:-1].partition(":"))
    where: dict[str, str] = {}
    for item in _ITEM.findall(items):
        key, _, value = map(str.strip, item.partition("="))
        if not (key and value):
            raise InputError(f"{shown(item.strip())} is not understood. {_FORM}")
        add_once(where, names.find(key, where) or key, value.strip("\"'“”"))
    if names.find(metric, ["win_share"]):  # as a tournament's summary.csv has it
        metric = "win_rate"
    seat = names.find(_SEAT, where)
    if seat:
        metric += f".{where.pop(seat)}"
    return Reference(text, read_quantity(game, metric), where)


def pieces_of(game: Descriptor, summary: str) -> list[str | Reference]:
    """A summary's texts, which may be empty, with a reference or a brace between each two."""
    pieces: list[str | Reference] = []
    for place, piece in enumerate(_BRACES.split(summary)):
        if place % 2 == 0:
            pieces.append(piece)
        elif piece in ("{{", "}}"):
            pieces.append(piece[0])
        elif len(piece) == 1:
            raise InputError(f"summary has a lone {piece}. {_FORM}", "summary")
        else:
            with blaming(piece):
                pieces.append(_reference(game, piece))
    if sum(isinstance(each, Reference) for each in pieces) > MOST_REFERENCES:
        raise InputError(f"summary has too many figures. The limit is {MOST_REFERENCES}.", "summary")
    return pieces


def blaming(text: str) -> AbstractContextManager[None]:
    """Puts a reference's text before any refusal."""
    return concerning(f"summary: {text[:200]}", key="summary")
