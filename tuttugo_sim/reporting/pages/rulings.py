"""Which unclear rules must the rulebook settle?"""

from collections import defaultdict

from ...analysis import audit
from ...measure.metrics import SHARE
from ...measure.statistics import Estimate
from ...measure.wording import POINTS_OF_SHARE, UNDEFINED, capital, estimate_text, listed
from ...store.records import Row
from ...store.study import Study
from .. import assumptions, tables
from ..names import key_noun
from ..pictures import PROPOSED, Panel, Picture, Trace
from ..text_table import TextTable
from ..words import say, words
from . import verdicts
from .page import Page
from .plain import rules_in_play


def _largest(rows: list[Row], metric: str) -> Estimate:
    estimates = [row.figure.estimate for row in rows if row.figure.metric == metric]
    return max(estimates, key=lambda each: abs(each.value or 0), default=Estimate())


def _table(study: Study, title: str, groups: dict[str, list[Row]]) -> TextTable:
    unit = study.game.length_unit
    rows = []
    for name, changes in groups.items():
        wins, length = _largest(changes, "win_rate"), _largest(changes, "length")
        figures = estimate_text(wins, POINTS_OF_SHARE), estimate_text(length, unit)
        rows.append([capital(name), audit.verdict(study, changes), *figures])
    header = [text.format(unit=unit) for text in words("rulings.header")]
    return TextTable(title, header, rows, [say("rulings.note")], labels=2)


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

    sizes = [_largest(rows, "win_rate") for rows in rulings.values()]
    trace = Trace("", list(rulings), [each.negated() if (each.value or 0) < 0 else each for each in sizes], PROPOSED)
    picture = Picture("ranking", say("rulings.picture"), [Panel("bars", [trace], "", "wins", SHARE)])
    return Page(
        verdict,
        assumptions.warnings(study, study.runs, []),
        rules_in_play(study),
        [_table(study, say("rulings.title"), rulings)],
        assumptions.assumed_line(study, [base], [], say("assumed.a_setting")),
        base,
        lambda: picture if rulings else None,
        further=[_table(study, say("rulings.each"), readings), *[tables.settings_table(study)] * bool(study.own_names)],
    )
