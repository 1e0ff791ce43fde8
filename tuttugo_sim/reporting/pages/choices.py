"""What to print, in words. A sweep with targets and a search both come to this."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from ...base.aliases import Setting
from ...base.containers import without
from ...base.rules import PRESET
from ...experiment.goals.choosing import is_circumstance
from ...experiment.goals.targets import CLOSE, total_shortfall
from ...experiment.sweep.keys import VARIANT
from ...measure.wording import listed, typed
from ...store.records import BASE_VARIANT, Recommendation, RunRecord, Study
from ..findings.base_rules import base_name, base_value
from ..findings.changes import real_change
from ..findings.subjects import aimed_at
from ..findings.targets import target_clause, unmet
from ..phrases.keys import preposition, setting_phrase, values_phrase, where_phrase


class Choice:
    """A recommendation with its runs: the setting to take in one case, or else the nearest miss."""

    def __init__(self, study: Study, found: Recommendation) -> None:
        runs = study.all_runs
        self.study = study
        self.found = found
        self.given = found.case
        self.is_met = found.met
        self.keeps_base = found.keeps_base
        self.run = run = runs[found.run]
        self.base = None if found.base is None else runs[found.base]  # None if the base rules cannot be played
        self.is_close = study.verdict(run) == CLOSE
        self.shortfall = total_shortfall(study.targets, run.figures)
        self.where = where_phrase(study, found.case)
        self.chosen = without(run.setting, found.case)
        self._rule_keys = [key for key in self.chosen if not is_circumstance(key)]

    @cached_property
    def changed(self) -> Setting:
        """The chosen keys that are not as the base rules have them. A given preset has values of its own."""
        rules = self.study.rules_of(self.base) if self.base and PRESET in self.given else None
        changed = {}
        for key, value in self.chosen.items():
            is_play = is_circumstance(key) or (key == VARIANT and value != BASE_VARIANT)
            if value != base_value(self.study, key, rules) and (is_play or not self.keeps_base):
                changed[key] = value
        return changed

    @property
    def is_kept(self) -> bool:
        """Whether the advice is to keep what there is. It is not if the search chose only who plays, and how."""
        return self.keeps_base and bool(self._rule_keys or not self.changed)

    @property
    def phrase(self) -> str:
        """As in "6 DD" or "the printed rules"."""
        study = self.study
        if self.keeps_base and self._rule_keys:
            return base_phrase(study, self._rule_keys) + where_phrase(study, self.changed)
        return setting_phrase(study, self.changed) or base_phrase(study, list(self.chosen))

    @property
    def advice(self) -> str:
        """As in "play with 6 DD"."""
        return f"{'keep' if self.is_kept else 'play with'} {self.phrase}"

    @property
    def outcome(self) -> str:
        """What it gives, of the first things that it was chosen for."""
        clauses = []
        for quantity in aimed_at(self.study)[:2]:
            change = real_change(quantity, self.base, self.run)
            clauses.append(change.instead if change else quantity.clause(self.run))
        return ", and ".join(clauses)


def recommended(study: Study) -> list[Choice]:
    """What the study recommends, case by case."""
    return [Choice(study, each) for each in study.recommendations]


def base_phrase(study: Study, keys: Sequence[str]) -> str:
    """The base rules. Where one key is in question, its value says more than "the printed rules"."""
    is_plain = len(keys) == 1 and keys[0] in study.base_rules.flat() and PRESET not in set(study.columns) - set(keys)
    return setting_phrase(study, {keys[0]: base_value(study, keys[0])}) if is_plain else base_name(study)


def given_values(choices: Sequence[Choice], key: str) -> list[Any]:
    """The distinct values of a given key."""
    return list({typed(each.given[key]): each.given[key] for each in choices}.values())


def cases_phrase(some: Sequence[Choice], among: Sequence[Choice]) -> str:
    """Some of the cases, with the preposition: "for four or five players"."""
    study = some[0].study
    key, *others = [study.aim.for_each] if study.aim.for_each else some[0].given
    if others:
        if len(some) < 3:
            return listed(each.where.strip() for each in some)
        return f"in {len(some):,} of the {len(among):,} cases tried"
    return f"{preposition(key)} {values_phrase(study, key, given_values(some, key), given_values(among, key))}"


def reached(study: Study, met: Sequence[Choice]) -> str:
    """What several choices give, of the first thing that they were chosen for."""
    quantity, objective = aimed_at(study)[0], study.aim.objective
    if study.aim.for_all and objective:
        worst = max(met, key=lambda each: objective.cost(quantity.estimate(each.run)))
        return f"at worst,{worst.where}, {quantity.clause(worst.run)}"
    runs = sorted((each.run for each in met), key=quantity.value)
    least, most = quantity.amount(runs[0], unit=False), runs[-1]
    if least == quantity.amount(most, unit=False):
        return quantity.clause(most)
    return f"{quantity.says} {least} to {quantity.amount(most)}"


def why_not(study: Study, run: RunRecord) -> str:
    """Why a run is not recommended. With no target to blame, the objective's own figure shows the trouble."""
    missed = unmet(study, run)
    if not missed:
        return aimed_at(study)[0].clause(run)
    text = target_clause(study, missed[0], run)
    return f"{text}, which is too close to call" if study.verdict(run) == CLOSE else text
