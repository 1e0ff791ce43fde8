"""Which unclear rules must the rulebook settle?"""

from collections import defaultdict

from ...analysis import audit
from ...base.containers import distinct
from ...measure.metrics import SHARE
from ...measure.statistics import Estimate
from ...measure.wording import UNDEFINED, capital, listed
from ...store.records import Row
from ...store.study import Study
from .. import assumptions, tables
from ..amounts import amount
from ..names import key_noun, where
from ..pictures import PROPOSED, Panel, Picture, Trace
from ..text_table import TextTable
from ..words import say, words
from . import verdicts
from .page import Page
from .plain import rules_in_play


def _largest(rows: list[Row], metric: str) -> Estimate:
    """The size of the largest change, whichever way it goes."""
    estimates = [row.figure.estimate for row in rows if row.figure.metric == metric]
    largest = max(estimates, key=lambda each: abs(each.value or 0), default=Estimate())
    return largest.negated() if (largest.value or 0) < 0 else largest


def _with_reading(name: str, changes: list[Row]) -> str:
    """A rule that has several readings names the one that moves a seat's wins most."""
    readings = distinct(row.setting[audit.RULING] for row in changes)
    if len(readings) == 1:
        return name
    wins = [row for row in changes if row.figure.metric == "win_rate"]
    largest = max(wins, key=lambda row: abs(row.figure.estimate.value or 0))
    return say("rulings.most_with", name=name, reading=largest.setting[audit.RULING].rpartition(": ")[2])


def _table(study: Study, title: str, groups: dict[str, list[Row]]) -> TextTable:
    length = study.runs[0].figures.get("length").value or 1
    rows = []
    for name, changes in groups.items():
        longer = amount(_largest(changes, "length").scaled(100 / length), "%").replace(" %", "%")
        rows.append(
            [
                capital(_with_reading(name, changes)),
                audit.verdict(study, changes),
                amount(_largest(changes, "win_rate")),
                longer,
            ]
        )
    return TextTable(title, words("rulings.header"), rows, [say("rulings.note")], labels=2)


def page(study: Study) -> Page:
    """The first page of an audit."""
    base, *others = study.runs
    readings = {run.setting[audit.RULING]: audit.changes_under(run, study.rows) for run in others}
    rulings: defaultdict[str, list[Row]] = defaultdict(list)
    for rows in readings.values():
        rulings[key_noun(study, rows[0].setting["question"])] += rows
    names = defaultdict(list)
    for name, rows in rulings.items():
        names[audit.verdict(study, rows)].append(name)

    must, unsure = names[audit.MUST_SETTLE], names[audit.UNSURE] + names[UNDEFINED]
    verdict = [say("rulings.must", names=listed(must)) if must else say("rulings.none")]
    if rulings and len(names[UNDEFINED]) == len(rulings):
        verdict = [say("rulings.undefined")]
    elif unsure:
        verdict.append(say("rulings.unsure", names=listed(unsure, 2)))
    elif study.targets:
        verdict.append(verdicts.on_targets(study, [(base, {})], "run", "")[0])
    elif must and names[audit.HARMLESS]:
        verdict.append(say("rulings.harmless"))

    trace = Trace("", list(rulings), [_largest(rows, "win_rate") for rows in rulings.values()], PROPOSED)
    picture = Picture("ranking", say("rulings.picture"), [Panel("bars", [trace], "", "wins", SHARE)])
    return Page(
        verdict,
        assumptions.warnings(study, study.runs, []),
        rules_in_play(study),
        [_table(study, say("rulings.title", where=where(study, {"players": base.players})), rulings)],
        assumptions.assumed_line(study, [base], [], say("assumed.a_setting")),
        base,
        lambda: picture if rulings else None,
        further=[_table(study, say("rulings.each"), readings), *[tables.settings_table(study)] * bool(study.own_names)],
    )
