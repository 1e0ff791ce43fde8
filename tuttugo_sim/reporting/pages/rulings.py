"""Which unclear rules must the rulebook settle?"""

import math
from collections import defaultdict

from ...analysis import audit
from ...analysis.differences import LEAST_RATIO, LEAST_SHARE
from ...base.containers import part_of
from ...measure.metrics import SHARE
from ...measure.rounding import at_most
from ...measure.wording import UNDEFINED, listed
from ...store.records import RunRecord, Study
from ..findings.base_rules import base_name, rules_changed
from ..findings.caveats import caveat
from ..findings.changes import Change, every_change, largest, no_change, of_metric, price_of
from ..findings.pairs import Pair, audited_pairs
from ..findings.targets import target_finding
from ..phrases.grammar import sentences, spelt
from ..phrases.keys import key_noun, setting_phrase
from ..phrases.quantities import StudyQuantity
from ..tables.text_table import TextTable
from .page import Page

_THRESHOLDS = (
    f"A ruling must be settled if it moves a seat's wins by {100 * LEAST_SHARE:g} in 100, or the length by "
    f"{LEAST_RATIO:.0%}. Of several other readings, the largest change is shown."
)
_OPENINGS = {audit.UNSURE: "more games are needed to judge", audit.HARMLESS: "it does not matter how you rule on"}


class Ruling:
    """One unclear rule, from the pairs that set the base rules against each other reading of it."""

    def __init__(self, study: Study, key: str, pairs: list[Pair]) -> None:
        self.name = key_noun(study, key)
        self.verdict = audit.verdict(study, [row for pair in pairs for row in pair.rows])
        changes = [change for pair in pairs for change in every_change(study, *pair)]
        self.changes = {metric: of_metric(changes, metric) for metric in audit.JUDGED_BY}
        base = study.rules_of(study.runs[0])
        keys = {key for pair in pairs for key in rules_changed(study.rules_of(pair.after), base)}
        self.usual = setting_phrase(study, part_of(base.flat(), keys))


def reading(study: Study, run: RunRecord) -> str:
    """How a run of an audit differs from the base rules."""
    return setting_phrase(study, rules_changed(study.rules_of(run), study.rules_of(study.runs[0])))


def _verdict(rulings: list[Ruling]) -> list[str]:
    """What must be settled, and then a clause for each other sort of ruling."""
    names = defaultdict(list)
    for each in rulings:
        names[each.verdict].append(each.name)
    if audit.MUST_SETTLE in names:
        told = [f"the rulebook must settle {listed(names[audit.MUST_SETTLE])}"]
    elif list(names) == [UNDEFINED]:
        told = ["no ruling can be judged"]
    else:
        told = ["no ruling shows an effect that the rulebook must settle"]
    for verdict, opening in _OPENINGS.items():
        group = names[verdict]
        if not group:
            continue
        which = listed(group) if len(group) < 3 else f"{spelt(len(group))} of them"
        bounds = []
        for metric in audit.JUDGED_BY:
            changes = [change for each in rulings if each.verdict == verdict for change in each.changes[metric]]
            if changes:
                bounds.append(no_change(changes))
        told.append(f"{opening} {which}: {listed(bounds)}")
    if UNDEFINED in names:
        which = listed(names[UNDEFINED])
        told.append(f"no game finished one way or the other, so the effect is {UNDEFINED} for {which}")
    return told


def _cell(changes: list[Change]) -> str:
    """The largest real change, or else the bound on them all."""
    if not changes:
        return UNDEFINED
    quantity, top = changes[0].quantity, largest(changes)
    if top:
        return ("+" if top.rises else "") + quantity.cell(top.estimate)
    reach = max(each.reach for each in changes)
    is_known = reach < (1 if quantity.unit == SHARE else math.inf)
    return f"under {at_most(reach * quantity.scale)}" if is_known else "unknown"


def page(study: Study) -> Page:
    """The first page of an audit."""
    pairs = audited_pairs(study)
    by_key = defaultdict(list)
    for pair in pairs:
        by_key[pair.rows[0].setting["question"]].append(pair)
    rulings = [Ruling(study, *each) for each in by_key.items()]

    length = StudyQuantity(study, "length").heading
    header = ["ruling", "played here with", "verdict", "change in a seat's wins (in 100)", f"change in {length}"]
    rows = [[each.name, each.usual, each.verdict, *map(_cell, each.changes.values())] for each in rulings]
    table = TextTable("What changes if each is ruled another way", header, rows, [_THRESHOLDS], labels=3)
    verdict = sentences(_verdict(rulings))
    more = verdict + [target_finding(study, target, study.runs[0]) for target in study.targets]
    found = Page(verdict[:2], table, base=base_name(study), caveat=caveat(study, study.runs, []), more=more)

    top = largest(largest(changes) for each in rulings for changes in each.changes.values())
    if top:
        changes = every_change(study, *next(pair for pair in pairs if pair.after is top.after))
        wins = largest(of_metric(changes, "win_rate")) or top
        where = f"with {reading(study, top.after)}"
        found.against = f"{where}, {wins.instead}"
        found.price = price_of([(where, changes)], [wins.quantity])
    return found
