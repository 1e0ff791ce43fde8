"""What did my change do?"""

import itertools
from collections import Counter
from typing import NamedTuple

from ...analysis.compare import SIDE
from ...analysis.differences import NOISE, REAL, SMALL
from ...experiment.goals.targets import Focus
from ...measure.wording import UNDEFINED, counted, listed
from ...store.records import Row, RunRecord, Study
from ..findings.base_rules import departures, what_differs
from ..findings.caveats import caveat
from ..findings.changes import (
    TIME,
    Change,
    every_change,
    family,
    instead,
    largest,
    no_change,
    not_as_before,
    price_of,
    time_change,
)
from ..findings.sweep_grid import aimed_at
from ..findings.targets import target_finding, unmet
from ..phrases.amounts import estimate_of, goal_clause, metric_words, proof, undefined_phrase
from ..phrases.grammar import sentence
from ..phrases.keys import value_phrase, where_phrase
from ..tables.exhibits import side_by_side
from .page import Finding, Page

_MOST_CHANGES = 6
_MOST_RUNS = 4


class Sides(NamedTuple):
    """One compared point."""

    before: RunRecord
    after: RunRecord
    rows: list[Row]

    @property
    def point(self) -> dict[str, object]:
        return _point_of(self.after)


def _point_of(run: RunRecord) -> dict[str, object]:
    return {key: value for key, value in run.setting.items() if key != SIDE}


def sides_of(study: Study) -> list[Sides]:
    groups = [list(rows) for _, rows in itertools.groupby(study.rows, lambda row: row.setting)]
    return list(itertools.starmap(Sides, zip(study.runs[::2], study.runs[1::2], groups, strict=False)))


def _where(study: Study, run: RunRecord) -> str:
    """Where the sides differ in a swept key, the setting has both values."""
    point, rules = _point_of(run), study.rules_of(run).flat()
    moved = {key: value for key, value in point.items() if isinstance(value, str) and rules.get(key, value) != value}
    shared = where_phrase(study, {key: value for key, value in point.items() if key not in moved})
    return shared + (f" going from {listed(value_phrase(study, *each) for each in moved.items())}" if moved else "")


def _main_stories(changes: list[Change]) -> list[list[Change]]:
    """What every reader asks about: the time, the seats, and the designer's own figures."""
    time = time_change(changes)
    fairness = "win_rate" if all(each.before.players == each.after.players for each in changes) else "seat_gap"
    groups = [
        [each for each in changes if time and each.focus == time.focus],
        [each for each in changes if each.focus.metric.name == fairness],
        *(
            [each for each in changes if each.focus == focus]
            for focus in dict.fromkeys(c.focus for c in changes if c.focus.metric.own)
        ),
    ]
    return list(filter(None, groups))


def _gives(study: Study, change: Change) -> str:
    words = metric_words(study, change.focus)
    focus, before, after, *_ = change
    figures = f"{proof(study, focus, after, before)}, {not_as_before(study, change)}"
    return f"{words.more if change.rises else words.less}{_where(study, after)}: {figures}"


def _placed(study: Study, change: Change) -> str:
    return ", ".join(filter(None, [_where(study, change.after).strip(), instead(study, change)]))


def _on_targets(study: Study, sides: list[Sides]) -> str:
    if missed := [(each.after, target) for each in sides for target in unmet(study, each.after)]:
        run, target = missed[0]
        return target_finding(study, target, run, advises=False, where=_where(study, run)).removesuffix(".")
    return f"met: {goal_clause(study)}"


def _verdict(study: Study, sides: list[Sides], changes: list[Change]) -> tuple[list[str], list[Focus]]:
    """And the figures that it tells of."""
    stories = _main_stories(changes)
    if not time_change(changes):
        side = "before" if estimate_of(sides[0].before, Focus(study.game.metric("length"))).value is None else "after"
        return [f"no game finished {side} the change, so what it does is {UNDEFINED}"], [each.focus for each in changes]
    if not (top := largest(map(largest, stories)) or largest(changes)):
        bounds = listed(no_change(study, each) for each in stories[:2])
        return ["the change has no clear effect that matters", bounds], [each.focus for each in changes]
    verdict, told = [f"the change gives {_gives(study, top)}"], [top.focus]
    for story in [each for each in stories if family(each[0].focus) != family(top.focus)][: not study.targets]:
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
    if not (unsure := [each for each in quiet if each.largest_size >= 1]):
        return ["no change large enough to matter can be hidden in the other figures"] if quiet else []
    widest = max(unsure, key=lambda each: each.largest_size)
    least_sure = no_change(study, [widest]) + _where(study, widest.after)
    return [f"a change large enough to matter could still hide in {counted(len(unsure), 'figure')}: {least_sure}"]


def _undefined(study: Study, sides: list[Sides]) -> list[str]:
    nouns = dict[str, dict[str, None]]()
    for before, after, rows in sides:
        for focus in (Focus(study.game.metric(row.figure.metric), row.figure.seat) for row in rows):
            for run in (run for run in (before, after) if estimate_of(run, focus).value is None):
                why = f"on side {run.setting[SIDE]}, {undefined_phrase(run, focus)}"
                nouns.setdefault(why, {})[metric_words(study, focus._replace(seat=None)).noun] = None
    return [f"{why}: {listed(each, 5)}" for why, each in nouns.items()]


def page(study: Study) -> Page:
    sides = sides_of(study)
    by_point = [(_where(study, each.after), every_change(study, *each)) for each in sides]
    changes = [change for _, each in by_point for change in each]
    verdict, told = _verdict(study, sides, changes)
    verdict = (
        [verdict[0] if len(verdict) == 1 else ": ".join(verdict), _on_targets(study, sides)]
        if study.targets
        else verdict
    )
    top = largest(each for each in changes if each.focus == told[0]) if told else None
    before, after, _ = next((each for each in sides if top and each.after is top.after), sides[0])
    tops = {family(each.focus): each for each in sorted(changes, key=lambda each: each.size) if each.is_real}
    rest = [each for name, each in reversed(tops.items()) if name != TIME and name not in map(family, told)]
    shown = [
        *aimed_at(study),
        *([top.focus] if top else []),
        *(each[0].focus for each in _main_stories(changes)),
        *(each.focus for each in rest[:3]),
    ]
    exhibit = side_by_side(
        study, {"before (A)": before, "after (B)": after}, shown[:8], f"Before and after{_where(study, after)}"
    )
    more = [_counts(study), *(_placed(study, each) for each in rest[1:_MOST_CHANGES])]
    missing = sorted((each.after for each in sides), key=lambda run: bool(run.met))[:_MOST_RUNS]
    judged = [target_finding(study, target, run) for run in missing for target in study.targets]
    findings = [*judged, *map(sentence, [*more, *_hidden(study, changes), *_undefined(study, sides)])]
    is_printed = not (departures(study, study.rules_of(before)) or before.house_rules)
    return Page(
        list(map(sentence, verdict)),
        exhibit,
        base="the printed rules" if is_printed else "side A",
        against=what_differs(study, before, after),
        price=price_of(study, by_point, told),
        caveat=caveat(study, [before, after], told[:1]),
        more=[Finding(each) for each in findings if each not in map(sentence, verdict)],
    )
