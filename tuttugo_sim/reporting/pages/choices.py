"""What to print, as a typed finding. A sweep with targets and a search both come to this."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ...base.rules import PRESET
from ...experiment.goals.choosing import is_circumstance
from ...experiment.goals.targets import CLOSE, MET, Focus
from ...experiment.sweep.keys import VARIANT
from ...measure.metrics import ON_TIME
from ...measure.wording import listed, typed
from ...store.records import BASE_VARIANT, RunRecord, Setting, Study
from ..findings.base_rules import base_name, base_value, what_differs
from ..findings.changes import (
    change_in,
    every_change,
    instead,
    largest,
    price_of,
)
from ..findings.focuses import aimed_at
from ..findings.targets import target_clause, unmet
from ..phrases.amounts import amount, clause, estimate_of, metric_column, metric_words, value_of
from ..phrases.grammar import leading, the
from ..phrases.keys import (
    PLAYERS,
    is_number,
    key_heading,
    key_words,
    setting_phrase,
    value_name,
    values_phrase,
    where_phrase,
)
from ..tables.exhibits import exhibit, targets_note
from ..tables.text_table import TextTable


class Choice(NamedTuple):
    """A recommendation with its runs."""

    given: Setting
    base: RunRecord | None  # the base rules there, if they can be played
    run: RunRecord  # the setting to take, or else the nearest miss
    is_met: bool
    is_close: bool  # it is not met, but too close to call
    rivals: Sequence[Setting] = ()  # the first few settings that the games cannot tell from it
    rival_count: int = 0
    is_level: bool = False  # the objective is the same for every setting, or too close to matter

    @property
    def keeps_base(self) -> bool:
        return self.run is self.base

    @property
    def chosen(self) -> Setting:
        return {key: value for key, value in self.run.setting.items() if key not in self.given}


def recommended(study: Study) -> list[Choice]:
    """What the study recommends, case by case."""
    runs, choices = study.all_runs, []
    for each in study.recommendations:
        base = None if each.base is None else runs[each.base]
        is_close = study.verdict(runs[each.run]) == CLOSE
        rivals = () if each.is_level else each.rivals
        choices.append(
            Choice(each.case, base, runs[each.run], each.met, is_close, rivals, each.rival_count, each.is_level)
        )
    return choices


def choice_of(study: Study, run: RunRecord, given: Setting) -> Choice:
    """Any other run, to be told in the same words."""
    verdict = study.verdict(run)
    return Choice(given, None, run, verdict == MET, verdict == CLOSE)


def changed_keys(study: Study, choice: Choice) -> Setting:
    """The chosen keys that are not as the base rules have them. A given preset has values of its own."""
    rules = study.rules_of(choice.base) if choice.base and PRESET in choice.given else None
    changed = {key: value for key, value in choice.chosen.items() if value != base_value(study, key, rules)}
    if choice.keeps_base:
        return {key: value for key, value in changed.items() if _is_circumstance(key, value)}
    return changed


def _is_circumstance(key: str, value: Any) -> bool:
    """Of a run with the base rules."""
    return is_circumstance(key) or (key == VARIANT and value != BASE_VARIANT)


def _rule_keys(choice: Choice) -> list[str]:
    return [key for key in choice.chosen if not is_circumstance(key)]


def is_kept(study: Study, choice: Choice) -> bool:
    """Whether the advice is to keep what there is. It is not if the search chose only who plays, and how."""
    return choice.keeps_base and bool(_rule_keys(choice) or not changed_keys(study, choice))


def choice_phrase(study: Study, choice: Choice) -> str:
    changed = changed_keys(study, choice)
    if choice.keeps_base and _rule_keys(choice):
        return base_phrase(study, _rule_keys(choice)) + where_phrase(study, changed)
    return setting_phrase(study, changed) or base_phrase(study, list(choice.chosen))


def advice_for(study: Study, choice: Choice) -> str:
    return f"{'keep' if is_kept(study, choice) else 'play with'} {choice_phrase(study, choice)}"


def base_phrase(study: Study, keys: Sequence[str]) -> str:
    """Where one key is in question, its value says more than "the printed rules"."""
    is_plain = len(keys) == 1 and keys[0] in study.base_rules.flat() and PRESET not in set(study.columns) - set(keys)
    return setting_phrase(study, {keys[0]: base_value(study, keys[0])}) if is_plain else base_name(study)


def tables_phrase(study: Study, some: Sequence[Choice], among: Sequence[Choice]) -> str:
    """With its preposition: "for four or five players"."""
    keys = [study.aim.for_each] if study.aim.for_each else list(some[0].given)
    if len(keys) > 1:
        named = [where_phrase(study, each.given).strip() for each in some]
        return listed(named) if len(some) < 3 else f"in {len(some):,} of the {len(among):,} cases tried"
    values, every = given_values(some, keys[0]), given_values(among, keys[0])
    if len(values) == len(every) > 3 and not is_number(values[0]):
        return "in every case tried"
    return f"{'for' if keys == [PLAYERS] else 'with'} {values_phrase(study, keys[0], values, every)}"


def given_values(choices: Sequence[Choice], key: str) -> list[Any]:
    """The distinct values of a given key."""
    return list({typed(each.given[key]): each.given[key] for each in choices}.values())


def outcome(study: Study, choice: Choice) -> str:
    """What the choice gives, of the first things that it was chosen for."""

    def told(focus: Focus) -> str:
        change = choice.base and change_in(study, focus, choice.base, choice.run)
        return instead(study, change) if change and change.is_real else clause(study, focus, choice.run)

    return ", and ".join(map(told, aimed_at(study)[:2]))


def reached(study: Study, met: Sequence[Choice]) -> str:
    """What several choices give, of the first thing that they were chosen for."""
    focus, runs = aimed_at(study)[0], [each.run for each in met]
    low, *_, high = sorted(runs * 2, key=lambda run: value_of(run, focus))
    if study.aim.for_all and (objective := study.aim.objective):
        worst = max(met, key=lambda each: objective.cost(estimate_of(each.run, focus)))
        return f"at worst,{where_phrase(study, worst.given)}, {clause(study, focus, worst.run)}"
    if (least := amount(study, focus, low, unit=False)) == amount(study, focus, high, unit=False):
        return clause(study, focus, high)
    start = "up" if least.startswith("under") else least
    return f"{metric_words(study, focus).says} {start} to {amount(study, focus, high).removeprefix('under ')}"


def why_not(study: Study, choice: Choice) -> str:
    """With no target to blame, the objective's own figure shows the trouble."""
    missed = unmet(study, choice.run)
    text = target_clause(study, missed[0], choice.run) if missed else clause(study, aimed_at(study)[0], choice.run)
    return text + (", which is too close to call" if missed and choice.is_close else "")


