"""Swept keys and their values as a designer would say them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ...base.kinds import ListOf
from ...base.rules import keys_of
from ...engine.definition.words import KeyWords, switch_words
from ...engine.jobs.seating import OTHERS
from ...experiment.sweep.keys import (
    HOUSE_RULES,
    POLICIES,
    VARIANT,
    HouseRuleParameter,
    PolicyParameter,
    RuleKey,
    parse_key,
)
from ...measure.wording import listed
from ...store.records import Study
from .grammar import filled, quoted, spaced, spelt, the
from .policies import house_rule_name, lineup_name, parameter_value, parameter_words, plain_value, seat_name

PLAYERS, _BOX, _SEATING = "players", "box_minutes", "seats"
_COMMON = {
    PLAYERS: KeyWords("number of players", "{} players", "more players"),
    _BOX: KeyWords("time on the box", "{} minutes on the box", "a longer time on the box"),
    VARIANT: KeyWords("variant"),
    POLICIES: KeyWords("way of playing"),
    _SEATING: KeyWords("seating"),
    HOUSE_RULES: KeyWords("house rules"),
}


def per_seat_keys(study: Study, keys: Iterable[str]) -> list[RuleKey]:
    """Those of the keys that are one seat's value of a rule, such as `head_start.2`."""
    rules = [key for key in map(parse_key, keys) if isinstance(key, RuleKey)]
    return [key for key in rules if key.element and is_per_seat(study, key.rule)]


def is_per_seat(study: Study, key: str) -> bool:
    found = keys_of(study.game.rules).get(key)
    return bool(found and isinstance(found.kind, ListOf) and found.kind.or_single)


def _for_seat(words: KeyWords, place: str) -> KeyWords:
    end = f" for {seat_name(place)}"
    special = {value: text + end for value, text in words.special.items()}
    return KeyWords(words.noun + end, words.phrase + end, words.more + end, special)


def _completed(words: KeyWords) -> KeyWords:
    return words._replace(
        phrase=words.phrase or f"{the(words.noun)} at {{}}", more=words.more or f"a higher {words.noun}"
    )


def key_words(study: Study, key: str) -> KeyWords:
    parsed = parse_key(key)
    if isinstance(parsed, PolicyParameter):
        words = _completed(parameter_words(study, parsed.parameter))
        return _for_seat(words, parsed.place) if parsed.place else words
    if isinstance(parsed, HouseRuleParameter):
        rule, name = quoted(parsed.rule), spaced(parsed.parameter)
        return _completed(KeyWords(f"“{name}” of {rule}", f"{rule} ({name} {{}})"))
    if known := _COMMON.get(key) or study.game.words.key(key):
        return _completed(known)
    if key == "max_length":
        return KeyWords("cut-off", f"a cut-off after {{}} {study.game.length_unit[:-1]}(s)", "a later cut-off")
    noun = spaced(key.replace(".", " "))
    if isinstance(parsed, RuleKey) and parsed.element:
        whole = key_words(study, parsed.rule)
        if is_per_seat(study, parsed.rule):
            return _for_seat(whole, str(parsed.element))
        noun = f"entry {parsed.element} of {the(whole.noun)}"
    if isinstance(study.base_rules.flat().get(key), bool):
        return _completed(switch_words(f"“{noun}” applies", f"“{noun}” on", f"“{noun}” off"))
    return _completed(KeyWords(noun))


def key_heading(study: Study, key: str) -> str:
    return key_words(study, key).noun.removeprefix("number of ")


def _lineup_phrase(study: Study, key: str, label: str) -> str:
    """The policy of the other seats goes without saying if every run has it."""
    lineup = study.labels[label]
    others = [policy for policy in lineup if policy.place == OTHERS]
    is_shared = others and all(others[0] in study.labels.get(run.setting.get(key, label), ()) for run in study.runs)
    return lineup_name(study, lineup, others if is_shared else ())


