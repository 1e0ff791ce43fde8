"""The rule as it would be printed, with what it replaces and what changes in the box."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..base.aliases import Setting
from ..base.containers import distinct, without
from ..base.rules import PRESET, Rules
from ..experiment.sweep.keys import HouseRuleParameter
from ..measure.wording import capital, listed, spaced
from ..store.records import RunRecord, for_all_seats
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

    @property
    def sentences(self) -> list[str]:
        """All but its table, as plain text."""
        return [" ".join(filter(None, clause)) for clause in self.clauses] + self.box


class Pair(NamedTuple):
    """A run in one case, and the run whose rules it replaces. Without one, it replaces the printed rules."""

    run: RunRecord
    base: RunRecord | None = None
    case: str = ""


def is_printed(study: Study, run: RunRecord) -> bool:
    """Whether a run has the printed rules."""
    rules = study.rules_of(run)
    return not (run.rules_in_play or changed_keys(rules, rules.printed()))


def changed_keys(rules: Rules, base: Rules) -> Setting:
    """The fewest keys that tell how rules differ: a preset stands for its keys, and a card's count for the card."""
    changed = rules.differences(base)
    if PRESET in changed:
        preset = {PRESET: changed[PRESET]}
        return preset | changed_keys(rules, base.changed(preset))
    found = {}
    for key, value in changed.items():
        card, _, part = key.rpartition(".")
        is_of_new_card = card.rpartition(".")[0] in rules.families and not base.value(f"{card}.count")
        value = for_all_seats(value, rules.players) if key in rules.per_seat_keys else value
        if not (is_of_new_card and part != "count") and value != for_all_seats(base.value(key), base.players):
            found[key] = value
    return found


def rule_text(study: Study, heading: str, pairs: Sequence[Pair], case_heading: str = "") -> RuleText:
    """What these runs change. A key that they agree on gets a sentence, and the others a row of a table."""
    sides = [
        (study.rules_of(run), study.rules_of(base) if base else study.rules_of(run).printed()) for run, base, _ in pairs
    ]
    side = "printed" if all(not base or is_printed(study, base) for _, base, _ in pairs) else "base"
    clauses = []
    varying: dict[str, list[str]] = {}
    for key in distinct(key for each in sides for key in changed_keys(*each)):
        new = [_value(rules, key) for rules, _ in sides]
        old = distinct(phrase(study, {key: _value(base, key)}) for _, base in sides if base.value(key) is not None)
        replaces = say(f"rulebook.replaces.{side}", old=listed(old, joint="or")) if old else ""
        if len(distinct(new)) == 1:
            clauses.append(Clause(_sentence(study, key, new[0]), replaces))
        else:
            clauses.append(Clause(_by_case(study, key), replaces))
            varying[key_heading(study, key)] = [value_name(study, key, value) for value in new]

    clauses += distinct(clause for each in sides for clause in _cards(study, *each))
    clauses += _house_rules(study, pairs, side, varying)
    for run, base, _ in pairs[:1]:
        if base and base.lineup != run.lineup:
            old_play, new_play = (lineup_name(study, each.lineup) for each in (base, run))
            clauses += [Clause(say("rulebook.other_play", old=old_play, new=new_play))] * (old_play != new_play)

    found = RuleText(heading, clauses, box=list(_box(study, pairs)) if clauses else [])
    if varying:
        rows = [[capital(name), *values] for name, values in varying.items()]
        found.table = TextTable(say("rulebook.set_up"), [capital(case_heading), *(each.case for each in pairs)], rows)
    return found


def _value(rules: Rules, key: str) -> object:
    return for_all_seats(rules.value(key), rules.players) if key in rules.per_seat_keys else rules.value(key)


def _sentence(study: Study, key: str, value: object) -> str:
    found = key_words(study, key)
    if found.rule and not isinstance(value, tuple) and value not in found.special:
        return filled(found.rule, value_name(study, key, value))
    text = phrase(study, {key: value})
    is_by_seat = isinstance(value, tuple) and key in study.game.rules.per_seat_keys
    return say("rulebook.by_seat" if is_by_seat else "rulebook.sentence", phrase=text)


def _by_case(study: Study, key: str) -> str:
    return key_words(study, key).rule_by_table or say("rulebook.by_case", keys=key_noun(study, key))


def _cards(study: Study, rules: Rules, base: Rules) -> Iterator[Clause]:
    old = {card.name: study.game.words.card_text(base, card.name) for card in study.game.own_cards(base)}
    for card in study.game.own_cards(rules) if rules.flat().get(PRESET) == base.flat().get(PRESET) else ():
        text = study.game.words.card_text(rules, card.name)
        if text != old.get(card.name):
            yield Clause(say("rulebook.card", name=spaced(card.name).title(), text=text))


def _parameters(values: Setting) -> str:
    return listed(
        (say("rulebook.parameter", name=spaced(name), value=plain_value(values[name])) for name in values), 99
    )


def _house_rules(study: Study, pairs: Sequence[Pair], side: str, varying: dict[str, list[str]]) -> Iterator[Clause]:
    """Each that is new or has other parameters. What differs by case is added to `varying`."""
    new = [{rule.plugin.name: rule for rule in each.run.rules_in_play} for each in pairs]
    old = [{rule.plugin.name: rule for rule in each.base.rules_in_play} if each.base else {} for each in pairs]
    for name in distinct(name for rules in new + old for name in rules):
        uses, before = [rules.get(name) for rules in new], old[0].get(name)
        rule = next(filter(None, uses), None)
        if not rule:
            yield Clause(say("rulebook.dropped", name=spaced(name)))
        elif uses != [rules.get(name) for rules in old]:
            parameters = dict(rule.parameters or rule.plugin.given)
            if None in uses:
                varying[spaced(name)] = [plain_value(bool(each)) for each in uses]
            for key in rule.parameters:
                values = [each and each.parameters[key] for each in uses]
                if len(distinct(map(repr, values))) > 1:
                    varying[key_heading(study, str(HouseRuleParameter(name, key)))] = list(map(plain_value, values))
                    parameters = without(parameters, [key])
            text = " ".join(rule.doc.split()) or say("rulebook.no_doc", name=spaced(name))
            if parameters:
                text += " " + say("rulebook.parameters", parameters=_parameters(parameters))
            was = _parameters(dict(before.parameters)) if before else ""
            yield Clause(text, was and say(f"rulebook.replaces.{side}", old=was))


def _box(study: Study, pairs: Sequence[Pair]) -> Iterator[str]:
    """The box must serve every case."""
    for metric, thing in study.game.words.box.items():
        new = [each.run.figures.get(metric).value for each in pairs]
        old = [each.base and each.base.figures.get(metric).value for each in pairs]
        if None not in new + old and metric not in study.own_names:
            most, before = (round(max(each or 0 for each in values)) for values in (new, old))
            yield say("rulebook.same_box" if most == before else "rulebook.box", new=most, old=before, thing=thing)
