"""What did `tune` find?"""

from dataclasses import replace

from ...experiment.goals.aim import CLOSEST, MAXIMISE
from ...experiment.goals.targets import Target, total_shortfall
from ...measure.metrics import ON_TIME
from ...measure.statistics import exact
from ...measure.wording import counted, listed
from ...store.records import SearchExtent, Setting, Study
from ..findings.base_rules import base_name
from ..findings.targets import target_clause, unmet
from ..phrases.amounts import (
    estimate_of,
    estimate_phrase,
    goal_clause,
    metric_words,
    wanted_clause,
)
from ..phrases.grammar import sentence
from ..phrases.keys import setting_phrase, where_phrase
from .choices import (
    Choice,
    advice_for,
    choice_of,
    choice_phrase,
    is_kept,
    is_one_setting,
    outcome,
    reached,
    recommended,
    tables_phrase,
)
from .page import Page
from .recommending import for_tables, lack, nothing_found, one_choice, what_to_use

_MOST_RIVALS = 6
_MOST_TRADES = 4


def _extent(study: Study) -> SearchExtent:
    assert study.search
    return study.search


def _aim(study: Study) -> str:
    if not (objective := study.aim.objective):
        return "the smallest change that meets the targets"
    focus, worst = objective.focus, " in the worst case" if study.aim.for_all else ""
    words, among = metric_words(study, focus), ", among settings that meet the targets" if study.targets else ""
    if objective.sense == CLOSEST:
        return f"{words.noun} nearest to {estimate_phrase(study, focus, exact(objective.goal))}{worst}{among}"
    return f"{words.more if objective.sense == MAXIMISE else words.less}{worst}{among}"


def _how_it_searched(study: Study) -> list[str]:
    search, first = _extent(study), study.runs[0]
    tried = f"The search tried {search.tried:,} of {counted(search.settings, 'setting')}."
    if not search.not_ruled_out:
        return [tried]
    hope = "a smaller change" if first.met else "one that fits"
    return [f"More games might find {hope}: {counted(search.not_ruled_out, 'setting')} could not be ruled out.", tried]


def _finalists(study: Study) -> list[str]:
    first, *others = (choice_of(study, run, {}) for run in study.runs)
    if first.run.met:
        passing = [choice_phrase(study, each) for each in others if each.run.met]
        return [sentence(f"the targets are also met with {'; with '.join(passing)}")] if passing else []
    never = [t for t, count in zip(study.targets, _extent(study).meeting_each_target, strict=True) if not count]
    found = [
        sentence(f"in the way is the target that {wanted_clause(study, t)}, as no setting meets it") for t in never
    ]
    trades: dict[Target, Choice] = {}
    for each in (first, *others) if study.targets[1:] else ():
        if len(missed := unmet(study, each.run)) == 1:
            trades.setdefault(missed[0], each)
    return found + [
        sentence(
            f"to give up only one target, take {choice_phrase(study, each)}: {target_clause(study, target, each.run)}"
        )
        for target, each in list(trades.items())[:_MOST_TRADES]
        if each is not first
    ]


def _rival_phrase(study: Study, setting: Setting) -> str:
    return base_name(study) if None in setting.values() else setting_phrase(study, setting)


def _rivals(study: Study, choice: Choice) -> str:
    """What the objective could not decide."""
    key, objective = study.aim.for_each, study.aim.objective
    where = where_phrase(study, {key: choice.given[key]}) if key else ""
    if not (objective and choice.is_met):
        return ""
    if choice.is_level:
        noun, among = metric_words(study, objective.focus).noun, " that meets the targets" if study.targets else ""
        level = f"every setting{among} is the same for {noun}{where}, or too close to matter"
        return sentence(f"{level}, so the smallest change is taken")
    named = [_rival_phrase(study, each) for each in choice.rivals[:_MOST_RIVALS]]
    named += [f"{choice.rival_count - len(named):,} more"] if choice.rival_count > len(named) else []
    return (
        sentence(f"these games cannot tell {choice_phrase(study, choice)}{where} from {listed(named, 9, 'or')}")
        if named
        else ""
    )


def _what_they_give(study: Study, met: list[Choice]) -> str:
    if not study.aim.objective:
        return f"then {goal_clause(study)}"
    focus = study.aim.objective.focus
    level = [each for each in met if each.is_level]
    decided = [each for each in met if not each.is_level]
    if not decided:
        return f"then {reached(study, met)}, as with every other setting"
    helpless = f", and {tables_phrase(study, level, met)} no setting helps" if level else ""
    late = [each for each in decided if (estimate_of(each.run, focus).high or 0) < 0.5]
    if late and focus.metric.name == ON_TIME:
        return f"even then most games miss the time {tables_phrase(study, late, met)}: {reached(study, late)}{helpless}"
    return f"then {reached(study, decided)}{helpless}"


def _for_given_keys(study: Study, every: list[Choice]) -> Page:
    fitting = [each for each in every if each.is_met]
    if not fitting:
        missed = [each for each in every if not each.run.met]
        nearest = (min if study.aim.for_each else max)(
            missed, key=lambda each: total_shortfall(study.targets, each.run.figures)
        )
        verdict = nothing_found(study, nearest, _extent(study).tried)
        if study.aim.for_all:
            verdict[0] = lack(study, every) if study.aim.for_each else f"{verdict[0]} throughout"
        return for_tables(study, every, verdict)
    are_kept = all(is_kept(study, each) for each in fitting)
    is_one_phrase = len({choice_phrase(study, each) for each in fitting}) == 1
    if (are_kept and is_one_phrase) or is_one_setting(fitting):
        verb = "keep" if are_kept else "play with"
        advice = f"{verb} {choice_phrase(study, fitting[0])} {tables_phrase(study, fitting, every)}"
    else:
        advice = what_to_use(study, [each for each in fitting if not (each.is_level and each.keeps_base)] or fitting)
    verdict = ["; ".join(filter(None, [advice, lack(study, every)])), _what_they_give(study, fitting)]
    return for_tables(study, every, verdict)


def _for_one_table(study: Study, choice: Choice, doubt: str) -> Page:
    """With a `doubt`, the plain verdict would name a best that only luck had picked."""
    search = _extent(study)
    is_open = bool(search.not_ruled_out) or search.tried < search.settings
    found = one_choice(study, choice, search.tried, is_open)
    first = f"{advice_for(study, choice)}, where {outcome(study, choice)}"
    return replace(found, verdict=[sentence(first), doubt]) if doubt else found


def page(study: Study) -> Page:
    choices = recommended(study)
    by_row = {repr(each.given.get(study.aim.for_each)): _rivals(study, each) for each in choices}
    doubts = list(filter(None, by_row.values()))
    if study.aim.given_keys:
        found = _for_given_keys(study, choices)
    else:
        found = _for_one_table(study, choices[0], doubts.pop() if doubts else "")
    aim = [f"The search was for {_aim(study)}."]
    is_shown = len(choices[0].chosen) == 1
    exhibit = replace(found.exhibit, notes=(*aim, *found.exhibit.notes, *([] if is_shown else doubts[:2])))
    more = [*doubts, *([] if study.aim.is_set else _finalists(study)), *_how_it_searched(study)]
    return replace(found, exhibit=exhibit, more=found.more + more)