def value_name(study: Study, key: str, value: Any) -> str:
    """A value as it stands under its key's heading."""
    if key in (POLICIES, _SEATING, HOUSE_RULES) and value != "none":
        if value not in study.labels:  # a comparison has joined those of its sides
            return quoted(str(value))
        if key == HOUSE_RULES:
            return listed(map(house_rule_name, study.labels[value]))
        return _lineup_phrase(study, key, value)
    if key == _BOX and isinstance(value, list | tuple):
        return " to ".join(map(plain_value, value)) or "none"
    parsed = parse_key(key)
    return parameter_value(parsed.parameter, value) if isinstance(parsed, PolicyParameter) else plain_value(value)


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _spans(study: Study, key: str, values: Sequence[Any], among: Sequence[Any]) -> str:
    """An unbroken stretch of three or more of the values tried is named by its ends."""
    order, stretches = sorted(among or values), list[list[Any]]()
    for value in sorted(values):
        is_next = stretches and among and order.index(value) == order.index(stretches[-1][-1]) + 1
        if is_next and (key != PLAYERS or value == stretches[-1][-1] + 1):  # no table size is passed over
            stretches[-1].append(value)
        else:
            stretches.append([value])

    def name(value: Any) -> str:
        return spelt(value) if key == PLAYERS else value_name(study, key, value)

    texts = ([f"{name(each[0])} to {name(each[-1])}"] if len(each) > 2 else map(name, each) for each in stretches)
    return listed((text for each in texts for text in each), 5, "or")


def _by_seat(study: Study, key: str, values: Sequence[Any]) -> str:
    seats: dict[Any, list[int]] = {}
    for seat, value in enumerate(values, 1):
        seats.setdefault(value, []).append(seat)
    if len(seats) == 1:
        return value_phrase(study, key, values[0])
    if 0 in key_words(study, key).special:  # "no head start" goes without saying
        seats.pop(0, None)
    if len(seats) > 3:
        return filled(key_words(study, key).phrase, plain_value(values)) + " by seat"
    most = max(seats, key=lambda value: len(seats[value]))
    is_rest = len(seats[most]) > 1 and sum(map(len, seats.values())) == len(values)
    who = {value: f"seat{'s' if len(each) > 1 else ''} {listed(each, 12)}" for value, each in seats.items()}
    if is_rest:
        who = {value: text for value, text in who.items() if value != most} | {most: "everyone else"}
    return listed(f"{value_phrase(study, key, value)} for {text}" for value, text in who.items())


def value_phrase(study: Study, key: str, value: Any) -> str:
    """It follows "with": "4 DD", "a goal of 10,000"."""
    words = key_words(study, key)
    if key == VARIANT:
        return quoted(value.removeprefix("with "))
    if key == _BOX and not value:
        return "no time on the box"
    if key in (POLICIES, _SEATING, HOUSE_RULES):
        return "no house rules" if value == "none" else value_name(study, key, value)
    if isinstance(value, list | tuple):
        return (
            _by_seat(study, key, value)
            if is_per_seat(study, key)
            else filled(words.phrase, value_name(study, key, value))
        )
    if value in words.special:
        return words.special[value]
    if isinstance(value, bool):
        return f"{the(words.noun)} {'on' if value else 'off'}"
    return filled(words.phrase, spelt(value) if key == PLAYERS and is_number(value) else value_name(study, key, value))


def short_phrase(study: Study, key: str, value: Any) -> str:
    """Where the sentence has just named another value of the key."""
    if key == PLAYERS and is_number(value):
        return spelt(value)
    if is_number(value) or (isinstance(value, list | tuple) and value):
        return "none" if value == 0 else value_name(study, key, value)
    return value_phrase(study, key, value)


def values_phrase(study: Study, key: str, values: Sequence[Any], among: Sequence[Any] = (), joint: str = "or") -> str:
    """Some of the values `among` those tried: "four or five players"."""
    if len(values) > 1 and all(map(is_number, (*values, *among))):
        return filled(key_words(study, key).phrase, _spans(study, key, values, among))
    return listed((value_phrase(study, key, value) for value in values), 3, joint)


def _seats_joined(study: Study, setting: Mapping[str, Any]) -> dict[str, Any]:
    """Where every seat has its own key, they are told as one."""
    joined, seats = dict(setting), range(1, setting.get(PLAYERS, study.main.players) + 1)
    for rule in dict.fromkeys(key.rule for key in per_seat_keys(study, setting)):
        keys = [str(RuleKey(rule, seat)) for seat in seats]
        if all(key in setting for key in keys):
            joined[rule] = [joined.pop(key) for key in keys]
    return joined


def setting_phrase(study: Study, setting: Mapping[str, Any]) -> str:
    return listed((value_phrase(study, *each) for each in _seats_joined(study, setting).items()), 5)


def where_phrase(study: Study, setting: Mapping[str, Any]) -> str:
    """With its preposition and a space before it, or empty."""
    table = f" for {value_phrase(study, PLAYERS, setting[PLAYERS])}" if PLAYERS in setting else ""
    rest = {key: value for key, value in setting.items() if key != PLAYERS}
    return table + (f" with {setting_phrase(study, rest)}" if rest else "")