def consequences(study: Study, choices: Sequence[Choice], is_told: bool = False) -> tuple[str, str]:
    """Against the base rules, and the price. `is_told` if the verdict already has what the choice gives."""
    if not (changed := [each for each in choices if each.is_met and not each.keeps_base]):
        return "", ""
    if not (known := [(each, each.base) for each in changed if each.base]):
        return f"they were not played beside {choice_phrase(study, changed[0])}, so its price is unknown", ""
    gains = [largest([change_in(study, aimed_at(study)[0], base, each.run)]) for each, base in known]
    gain = largest(gains)
    shown, base = known[gains.index(gain)]
    where, differs = where_phrase(study, shown.given), what_differs(study, base, shown.run)
    gives = instead(study, gain) if gain and not is_told else ""
    if is_one_setting(changed):
        kept = [key for key in shown.chosen if key not in changed_keys(study, shown) and "." not in key]
        differs += (
            f", with no change to {listed((the(key_words(study, k).noun) for k in kept), 3, 'or')}" if kept else ""
        )
        against = differs + (f"; {leading(where)}{gives}" if gives else "")
    else:
        against = f"{where.strip()}, {differs}" + (f"; then {gives}" if gives else "")
    pairs = [(where_phrase(study, each.given), every_change(study, base, each.run)) for each, base in known]
    return against, price_of(study, pairs, aimed_at(study))


def _what_to_use(study: Study, choice: Choice) -> str:
    (key, value), *others = choice.chosen.items() or [("", None)]
    name = choice_phrase(study, choice) if others or value is None else value_name(study, key, value)
    if choice.is_met:
        alike = [value_name(study, key, each[key]) for each in choice.rivals if not others and each[key] is not None]
        return (f"keep {name}" if is_kept(study, choice) else name) + (
            f" (or {listed(alike, 3, 'or')})" if alike else ""
        )
    return f"{name}, but too close to call" if choice.is_close else f"none fits (nearest: {name})"


def set_up_table(study: Study, choices: Sequence[Choice]) -> TextTable:
    """What to use in each case, what that gives, and what the base rules give."""
    given, keys, aims = choices[0].given, list(choices[0].chosen), aimed_at(study)[:2]
    if study.focus(ON_TIME) in aims:
        aims = list(dict.fromkeys([*aims, study.focus("minutes")]))
    columns = [
        [key_heading(study, key), *(value_name(study, key, each.given[key]) for each in choices)] for key in given
    ]
    what = key_heading(study, keys[0]) if len(keys) == 1 else "what"
    columns.append([f"{what} to use", *(_what_to_use(study, each) for each in choices)])
    columns += [metric_column(study, focus, [each.run for each in choices]) for focus in aims]
    bases = [each.base for each in choices]
    if any(bases):
        heading, *texts = metric_column(study, aims[0], bases)
        columns.append([f"{heading} with {base_phrase(study, keys)}", *texts])
    table = exhibit("The set-up table", columns, targets_note(study), len(given) + 1)
    if len(keys) == 1 and any(each.rivals for each in choices):
        return replace(table, notes=[*table.notes, "A value in brackets does as well, as far as these games show."])
    return table


def is_one_setting(choices: Sequence[Choice]) -> bool:
    return len({typed(each.chosen) for each in choices}) == 1
