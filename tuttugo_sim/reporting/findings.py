"""A study's findings, most important first. Each sentence is computed from the figures."""

import itertools
from collections import Counter

from ..analysis import audit, tournament
from ..analysis.compare import SIDE
from ..analysis.differences import NOISE, REAL, SMALL, least_change
from ..experiment.targets import CLOSE, Focus, overall
from ..measure.metrics import SHARE
from ..measure.statistics import Estimate
from ..measure.wording import (
    POINTS_OF_SHARE,
    capital,
    counted,
    estimate_text,
    listed,
    rounded,
    setting_text,
    unit_of_change,
)
from ..store.records import Row, RunRecord, Study
from .lattice import Lattice
from .run_findings import run_findings, solver_findings, target_finding
from .sweep_findings import sweep_findings

_MOST_CHANGES = 6
_MOST_RUNS = 4


def of_run(study: Study) -> list[str]:
    return _verdicts(study, study.main) + run_findings(study, study.main)


def of_solve(study: Study) -> list[str]:
    return of_run(study) + solver_findings(study)


def of_sweep(study: Study) -> list[str]:
    if len(study.runs) == 1:
        return of_run(study)
    return [*sweep_findings(Lattice(study)), f"With {study.main.name}: {' '.join(run_findings(study, study.main))}"]


def _verdicts(study: Study, run: RunRecord) -> list[str]:
    return [target_finding(target, run) for target in study.targets]


def of_tune(study: Study) -> list[str]:
    best, tried, settings = study.runs[0], study.search["tried"], study.search["settings"]
    name = best.name or "the base rules"
    is_close = overall(study.targets, list(best.figures)) == CLOSE
    if best.met:
        others = [run.name for run in study.runs[1:] if run.met]
        return [
            f"The smallest change found that {'may give' if is_close else 'gives'} "
            f"{listed(target.text for target in study.targets)} is {name}.",
            *_verdicts(study, best),
            *([f"These pass too: {'; '.join(others)}."] if others else []),
            f"The search tried the {tried:,} of {counted(settings, 'setting')} that lie nearest the base rules.",
        ]
    never = [t for t, count in zip(study.targets, study.search["meeting_each_target"], strict=True) if not count]
    blocking = never or [target for target in study.targets if target.shortfall(best.figures)]
    reason = "no setting meets that even alone" if never else "the nearest setting misses that"
    reason = "that is too close to call for the nearest setting, so try more games" if is_close else reason
    misses = [(run, [target for target in study.targets if target.shortfall(run.figures)]) for run in study.runs[1:]]
    trades = [
        f"To give up only {missed[0].focus.label}, take {run.name}. {target_finding(missed[0], run)}"
        for run, missed in misses
        if len(missed) == 1 < len(study.targets)
    ]
    return [
        f"None of {counted(settings, 'setting')} {'clearly ' if is_close else ''}meets every target. "
        f"In the way: {listed(t.text for t in blocking)}; {reason}.",
        f"The nearest is {name}.",
        *_verdicts(study, best),
        *trades[:_MOST_RUNS],
    ]


def win_shift(rows: list[Row]) -> Row:
    """The change in win rate of the seat that moves most."""
    return max((row for row in rows if row.figure.metric == "win_rate"), key=lambda row: abs(row.figure.value or 0))


def length_shift(rows: list[Row]) -> Row:
    return next(row for row in rows if row.figure.metric == "length")


def of_audit(study: Study) -> list[str]:
    changes_by_run = [audit.changes_under(study, run.setting[audit.RULING]) for run in study.runs[1:]]
    questions = list(dict.fromkeys(rows[0].setting["question"] for rows in changes_by_run))
    verdicts = {q: audit.verdict(study, [row for row in study.rows if row.setting["question"] == q]) for q in questions}
    settle, harmless, unsure = (
        [q for q in questions if verdicts[q] == v] for v in (audit.MUST_SETTLE, audit.HARMLESS, audit.UNSURE)
    )
    nothing = "No ruling shows an effect that the rulebook must settle."
    found = [f"The rulebook must settle: {listed(settle, 20)}." if settle else nothing]
    found += [f"Harmless either way: {listed(harmless, 20)}."] if harmless else []
    found += [f"More games are needed to judge: {listed(unsure, 20)}."] if unsure else []
    for run in study.runs[1:2] if settle else ():
        real = [row for row in changes_by_run[0] if row.verdict == REAL]
        shown = [win_shift(real)] if any(row.figure.seat for row in real) else []
        shown += [row for row in real if not row.figure.seat]
        changes = " ".join(_change(study, study.main, row, "") for row in shown)
        found.append(f"The largest effect is that of {run.setting[audit.RULING]}. {changes}")
    return found + _verdicts(study, study.main)


