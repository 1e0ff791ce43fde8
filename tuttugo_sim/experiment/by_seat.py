"""Reads policies that are given by seat: as a table, or as texts such as `1=random` and `others=threshold`."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from ..base import names
from ..base.errors import InputError, shown
from ..base.limits import MOST_PLAYERS
from ..engine.seating import LAST, OTHERS

PLACES = (*map(str, range(1, MOST_PLAYERS + 1)), LAST, OTHERS)
_WITH_PLACE = re.compile(r"(?P<place>[\w \-]*)=(?P<spec>.*)", re.S)


def find_place(typed: object) -> str | None:
    text = str(typed).strip()
    return text if text in PLACES else names.find(text, (LAST, OTHERS))


def read_place(typed: object) -> str:
    if not (place := find_place(typed)):
        raise InputError(
            f"{shown(typed)} is not a seat. Write a number from 1 to {MOST_PLAYERS}, {LAST} or {OTHERS}. "
            "A parameter goes in the policy's brackets."
        )
    return place


def specs_by_seat(specs: object, folder: Path) -> dict[str, object]:
    """By place, in the order of PLACES. Empty if they are not given by seat."""
    if isinstance(specs, Mapping):
        entries = list(specs.items())
    else:
        entries = [place_and_spec(spec, folder) for spec in (specs if isinstance(specs, list | tuple) else [specs])]
    found: dict[str, object] = {}
    for typed, spec in (entry for entry in entries if entry[0] is not None):
        if (place := read_place(typed)) in found:
            raise InputError(f"seat {place} is given twice.")
        found[place] = spec
    if found and (loose := [spec for typed, spec in entries if typed is None]):
        raise InputError(f"some are given by seat, but {shown(loose[0])} is not. For all the rest, write {OTHERS}=...")
    return {place: found[place] for place in PLACES if place in found}


def place_and_spec(spec: object, folder: Path) -> tuple[str | None, object]:
    """A file's name may have an = in it too."""
    if not isinstance(spec, str) or not (match := _WITH_PLACE.fullmatch(spec)):
        return None, spec
    is_file = ":" in spec and os.path.isfile(folder / spec.strip().rpartition(":")[0])  # noqa: PTH113
    return (None, spec) if is_file else (match["place"].strip(), match["spec"].strip())
