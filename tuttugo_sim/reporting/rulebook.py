"""The rule as it would be printed, with what it replaces and what changes in the box."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ..analysis.findings.rule_changes import HouseRuleChange, KeyChange, Pair, RuleChanges
from ..base.aliases import Setting
from ..measure.wording import capital, listed, spaced
from ..store.study import Study
from .names import filled, key_heading, key_noun, key_words, lineup_name, phrase, plain_value, value_name
from .text_table import TextTable
from .words import say


class Clause(NamedTuple):
    """One rule, and the sentence on what it replaces."""

    text: str
    replaces: str = ""


@dataclass
class RuleText:
    """Some rules under a heading."""

    heading: str
    clauses: list[Clause]
    table: TextTable | None = None  # of those that differ by case
    box: list[str] = field(default_factory=list)
    is_the_answer: bool = False

    @property
    def sentences(self) -> list[str]:
        """All but its table, as plain text."""
        return [" ".join(clause).strip() for clause in self.clauses] + self.box


def rule_text(study: Study, heading: str, pairs: Mapping[str, Pair], case_heading: str = "") -> RuleText:
    """What the runs of these cases change. What they agree on gets a sentence, and the rest a row of a table."""
    changes = RuleChanges(study, list(pairs.values()))
    clauses = []
    rows = []
    for change in changes.of_keys():
        old = listed((_old_value(study, change, value) for value in change.old), joint="or")
        clauses.append(Clause(key_sentence(study, change), old and say("rulebook.replaces", old=old)))
        if change.varies:
            values = [value_name(study, change.key, value) for value in change.new]
            rows.append([capital(key_heading(study, change.key)), *values])
    for name, text in changes.cards().items():
        clauses.append(Clause(say("rulebook.card", name=spaced(name).title(), text=text)))
    for rule in changes.house_rules():
        old = _parameters(rule.old, "rulebook.old_parameter")
        clauses.append(Clause(_house_sentence(rule), old and say("rulebook.old_parameters", parameters=old)))
        if rule.rule and not all(rule.is_in_play):
            rows.append([spaced(rule.name), *map(plain_value, rule.is_in_play)])
        rows += [[f"“{spaced(name)}”", *map(plain_value, values)] for name, values in rule.varying.items()]
    for run, base in list(pairs.values())[:1]:
        old, new = (lineup_name(study, each.lineup) for each in (base or run, run))
        if old != new:
            clauses.append(Clause(say("rulebook.other_play", old=old, new=new)))

    box = [
        say("rulebook.same_box" if each.new == each.old else "rulebook.box", **each._asdict()) for each in changes.box()
    ]
    if box and any(rule.rule and not rule.old for rule in changes.house_rules()):
        box[-1] += " " + say("rulebook.parts")
    return RuleText(heading, clauses, TextTable(say("rulebook.set_up"), [capital(case_heading), *pairs], rows), box)


def key_sentence(study: Study, change: KeyChange) -> str:
    key, value = change.key, change.new[0]
    found = key_words(study, key)
    if change.varies:
        return found.rule_by_table or say("rulebook.by_case", keys=key_noun(study, key))
    if isinstance(value, tuple) and key in study.game.rules.per_seat_keys:
        return say("rulebook.by_seat", phrase=phrase(study, {key: value}))
    if value in found.special_rules:
        return found.special_rules[value]
    if found.rule and value not in found.special:
        return filled(found.rule, value_name(study, key, value))
    return say("rulebook.sentence", phrase=phrase(study, {key: value}))


def _old_value(study: Study, change: KeyChange, value: object) -> str:
    """After a rule in the game's own words, the number alone is plain."""
    found = key_words(study, change.key)
    if found.rule and value not in found.special:
        return value_name(study, change.key, value)
    return phrase(study, {change.key: value})


def _parameters(values: Setting, form: str = "rulebook.parameter") -> str:
    texts = [say(form, name=spaced(name), value=plain_value(value)) for name, value in values.items()]
    return listed(texts, len(texts))


def _house_sentence(change: HouseRuleChange) -> str:
    if not change.rule:
        return say("rulebook.dropped", name=spaced(change.name))
    text = " ".join(change.rule.doc.split()) or say("rulebook.no_doc", name=spaced(change.name))
    return say("rulebook.parameters", text=text, parameters=_parameters(change.fixed)) if change.fixed else text
