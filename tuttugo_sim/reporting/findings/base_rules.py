"""The rules that a report compares with, and what differs from them."""

from collections.abc import Iterator
from typing import Any

from ...base.aliases import Setting
from ...base.containers import without
from ...base.rules import PRESET, Rules
from ...base.values import as_json
from ...experiment.goals.choosing import circumstances_in
from ...experiment.plugin_lists.specs import PLUGINS
from ...experiment.sweep.keys import HOUSE_RULES, VARIANT, RuleKey, parse_key
from ...measure.wording import listed
from ...store.records import HouseRuleRecord, RunRecord, Study
from ..phrases.keys import value_phrase
from ..phrases.policies import house_rule_name, lineup_name

_MOST_TOLD = 4
_LONGEST_DOC = 180


def rules_changed(rules: Rules, base: Rules) -> Setting:
    """The fewest keys that tell how rules differ: a preset stands for its keys, and a new card's count for the card."""
    changed = rules.differences(base)
    if PRESET in changed:
        preset = {PRESET: changed[PRESET]}
        return preset | rules_changed(rules, base.changed(preset))
    for key in list(changed):
        card, _, part = key.rpartition(".")
        is_of_card = card.rpartition(".")[0] in rules.families
        if is_of_card and part != "count" and not base.value(f"{card}.count"):
            del changed[key]
    return changed


def departures(study: Study, rules: Rules) -> Setting:
    """How rules differ from the printed game, in what a rulebook would say."""
    changed = rules_changed(rules, study.game.rules())
    return without(changed, circumstances_in(changed))


def _base_word(study: Study) -> str:
    """The base rules are the printed ones unless the experiment changes them, and does not call them so."""
    is_changed = departures(study, study.base_rules) or study.experiment.get(HOUSE_RULES)
    return "base" if is_changed and "printed" not in str(base_value(study, VARIANT)) else "printed"


def base_name(study: Study) -> str:
    """Either "the printed rules" or "the base rules"."""
    return f"the {_base_word(study)} rules"


def is_assumed(study: Study, key: str) -> bool:
    """Whether the printed rules leave a key's value unsaid."""
    return key.partition(".")[0] == study.game.words.assumed


def mark_of_base(study: Study, key: str) -> str:
    """The word that marks the base rules' value of a key in a table or a figure."""
    return "assumed" if is_assumed(study, key) else _base_word(study)


def base_value(study: Study, key: str, rules: Rules | None = None) -> Any:
    """What a swept key is when it is left alone. None if a result cannot tell."""
    experiment = study.experiment
    if key == VARIANT:
        usual = {name: experiment.get(name) or [] for name in PLUGINS} | {"adapt": experiment.get("adapt", True)}
        for name, variant in experiment.get("variants", {}).items():
            rules_as_usual = {each: base_value(study, each) for each in variant if each not in usual}
            if variant.items() <= (usual | rules_as_usual).items():
                return name
    if key == HOUSE_RULES and not experiment.get(HOUSE_RULES):
        return "none"
    if not isinstance(parse_key(key), RuleKey):
        return None
    return as_json((rules or study.base_rules).value(key))


def _seatless(value: Any, players: int) -> Any:
    """A value that is the same for every seat, however that was written."""
    if isinstance(value, list | tuple) and len(value) == players and len(set(value)) == 1:
        return value[0]
    return value


def plays_alike(one: RunRecord, other: RunRecord) -> bool:
    """Whether two runs have the same rules, house rules and policies."""
    rules = [{key: _seatless(value, run.players) for key, value in run.rules.items()} for run in (one, other)]
    return (one.specs, one.house_rules, rules[0]) == (other.specs, other.house_rules, rules[1])


def rule_changes(study: Study, base: Rules, changed: Setting) -> Iterator[str]:
    """A phrase for each changed key: "a goal of 16,500 in place of a goal of 10,000"."""
    for key, value in changed.items():
        old = _seatless(base.value(key), base.players)
        new = value_phrase(study, key, value)
        if old is None:
            yield new
        elif old != _seatless(value, base.players):
            yield f"{new} in place of {value_phrase(study, key, old)}"


def house_rule_phrase(rule: HouseRuleRecord) -> str:
    """A house rule with what it does, if its author said so briefly and in plain words."""
    name = f"the house rule {house_rule_name(rule.plugin)}"
    does = " ".join(rule.doc.partition("\n\n")[0].replace("`", "").split()).removesuffix(".")
    is_plain = does and "_" not in does and len(does) <= _LONGEST_DOC
    return f"{name} ({does})" if is_plain else name


def what_differs(study: Study, before: RunRecord, after: RunRecord) -> str:
    """The rules, house rules and policies that differ from one run to another."""
    base = study.rules_of(before)
    parts = list(rule_changes(study, base, rules_changed(study.rules_of(after), base)))
    parts += [house_rule_phrase(rule) for rule in after.house_rules if rule not in before.house_rules]
    kept = {rule.plugin.name for rule in after.house_rules}
    parts += [f"no {house_rule_name(rule.plugin)}" for rule in before.house_rules if rule.plugin.name not in kept]
    old, new = (lineup_name(study, run.lineup) for run in (before, after))
    if new != old:
        parts.append(f"{new} in place of {old}")
    return listed(parts, _MOST_TOLD)
