"""How the rules of some runs, one in each case, differ from those that they replace."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ...base.aliases import Setting
from ...base.containers import distinct
from ...base.rules import PRESET, Rules
from ...experiment.goals.choosing import is_circumstance
from ...store.records import HouseRuleRecord, RunRecord, for_all_seats
from ...store.study import Study


class Pair(NamedTuple):
    """A run, and the run whose rules it replaces. Without one, it replaces the printed rules."""

    run: RunRecord
    base: RunRecord | None = None


class KeyChange(NamedTuple):
    """A key that differs in at least one case."""

    key: str
    new: list[Any]  # by case
    old: list[Any]  # the values that it replaces, each once. A new card has none

    @property
    def varies(self) -> bool:
        """Whether the cases disagree on it."""
        return len(distinct(self.new)) > 1


class HouseRuleChange(NamedTuple):
    """A house rule that comes, goes or has other parameters in at least one case."""

    name: str
    rule: HouseRuleRecord | None  # None if it goes
    is_in_play: list[bool]  # by case
    fixed: Setting  # the parameters on which the cases agree
    varying: dict[str, list[Any]]  # the others, by case
    old: Setting  # those that it had


class BoxChange(NamedTuple):
    """How many of a thing the box needs, to serve every case."""

    thing: str
    new: int
    old: int


class RuleChanges:
    """All that differs in some pairs."""

    def __init__(self, study: Study, pairs: Sequence[Pair]) -> None:
        self._study, self._pairs = study, pairs
        self._sides = []
        for run, base in pairs:
            rules = study.rules_of(run)
            self._sides.append((rules, study.rules_of(base) if base else rules.printed()))

    def of_keys(self) -> Iterator[KeyChange]:
        """The keys that differ."""
        for key in distinct(key for rules, base in self._sides for key in _changed_keys(rules, base)):
            old = [_value(base, key) for _, base in self._sides if not _is_of_absent_card(base, key)]
            new = [_value(rules, key) for rules, _ in self._sides]
            yield KeyChange(key, new, distinct(value for value in old if value is not None))

    def cards(self) -> dict[str, str]:
        """The text of each own card that is new or reads differently, by its name. A preset's cards go unsaid."""
        found: dict[str, str] = {}
        for rules, base in self._sides:
            old, new = self._card_texts(base), self._card_texts(rules)
            if rules.flat().get(PRESET) == base.flat().get(PRESET):
                found |= {name: text for name, text in new.items() if text != old.get(name)}
        return found

    def _card_texts(self, rules: Rules) -> dict[str, str]:
        game = self._study.game
        return {card.name: game.words.card_text(rules, card.name) for card in game.own_cards(rules)}

    def house_rules(self) -> Iterator[HouseRuleChange]:
        """The house rules that differ. Those that only measure are no rules."""
        new = [_by_name(run) for run, _ in self._pairs]
        old = [_by_name(base) for _, base in self._pairs]
        for name in distinct(name for rules in new + old for name in rules):
            uses = [rules.get(name) for rules in new]
            if uses == [rules.get(name) for rules in old]:
                continue
            rule = next(filter(None, uses), None)
            fixed, varying = {}, {}
            for key, value in _parameters(rule).items():
                if all(_parameters(each).get(key) == value for each in uses if each):
                    fixed[key] = value
                else:
                    varying[key] = [_parameters(each).get(key) for each in uses]
            yield HouseRuleChange(name, rule, list(map(bool, uses)), fixed, varying, _parameters(old[0].get(name)))

    def box(self) -> Iterator[BoxChange]:
        """What goes in the box, where both sides have counted it."""
        for metric, thing in self._study.game.words.box.items():
            new = [run.figures.get(metric).value for run, _ in self._pairs]
            old = [base and base.figures.get(metric).value for _, base in self._pairs]
            if None not in new + old and metric not in self._study.own_names:
                yield BoxChange(thing, *(round(max(each or 0 for each in values)) for values in (new, old)))


def is_printed(study: Study, run: RunRecord) -> bool:
    """Whether a run has the printed rules."""
    rules = study.rules_of(run)
    return not (run.rules_in_play or _changed_keys(rules, rules.printed()))


def _changed_keys(rules: Rules, base: Rules) -> list[str]:
    """The fewest keys that tell how rules differ: a preset stands for its keys, and a card's count for the card."""
    changed = rules.differences(base)
    if PRESET in changed:
        return [PRESET, *_changed_keys(rules, base.changed({PRESET: changed[PRESET]}))]
    keys = [key for key in changed if _value(rules, key) != _value(base, key)]
    return [key for key in keys if key.endswith(".count") or not _is_of_absent_card(base, key)]


def _is_of_absent_card(rules: Rules, key: str) -> bool:
    card = key.rpartition(".")[0]
    return card.rpartition(".")[0] in rules.families and not rules.value(f"{card}.count")


def _value(rules: Rules, key: str) -> Any:
    value = rules.value(key)
    return for_all_seats(value, rules.players) if key in rules.per_seat_keys else value


def _by_name(run: RunRecord | None) -> dict[str, HouseRuleRecord]:
    return {rule.plugin.name: rule for rule in run.rules_in_play} if run else {}


def _parameters(rule: HouseRuleRecord | None) -> Setting:
    return dict(rule.parameters) | rule.plugin.given if rule else {}


def keys_kept(study: Study, run: RunRecord) -> list[KeyChange]:
    """The swept rules, each as a change to the value that a run has kept."""
    rules = study.rules_of(run)
    keys = [key for key in study.columns if key in rules.flat() and not is_circumstance(key)]
    return [KeyChange(key, [_value(rules, key)], []) for key in keys if key not in study.aim.given_keys]
