"""Swept keys and their values as a designer would say them."""

import itertools
from collections.abc import Sequence
from typing import Any

from ...base.aliases import Setting
from ...base.rules import PLAYERS
from ...base.values import is_number
from ...engine.definition.words import KeyWords, switch_words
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
from .policies import (
    house_rule_name,
    lineup_name,
    parameter_value,
    parameter_words,
    plain_value,
    seat_name,
)

_BOX, _SEATING = "box_minutes", "seats"
_PLUGIN_LISTS = (POLICIES, _SEATING, HOUSE_RULES)
_COMMON = {
    PLAYERS: KeyWords("number of players", "{} players"),
    _BOX: KeyWords("time on the box", "{} minutes on the box"),
    VARIANT: KeyWords("variant", "“{}”"),
    POLICIES: KeyWords("way of playing", "{}"),
    _SEATING: KeyWords("seating", "{}"),
    HOUSE_RULES: KeyWords("house rules", "{}", special={"none": "no house rules"}),
}


def _completed(words: KeyWords, place: object = None) -> KeyWords:
    """The words with plain ones where they have none, and with the seat that they are for."""
    end = f" for {seat_name(place)}" if place else ""
    phrase = words.phrase or f"{the(words.noun)} at {{}}"
    more = words.more or f"a higher {words.noun}"
    special = {value: text + end for value, text in words.special.items()}
    return KeyWords(words.noun + end, phrase + end, special)


def key_words(study: Study, key: str) -> KeyWords:
    """The words for any key that can be swept."""
    parsed = parse_key(key)
    if isinstance(parsed, PolicyParameter):
        return _completed(parameter_words(study, parsed.parameter), parsed.place)
    if isinstance(parsed, HouseRuleParameter):
        rule, name = quoted(parsed.rule), spaced(parsed.parameter)
        return _completed(KeyWords(f"“{name}” of {rule}", f"{rule} ({name} {{}})"))
    known = _COMMON.get(key) or study.game.words.key(key)
    if known:
        return _completed(known)
    if key == "max_length":
        return KeyWords("cut-off", f"a cut-off after {{}} {study.game.length_unit[:-1]}(s)")
    if isinstance(parsed, RuleKey) and parsed.element:
        whole = key_words(study, parsed.rule)
        if parsed.rule in study.game.rules.per_seat_keys:
            return _completed(whole, parsed.element)
        return _completed(KeyWords(f"entry {parsed.element} of {the(whole.noun)}"))
    noun = spaced(key.replace(".", " "))
    if isinstance(study.base_rules.flat().get(key), bool):
        return _completed(switch_words(f"“{noun}” applies", f"“{noun}” on", f"“{noun}” off"))
    return _completed(KeyWords(noun))


def key_noun(study: Study, key: str) -> str:
    """As in "the number of players"."""
    return the(key_words(study, key).noun)


def key_heading(study: Study, key: str) -> str:
    """A key as the heading of a column or an axis."""
    return key_words(study, key).noun.removeprefix("number of ")


def value_name(study: Study, key: str, value: Any) -> str:
    """A value as it stands under its key's heading."""
    if key in _PLUGIN_LISTS and value != "none":
        if value not in study.labels:  # a comparison has joined those of its sides
            return quoted(value)
        if key == HOUSE_RULES:
            return listed(map(house_rule_name, study.labels[value]))
        return lineup_name(study, study.labels[value])
    if key == _BOX:
        return plain_value(value).replace("/", " to ")
    parsed = parse_key(key)
    return parameter_value(parsed.parameter, value) if isinstance(parsed, PolicyParameter) else plain_value(value)


def in_sentence(study: Study, key: str, value: Any) -> str:
    """A value as it stands in a sentence, where the number of players is a word."""
    return spelt(value) if key == PLAYERS and isinstance(value, int) else value_name(study, key, value)


def value_phrase(study: Study, key: str, value: Any) -> str:
    """A key's value as it follows "with": "4 DD", "a goal of 10,000"."""
    words = key_words(study, key)
    if key == _BOX and not value:
        return "no time on the box"
    if isinstance(value, list | tuple):
        if key in study.game.rules.per_seat_keys:
            return f"{filled(words.phrase, plain_value(value))} by seat"
    elif value in words.special:
        return words.special[value]
    elif isinstance(value, bool):
        return f"{the(words.noun)} {'on' if value else 'off'}"
    return filled(words.phrase, in_sentence(study, key, value))


def values_phrase(study: Study, key: str, values: Sequence[Any], among: Sequence[Any]) -> str:
    """Some of the values `among` those tried: "four or five players". Three or more in a row go by their ends."""
    if len(values) == 1 or not all(map(is_number, among)):
        return listed((value_phrase(study, key, value) for value in values), 3, "or")
    tried = range(max(among) + 1) if key == PLAYERS else sorted(among)  # no table size is passed over
    texts = []
    for is_named, group in itertools.groupby(tried, set(values).__contains__):
        if is_named:
            stretch = [in_sentence(study, key, value) for value in group]
            texts += [f"{stretch[0]} to {stretch[-1]}"] if len(stretch) > 2 else stretch
    return filled(key_words(study, key).phrase, listed(texts, 5, "or"))


def preposition(key: str) -> str:
    """What goes before a key's value: "for four players", but "with 6 DD"."""
    return "for" if key == PLAYERS else "with"


def setting_phrase(study: Study, setting: Setting) -> str:
    """The values of several keys."""
    return listed((value_phrase(study, *each) for each in setting.items()), 12)


def where_phrase(study: Study, setting: Setting) -> str:
    """A setting with its prepositions, and a space before it: " for four players with 6 DD". It may be empty."""
    rest = dict(setting)
    table = f" for {value_phrase(study, PLAYERS, rest.pop(PLAYERS))}" if PLAYERS in rest else ""
    return f"{table} with {setting_phrase(study, rest)}" if rest else table
