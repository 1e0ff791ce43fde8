"""What did my change do?"""

from collections import Counter

from ...analysis.compare import SIDE
from ...analysis.differences import NOISE, REAL, SMALL
from ...experiment.goals.targets import Focus
from ...measure.wording import UNDEFINED, counted, listed
from ...store.records import RunRecord, Study
from ..findings.base_rules import departures, what_differs
from ..findings.caveats import caveat
from ..findings.changes import (
    TIME,
    Change,
    every_change,
    family,
    instead,
    largest,
    more_or_less,
    no_change,
    not_as_before,
    of_metric,
    price_of,
    time_change,
)
from ..findings.focuses import aimed_at
from ..findings.pairs import Pair, compared_pairs, point_of
from ..findings.targets import target_finding, unmet
from ..phrases.amounts import estimate_of, goal_clause, metric_words, proof, undefined_phrase
from ..phrases.grammar import leading, sentences
from ..phrases.keys import value_phrase, where_phrase
from ..tables.exhibits import side_by_side
from .page import Page

_MOST_CHANGES = 6
_MOST_RUNS = 4


def _where(study: Study, run: RunRecord) -> str:
    """Where the sides differ in a swept key, the setting has both values."""
    point, rules = point_of(run), study.rules_of(run).flat()
    moved = {key: value for key, value in point.items() if isinstance(value, str) and rules.get(key, value) != value}
    shared = where_phrase(study, {key: value for key, value in point.items() if key not in moved})
    return shared + (f" going from {listed(value_phrase(study, *each) for each in moved.items())}" if moved else "")


def _main_stories(changes: list[Change]) -> list[list[Change]]:
    """What every reader asks about: the time, the seats, and the designer's own figures."""
    time = time_change(changes)
    fairness = "win_rate" if all(each.before.players == each.after.players for each in changes) else "seat_gap"
    own = [each.focus.metric.name for each in changes if each.focus.metric.own]
    names = dict.fromkeys([time.focus.metric.name if time else "", fairness, *own])
    groups = (of_metric(changes, name) for name in names)
    return list(filter(None, groups))


def _gives(study: Study, change: Change) -> str:
    focus, before, after, *_ = change
    figures = f"{proof(study, focus, after, before)}, {not_as_before(study, change)}"
    return f"{more_or_less(study, change)}{_where(study, after)}: {figures}"


def _placed(study: Study, change: Change) -> str:
    return leading(_where(study, change.after)) + instead(study, change)


def _on_targets(study: Study, sides: list[Pair]) -> str:
    if missed := [(each.after, target) for each in sides for target in unmet(study, each.after)]:
        run, target = missed[0]
        return target_finding(study, target, run, advises=False, where=_where(study, run)).removesuffix(".")
    return f"met: {goal_clause(study)}"


def _verdict(study: Study, sides: list[Pair], changes: list[Change]) -> tuple[list[str], list[Focus]]:
    """And the figures that it tells of."""
    stories = _main_stories(changes)
    if not time_change(changes):
        side = "before" if sides[0].before.figures.get("length").value is None else "after"
        return [f"no game finished {side} the change, so what it does is {UNDEFINED}"], [each.focus for each in changes]
    if not (top := largest(map(largest, stories)) or largest(changes)):
        bounds = listed(no_change(study, each) for each in stories[:2])
        return ["the change has no clear effect that matters", bounds], [each.focus for each in changes]
    verdict, told = [f"the change gives {_gives(study, top)}"], [top.focus]
    for story in [each for each in stories if each[0].family != top.family][: not study.targets]:
        real = largest(story)
        verdict.append(f"it also gives {_gives(study, real)}" if real else no_change(study, story))
        told.append(story[0].focus)
    return verdict, told


def _counts(study: Study) -> str:
    counts = Counter(row.verdict for row in study.rows)
    phrases = {
        SMALL: ("changes too little to matter", "change too little to matter"),
        NOISE: ("shows no more than noise", "show no more than noise"),
        UNDEFINED: ("is undefined", "are undefined"),
    }
    rest = listed(f"{counts[each]:,} {phrase[counts[each] > 1]}" for each, phrase in phrases.items() if counts[each])
    real = f"{counts[REAL]:,}" if counts[REAL] else "none"
    verb = "really change" if counts[REAL] > 1 else "really changes"
    return f"{real} of {counted(len(study.rows), 'figure')} {verb}{f'; {rest}' if rest else ''}"


def _hidden(study: Study, changes: list[Change]) -> list[str]:
    """How large the changes that are not called real could be."""
    quiet = [each for each in changes if not each.is_real]
    unsure = [each for each in quiet if each.estimate.reach >= each.least]
    if not unsure:
        return ["no change large enough to matter can be hidden in the other figures"] if quiet else []
    widest = max(unsure, key=lambda each: each.estimate.reach / each.least)
    least_sure = no_change(study, [widest]) + _where(study, widest.after)
    return [f"a change large enough to matter could still hide in {counted(len(unsure), 'figure')}: {least_sure}"]


def _undefined(study: Study, sides: list[Pair]) -> list[str]:
    nouns = dict[str, dict[str, None]]()
    for before, after, rows in sides:
        for focus in (study.focus(row.figure.metric, row.figure.seat) for row in rows):
            for run in (run for run in (before, after) if estimate_of(run, focus).value is None):
                why = f"on side {run.setting[SIDE]}, {undefined_phrase(run, focus)}"
                nouns.setdefault(why, {})[metric_words(study, focus._replace(seat=None)).noun] = None
    return [f"{why}: {listed(each, 5)}" for why, each in nouns.items()]


def page(study: Study) -> Page:
    sides = compared_pairs(study)
    by_point = [(_where(study, each.after), every_change(study, *each)) for each in sides]
    changes = [change for _, each in by_point for change in each]
    verdict, told = _verdict(study, sides, changes)
    if study.targets:
        verdict = [": ".join(verdict), _on_targets(study, sides)]
    top = largest(each for each in changes if each.focus == told[0]) if told else None
    before, after, _ = next((each for each in sides if top and each.after is top.after), sides[0])
    tops = {each.family: each for each in sorted(changes, key=lambda each: each.size) if each.is_real}
    rest = [each for name, each in reversed(tops.items()) if name != TIME and name not in map(family, told)]
    shown = [
        *aimed_at(study),
        *([top.focus] if top else []),
        *(each[0].focus for each in _main_stories(changes)),
        *(each.focus for each in rest[:3]),
    ]
    table = side_by_side(
        study, {"before (A)": before, "after (B)": after}, shown[:8], f"Before and after{_where(study, after)}"
    )
    more = [_counts(study), *(_placed(study, each) for each in rest[1:_MOST_CHANGES])]
    missing = sorted((each.after for each in sides), key=lambda run: bool(run.met))[:_MOST_RUNS]
    judged = [target_finding(study, target, run) for run in missing for target in study.targets]
    findings = judged + sentences(more + _hidden(study, changes) + _undefined(study, sides))
    is_printed = not (departures(study, study.rules_of(before)) or before.house_rules)
    return Page(
        sentences(verdict),
        table,
        base="the printed rules" if is_printed else "side A",
        against=what_differs(study, before, after),
        price=price_of(study, by_point, told),
        caveat=caveat(study, [before, after], told[:1]),
        more=[each for each in findings if each not in sentences(verdict)],
    )
