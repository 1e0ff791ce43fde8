"""Policies and house rules by what they do, from the labels that a result stores."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from ...base import values
from ...engine.seating import LAST, OTHERS
from ...engine.words import KeyWords
from ...experiment.sweep.keys import PolicyParameter, parse_key
from ...measure.wording import listed, rounded
from ...store.records import RunRecord, Study
from .grammar import filled, quoted, spaced

MISTAKES = "mistakes"
_LABEL = re.compile(r"(?P<name>.*?)(?:\((?P<inside>\w+=.*)\))?(?P<copy> #\d+)?", re.S)
_PLACED = re.compile(rf"(\d+|{LAST}|{OTHERS})=(.*)", re.S)


def seat_name(place: object) -> str:
    return {LAST: "the last seat", OTHERS: "the other seats"}.get(str(place), f"seat {place}")


def plain_value(value: object) -> str:
    if isinstance(value, list | tuple):
        return "/".join(map(plain_value, value)) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return rounded(value, digits=10) if isinstance(value, int | float) else spaced(str(value))


def parameter_words(study: Study, name: str) -> KeyWords:
    if name == MISTAKES:
        return KeyWords(
            "share of careless choices",
            "{} of choices made at random",
            "more careless play",
            {0: "no careless choices"},
        )
    return study.game.words.key(name) or KeyWords(spaced(name), f"{spaced(name)} {{}}")


def parameter_value(name: str, value: object) -> str:
    return f"{100 * value:g}%" if name == MISTAKES and isinstance(value, int | float) else plain_value(value)


def _parameter_phrase(words: KeyWords, name: str, value: object) -> str:
    special = None if isinstance(value, list) else words.special.get(value)
    return special or filled(words.phrase, parameter_value(name, value))


def _parts(label: str) -> tuple[str, dict[str, Any], str]:
    parts = _LABEL.fullmatch(label)
    assert parts
    _, *named = re.split(r"(?:^|, )(\w+)=", parts["inside"] or "")
    read = (text.strip("[]").split(", ") if text.startswith("[") else text for text in named[1::2])
    typed = [each if (number := values.as_number(each)) is None else number for each in read]
    return parts["name"], dict(zip(named[::2], typed, strict=True)), parts["copy"] or ""


def policy_name(study: Study, label: str) -> str:
    name, given, copy = _parts(label)
    template = "" if name in study.own_policies else study.game.words.policies.get(name, "")
    quotes = re.findall(r"\{(\w+)\}", template)
    keys = map(parse_key, study.experiment.get("sweep", {}))
    swept = {key.parameter for key in keys if isinstance(key, PolicyParameter) and not key.place}
    if template and not swept.intersection(quotes).difference(given):
        known = study.game.policies[name].defaults | given
        text = template.format(**{each: plain_value(known[each]) for each in quotes})
    else:
        text, quotes = quoted(name.replace(".py:", ": ")), []
    rest = [
        _parameter_phrase(parameter_words(study, key), key, value) for key, value in given.items() if key not in quotes
    ]
    return text + (f" ({listed(rest)})" if rest else "") + copy


def has_solved_policy(study: Study, runs: Iterable[RunRecord]) -> bool:
    solved = {policy.name for policy in study.game.built_in if policy.solved}
    return any(label.partition("(")[0] in solved for run in runs for label in run.policies)


def by_seat(run: RunRecord) -> list[str]:
    """Each seat's label."""
    return run.policies * (run.players // len(run.policies))


def seat_with_its_play(study: Study, seat: int) -> str:
    """Where the players differ, a seat's wins would pass for an edge of that seat."""
    labels, place = by_seat(study.main), slice(seat - 1, seat)
    is_special = len(set(labels)) > 1 and labels[place] and all(by_seat(r)[place] == labels[place] for r in study.runs)
    return f"seat {seat}" + (f", with {policy_name(study, labels[seat - 1])}," if is_special else "")


def lineup_name(study: Study, labels: Sequence[str], unsaid: Collection[str] = ()) -> str:
    """They are one for all, one per seat, or each with its place."""
    placed = [
        match.groups() if (match := _PLACED.fullmatch(each)) else (str(n), each) for n, each in enumerate(labels, 1)
    ]
    seats: dict[str, list[str]] = {}
    for place, label in placed:
        seats.setdefault(label, []).append(place)
    if len({policy_name(study, label) for label in seats}) == 1:
        return policy_name(study, next(iter(seats)))
    most = max(seats, key=lambda label: len(seats[label]))

    def where(label: str) -> str:
        if len(seats[label]) == 1:
            return seat_name(seats[label][0])
        return seat_name(OTHERS) if label == most else f"seats {listed(seats[label], 12)}"

    ordered = sorted(seats, key=lambda label: label == most and len(seats[most]) > 1)
    ordered = [label for label in ordered if label not in unsaid] or ordered
    return listed((f"{policy_name(study, label)} in {where(label)}" for label in ordered), 3)


def house_rule_name(label: str) -> str:
    name, given, _ = _parts(label)
    parameters = listed(f"{spaced(key)} {plain_value(value)}" for key, value in given.items())
    return quoted(name.replace(".py:", ": ")) + (f" ({parameters})" if given else "")
