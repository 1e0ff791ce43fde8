"""What did `tune` find?"""

from dataclasses import replace
from typing import Any

from ...experiment.aim import CLOSEST, MAXIMISE
from ...experiment.targets import Target
from ...measure.metrics import ON_TIME
from ...measure.statistics import exact
from ...measure.wording import counted, listed
from ...store.records import RunRecord, Study
from ..base_rules import base_name
from ..changes import change_in
from ..exhibits import side_by_side
from ..lattice import aimed_at, focuses
from ..page import Finding, Page
from ..phrases.amounts import estimate_of, estimate_phrase, goal_clause, metric_words, wanted_clause
from ..phrases.grammar import sentence
from ..phrases.keys import setting_phrase, where_phrase
from ..verdicts import target_clause, total_shortfall, unmet, verdict_of
from .choices import (
    Choice,
    advice_for,
    base_meets,
    base_run,
    choice_phrase,
    is_one_setting,
    outcome,
    reached,
    tables_phrase,
    with_base_kept,
)
from .recommending import for_tables, lack, nothing_found, one_choice, what_to_use

_MOST_RIVALS = 6
_MOST_TRADES = 4


def _choice(study: Study, run: RunRecord) -> Choice:
    given = {key: run.setting[key] for key in study.aim.given_keys}
    return Choice(given, base_run(study, given, study.runs), run, verdict_of(study, run))


def _is_needless(study: Study, choice: Choice) -> bool:
    """Whether the base rules meet the targets too, and the choice is not shown to do better."""
    if not (choice.base and choice.is_met and base_meets(study, choice)):
        return False
    if not (objective := study.aim.objective) or choice.keeps_base:
        return True
    change = change_in(study, objective.focus, choice.base, choice.run)
    before, after = (objective.cost(estimate_of(run, objective.focus)).value for run in (choice.base, choice.run))
    return bool(change and not change.is_skewed and not (change.is_clear and after < before))


def _unless_needless(study: Study, row: list[Choice]) -> list[Choice]:
    """A rulebook should not change for nothing. The search's pick then stands beside the base rules, as a rival."""
    if all(each.keeps_base for each in row) or not all(_is_needless(study, each) for each in row):
        return row
    kept = [with_base_kept(study, each) for each in row]
    return [
        new._replace(rivals=[old.chosen, *(each for each in old.rivals if each != new.chosen)])
        for old, new in zip(row, kept, strict=True)
    ]


def _aim(study: Study) -> str:
    if not (objective := study.aim.objective):
        return "the smallest change that meets the targets"
    focus, worst = objective.focus, " in the worst case" if study.aim.for_all else ""
    words, among = metric_words(study, focus), ", among settings that meet the targets" if study.targets else ""
    if objective.sense == CLOSEST:
        return f"{words.noun} nearest to {estimate_phrase(study, focus, exact(objective.goal))}{worst}{among}"
    return f"{words.more if objective.sense == MAXIMISE else words.less}{worst}{among}"


def _how_it_searched(study: Study) -> list[str]:
    search, first = study.search, study.runs[0]
    tried = f"The search tried {search['tried']:,} of {counted(search['settings'], 'setting')}."
    if not (open_ones := search.get("not_ruled_out")):
        return [tried]
    hope = "a smaller change" if first.met else "one that fits"
    return [f"More games might find {hope}: {counted(open_ones, 'setting')} could not be ruled out.", tried]


def _finalists(study: Study) -> list[str]:
    first, *others = (_choice(study, run) for run in study.runs)
    if first.run.met:
        passing = [choice_phrase(study, each) for each in others if each.run.met]
        return [sentence(f"the targets are also met with {'; with '.join(passing)}")] if passing else []
    never = [t for t, count in zip(study.targets, study.search["meeting_each_target"], strict=True) if not count]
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


def _rivals(study: Study, choice: Choice, answer: dict[str, Any]) -> str:
    """What the objective could not decide."""
    key, objective = study.aim.for_each, study.aim.objective
    where = where_phrase(study, {key: choice.given[key]}) if key else ""
    if not (objective and choice.is_met):
        return ""
    if answer["is_level"]:
        noun, among = metric_words(study, objective.focus).noun, " that meets the targets" if study.targets else ""
        level = f"every setting{among} is the same for {noun}{where}, or too close to matter"
        return sentence(f"{level}, so the smallest change is taken")
    named = [each if isinstance(each, str) else setting_phrase(study, each) for each in answer["rivals"][:_MOST_RIVALS]]
    named += [f"{answer['alike'] - len(named):,} more"] if answer["alike"] > len(named) else []
    return (
        sentence(f"these games cannot tell {choice_phrase(study, choice)}{where} from {listed(named, 9, 'or')}")
        if named
        else ""
    )


