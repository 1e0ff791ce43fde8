"""Keys, their values and policies, as a designer would say them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from ..base.aliases import Setting
from ..base.containers import part_of
from ..base.rules import PLAYERS, PRESET
from ..base.values import is_number
from ..engine.definition.words import KeyWords
from ..engine.jobs.seating import LAST, OTHERS
from ..experiment.sweep.keys import HOUSE_RULES, POLICIES, HouseRuleParameter, PolicyParameter, RuleKey, parse_key
from ..measure.wording import listed, rounded, spaced
from ..store.records import PluginRecord, RunRecord
from ..store.study import Study
from .words import say, words


def filled(template: str, value: str) -> str:
    """A key's template with the value in the place of {}, and each "(s)" settled by it."""
    return template.replace("(s)", "" if value == "1" else "s").replace("{}", value)


def _seat(place: object) -> str:
    return {LAST: "the last seat", OTHERS: "the other seats"}.get(str(place), f"seat {place}")


def key_words(study: Study, key: str) -> KeyWords:
    """The words for any key that can be swept. One that the game has no words for goes by its name."""
    if key in words("keys"):
        return KeyWords(**words("keys")[key])
    known = study.game.words.key(key)
    if known:
        return known._replace(phrase=known.phrase or f"the {known.noun} at {{}}")

    match parse_key(key):
        case PolicyParameter(parameter, place):
            return key_words(study, parameter).ending_in(place and f" for {_seat(place)}")
        case HouseRuleParameter(rule, parameter):
            return key_words(study, parameter).ending_in(f" in “{spaced(rule)}”")
        case RuleKey(rule, int(element)):
            is_seat = rule in study.game.rules.per_seat_keys
            return key_words(study, rule).ending_in(f" for seat {element}" if is_seat else f" in place {element}")
    name = f"“{spaced(key)}”"
    return KeyWords(name, f"{name} at {{}}")


def key_noun(study: Study, key: str) -> str:
    """As in "the number of players"."""
    noun = key_words(study, key).noun
    return noun if noun.startswith(("whether ", "“")) else f"the {noun}"


def key_nouns(study: Study, keys: Iterable[str]) -> str:
    """Those of several keys."""
    return listed(key_noun(study, key) for key in keys)


def key_heading(study: Study, key: str) -> str:
    """A key as the heading of a column or an axis."""
    return key_words(study, key).noun.removeprefix("number of ")


def plain_value(value: object) -> str:
    """A value for a reader: "10,000", "yes" or "300/400/500"."""
    if isinstance(value, list | tuple):
        return "/".join(map(plain_value, value)) or "none"
    if value is None or isinstance(value, bool):
        return {None: "none", True: "yes", False: "no"}[value]
    return rounded(value, digits=10) if is_number(value) else spaced(str(value))


def value_name(study: Study, key: str, value: Any) -> str:
    """A value as it stands under its key's heading."""
    if key in (POLICIES, "seats") and value in study.labels:
        return lineup_name(study, study.labels[value])
    if key == HOUSE_RULES and value in study.labels:
        return listed(f"“{spaced(rule.label)}”" for rule in study.labels[value]) or "none"
    if key.endswith("mistakes") and is_number(value):
        return f"{100 * value:g}%"
    return plain_value(value)


def phrase(study: Study, setting: Setting) -> str:
    """Keys with their values, as they follow "with": "4 players and a goal of 10,000"."""
    parts = []
    for key, value in setting.items():
        found = key_words(study, key)
        special = None if isinstance(value, list | tuple) else found.special.get(value)
        parts.append(special or filled(found.phrase, value_name(study, key, value)))
    return listed(parts, len(parts))


def several(study: Study, some: Sequence[Setting], among: Sequence[Setting]) -> str:
    """Some of the settings, as in "3 or 6 to 8 players". Three or more neighbours go by their ends."""
    key, *others = some[0]
    if others or len(some) == 1 or not all(is_number(each[key]) for each in among):
        return listed((phrase(study, each) for each in some), 4, "or")
    texts = []
    for is_named, group in groupby(sorted(among, key=lambda each: each[key]), lambda each: each in some):
        values = [value_name(study, key, each[key]) for each in group if is_named]
        texts += [f"{values[0]} to {values[-1]}"] if values[2:] else values
    return filled(key_words(study, key).phrase, listed(texts, 5, "or"))


def where(study: Study, setting: Setting) -> str:
    """As in " with 4 players". It is empty if the setting is."""
    return say("sides.where", setting=phrase(study, setting)) if setting else ""


def table_title(study: Study, run: RunRecord, case: Setting) -> str:
    """That of a run's figures, which names the size of its table and any preset."""
    preset = part_of(study.rules_of(run).given(), [PRESET])
    return say("scorecard.case", setting=phrase(study, {PLAYERS: run.players} | preset | case))


def policy_name(study: Study, policy: PluginRecord) -> str:
    """A policy by what it does, if the game has words for it, with the parameters that were given."""
    template = "" if policy.own else study.game.words.policies.get(policy.name, "")
    swept = [key.rpartition(".")[2] for key in study.columns]
    if not template or any(f"{{{name}}}" in template and name not in policy.given for name in swept):
        template, text = "", f"“{spaced(policy.name)}”"
    else:
        known = study.game.policies[policy.name].defaults | policy.given
        text = template.format(**{name: plain_value(value) for name, value in known.items()})
    rest = {name: value for name, value in policy.given.items() if f"{{{name}}}" not in template and name != "games"}
    if rest:
        text += f" ({phrase(study, rest)})"
    return text if policy.copy == 1 else f"{text} #{policy.copy}"


def lineup_name(study: Study, lineup: Sequence[PluginRecord]) -> str:
    """Who plays how. The policies are one for all, one for each seat, or each with its place."""
    seats = defaultdict(list)
    for seat, policy in enumerate(lineup, 1):
        seats[policy_name(study, policy)].append(_seat(policy.place or seat))
    if len(seats) == 1:
        return listed(seats)
    return listed(f"{name} in {listed(places, 12)}" for name, places in seats.items())
