"""Which unclear rules must the rulebook settle?"""

import math
from typing import NamedTuple

from ...analysis import audit
from ...analysis.differences import LEAST_RATIO, LEAST_SHARE
from ...measure.metrics import SHARE
from ...measure.rounding import at_most
from ...measure.wording import UNDEFINED, display_scale, listed
from ...store.records import RunRecord, Study
from ..findings.base_rules import base_name, rules_changed
from ..findings.caveats import caveat
from ..findings.changes import (
    Change,
    every_change,
    instead,
    largest,
    no_change,
    of_metric,
    price_of,
)
from ..findings.pairs import audited_pairs
from ..findings.targets import target_finding
from ..phrases.amounts import estimate_cell, metric_heading
from ..phrases.grammar import sentences, spelt, the
from ..phrases.keys import key_words, setting_phrase
from ..tables.text_table import TextTable
from .page import Page


class Ruling(NamedTuple):
    name: str
    verdict: str
    usual: str  # how the base rules have it
    changes: list[Change]  # in wins and length, under each other reading


def reading(study: Study, run: RunRecord) -> str:
    return setting_phrase(study, rules_changed(study.rules_of(run), study.rules_of(study.runs[0])))


def _usual(study: Study, changes: list[Change]) -> str:
    base = study.rules_of(study.runs[0])
    keys = {key for each in changes for key in rules_changed(study.rules_of(each.after), base)}
    return setting_phrase(study, {key: value for key, value in base.flat().items() if key in keys})


def _rulings(study: Study) -> list[Ruling]:
    """Those that matter most come first."""
    found = dict[str, list[Change]]()
    for pair in audited_pairs(study):
        judged = [each for each in every_change(study, *pair) if each.focus.metric.name in audit.JUDGED_BY]
        found.setdefault(pair.rows[0].setting["question"], []).extend(judged)
    return [
        Ruling(
            the(key_words(study, key).noun),
            audit.verdict(study, [r for r in study.rows if r.setting["question"] == key]),
            _usual(study, changes),
            changes,
        )
        for key, changes in found.items()
    ]


def _bounds(study: Study, group: list[Ruling]) -> str:
    by_metric = ([change for each in group for change in of_metric(each.changes, metric)] for metric in audit.JUDGED_BY)
    return listed(no_change(study, changes) for changes in by_metric if changes)


def _rest(study: Study, every: list[Ruling]) -> list[str]:
    """A clause for each sort of ruling that need not be settled."""
    told = []
    for verdict, opening in ((audit.UNSURE, "more games are needed to judge"), (audit.HARMLESS, "it does not matter")):
        if group := [each for each in every if each.verdict == verdict]:
            names = (
                listed((each.name for each in group), joint="or") if len(group) < 3 else f"{spelt(len(group))} of them"
            )
            is_plain = verdict == audit.UNSURE or (
                all(each.name.startswith("whether") for each in group) and len(group) < 3
            )
            told.append(f"{opening} {names if is_plain else f'how you rule on {names}'}: {_bounds(study, group)}")
    if undefined := [each.name for each in every if each.verdict == UNDEFINED]:
        told.append(f"no game finished one way or the other, so the effect is {UNDEFINED} for {listed(undefined)}")
    return told


def _cell(study: Study, changes: list[Change]) -> str:
    if not changes:
        return UNDEFINED
    if top := largest(changes):
        return ("+" if top.rises else "") + estimate_cell(study, top.focus, top.estimate)
    reach = max(each.estimate.reach for each in changes) * display_scale(changes[0].focus.metric.unit)
    return (
        f"under {at_most(reach)}" if reach < (100 if changes[0].focus.metric.unit == SHARE else math.inf) else "unknown"
    )


def _exhibit(study: Study, every: list[Ruling]) -> TextTable:
    length = metric_heading(study, study.focus("length"))
    header = ["ruling", "played here with", "verdict", "change in a seat's wins (in 100)", f"change in {length}"]
    rows = [
        [
            each.name,
            each.usual,
            each.verdict,
            *(_cell(study, of_metric(each.changes, metric)) for metric in audit.JUDGED_BY),
        ]
        for each in every
    ]
    notes = (
        f"A ruling must be settled if it moves a seat's wins by {100 * LEAST_SHARE:g} in 100, or the length by "
        f"{LEAST_RATIO:.0%}. Of several other readings, the largest change is shown.",
    )
    return TextTable("What changes if each is ruled another way", header, rows, notes, 3)


def _headline(every: list[Ruling]) -> str:
    if settle := [each.name for each in every if each.verdict == audit.MUST_SETTLE]:
        return f"the rulebook must settle {listed(settle)}"
    if every and all(each.verdict == UNDEFINED for each in every):
        return "no ruling can be judged"
    return "no ruling shows an effect that the rulebook must settle"


def page(study: Study) -> Page:
    every, base, against, price = _rulings(study), study.runs[0], "", ""
    if top := largest(change for each in every for change in each.changes):
        rows = audit.changes_under(study, top.after.setting[audit.RULING])
        changes = every_change(study, base, top.after, rows)
        wins = largest(of_metric(changes, "win_rate")) or top
        against = f"with {reading(study, top.after)}, {instead(study, wins)}"
        price = price_of(study, [(f"with {reading(study, top.after)}", changes)], [wins.focus])
    verdict = sentences([_headline(every), *_rest(study, every)])
    more = verdict[2:] + [target_finding(study, target, base) for target in study.targets]
    return Page(
        verdict[:2], _exhibit(study, every), "", base_name(study), against, price, caveat(study, study.runs, []), more
    )
