"""What did `tune` find?"""

from ...experiment.goals.aim import CLOSEST, MAXIMISE
from ...experiment.goals.targets import Target
from ...measure.metrics import ON_TIME
from ...measure.statistics import exact
from ...measure.wording import counted, listed
from ...store.records import Recommendation, SearchExtent, Study
from ..findings.base_rules import base_name
from ..findings.subjects import aimed_at
from ..findings.targets import goal_clause, target_clause, unmet, wanted_clause
from ..phrases.grammar import sentence, sentences
from ..phrases.keys import setting_phrase, where_phrase
from .choices import Choice, cases_phrase, reached, recommended
from .page import Page
from .recommending import case_by_case, lack, nothing_found, one_choice, what_to_use

_MOST_RIVALS = 6
_MOST_TRADES = 4


def _aim(study: Study) -> str:
    objective = study.aim.objective
    if not objective:
        return "the smallest change that meets the targets"
    quantity = aimed_at(study)[0]
    if objective.sense == CLOSEST:
        aim = f"{quantity.noun} nearest to {quantity.phrase(exact(objective.goal))}"
    else:
        aim = quantity.more_or_less(objective.sense == MAXIMISE)
    if study.aim.for_all:
        aim += " in the worst case"
    return f"{aim}, among settings that meet the targets" if study.targets else aim


def _finalists(study: Study, search: SearchExtent) -> list[str]:
    """The other settings that meet the targets, or else what stands in the way."""
    first, *others = finalists = [Choice(study, Recommendation({}, run, None, False)) for run in range(len(study.runs))]
    if first.run.met:
        passing = "; with ".join(each.phrase for each in others if each.run.met)
        return [passing and f"the targets are also met with {passing}"]
    found = []
    for target, count in zip(study.targets, search.meeting_each_target, strict=True):
        if not count:
            found.append(f"in the way is the target that {wanted_clause(study, target)}, as no setting meets it")
    trades: dict[Target, Choice] = {}
    for each in finalists:
        missed = unmet(study, each.run)
        if len(missed) == 1:
            trades.setdefault(missed[0], each)
    for target, each in list(trades.items())[:_MOST_TRADES]:
        if each is not first and study.targets[1:]:
            found.append(f"to give up only one target, take {each.phrase}: {target_clause(study, target, each.run)}")
    return found


def _undecided(study: Study, choice: Choice) -> str:
    """What the objective could not decide."""
    if not (study.aim.objective and choice.is_met):
        return ""
    key, found = study.aim.for_each, choice.found
    where = where_phrase(study, {key: choice.given[key]}) if key else ""
    if found.is_level:
        among = " that meets the targets" if study.targets else ""
        level = f"every setting{among} is the same for {aimed_at(study)[0].noun}{where}, or too close to matter"
        return f"{level}, so the smallest change is taken"
    named = []
    for rival in found.rivals[:_MOST_RIVALS]:
        named.append(base_name(study) if None in rival.values() else setting_phrase(study, rival))
    if found.rival_count > len(named):
        named.append(f"{found.rival_count - len(named):,} more")
    return f"these games cannot tell {choice.phrase}{where} from {listed(named, joint='or')}" if named else ""


def _what_they_give(study: Study, met: list[Choice]) -> str:
    if not study.aim.objective:
        return f"then {goal_clause(study)}"
    level = [each for each in met if each.found.is_level]
    decided = [each for each in met if not each.found.is_level]
    if not decided:
        return f"then {reached(study, met)}, as with every other setting"
    helpless = f", and {cases_phrase(level, met)} no setting helps" if level else ""
    quantity = aimed_at(study)[0]
    late = [each for each in decided if (quantity.estimate(each.run).high or 0) < 0.5]
    if late and quantity.name == ON_TIME:
        return f"even then most games miss the time {cases_phrase(late, met)}: {reached(study, late)}{helpless}"
    return f"then {reached(study, decided)}{helpless}"


def _verdict_by_case(study: Study, choices: list[Choice]) -> list[str]:
    met = [each for each in choices if each.is_met]
    if not met:
        # One setting for all cases is as near as its worst case.
        pick = min if study.aim.for_each else max
        nearest = pick((each for each in choices if not each.run.met), key=lambda each: each.shortfall)
        verdict = nothing_found(study, nearest)
        if study.aim.for_all:
            verdict[0] = lack(study, choices) if study.aim.for_each else f"{verdict[0]} throughout"
        return verdict
    if len({each.advice for each in met}) == 1:
        advice = f"{met[0].advice} {cases_phrase(met, choices)}"
    else:
        advice = what_to_use(study, [each for each in met if not (each.found.is_level and each.keeps_base)] or met)
    return ["; ".join(filter(None, [advice, lack(study, choices)])), _what_they_give(study, met)]


def page(study: Study) -> Page:
    """The first page of a search."""
    search = study.search
    assert search
    first, *_ = choices = recommended(study)
    by_row = {repr(each.given.get(study.aim.for_each)): _undecided(study, each) for each in choices}
    doubts = sentences(by_row.values())
    if study.aim.given_keys:
        found = case_by_case(study, choices, _verdict_by_case(study, choices))
    else:
        found = one_choice(study, first, is_open=search.not_ruled_out > 0 or search.tried < search.settings)
        if doubts:  # the plain verdict would name a best that only luck had picked
            found.verdict = [sentence(f"{first.advice}, where {first.outcome}"), doubts.pop()]
    noted = [] if len(first.chosen) == 1 else doubts[:2]  # the values of one key are in the table's brackets
    found.exhibit.notes = [f"The search was for {_aim(study)}.", *found.exhibit.notes, *noted]

    found.more += doubts
    if not study.aim.is_set:
        found.more += sentences(_finalists(study, search))
    if search.not_ruled_out:
        hope = "a smaller change" if study.runs[0].met else "one that fits"
        unsure = counted(search.not_ruled_out, "setting")
        found.more.append(f"More games might find {hope}: {unsure} could not be ruled out.")
    found.more.append(f"The search tried {search.tried:,} of {counted(search.settings, 'setting')}.")
    return found