def of_tournament(study: Study) -> list[str]:
    if not study.game.choices_matter(study.rules_of(study.main)):
        return [
            "Under these rules no choice can change anyone's chances, so all policies are equal and none is ranked."
        ]
    table, pairs, players = tournament.standings(study), tournament.pairwise(study), study.main.players
    names = [row.setting[tournament.POLICY] for row in table]
    level = [pair for pair in itertools.combinations(names, 2) if pairs[pair].verdict == tournament.EQUAL]
    if len(level) == len(pairs) // 2:
        most = max(row.figure.high or 1 for row in tournament.pairwise(study, tournament.EDGE).values())
        return [
            f"The policies are equal as far as these games show: "
            f"no edge can be over {rounded(most, POINTS_OF_SHARE, 2)}."
        ]
    found = [
        f"{names[0]} wins most, {estimate_text(table[0].figure.estimate, SHARE)} per seat taken, "
        f"and {names[-1]} least, {estimate_text(table[-1].figure.estimate, SHARE)}. "
        f"A fair share is {rounded(1 / players, SHARE)}."
    ]
    steps = study.search["entrants"] if study.search["ladder"] else names[::-1]
    for lower, higher in list(itertools.pairwise(steps))[::-1]:
        row = pairs[higher, lower]
        equal = ", which is equal within noise" if row.verdict == tournament.EQUAL else ""
        found.append(f"{higher} wins {estimate_text(row.figure.estimate, SHARE)} against {lower}{equal}.")
    return found + ([f"No difference shows between {'; '.join(map(' and '.join, level))}."] if level else [])


def sides_of(study: Study) -> list[tuple[RunRecord, RunRecord, list[Row]]]:
    """For each compared point: A, B and the changes."""
    groups = [list(rows) for _, rows in itertools.groupby(study.rows, lambda row: row.setting)]
    return list(zip(study.runs[::2], study.runs[1::2], groups, strict=False))


def point_name(run: RunRecord) -> str:
    return setting_text({key: value for key, value in run.setting.items() if key != SIDE})


def _change(study: Study, before: RunRecord, row: Row, where: str) -> str:
    focus, change = Focus(study.game.metric(row.figure.metric), row.figure.seat), row.figure.estimate
    rises, unit, old = (change.value or 0) > 0, focus.metric.unit, before.figures.get(*row.figure[:2])
    size: Estimate = change if rises else change.negated()
    return (
        f"{capital(focus.label)} {'rises' if rises else 'falls'} by {estimate_text(size, unit_of_change(unit))}, "
        f"from {estimate_text(old, unit)}{f', with {where}' if where else ''}."
    )


def of_compare(study: Study) -> list[str]:
    sides, counts = sides_of(study), {v: sum(row.verdict == v for row in study.rows) for v in (REAL, SMALL, NOISE)}
    real = [(before, row) for before, _, rows in sides for row in rows if row.verdict == REAL]

    def weight(before: RunRecord, row: Row) -> tuple[bool, float]:
        least = least_change(study.game.metric(row.figure.metric).unit, before.figures.get(*row.figure[:2]).value)
        return row.figure.metric in ("win_rate", "length", "minutes"), abs(row.figure.value or 0) / (least or 1)

    changed = study.rules_of(sides[0][1]).differences(study.rules_of(sides[0][0]))
    opening = f"With {setting_text(changed)}" if changed and len(sides) == 1 else "From A to B"
    missing = sorted((after for _, after, _ in sides), key=lambda run: bool(run.met))[:_MOST_RUNS]
    return [
        f"{opening}, {counts[REAL] or 'none'} of "
        f"{counted(len(study.rows), 'figure')} really change{'s' if counts[REAL] < 2 else ''}; "
        f"{counts[SMALL]} change too little to matter, and {counts[NOISE]} show no more than noise.",
        *(
            f"{name}: {text}" if (name := point_name(run)) else text
            for run in missing
            for text in _verdicts(study, run)
        ),
        *(
            _change(study, *each, point_name(each[0]))
            for each in sorted(real, key=lambda each: weight(*each), reverse=True)[:_MOST_CHANGES]
        ),
    ]


def notes(study: Study) -> list[str]:
    """Assumptions and warnings. Notes that differ only in their figures are given for one run."""
    firsts: dict[str, tuple[str, RunRecord]] = {}
    counts = Counter(note for run in study.runs for note in run.notes)
    for run in (study.main, *study.runs):
        for note in run.notes:
            firsts.setdefault(note.translate(_NO_DIGITS), (note, run))
    told = [note if counts[note] == len(study.runs) else f"With {run.name}: {note}" for note, run in firsts.values()]
    return study.notes + told


_NO_DIGITS = dict.fromkeys(map(ord, "0123456789,."))
