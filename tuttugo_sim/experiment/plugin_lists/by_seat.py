"""Reads policies that are given by seat: as a table, or as texts such as `1=random` and `others=threshold`."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from ...base import names
from ...base.errors import InputError, shown
from ...base.limits import MOST_PLAYERS
from ...engine.jobs.seating import LAST, OTHERS

PLACES = (*map(str, range(1, MOST_PLAYERS + 1)), LAST, OTHERS)
_WITH_PLACE = re.compile(r"(?P<place>[\w \-]*)=(?P<spec>.*)", re.S)


def find_place(typed: object) -> str | None:
    """The one of `PLACES` that the user means, if any."""
    text = str(typed).strip()
    if text in PLACES:
        return text
    return names.find(text, (LAST, OTHERS))  # not the numbers, or "-1" would pass for 1


def read_place(typed: object) -> str:
    """The one of `PLACES` that the user means."""
    place = find_place(typed)
    if not place:
        raise InputError(
            f"{shown(typed)} is not a seat. Write a number from 1 to {MOST_PLAYERS}, {LAST} or {OTHERS}. "
            "A parameter goes in the policy's brackets."
        )
    return place


def specs_by_seat(specs: object, folder: Path) -> dict[str, object]:
    """The specs by place, in the order of `PLACES`. It is empty if they are not given by seat."""
    entries: Iterable[tuple[object, object]]
    if isinstance(specs, Mapping):
        entries = specs.items()
    else:
        entries = [place_and_spec(spec, folder) for spec in one_or_several(specs)]
    by_place = {}
    unplaced = []
    for typed, spec in entries:
        if typed is None:
            unplaced.append(spec)
            continue
        place = read_place(typed)
        if place in by_place:
            raise InputError(f"seat {place} is given twice.")
        by_place[place] = spec
    if by_place and unplaced:
        advice = f"For all the rest, write {OTHERS}=..."
        raise InputError(f"some are given by seat, but {shown(unplaced[0])} is not. {advice}")
    return {place: by_place[place] for place in PLACES if place in by_place}


def place_and_spec(spec: object, folder: Path) -> tuple[str | None, object]:
    """Split `1=random` at its equals sign. The place is None if there is none, or if it is part of a file's name."""
    if not isinstance(spec, str):
        return None, spec
    match = _WITH_PLACE.fullmatch(spec)
    file = spec.strip().rpartition(":")[0]
    if not match or os.path.isfile(folder / file):  # noqa: PTH113 (Path's raises on a name that is too long)
        return None, spec
    return match["place"].strip(), match["spec"].strip()


def one_or_several(given: object) -> list[object]:
    """A list of what a key was given, where a single item will do for a list."""
    if isinstance(given, list | tuple):
        return list(given)
    return [given]
