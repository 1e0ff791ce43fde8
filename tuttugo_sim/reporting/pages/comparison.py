"""What did my change do?"""

from collections import Counter, defaultdict

from ...analysis.compare import SIDE
from ...base.containers import distinct
from ...measure.wording import UNDEFINED, counted, listed
from ...store.records import RunRecord, Study
from ..findings.base_rules import departures, what_differs
from ..findings.caveats import caveat
from ..findings.changes import Change, every_change, largest, no_change, of_metric, of_time, price_of
from ..findings.pairs import Pair, compared_pairs, point_of
from ..findings.subjects import aimed_at
from ..findings.targets import on_targets, target_finding, unmet
from ..phrases.grammar import leading, sentences
from ..phrases.keys import value_phrase, where_phrase
from ..phrases.quantities import TIME, StudyQuantity
from ..tables.exhibits import side_by_side
from .page import Page

_MOST_CHANGES = 6
_MOST_RUNS = 4
_MOST_FIGURES = 8


def _where(study: Study, run: RunRecord) -> str:
    """A run's point. Where the sides differ in a swept key, its setting has both values, as text."""
    point, rules = point_of(run), study.rules_of(run).flat()
    moved = [key for key, value in point.items() if isinstance(value, str) and rules.get(key, value) != value]
    steps = listed(value_phrase(study, key, point.pop(key)) for key in moved)
    return where_phrase(study, point) + (steps and f" going from {steps}")


def _main_stories(study: Study, changes: list[Change]) -> list[list[Change]]:
    """What every reader asks about: the time, the seats, and the designer's own figures."""
    fairness = "win_rate" if all(each.before.players == each.after.players for each in changes) else "seat_gap"
    stories = [of_time(changes), *(of_metric(changes, name) for name in (fairness, *study.own_names))]
    return list(filter(None, stories))


def _gives(study: Study, change: Change) -> str:
    return f"{change.direction}{_where(study, change.after)}: {change.instead}"


def _counts(study: Study) -> str:
    counts = Counter(row.verdict for row in study.rows)
    parts = (f"{verdict} for {count:,}" for verdict, count in counts.most_common())
    return f"among {counted(len(study.rows), 'figure')}, the change is {listed(parts)}"


def _hidden(study: Study, changes: list[Change]) -> str:
    """How large the changes that are not called real could be."""
    quiet = [each for each in changes if not each.is_real]
    unsure = [each for each in quiet if each.reach >= each.least]
    if not unsure:
        return "no change large enough to matter can be hidden in the other figures" if quiet else ""
    widest = max(unsure, key=lambda each: each.reach / each.least)
    least_sure = no_change([widest]) + _where(study, widest.after)
    return f"a change large enough to matter could still hide in {counted(len(unsure), 'figure')}: {least_sure}"


def _undefined(study: Study, pairs: list[Pair]) -> list[str]:
    nouns = defaultdict(list)
    for *sides, rows in pairs:
        for row in rows:
            quantity = StudyQuantity(study, *row.figure[:2])
            for run in sides:
                if not quantity.is_defined(run):
                    why = f"on side {run.setting[SIDE]}, {quantity.why_undefined(run)}"
                    nouns[why].append(quantity.for_seat(None).noun)
    return [f"{why}: {listed(distinct(each), 5)}" for why, each in nouns.items()]


def page(study: Study) -> Page:
    """The first page of a comparison."""
    pairs = compared_pairs(study)
    by_point = [(_where(study, pair.after), every_change(study, *pair)) for pair in pairs]
    changes = [change for _, each in by_point for change in each]
    stories = _main_stories(study, changes)
    top = largest(map(largest, stories)) or largest(changes)
    before, after, _ = pairs[0]
    told = [each.quantity for each in changes]
    if not of_time(changes):
        side = "before" if before.figures.get("length").value is None else "after"
        verdict = [f"no game finished {side} the change, so what it does is {UNDEFINED}"]
    elif not top:
        verdict = ["the change has no clear effect that matters", listed(map(no_change, stories[:2]))]
    else:
        before, after, told = top.before, top.after, [top.quantity]
        verdict = [f"the change gives {_gives(study, top)}"]
        second = next((story for story in stories if story[0].family != top.family), None)
        if second and not study.targets:
            real = largest(second)
            verdict.append(f"it also gives {_gives(study, real)}" if real else no_change(second))
            told.append(second[0].quantity)
    sides_b = sorted((pair.after for pair in pairs), key=lambda run: not unmet(study, run))
    if study.targets:
        verdict = [": ".join(verdict), on_targets(study, sides_b[0], _where(study, sides_b[0]))]

    rest: dict[str, Change] = {}
    for change in sorted(changes, key=lambda each: -each.size):
        if change.is_real and change.family not in (TIME, *(each.family for each in told)):
            rest.setdefault(change.family, change)
    others = list(rest.values())
    leading_changes = filter(None, [top, *(story[0] for story in stories), *others[:3]])
    shown = aimed_at(study) + [each.quantity for each in leading_changes]
    title = f"Before and after{_where(study, after)}"
    more = [target_finding(study, target, run) for run in sides_b[:_MOST_RUNS] for target in study.targets]
    placed = [leading(_where(study, each.after)) + each.instead for each in others[1:_MOST_CHANGES]]
    more += sentences([_counts(study), *placed, _hidden(study, changes), *_undefined(study, pairs)])
    is_printed = not (departures(study, study.rules_of(before)) or before.house_rules)
    return Page(
        sentences(verdict),
        side_by_side(study, {"before (A)": before, "after (B)": after}, shown[:_MOST_FIGURES], title),
        base="the printed rules" if is_printed else "side A",
        against=what_differs(study, before, after),
        price=price_of(by_point, told),
        caveat=caveat(study, [before, after], told[:1]),
        more=more,
    )
