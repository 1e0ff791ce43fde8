"""The rules that a report compares with, and what differs from them."""

from collections.abc import Iterator
from typing import Any

from ...base.rules import PRESET, Rules, families_of
from ...experiment.goals.choosing import is_circumstance
from ...experiment.plugin_lists.specs import PLUGINS
from ...experiment.references import rule_value
from ...experiment.sweep.keys import HOUSE_RULES, VARIANT, RuleKey, parse_key
from ...measure.wording import listed
from ...store.records import HouseRuleRecord, RunRecord, Study
from ..phrases.keys import short_phrase, value_phrase
from ..phrases.policies import house_rule_name, lineup_name

PRINTED, BASE = "printed", "base"
_MOST_TOLD = 4
_LONGEST_DOC = 180


def rules_changed(rules: Rules, base: Rules) -> dict[str, Any]:
    """The fewest that tell it: a preset stands for its keys, and a card's count for the card."""
    if PRESET in (changed := rules.differences(base)):
        return {PRESET: changed[PRESET]} | rules_changed(rules, base.changed({PRESET: changed[PRESET]}))
    new = {key for key in changed if key.partition(".")[0] in families_of(type(rules)) and key.count(".") > 1}
    return {
        key: value
        for key, value in changed.items()
        if key not in new or key.endswith(".count") or base.value(f"{key.rpartition('.')[0]}.count")
    }


def departures(study: Study, rules: Rules) -> dict[str, Any]:
    """From the printed game, in what a rulebook would say."""
    changed = rules_changed(rules, study.game.rules())
    return {key: value for key, value in changed.items() if not is_circumstance(key)}


def base_word(study: Study) -> str:
    """The base rules are the printed ones unless the experiment changes them, and does not call them so."""
    if study.experiment.get("variants") and PRINTED in str(base_value(study, VARIANT)):
        return PRINTED
    return BASE if departures(study, study.base_rules) or study.experiment.get(HOUSE_RULES) else PRINTED


def is_assumed(study: Study, key: str) -> bool:
    """The printed rules do not give its value."""
    return key.partition(".")[0] == study.game.words.assumed


def mark_of_base(study: Study, key: str) -> str:
    return "assumed" if is_assumed(study, key) else base_word(study)


def base_name(study: Study) -> str:
    return f"the {base_word(study)} rules"


def _as_cell(value: Any) -> Any:
    return list(value) if isinstance(value, tuple) else value


def _changes_nothing(study: Study, variant: dict[str, Any]) -> bool:
    usual = {key: study.experiment.get(key) or [] for key in PLUGINS} | {"adapt": study.experiment.get("adapt", True)}
    return all(value == (usual[key] if key in usual else base_value(study, key)) for key, value in variant.items())


def base_value(study: Study, key: str, rules: Rules | None = None) -> Any:
    """What a swept key is when it is left alone. None if a result cannot tell."""
    if key == VARIANT:
        return next(
            (name for name, keys in study.experiment["variants"].items() if _changes_nothing(study, keys)), None
        )
    if key == HOUSE_RULES:
        return None if study.experiment.get(HOUSE_RULES) else "none"
    if not isinstance(parse_key(key), RuleKey):
        return None
    return _as_cell(rule_value(rules or study.base_rules, key))


def _seatless(value: Any, players: int) -> Any:
    """A value that is the same for every seat, however that was written."""
    return value[0] if isinstance(value, list | tuple) and value and list(value) == list(value[:1]) * players else value


def plays_alike(one: RunRecord, other: RunRecord) -> bool:
    rules = [{key: _seatless(value, run.players) for key, value in run.rules.items()} for run in (one, other)]
    return (one.specs, one.house_rules) == (other.specs, other.house_rules) and rules[0] == rules[1]


def rule_changes(study: Study, base: Rules, changed: dict[str, Any]) -> Iterator[str]:
    for key, value in changed.items():
        if (old := base.value(key)) is None:
            yield value_phrase(study, key, value)
        elif _seatless(old, base.players) != _seatless(value, base.players):
            new = value_phrase(study, key, value)
            # "in place of 1" needs a number, or a "no", to stand against.
            is_counted = new.startswith("no ") or any(map(str.isdigit, new))
            was = (short_phrase if is_counted else value_phrase)(study, key, _seatless(old, base.players))
            yield f"{new} in place of {was}"


def house_rule_phrase(rule: HouseRuleRecord) -> str:
    """With what it does, if its author said so briefly and in plain words."""
    does = " ".join(rule.doc.partition("\n\n")[0].replace("`", "").split()).removesuffix(".")
    is_plain = does and "_" not in does and len(does) <= _LONGEST_DOC
    return f"the house rule {house_rule_name(rule.plugin)}" + (f" ({does})" if is_plain else "")


def _house_rule_changes(before: RunRecord, after: RunRecord) -> Iterator[str]:
    yield from (house_rule_phrase(rule) for rule in after.house_rules if rule not in before.house_rules)
    kept = {rule.plugin.name for rule in after.house_rules}
    yield from (f"no {house_rule_name(rule.plugin)}" for rule in before.house_rules if rule.plugin.name not in kept)


def what_differs(study: Study, before: RunRecord, after: RunRecord) -> str:
    """As in "a goal of 16,500 in place of 10,000"."""
    base = study.rules_of(before)
    parts = [
        *rule_changes(study, base, rules_changed(study.rules_of(after), base)),
        *_house_rule_changes(before, after),
    ]
    if (new := lineup_name(study, after.lineup)) != (old := lineup_name(study, before.lineup)):
        parts.append(f"{new} in place of {old}")
    return listed(parts, _MOST_TOLD)