def _what_they_give(study: Study, met: list[Choice], level: list[Choice]) -> str:
    """With the `level` ones, the objective could not choose."""
    if not study.aim.objective:
        return f"then {goal_clause(study)}"
    decided, focus = [each for each in met if each not in level], study.aim.objective.focus
    if not decided:
        return f"then {reached(study, met)}, as with every other setting"
    helpless = f", and {tables_phrase(study, level, met)} no setting helps" if level else ""
    late = [each for each in decided if (estimate_of(each.run, focus).high or 0) < 0.5]
    if late and focus.metric.name == ON_TIME:
        return f"even then most games miss the time {tables_phrase(study, late, met)}: {reached(study, late)}{helpless}"
    return f"then {reached(study, decided)}{helpless}"


def _for_given_keys(study: Study, rows: list[list[Choice]]) -> Page:
    """A row has a choice for each value of `for_all`, and is met only if they all are."""
    every, met = [each for row in rows for each in row], [row for row in rows if all(each.is_met for each in row)]
    if not met:
        missed = [each for each in every if not each.is_met]
        nearest = (min if len(rows) > 1 else max)(missed, key=lambda each: total_shortfall(study, each.run))
        verdict = nothing_found(study, nearest, study.search["tried"])
        verdict[0] += " throughout" if study.aim.for_all else ""
        return replace(for_tables(study, every, verdict), against="", price="")
    fitting = [each for row in met for each in row]
    answers = zip(rows, study.search["answers"], strict=True)
    level = [each for row, answer in answers if answer["is_level"] for each in row if each in fitting]
    if (is_kept := all(each.keeps_base for each in fitting)) or is_one_setting(fitting):
        verb = "keep" if is_kept else "play with"
        advice = f"{verb} {choice_phrase(study, fitting[0])} {tables_phrase(study, fitting, every)}"
    else:
        advice = what_to_use(study, [each for each in fitting if not (each in level and each.keeps_base)] or fitting)
    return for_tables(
        study,
        every,
        ["; ".join(filter(None, [advice, lack(study, every)])), _what_they_give(study, fitting, level)],
    )


def _for_one_table(study: Study, pick: Choice, doubt: str) -> Page:
    """With a `doubt`, the plain verdict would name a best that only luck had picked."""
    is_open = bool(study.search.get("not_ruled_out")) or study.search["tried"] < study.search["settings"]
    (choice,) = _unless_needless(study, [pick])
    found = one_choice(study, choice, study.search["tried"], is_open)
    if choice is not pick:
        standing = "is not shown to do better" if study.aim.objective else "also meets the targets"
        doubt = (
            f"The search's pick, {choice_phrase(study, pick)}, {standing}: {outcome(study, pick._replace(base=None))}."
        )
        runs = {base_name(study): choice.run, "the search's pick": pick.run}
        found = replace(
            found, exhibit=side_by_side(study, runs, [*aimed_at(study), *focuses(study)[:3]], "Side by side")
        )
    first = f"{advice_for(study, choice)}, where {outcome(study, choice)}"
    return replace(found, verdict=[sentence(first), doubt]) if doubt else found


def page(study: Study) -> Page:
    choices, answers = [_choice(study, run) for run in study.runs], study.search.get("answers", [])
    size = len(choices) // len(answers) if answers else 1
    rows = [choices[start : start + size] for start in range(0, len(choices), size)]
    for row, answer in zip(rows, answers, strict=False):  # an early result has each rival as a text
        rivals = [each for each in answer["rivals"] if isinstance(each, dict) and not answer["is_level"]]
        row[:] = [choice._replace(rivals=rivals) for choice in row]
    doubts = list(filter(None, (_rivals(study, row[0], answer) for row, answer in zip(rows, answers, strict=False))))
    if study.aim.given_keys:
        found = _for_given_keys(study, [_unless_needless(study, row) for row in rows])
    else:
        found = _for_one_table(study, choices[0], doubts.pop() if doubts else "")
    aim = [f"The search was for {_aim(study)}."]
    is_shown = len(choices[0].chosen) == 1
    exhibit = replace(found.exhibit, notes=(*aim, *found.exhibit.notes, *([] if is_shown else doubts[:2])))
    more = [*doubts, *([] if answers else _finalists(study)), *_how_it_searched(study)]
    return replace(found, exhibit=exhibit, more=[*found.more, *map(Finding, more)])
