"""Plain sentences about changes: those of an audit and of a comparison."""

import itertools
from collections import Counter, defaultdict

from ..analysis import audit
from ..analysis.compare import SIDE
from ..analysis.differences import NOISE, REAL, SMALL, least_change, verdict_on
from ..experiment.targets import Focus
from ..measure.metrics import SHARE
from ..measure.wording import (
    UNDEFINED,
    capital,
    counted,
    estimate_text,
    hidden_text,
    listed,
    setting_text,
    unit_of_change,
)
from ..store.records import Row, RunRecord, Study
from .phrases.amounts import estimate_of
from .target_findings import target_findings, undefined_text

_MOST_CHANGES = 6
_MOST_RUNS = 4


def _focus(study: Study, row: Row) -> Focus:
    return Focus(study.game.metric(row.figure.metric), row.figure.seat)


def _change(study: Study, before: RunRecord, row: Row, where: str) -> str:
    focus, change = _focus(study, row), row.figure.estimate
    rises, unit = (change.value or 0) > 0, focus.metric.unit
    size = estimate_text(change if rises else change.negated(), unit_of_change(unit))
    return (
        f"{capital(focus.label)} {'rises' if rises else 'falls'} by {size}, "
        f"from {estimate_text(estimate_of(before, focus), unit)}{f', with {where}' if where else ''}."
    )


def win_shift(rows: list[Row]) -> Row:
    """The change in win rate of the seat that moves most."""
    return max((row for row in rows if row.figure.metric == "win_rate"), key=lambda row: abs(row.figure.value or 0))


def length_shift(rows: list[Row]) -> Row:
    return next(row for row in rows if row.figure.metric == "length")


def _audit_bounds(study: Study, questions: list[str]) -> str:
    changes = [row.figure for row in study.rows if row.setting["question"] in questions]
    wins, length = (
        max(each.estimate.reach for each in changes if each.metric == name) for name in ("win_rate", "length")
    )
    in_wins, in_length = hidden_text(wins, SHARE), hidden_text(length, study.game.length_unit)
    return f"In a seat's win rate {in_wins}, and in mean length {in_length}."


def of_audit(study: Study) -> list[str]:
    changes_by_run = [audit.changes_under(study, run.setting[audit.RULING]) for run in study.runs[1:]]
    questions = list(dict.fromkeys(rows[0].setting["question"] for rows in changes_by_run))
    verdicts = {q: audit.verdict(study, [row for row in study.rows if row.setting["question"] == q]) for q in questions}
    settle, harmless, unsure, undefined = (
        [q for q in questions if verdicts[q] == v] for v in (audit.MUST_SETTLE, audit.HARMLESS, audit.UNSURE, UNDEFINED)
    )
    nothing = (
        "No ruling can be judged."
        if undefined and undefined == questions
        else "No ruling shows an effect that the rulebook must settle."
    )
    found = [f"The rulebook must settle: {listed(settle, 20)}." if settle else nothing]
    for heading, group in (("Harmless either way", harmless), ("More games are needed to judge", unsure)):
        found += [f"{heading}: {listed(group, 20)}. {_audit_bounds(study, group)}"] if group else []
    if undefined:
        found.append(
            f"The change in length is undefined, as no game finished one way or the other: {listed(undefined, 20)}."
        )
    for run in study.runs[1:2] if settle else ():
        real = [row for row in changes_by_run[0] if row.verdict == REAL]
        shown = [win_shift(real)] if any(row.figure.seat for row in real) else []
        shown += [row for row in real if not row.figure.seat]
        changes = " ".join(_change(study, study.main, row, "") for row in shown)
        found.append(f"The largest effect seen is that of {run.setting[audit.RULING]}. {changes}")
    return found + target_findings(study, study.main)


def sides_of(study: Study) -> list[tuple[RunRecord, RunRecord, list[Row]]]:
    """For each compared point: A, B and the changes."""
    groups = [list(rows) for _, rows in itertools.groupby(study.rows, lambda row: row.setting)]
    return list(zip(study.runs[::2], study.runs[1::2], groups, strict=False))


def point_name(run: RunRecord) -> str:
    return setting_text({key: value for key, value in run.setting.items() if key != SIDE})


def _least(study: Study, before: RunRecord, row: Row) -> float:
    focus = _focus(study, row)
    return least_change(focus.metric.unit, estimate_of(before, focus).value) or 1


def _counts(study: Study) -> str:
    counts, sides = Counter(map(verdict_on, study.rows)), sides_of(study)
    changed = study.rules_of(sides[0][1]).differences(study.rules_of(sides[0][0]))
    opening = f"With {setting_text(changed)}" if changed and len(sides) == 1 else "From A to B"
    phrases = {
        SMALL: ("changes too little to matter", "change too little to matter"),
        NOISE: ("shows no more than noise", "show no more than noise"),
        UNDEFINED: ("is undefined", "are undefined"),
    }
    rest = listed(f"{counts[each]:,} {phrase[counts[each] > 1]}" for each, phrase in phrases.items() if counts[each])
    real = f"{counts[REAL]:,}" if counts[REAL] else "none"
    verb = "really change" if counts[REAL] > 1 else "really changes"
    return f"{opening}, {real} of {counted(len(study.rows), 'figure')} {verb}{f'; {rest}' if rest else ''}."


def _hidden(study: Study) -> list[str]:
    """How large the changes that are not called real could be."""
    quiet = [(before, row) for before, _, rows in sides_of(study) for row in rows if verdict_on(row) in (SMALL, NOISE)]
    sizes = [row.figure.estimate.reach / _least(study, before, row) for before, row in quiet]
    if not quiet:
        return []
    (before, widest), open_count = quiet[sizes.index(max(sizes))], sum(size >= 1 for size in sizes)
    focus, where = _focus(study, widest), f" with {name}" if (name := point_name(before)) else ""
    hidden = hidden_text(widest.figure.estimate.reach, focus.metric.unit)
    if not max(sizes):
        return ["In the figures that are not called changed, no change was seen at all."]
    opening = (
        f"A change large enough to matter could still hide in {counted(open_count, 'figure')}"
        if open_count
        else "No change large enough to matter can be hidden"
    )
    return [f"{opening}. The least sure is {focus.label}{where}, where {hidden}."]


def _undefined(study: Study) -> list[str]:
    labels = defaultdict[str, dict[str, None]](dict)
    for before, after, rows in sides_of(study):
        for focus in (_focus(study, row) for row in rows):
            for run in (run for run in (before, after) if estimate_of(run, focus).value is None):
                labels[f"On side {run.setting[SIDE]}, {undefined_text(run, focus)}"][focus.metric.label] = None
    return [f"{why}: {listed(each, 5)}." for why, each in labels.items()]


def of_compare(study: Study) -> list[str]:
    sides = sides_of(study)
    real = [(before, row) for before, _, rows in sides for row in rows if row.verdict == REAL]

    def weight(before: RunRecord, row: Row) -> tuple[bool, float]:
        return row.figure.metric in ("win_rate", "length", "minutes"), abs(row.figure.value or 0) / _least(
            study, before, row
        )

    missing = sorted((after for _, after, _ in sides), key=lambda run: bool(run.met))[:_MOST_RUNS]
    return [
        _counts(study),
        *(
            f"{name}: {text}" if (name := point_name(run)) else text
            for run in missing
            for text in target_findings(study, run)
        ),
        *(
            _change(study, *each, point_name(each[0]))
            for each in sorted(real, key=lambda each: weight(*each), reverse=True)[:_MOST_CHANGES]
        ),
        *_hidden(study),
        *_undefined(study),
    ]
